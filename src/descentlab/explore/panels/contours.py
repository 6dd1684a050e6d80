"""The cost seen from above, with points, paths and arrows on it."""

from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.patches import PathPatch

from descentlab.explore import style
from descentlab.explore.dataset import Window
from descentlab.explore.label import Label
from descentlab.explore.panels.data import Box
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import FINE, Terrain
from descentlab.maths import Array

MOST_POINTS = 240  # of a path


class ContourMap:
    """Bands of equal cost, with w across and b up, and a star on the best line."""

    def __init__(self, scene: Scene, box: Box, terrain: Terrain, title: str) -> None:
        self.scene, self.box, self.window = scene, box, terrain.window
        self.axes = axes = style.new_axes(scene.figure, box, title, "slope w", "intercept b")
        axes.set(xlim=self.window.w, ylim=self.window.b)
        grounds, colours, contours = zip(*terrain.bands(), strict=True)
        axes.add_collection(PathCollection(grounds, fc=colours, ec=colours, lw=1), autolim=False)
        axes.add_collection(PathCollection(contours, fc="none", **style.CONTOUR), autolim=False)
        if terrain.differs:
            axes.add_artist(PathPatch(terrain.true_contours(), fill=False, ec=style.GUIDE, ls="--"))
        self._name_contours(terrain)
        axes.plot(*terrain.data.best, **style.STAR)
        side = "bottom" if terrain.data.mean >= 0 else "top"
        Label(axes, style.BEST, plate=False).place("best", *terrain.data.best, "left", side)

    def _name_contours(self, terrain: Terrain) -> None:
        """Write the cost on a few contours, along the diagonal that climbs the valley's wall."""
        columns = np.arange(FINE // 2, FINE)
        rows = columns if terrain.data.mean >= 0 else FINE - 1 - columns
        wall, last = terrain.heights[rows, columns], 10
        for level in terrain.levels:
            for k in np.flatnonzero(np.diff(wall > level))[:1]:
                if last + 16 <= k < len(wall) - 6:
                    point, last = (terrain.w[columns[k]], terrain.b[rows[k]]), k
                    text = f"J = {style.brief(level)}"
                    Label(self.axes, style.COST, plate=False).place(text, *point, "center")


class Point:
    """The current (w, b). Out of view, it becomes a hollow ring on the edge."""

    def __init__(self, panel: ContourMap, colour: str = style.MODEL) -> None:
        self.window, self.colour = panel.window, colour
        self.dot = panel.scene.line(panel.axes, clip_on=False, **style.dot(colour))

    def move(self, w: float, b: float) -> None:
        seen = np.clip(w, *self.window.w), np.clip(b, *self.window.b)
        inside = seen == (w, b)
        self.dot.set_data([seen[0]], [seen[1]])
        self.dot.set_markerfacecolor(self.colour if inside else "white")
        self.dot.set_markeredgecolor("white" if inside else self.colour)


class Trail:
    """A path of descent. With `beads`, the first steps are marked one by one."""

    def __init__(self, panel: ContourMap, beads: bool = False, **looks: Any) -> None:
        self.window = panel.window
        self.line = panel.scene.line(panel.axes, **looks)
        if beads:
            self.line.set(marker="o", markersize=4, markeredgewidth=0, markevery=slice(0, 25))

    def move(self, path: Array) -> None:
        """`path` has a row (w, b) for each step."""
        self.line.set_data(*drawable(path, self.window).T)


class Arrow:
    """A direction from a point. Its length on the screen is fixed."""

    def __init__(self, panel: ContourMap, **looks: Any) -> None:
        self.line = panel.scene.line(panel.axes, **looks)
        self._per_pixel = np.ptp([panel.window.w, panel.window.b], axis=1) / panel.box[2:]

    def move(self, w: float, b: float, direction: Array | None) -> None:
        heading = 0j if direction is None else complex(*(direction / self._per_pixel))
        if not 0 < abs(heading) < np.inf:
            self.line.set_data([], [])
            return
        outline = np.array([0, 42, np.nan, 35 + 4.5j, 42, 35 - 4.5j]) * heading / abs(heading)
        across, up = self._per_pixel
        self.line.set_data(w + outline.real * across, b + outline.imag * up)


def drawable(path: Array, window: Window) -> Array:
    """The path thinned to a few hundred points, and cut short once it is far out of view."""
    centre, half = np.mean([window.w, window.b], axis=1), np.ptp([window.w, window.b], axis=1) / 2
    if len(path) > MOST_POINTS:
        # An odd stride keeps both sides of a zigzag.
        start, stride = MOST_POINTS // 2, len(path) // (MOST_POINTS // 2) | 1
        path = np.concatenate([path[:start], path[start:-1:stride], path[-1:]])
    distance = np.abs((path - centre) / half).max(axis=1)
    for far in np.flatnonzero(distance > 1e3)[:1]:
        return np.vstack([path[:far], centre + (path[far] - centre) * (1e3 / distance[far])])
    return path
