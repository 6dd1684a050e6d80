"""Descent on a few examples at a time, beside descent on all of them."""

import math
from typing import Any

import numpy as np

from descentlab.explore import controls, style
from descentlab.explore.dataset import LARGEST, Dataset, Window
from descentlab.explore.label import Label
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels.contours import ContourMap, Point, drawable
from descentlab.explore.panels.curves import CostCurves, Curve
from descentlab.explore.rounding import exact, shown
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain
from descentlab.maths import Array

STEPS = 120
SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 200, 256, 400, 500)
FULL: dict[str, Any] = {"color": style.INK, "dashes": style.DASHES[0], "linewidth": 1.5}
NOISY: dict[str, Any] = {"color": style.MODEL, "linewidth": 1.2}


class Batches:
    """A random batch for each step, the same each time. A larger batch holds a smaller one."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.largest = data, min(data.m, SIZES[-1])
        chance = np.random.default_rng(0)
        self.rows = np.array([chance.choice(data.m, self.largest, False) for _ in range(STEPS)])
        x, y = data.x[self.rows], data.y[self.rows]
        # A batch's gradient needs only the means of these four.
        self._sums = np.cumsum([x, x * x, y, x * y], axis=2)

    def path(self, size: int, alpha: float, w: float, b: float) -> Array:
        """The history of (w, b), with one step for each batch of that size."""
        path = [(w, b)]
        for x, xx, y, xy in (self._sums[:, :, size - 1].T / size).tolist():
            w, b = w - alpha * (w * xx + b * x - xy), b - alpha * (w * x + b - y)
            path.append((w, b))
            if max(abs(w), abs(b)) > 1e30 * LARGEST:
                break
        return np.array(path)


def build(raw: Dataset) -> Explorer:
    # Standardized, the bowl is round, so what wanders is the batches' doing and not the valley's.
    data = Dataset((raw.x - raw.mean) / raw.std, raw.y, raw.labels)
    batches, best = Batches(data), np.array(data.best)
    # From a line that is too flat and too low, by amounts that suit the data.
    start = best - data.spread * np.array([math.copysign(1, best[0]), 1.2])
    near = max(0.7 * math.sqrt(2 * data.least), data.spread / 20)

    scene = Scene(height=310)
    maps = [
        ContourMap(scene, box, Terrain(data, _around(best, half)), title)
        for box, half, title in (
            ((60, 54, 210, 210), 1.4 * data.spread, "The whole path"),
            ((340, 54, 210, 210), near, "Close to the bottom"),
        )
    ]
    for panel in maps:
        # Paths would run through the inner labels, so only the outermost contour keeps its name.
        names = [label for label in panel.axes.artists if isinstance(label, Label)]
        outermost = [label for label in names if label.text.startswith("J")][-1:]
        for label in names:
            label.set_visible(label in outermost)
    corners = best + near * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    maps[0].axes.plot(*corners.T, color=style.GUIDE, linewidth=0.8)
    maps[0].axes.plot(*start, "o", color="white", mec=style.INK, mew=1.8, markersize=8)
    costs = CostCurves(
        scene, (622, 54, 204, 210), STEPS, 0, 2 * data.excess(*start), "Cost above the least"
    )
    costs.axes.set_ylabel("J − least J (log scale)")
    noisy_trails, full_trails = (
        [scene.line(m.axes, **looks) for m in maps] for looks in (NOISY, FULL)
    )
    star = scene.line(maps[1].axes, label="the bottom", **style.STAR)
    star.set_linestyle("")
    star.set_data(*best[:, None])  # again, on top of the paths
    ends = [Point(m) for m in maps]
    full_curve = Curve(costs, label="every example at each step", **FULL)
    noisy_curve = Curve(costs, label="a mini-batch at each step", **NOISY)
    scene.figure.legend(
        handles=[noisy_curve.line, full_curve.line, star],
        loc="upper left",
        ncols=3,
        bbox_to_anchor=(0.06, 1.015),
    )

    def draw(size: int, alpha: float) -> Caption:
        noisy = batches.path(int(size), alpha, *start.tolist())
        # On a round bowl, each full step covers the share α of the way that is left.
        full = best + np.outer((1 - alpha) ** np.arange(STEPS + 1), start - best)
        for path, trails, curve in (
            (noisy, noisy_trails, noisy_curve),
            (full, full_trails, full_curve),
        ):
            for panel, trail in zip(maps, trails, strict=True):
                trail.set_data(*drawable(path, panel.window).T)
            # A cost that sinks for good leaves the chart, and does not run along its floor.
            excess = data.excess(*path.T)
            seen = 2 + np.flatnonzero(excess > 10 ** costs.span[0])[-1]
            curve.move(np.arange(len(path))[:seen], excess[:seen])
        for end in ends:
            end.move(*noisy[-1])
        w, b = noisy[-1]
        return Caption(
            f"Batches of {size} from {data.m:,} examples, with α = {exact(alpha)}. After "
            f"{len(noisy) - 1} steps, w = {shown(w)}, b = {shown(b)} and "
            f"J = {shown(data.cost(w, b))}. The least J is {shown(data.least)}.",
            [verdict(data, noisy, full)],
            credit="Drawn by the built-in maths, on standardized x. Each batch is random.",
        )

    sizes = sorted({min(size, batches.largest) for size in SIZES})
    knobs = {
        "size": controls.choice("batch size", sizes[min(6, (len(sizes) - 1) // 2)], sizes),
        "alpha": controls.log_slider("α", 0.3, (0.04, 1)),
    }
    knobs["size"].widget.style.description_width = "76px"
    about = (
        f"Descent in mini-batches and on all the examples, to predict {data.labels[1]} from "
        f"{data.labels[0]}: both paths on a contour map, a close view of them at the bottom, and "
        "how far each run's cost is above the least at each step."
    )
    return Explorer(scene, knobs, draw, about)


def verdict(data: Dataset, noisy: Array, full: Array) -> str:
    """What the last third of the mini-batch run does, in words."""
    late, late_full = (float(data.excess(*p[-STEPS // 3 :].T).mean()) for p in (noisy, full))
    above = f"Over its last {STEPS // 3} steps, J averages {shown(late, 2)} above the least."
    if late > data.excess(*noisy[0]) / 2:
        return "Thrown about. Each batch pulls so hard that it never stays near the bottom."
    if late < 1e-8 * data.spread**2:
        return "Comes to rest. At the bottom, no batch pulls it away."
    if late < 2 * late_full:
        return f"Still on its way down. {above}"
    return f"Jitters round the bottom. Each batch pulls it a different way. {above}"


def _around(centre: Array, half: float) -> Window:
    (w, b) = centre.tolist()
    return Window((w - half, w + half), (b - half, b + half))
