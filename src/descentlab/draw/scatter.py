"""Pictures of the examples: alone, as errors, and several sets side by side."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descentlab.draw import given
from descentlab.draw.picture import (
    BOX,
    FEW,
    HEIGHT,
    Labels,
    Picture,
    counted,
    equation,
    head_multiple,
    scatter_words,
    small_multiples,
)
from descentlab.explore import style
from descentlab.explore.dataset import CannotDraw, Dataset
from descentlab.explore.panels.data import MOST_DOTS, DataPanel, padded
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.maths import Array


def points(x: ArrayLike, y: ArrayLike, labels: Labels) -> Picture:
    data = Dataset(x, y, labels)
    scene = Scene(HEIGHT)
    DataPanel(scene, BOX, data, counted(data))
    trend = _by_thirds(data.x, data.y, "y")
    return Picture(scene, f"A scatter plot of {scatter_words(data)}{trend}")


def residuals(x: ArrayLike, y: ArrayLike, y_hat: Any, labels: Labels) -> Picture:
    data = Dataset(x, y, labels)
    predictions = given.numbers("y_hat", y_hat)
    if len(predictions) != data.m:
        raise CannotDraw(
            f"y has {data.m:,} values and y_hat has {len(predictions):,}. "
            "Each example needs exactly one prediction."
        )
    errors = predictions - data.y
    errors[np.abs(errors) < 1e-11 * data.spread] = 0  # the rounding dust of a perfect fit
    worst = int(np.abs(errors).argmax())

    scene = Scene(HEIGHT)
    x_label, y_label = data.labels
    y_label = y_label[:1].lower() + y_label[1:] if y_label[1:2].islower() else y_label
    title = f"Errors (ŷ − y) of {counted(data)}"
    axes = style.new_axes(scene.figure, BOX, title, x_label, f"Error in {y_label}")
    reach = 1.12 * abs(errors[worst]) or data.spread
    axes.set(xlim=padded([data.x.min(), data.x.max()], 0.05, data.std), ylim=(-reach, reach))
    axes.axhline(0, color=style.MODEL, linewidth=1.6)
    # Evenly through the errors in order, so that a sample keeps the worst on both sides.
    some = np.argsort(errors)[np.linspace(0, data.m - 1, min(data.m, MOST_DOTS)).astype(int)]
    size = np.clip(90 / np.sqrt(len(some)), 2.5, 7)
    axes.plot(data.x[some], errors[some], "o", color=style.COST, ms=size, mew=0, alpha=0.75)
    for height, text, colour in (
        (0.75, "↑ predicted too high", style.MUTED),
        (0.5, "exactly right", style.MODEL),
        (0.25, "↓ predicted too low", style.MUTED),
    ):
        axes.text(1.015, height, text, color=colour, va="center", transform=axes.transAxes)
    return Picture(
        scene,
        f"{title} against {x_label}, about a line at zero. They run from {shown(errors.min(), 3)} "
        f"to {shown(errors.max(), 3)}, and the farthest from zero is at x = {shown(data.x[worst])}."
        + _by_thirds(data.x, errors, "error"),
    )


def fits(sets: Any, labels: Labels) -> Picture:
    datasets = {
        name: _dataset(name, columns, labels)
        for name, columns in given.named(sets, '{"set 1": (x, y)}').items()
    }
    scene, boxes = small_multiples(len(datasets))
    panels = [DataPanel(scene, *both, "") for both in zip(boxes, datasets.values(), strict=True)]
    x_span = min(p.x_span[0] for p in panels), max(p.x_span[1] for p in panels)
    y_span = min(p.y_span[0] for p in panels), max(p.y_span[1] for p in panels)
    words = ["Scatter plots on the same scales, each with its best line."]
    for name, panel in zip(datasets, panels, strict=True):
        line = equation(*panel.data.best, digits=3)
        panel.frame(x_span, y_span)
        panel.best_line()
        if len({data.labels[1] for data in datasets.values()}) > 1:
            panel.axes.set_ylabel("y")  # one label serves the whole row
        head_multiple(panel.axes, panel.box, name, line)
        words.append(f"{name}, with the line {line}: {scatter_words(panel.data)}")
    return Picture(scene, "\n".join(words))


def _dataset(name: str, columns: Any, labels: Labels) -> Dataset:
    if not isinstance(columns, tuple | list) or len(columns) != 2:
        raise CannotDraw(f'"{name}" must be a pair (x, y) of two lists or arrays.')
    try:
        return Dataset(columns[0], columns[1], labels)
    except CannotDraw as problem:
        raise CannotDraw(f'In "{name}": {problem}') from None


def _by_thirds(x: Array, values: Array, what: str) -> str:
    """The trend that a glance would see, as three averages."""
    third = np.minimum(3 * (x - x.min()) // np.ptp(x), 2)
    if len(x) <= FEW or len(set(third)) < 3:
        return ""
    left, middle, right = (shown(values[third == k].mean(), 3) for k in range(3))
    return (
        f" The average {what} is {left} in the left third of the picture, {middle} in the middle "
        f"and {right} in the right."
    )
