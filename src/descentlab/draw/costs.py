"""Pictures of the cost as a run goes on."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from descentlab.draw import given
from descentlab.draw.naming import looks, name, name_line
from descentlab.draw.picture import BOX, HEIGHT, MARGIN, Labels, Picture, ending, mark_run, short
from descentlab.explore import style
from descentlab.explore.dataset import Dataset
from descentlab.explore.panels.data import padded
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.maths import Array

EARLY = 10  # a step that is marked in a long run, to tie the three panels together
# A cost that soars or vanishes may stretch the axis only by these factors, from where runs start.
MOST_RISE, MOST_FALL = 1e3, 1e-12


def run(x: ArrayLike, y: ArrayLike, history: Any, labels: Labels) -> Picture:
    data = Dataset(x, y, labels)
    path, blown = given.history("history", history)
    costs, steps = data.cost(*path.T), np.arange(len(path), dtype=float)
    scene = Scene(330)
    top = 1.1 * costs.max() or 1.0
    panels = (
        ("the step", "step", steps),
        ("w", "slope w", path[:, 0]),
        ("b", "intercept b", path[:, 1]),
    )
    for index, (title, x_label, across) in enumerate(panels):
        box = (70 + 260 * index, 34, 232, 246)
        axes = style.new_axes(scene.figure, box, f"Cost against {title}", x_label, "Cost J")
        least_width = max(1e-9 * np.abs(across).max(), 1e-30 if np.ptp(across) else 1)
        axes.set(xlim=padded([across.min(), across.max()], 0.08, least_width), ylim=(0, top))
        axes.plot(axes.get_xlim(), [data.least] * 2, color=style.BEST, lw=1.2, dashes=(4, 2.5))
        axes.plot(across, costs, color=style.MODEL, linewidth=1.6)
        mark_run(axes, across, costs, style.MODEL)
        name(axes, "start", style.INK, across[:1], costs[:1])
        last = "blows up" if blown else f"step {len(path) - 1:,}"
        if blown or len(path) > 1:
            name(axes, last, style.MODEL, across[-1:], costs[-1:])
        if len(path) > 5 * EARLY and costs[EARLY] - costs[-1] > top / 10:
            axes.plot(across[EARLY], costs[EARLY], **style.dot(style.MODEL))
            name(axes, f"step {EARLY}", style.MODEL, [across[EARLY]], [costs[EARLY]])
        if index == 0:
            _whole_steps(axes, 4)
            along = np.linspace(0.3, 0.7, 4) * steps[-1]
            name(axes, "least possible", style.BEST, along, [data.least] * 4)
        else:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    (w, b), (last_w, last_b) = path[0], path[-1]
    return Picture(
        scene,
        "The cost of one run in three panels: against the step, against w and against b. "
        f"{_course(costs)} The least possible is {shown(data.least)}. In "
        f"{ending(len(path) - 1, blown)} w goes from {shown(w)} to {shown(last_w)}, and b from "
        f"{shown(b)} to {shown(last_b)}.",
    )


def curves(named_costs: Any, labels: Labels) -> Picture:
    runs = {
        title: given.costs(f'"{title}"', costs)
        for title, costs in given.named(named_costs, '{"my run": costs}').items()
    }
    scene = Scene(HEIGHT)
    x_label, y_label = given.labels(labels, ("step", "Cost J (logarithmic scale)"))
    axes = style.new_axes(scene.figure, BOX, "The cost at each step", x_label, y_label)
    low, high = _logarithmic(axes, [costs for costs, _ in runs.values()])
    last_step = max(max(len(costs) for costs, _ in runs.values()) - 1, 1)
    axes.set_xlim(-0.01 * last_step, 1.01 * last_step)
    _whole_steps(axes, 9)
    lines = [
        axes.plot(np.maximum(costs, low / 100), lw=2, marker="o" * (len(costs) == 1), **look)[0]
        for (costs, _), look in zip(runs.values(), looks(), strict=False)
    ]
    words = ["Curves of the cost against the step, with the cost on a logarithmic scale."]
    for (title, (costs, blown)), line in zip(runs.items(), lines, strict=True):
        off = " (off the top)" if costs[-1] > high else " (off the bottom)" * bool(costs[-1] < low)
        note = " (blows up)" if blown else off
        name_line(axes, line, short(title) + note, MARGIN)
        words.append(f'"{title}", {ending(len(costs) - 1, blown)}: {_course(costs)}')
    return Picture(scene, "\n".join(words))


def _logarithmic(axes: Axes, runs: list[Array]) -> tuple[float, float]:
    """Give the axes a logarithmic cost scale that suits the runs, and return its ends."""
    starts = [float(costs[0]) for costs in runs if costs[0] > 1e-200] or [1.0]
    every = np.clip(np.concatenate(runs), min(starts) * MOST_FALL, max(starts) * MOST_RISE)
    pad = max(float(every.max() / every.min()) ** 0.05, 1.6)
    low, high = float(every.min()) / pad, float(every.max()) * pad
    axes.set(yscale="log", ylim=(low, high))
    axes.yaxis.set_major_locator(
        LogLocator(subs=[1, 2, 5] if high < 600 * low else [1], numticks=9)
    )
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: style.brief(value)))
    axes.grid(axis="y", color=style.RULE, linewidth=0.6, alpha=0.55)
    return low, high


def _whole_steps(axes: Axes, most: int) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5], integer=True, min_n_ticks=1))


def _course(costs: Array) -> str:
    """The cost at a few steps, early ones above all."""
    last = len(costs) - 1
    steps = sorted({step for step in (0, 1, 10, last // 2, last) if step <= last})
    return "J is " + ", ".join(f"{shown(costs[k])} at step {k:,}" for k in steps) + "."
