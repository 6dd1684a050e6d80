"""Moving labels for the ends of lines, in the margin to the right of a panel."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from descentlab.explore.label import Label
from descentlab.explore.scene import Scene

ROW = 18  # pixels


class EndLabels:
    """One label for each colour, level with the end of its line but never on another label."""

    def __init__(self, scene: Scene, axes: Axes, colours: Sequence[str]) -> None:
        self._axes, area = axes, axes.get_position()
        strip = scene.figure.add_axes((area.x1, area.y0, 1 - area.x1, area.height))
        self._height = area.height * scene.height
        strip.set_ylim(0, self._height)
        strip.set_axis_off()
        self.labels = [scene.moving(Label(strip, colour)) for colour in colours]

    def move(self, texts: Sequence[str], ends: Sequence[float]) -> None:
        """`ends` are the heights at which the lines end, in the units of the panel."""
        wanted = np.interp(ends, self._axes.get_ylim(), (0, self._height))
        order = np.argsort(wanted)
        below = ROW * np.arange(len(order))  # the room that the labels below each one need
        floors = np.maximum.accumulate(np.maximum(wanted[order] - below, ROW / 2))
        heights = np.minimum(floors, self._height - below[-1] - ROW / 2) + below
        for index, height in zip(order, heights, strict=True):
            self.labels[index].place(texts[index], 0, height)
