"""Lines over the examples: together on one panel, or one to a panel with their squared errors.

Neither picture gives a cost, because the learner works that out.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descentlab import maths
from descentlab.draw import given
from descentlab.draw.naming import looks, name, name_line
from descentlab.draw.picture import (
    BOX,
    FEW,
    HEIGHT,
    MARGIN,
    Labels,
    Picture,
    Span,
    counted,
    equation,
    graph_paper,
    head_multiple,
    scatter_words,
    short,
    small_multiples,
)
from descentlab.explore import style
from descentlab.explore.dataset import CannotDraw, Dataset
from descentlab.explore.panels.data import DataPanel, Residuals, padded
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.maths import Array

Lines = dict[str, tuple[float, float]]


def lines(
    x: ArrayLike, y: ArrayLike, pairs: Any, squares: bool, span: Any, labels: Labels
) -> Picture:
    data = Dataset(x, y, labels)
    chosen = {
        title: given.pair(f'The (w, b) of "{title}"', pair)
        for title, pair in given.named(pairs, '{"my line": (w, b)}').items()
    }
    if squares and span is not None:
        raise CannotDraw("Give either squares=True or a span, since each sets its own scale.")
    if squares:
        return _with_squares(data, chosen)
    return _together(data, chosen, None if span is None else given.pair("span", span))


def _together(data: Dataset, chosen: Lines, span: Span | None) -> Picture:
    scene = Scene(HEIGHT)
    how_many = "A line" if len(chosen) == 1 else f"{len(chosen)} lines"
    panel = DataPanel(scene, BOX, data, f"{how_many} and {counted(data)}")
    axes = panel.axes
    if span:
        x_span = min(*span, panel.x_span[0]), max(*span, panel.x_span[1])
        heights = [*panel.y_span, 0, *(w * x + b for w, b in chosen.values() for x in x_span)]
        panel.frame(x_span, padded(heights, 0.04, data.spread))
        for edge, end in zip(x_span, (data.x.min(), data.x.max()), strict=True):
            axes.axvspan(edge, end, color=style.RULE, alpha=0.25, linewidth=0, zorder=0)
        zero = axes.plot(x_span, [0, 0], color=style.MUTED, linewidth=1)[0]
    elif data.m <= FEW:
        x_span = padded([data.x.min(), data.x.max()], 0.15, data.std)
        panel.frame(x_span, padded(_heights(data, chosen), 0.12, data.spread))
        graph_paper(axes)
        axes.lines[0].set(markersize=10, alpha=1)

    drawn = []
    for (w, b), look in zip(chosen.values(), looks(), strict=False):
        if data.excess(w, b) <= 1e-8 * data.spread**2:
            look = look | {"color": style.BEST}
        drawn += axes.plot(*panel.ends(w, b), linewidth=2.2, zorder=1.8, **look)
        # Among many examples, ring the two that a line was drawn through.
        hit = np.abs(maths.errors(data.x, data.y, w, b)) < 1e-9 * data.spread
        if data.m > FEW and hit.sum() == 2:
            axes.plot(data.x[hit], data.y[hit], "o", mfc="none", mec=style.INK, markersize=14)
    words = [f"A scatter plot of {scatter_words(data)}"]
    for (title, (w, b)), line in zip(chosen.items(), drawn, strict=True):
        between = ": " if len(title) == 1 else "\n"
        name_line(axes, line, short(title) + between + equation(w, b), MARGIN)
        first, last = span or (data.x.min(), data.x.max())
        words.append(
            f'The line "{title}", {equation(w, b)}, goes from {shown(w * first + b)} at '
            f"x = {shown(first)} to {shown(w * last + b)} at x = {shown(last)}."
        )
    if span:
        name_line(axes, zero, "zero", MARGIN)
        _name_empty_sides(panel)
        words.append("The parts with no examples are shaded, and a level line marks zero.")
    return Picture(scene, "\n".join(words))


def _name_empty_sides(panel: DataPanel) -> None:
    for edge, end in zip(panel.x_span, (panel.data.x.min(), panel.data.x.max()), strict=True):
        pixels = abs(edge - end) / np.ptp(panel.x_span) * panel.box[2]
        if pixels > 150:
            text = "no examples here:\nthe line is a guess"
            name(panel.axes, text, style.MUTED, [(edge + end) / 2], [panel.y_span[1]])


def _with_squares(data: Dataset, chosen: Lines) -> Picture:
    scene, boxes = small_multiples(len(chosen))
    panels = [DataPanel(scene, box, data, "") for box in boxes]
    every = [Residuals(panel) for panel in panels]
    x_span, y_span = _room_for_squares(data, chosen, every[0].x, every[0].y)
    words = [
        f"One panel for each line, on the same scales, of {scatter_words(data)} "
        "Each error is one side of a shaded square."
    ]
    for (title, (w, b)), squares, look in zip(chosen.items(), every, looks(), strict=False):
        panel = squares.panel
        panel.frame(x_span, y_span)
        head_multiple(panel.axes, panel.box, title, equation(w, b))
        if data.m <= FEW:
            graph_paper(panel.axes)
            panel.axes.lines[0].set(markersize=9, alpha=1)
        panel.axes.plot(*panel.ends(w, b), linewidth=2.2, zorder=1.8, **look)
        squares.move(maths.predict(squares.x, w, b), squares=True)
        sides = np.abs(maths.errors(squares.x, squares.y, w, b))
        listed = ", ".join(map(shown, sides)) if data.m <= FEW else f"up to {shown(sides.max())}"
        words.append(f'For "{title}", {equation(w, b)}, the sides are {listed}.')
    return Picture(scene, "\n".join(words))


def _heights(data: Dataset, chosen: Lines) -> list[float]:
    """The lowest and highest of the targets and predictions, leaving out a wild line's."""
    ends = np.array([w * x + b for w, b in chosen.values() for x in (data.x.min(), data.x.max())])
    near = ends[np.abs(ends - data.y.mean()) < 8 * data.spread]
    return [data.y.min(), data.y.max(), *near]


def _room_for_squares(data: Dataset, chosen: Lines, x: Array, y: Array) -> tuple[Span, Span]:
    """Spans of x and y at which the squares of the examples (x, y) all fit a square panel."""
    # How far each square reaches to the right of its example, in units of y.
    reach = np.array([maths.errors(x, y, w, b) * (1 if w >= 0 else -1) for w, b in chosen.values()])
    heights = [data.y.min(), data.y.max(), *np.ravel([w * x + b for w, b in chosen.values()])]
    low, high = padded(heights, 0.1, data.spread)
    share = 0.8 if data.m <= FEW else 0.5  # of the width, for the largest squares on both sides
    tall = max(high - low, (max(reach.max(), 0) - min(reach.min(), 0)) / share)

    def across(wide: float) -> Span:
        edges = np.append(x + reach / tall * wide, [data.x.min(), data.x.max()])
        return edges.min(), edges.max()

    wide = float(np.ptp(data.x))
    if data.m <= FEW and tall / 5 <= wide <= 2 * tall:
        # One unit as long on both axes, so that a square's area can be counted on the grid.
        wide = tall = max(tall, 1.15 * float(np.ptp(across(tall))))
    else:
        for _ in range(40):  # a wider span makes the squares wider in x, by less each time
            wide = 1.1 * float(np.ptp(across(wide)))
    middle, level = sum(across(wide)) / 2, (low + high) / 2
    return (middle - wide / 2, middle + wide / 2), (level - tall / 2, level + tall / 2)
