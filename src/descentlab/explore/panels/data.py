"""The examples, with a line through them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from descentlab.explore import style
from descentlab.explore.dataset import Dataset
from descentlab.explore.label import Label
from descentlab.explore.rounding import round_step, shown, snapped
from descentlab.explore.scene import Scene
from descentlab.maths import Array

Box = tuple[float, float, float, float]

MOST_DOTS = 2000
MOST_RESIDUALS = 400
SAMPLED_RESIDUALS = 120  # drawn where there are more than that


class DataPanel:
    """A scatter plot. With `origin`, x = 0 is in view unless that would squash the examples."""

    def __init__(
        self, scene: Scene, box: Box, data: Dataset, title: str, *, origin: bool = False
    ) -> None:
        self.scene, self.data, self.box = scene, data, box
        self.axes = axes = style.new_axes(scene.figure, box, title, *data.labels)
        x_ends, y_ends = [data.x.min(), data.x.max()], [data.y.min(), data.y.max()]
        if origin and min(np.abs(x_ends)) <= np.ptp(x_ends):
            x_ends.append(0.0)
            y_ends.append(data.best[1])
        self.frame(padded(x_ends, 0.05, data.std), padded(y_ends, 0.14, data.spread))
        x, y = data.some(MOST_DOTS)
        size = np.clip(0.22 * np.sqrt(box[2] * box[3] / len(x)), 2.5, 7)
        shade = 0.75 if len(x) < 500 else 0.35
        axes.plot(x, y, "o", color=style.INK, markersize=size, markeredgewidth=0, alpha=shade)

    def frame(self, x_span: tuple[float, float], y_span: tuple[float, float]) -> None:
        """Choose what is in view, before anything else is put on the panel."""
        self.x_span, self.y_span = x_span, y_span
        self.axes.set(xlim=x_span, ylim=y_span)

    def best_line(self) -> None:
        """Add the least-squares line to the background."""
        self.axes.plot(*self.ends(*self.data.best), color=style.BEST, dashes=(4, 2.5), lw=1.4)

    def ends(self, w: float, b: float) -> tuple[Array, Array]:
        """The two ends of the line ŷ = wx + b."""
        x = np.array(self.x_span)
        if w:  # keep to the part of a steep line that is near the view
            reached = np.sort((self.near(np.array([-np.inf, np.inf])) - b) / w)
            if reached[0] < x[1] and reached[1] > x[0]:
                return np.clip(x, *reached), self.near(w * x + b)
        return x, self.near(w * x + b)

    def near(self, y: Array) -> Array:
        """The values, but never so far out of view that a renderer would lose its way."""
        reach = 1e4 * (self.y_span[1] - self.y_span[0])
        return np.clip(y, self.y_span[0] - reach, self.y_span[1] + reach)


class FitLine:
    """The line ŷ = wx + b. When it leaves the panel, a label says where it went."""

    def __init__(
        self, panel: DataPanel, color: str = style.MODEL, name: str = "the line", **looks: Any
    ) -> None:
        self.panel, self.name = panel, name
        self.line = panel.scene.line(panel.axes, color=color, linewidth=2.4, **looks)
        self.lost = panel.scene.moving(Label(panel.axes, color))

    def move(self, w: float, b: float) -> None:
        self.trace(*self.panel.ends(w, b))

    def trace(self, x: Array, y_hat: Array) -> None:
        """Join the given predictions, which need not lie on a line."""
        self.line.set_data(x, self.panel.near(y_hat))
        (low, high), middle = self.panel.y_span, float(np.mean(self.panel.x_span))
        if y_hat.min() > high:
            self.lost.place(f"↑ {self.name} is above", middle, high, "center", "top")
        elif y_hat.max() < low:
            self.lost.place(f"↓ {self.name} is below", middle, low, "center", "bottom")
        else:
            self.lost.place("", middle, low)


class Residuals:
    """A stick from each example to its prediction, or a square with that stick as a side."""

    def __init__(self, panel: DataPanel) -> None:
        self.panel, data = panel, panel.data
        self.x, self.y = data.some(data.m if data.m <= MOST_RESIDUALS else SAMPLED_RESIDUALS)
        few = len(self.x) <= 20
        fill, edge = (to_rgba(style.COST, a) for a in ((0.16, 0.6) if few else (0.07, 0.35)))
        self.squares = _patch(panel.scene, panel.axes, fc=fill, ec=edge, lw=0.7)
        self.sticks = _patch(
            panel.scene, panel.axes, fill=False, ec=style.COST, lw=1.6 if few else 0.9, alpha=0.7
        )

    def move(self, y_hat: Array, squares: bool = False) -> None:
        """`y_hat` holds the prediction at each of `self.x`."""
        panel, x, y, y_hat = self.panel, self.x, self.y, self.panel.near(y_hat)
        self.sticks.set_path(_strokes([x, x], [y, y_hat]))
        self.squares.set_visible(squares)
        if squares:
            # Square on the screen, whatever the units, and on the side away from the line.
            x_per_y = np.ptp(panel.x_span) / panel.box[2] * panel.box[3] / np.ptp(panel.y_span)
            rising = y_hat[x.argmax()] >= y_hat[x.argmin()]
            far = x + (y_hat - y) * x_per_y * (1 if rising else -1)
            # Every square goes round the same way, so that overlapping ones do not cancel.
            self.squares.set_path(_strokes([x, far, far, x, x], [y, y, y_hat, y_hat, y]))


class SlopeTriangle:
    """Run and rise under the line, and the intercept where x = 0 is in view."""

    def __init__(self, panel: DataPanel) -> None:
        self.panel = panel
        scene, axes = panel.scene, panel.axes
        self.run = round_step(float(np.ptp(panel.x_span)) / 2.8)
        self.sides = scene.line(axes, color=style.SLOPE, linewidth=1.8)
        self.intercept = scene.line(axes, color=style.MODEL, marker="o", ms=8, mfc="white", mew=2)
        self.run_label = scene.moving(Label(axes, style.SLOPE))
        self.rise_label = scene.moving(Label(axes, style.SLOPE))
        self.b_label = scene.moving(Label(axes, style.MODEL))
        if panel.x_span[0] < 0 < panel.x_span[1]:
            axes.axvline(0, color=style.RULE, linewidth=0.8, zorder=0)

    def move(self, w: float, b: float) -> None:
        (first, last), (low, high) = self.panel.x_span, self.panel.y_span
        left = snapped((first + last - self.run) / 2, round_step(self.run / 2))
        right, foot, rise = left + self.run, w * left + b, w * self.run
        seen = low < foot < high
        self.sides.set_data([left, right, right], self.panel.near(foot + np.array([0, 0, rise])))
        self.run_label.place(
            f"Δx = {shown(self.run)}" * seen,
            left + self.run / 2,
            foot,
            "center",
            "top" if w >= 0 else "bottom",
        )
        self.rise_label.place(f"Δy = {shown(rise)}" * seen, right, foot + rise / 2)
        crosses = first < 0 < last and low < b < high
        self.intercept.set_data([0] * crosses, [b] * crosses)
        self.b_label.place(f"b = {shown(b)}" * crosses, 0, b, "left", "top" if w >= 0 else "bottom")


def _patch(scene: Scene, axes: Axes, **looks: Any) -> PathPatch:
    patch = PathPatch(Path(np.empty((0, 2))), snap=False, **looks)
    axes.add_artist(patch)
    return scene.moving(patch)


def _strokes(xs: list[Array], ys: list[Array]) -> Path:
    """One path with a stroke for each example: far quicker to draw than a path for each."""
    points = np.stack([np.column_stack(xs), np.column_stack(ys)], axis=-1)
    codes = np.tile([Path.MOVETO] + [Path.LINETO] * (len(xs) - 1), len(points))
    return Path(points.reshape(-1, 2), codes)


def padded(values: list[float], share: float, least: float) -> tuple[float, float]:
    """The range of the values with a share more each way, or `least` more if it is tiny."""
    low, high = float(min(values)), float(max(values))
    margin = share * (high - low) if high - low >= least else least
    return low - margin, high + margin
