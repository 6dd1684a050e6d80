"""The cost of the current line as a bar, beside the least possible."""

from matplotlib.patches import Rectangle

from descentlab.explore import style
from descentlab.explore.dataset import Dataset
from descentlab.explore.label import Label
from descentlab.explore.panels.data import Box
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene


class CostBars:
    """The scale is fixed, so that the bar is seen to shrink. It suits a first cost of `start`."""

    def __init__(self, scene: Scene, box: Box, data: Dataset, start: float) -> None:
        axes = style.new_axes(scene.figure, box, "Its cost J")
        self.top = max(1.4 * start, 3 * data.least, 0.1 * data.spread**2)
        axes.set(xlim=(-0.6, 1.6), ylim=(0, self.top))
        axes.set_xticks([0, 1], ["this\nline", "best\npossible"], color=style.INK, fontsize=12)
        axes.bar(1, data.least, 0.6, color=style.BEST)
        axes.axhline(data.least, color=style.BEST, linewidth=1, dashes=(4, 2.5))
        Label(axes, style.BEST).place(shown(data.least), 1, data.least, "center", "bottom")
        self.bar = Rectangle((-0.3, 0), 0.6, 0, facecolor=style.COST)
        axes.add_artist(scene.moving(self.bar))
        self.guide = scene.line(axes, color=style.GUIDE, linewidth=2, dashes=(2, 1.2))
        self.value = scene.moving(Label(axes, style.COST))

    def move(self, cost: float, true: float | None = None) -> None:
        """`true` is marked when the learner's cost is not the true one."""
        height = min(max(cost, 0), self.top)
        self.bar.set_height(height)
        self.value.place("↑ " * (cost > self.top) + shown(cost), 0, height, "center", "bottom")
        self.guide.set_visible(true is not None)
        self.guide.set_data([-0.45, 0.45], [min(true or 0, 0.99 * self.top)] * 2)
