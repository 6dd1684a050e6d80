"""A polynomial fitted to a few examples and tested on the rest, as its degree rises."""

from typing import Any

import numpy as np
from matplotlib.ticker import MultipleLocator
from numpy.polynomial import Chebyshev
from numpy.typing import NDArray

from descentlab.explore import controls, style
from descentlab.explore.dataset import CannotDraw, Dataset
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels.data import DataPanel, FitLine
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.maths import Array

TRAINING = 12  # examples
SEED = 17  # on the marks, this draw's held-out error rises steadily after degree 2
HELD_OUT = style.COST
RING: dict[str, Any] = {"marker": "o", "mfc": "white", "mec": HELD_OUT, "mew": 1.2}


def build(data: Dataset) -> Explorer:
    train = training_set(data)
    x, y = data.x[train], data.y[train]
    # High powers of x are nearly alike, which loses digits. This basis gives the same curves.
    curves = [Chebyshev.fit(x, y, degree, full=True)[0] for degree in range(len(x))]
    seen, unseen = (_rmses(data, curves, part) for part in (train, ~train))
    best, highest = int(unseen.argmin()), len(curves) - 1

    scene = Scene(height=384)
    panel = DataPanel(scene, (66, 54, 410, 284), data, "")
    _mark_training_set(panel, x, y)
    fit = FitLine(panel)
    along = np.linspace(data.x.min(), data.x.max(), 240)

    axes = style.new_axes(scene.figure, (556, 54, 272, 284), "", "degree", "RMSE")
    axes.set_title("Its typical miss", pad=33)
    top = 1.2 * max(seen[0], unseen[0], 1e-6 * data.spread)
    axes.set(xlim=(-0.5, highest + 0.5), ylim=(0, top))
    axes.xaxis.set_major_locator(MultipleLocator(1))
    axes.plot(
        seen, "o-", color=style.INK, markersize=5, lw=1.5, clip_on=False, label="training set"
    )
    axes.plot(np.minimum(unseen, 50 * top), color=HELD_OUT, ms=6, lw=1.5, label="held out", **RING)
    over = np.flatnonzero(unseen > top)
    axes.plot(over, [0.975 * top] * len(over), "^", color=HELD_OUT, markersize=6)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncols=2, borderaxespad=0, borderpad=0)
    now = scene.line(axes, color=style.MODEL, linewidth=14, alpha=0.2, solid_capstyle="butt")

    def draw(degree: int) -> Caption:
        fit.trace(along, curves[degree](along))
        now.set_data([degree, degree], [0, top])
        return Caption(
            f"Degree {degree}: the RMSE is {shown(seen[degree], 3)} on the {len(x)} training "
            f"examples, and {shown(unseen[degree], 3)} on the {data.m - len(x):,} held out"
            + " (off the top of the chart)" * bool(unseen[degree] > top)
            + ".",
            [verdict(degree, unseen)],
            credit="Drawn by the built-in maths.",
        )

    about = (
        f"{data.described}, with a polynomial fitted to {len(x)} of them. Beside it, the RMSE "
        f"against the degree, from 0 to {highest}. On the training set it goes from "
        f"{shown(seen[0], 3)} to {shown(seen[-1], 3)}. On the held-out examples it is least at "
        f"degree {best}, and ends at {shown(unseen[-1], 3)}."
    )
    knobs = {"degree": controls.counter("degree", min(4, highest // 2), 0, highest)}
    return Explorer(scene, knobs, draw, about)


def training_set(data: Dataset) -> NDArray[np.bool_]:
    """Which examples to fit: the same few each time, with different x from all along the data."""
    if data.m < 4:
        raise CannotDraw(f"Holding some examples out takes at least 4 of them, not {data.m}.")
    chance = np.random.default_rng(SEED)
    order = chance.permutation(data.m)
    one_for_each_x = order[np.unique(data.x[order], return_index=True)[1]]
    stretches = np.array_split(one_for_each_x, min(TRAINING, len(one_for_each_x), 2 * data.m // 3))
    return np.isin(np.arange(data.m), [chance.choice(stretch) for stretch in stretches])


def verdict(degree: int, unseen: Array) -> str:
    """How a degree does on the held-out examples, beside the one that does best."""
    best = int(unseen.argmin())
    if degree == best:
        return "The best degree here. No other does better on the held-out examples."
    rival = f"Degree {best} has a held-out RMSE of {shown(unseen[best], 3)}."
    if unseen[degree] <= max(1.1 * unseen[best], unseen[0] / 100):
        return f"About as good as any. {rival}"
    if degree < best:
        return f"Too simple. It cannot bend as the data does. {rival}"
    return f"Overfits. It bends to the luck of the training set. {rival}"


def _rmses(data: Dataset, curves: list[Chebyshev], part: NDArray[np.bool_]) -> Array:
    x, y = data.x[part], data.y[part]
    rmses = np.array([np.hypot.reduce(curve(x) - y, initial=0) for curve in curves]) / len(x) ** 0.5
    return np.where(rmses < 1e-7 * data.spread, 0.0, rmses)  # an exact fit, but for rounding


def _mark_training_set(panel: DataPanel, x: Array, y: Array) -> None:
    """Turn the panel's dots into rings, and cover those of the training set with solid ones."""
    axes, (dots,) = panel.axes, panel.axes.lines
    dots.set(**RING | {"mew": 0.9}, label="held out")
    solid = axes.plot(x, y, "o", color=style.INK, markersize=9, mew=0, label="training set")[0]
    axes.set_title("The curve, fitted to the training set", pad=33)
    axes.legend(
        handles=[solid, dots],
        loc="lower left",
        bbox_to_anchor=(0, 1.01),
        ncols=2,
        borderaxespad=0,
        borderpad=0,
    )
