"""The cost against one thing: the step of a run, or w with b held."""

import math
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from descentlab.explore import style
from descentlab.explore.label import Label
from descentlab.explore.panels.data import Box
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain
from descentlab.maths import Array


class CostCurves:
    """J against the step, on a logarithmic scale from the least cost up to `highest`."""

    def __init__(
        self, scene: Scene, box: Box, steps: int, least: float, highest: float, title: str
    ) -> None:
        self.scene = scene
        self.axes = axes = style.new_axes(scene.figure, box, title, "step", "J (log scale)")
        top = math.log10(max(highest, 10 * least, 1e-200))
        floor = max(math.log10(least), top - 9) if least > 0 else top - 6
        self.span = (floor - 0.14 * (top - floor), top)
        axes.set(xlim=(-0.012 * steps, 1.012 * steps), ylim=self.span)
        axes.xaxis.set_major_locator(MaxNLocator(int(box[2] // 60), steps=[1, 2, 5], integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: style.brief(10.0**power)))
        if least > 0 and math.log10(least) == floor:
            axes.axhline(floor, color=style.BEST, linewidth=1.2, dashes=(4, 2.5), label="best line")

    def key(self) -> None:
        """List the labelled curves to the right. Call this once they have all been made."""
        self.axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), labelspacing=0.35)

    def heights(self, costs: Any) -> Array:
        """Where the costs lie on the vertical axis."""
        low, high = self.span
        return np.asarray(np.clip(np.log10(np.maximum(costs, 1e-300)), low, high + 50))


class Curve:
    """One run's costs."""

    def __init__(self, panel: CostCurves, **looks: Any) -> None:
        self.panel = panel
        self.line = panel.scene.line(panel.axes, **looks)

    def move(self, steps: Any, costs: Any) -> None:
        self.line.set_data(steps, self.panel.heights(costs))


class CurvePoint:
    """The current step. A cost that is too high for the panel sits on its top edge."""

    def __init__(self, panel: CostCurves, colour: str = style.MODEL) -> None:
        self.panel = panel
        self.dot = panel.scene.line(panel.axes, clip_on=False, **style.dot(colour))

    def move(self, step: int, cost: float) -> None:
        height, top = float(self.panel.heights(cost)), self.panel.span[1]
        self.dot.set_data([step], [min(height, top)])
        self.dot.set_marker("^" if height > top else "o")


class Slice:
    """J(w) with b held, and the tangent at the current w."""

    def __init__(self, scene: Scene, box: Box, terrain: Terrain) -> None:
        self.terrain = terrain
        self.axes = axes = style.new_axes(
            scene.figure, box, "The slice J(w), with b held", "w", "cost J"
        )
        # High enough for most of the map, without flattening the parabola near the best b.
        rise = terrain.high - terrain.low
        self.span = (min(terrain.low, 0) - 0.03 * rise, terrain.low + 0.33 * rise)
        axes.set(xlim=terrain.window.w, ylim=self.span)
        self.true_curve = scene.line(axes, **style.TRUE)
        self.true_tangent = scene.line(axes, **style.TRUE)
        self.curve = scene.line(axes, color=style.COST, linewidth=2)
        self.tangent = scene.line(axes, color=style.SLOPE, linewidth=2)
        self.dot = scene.line(axes, clip_on=False, **style.dot(style.MODEL))
        self.name = scene.moving(Label(axes, style.SLOPE))

    def show(self, visible: bool) -> None:
        for part in (self.true_curve, self.true_tangent, self.curve, self.tangent, self.dot):
            part.set_visible(visible)
        self.name.set_visible(visible)

    def move(self, w: float, b: float, cost: float, slope: float, true_slope: float | None) -> None:
        terrain, (low, high) = self.terrain, self.span
        self.curve.set_data(terrain.w, terrain.slice(b))
        along = terrain.w if terrain.differs else terrain.w[:0]
        self.true_curve.set_data(along, terrain.data.cost(along, b))
        for line, gradient in ((self.tangent, slope), (self.true_tangent, true_slope)):
            # No longer than a fifth of the panel's width or half its height, each way.
            steep = abs(gradient or 0) / (high - low)
            reach = np.array([-1, 1]) / max(5 / np.ptp(terrain.window.w), 2 * steep)
            line.set_data(*(([], []) if gradient is None else (w + reach, cost + gradient * reach)))
        self.dot.set_data([w], [min(max(cost, low), high)])
        self.dot.set_marker("^" if cost > high else "o")
        above = cost < (low + high) / 2
        clear = cost + (0.16 if above else -0.16) * (high - low)
        self.name.place(f"∂J/∂w = {shown(slope)}", w, clear, "center", "bottom" if above else "top")
