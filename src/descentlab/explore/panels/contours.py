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
from descentlab.explore.terrain import Terrain
from descentlab.maths import Array

MOST_POINTS = 240  # of a path


class ContourMap:
    """Bands of equal cost, with w across and b up, and a star on the best line.

    The contours are named on the side of the star away from `busy_b`, where things will move.
    """

    def __init__(
        self, scene: Scene, box: Box, terrain: Terrain, title: str, busy_b: float = -np.inf
    ) -> None:
        self.scene, self.box, self.window = scene, box, terrain.window
        self.axes = axes = style.new_axes(scene.figure, box, title, "slope w", "intercept b")
        axes.set(xlim=self.window.w, ylim=self.window.b)
        grounds, colours, contours = zip(*terrain.bands(), strict=True)
        axes.add_collection(PathCollection(grounds, fc=colours, ec=colours, lw=1), autolim=False)
        axes.add_collection(PathCollection(contours, fc="none", **style.CONTOUR), autolim=False)
        if terrain.differs:
            axes.add_artist(PathPatch(terrain.true_contours(), fill=False, ec=style.GUIDE, ls="--"))
        upper = busy_b <= terrain.data.best[1]
        uphill = terrain.across * (1 if (terrain.across[1] > 0) == upper else -1)
        self._name_contours(terrain, uphill)
        axes.plot(*terrain.data.best, **style.STAR)
        sides = ("right" if uphill[0] > 0 else "left", "top" if upper else "bottom")
        Label(axes, style.BEST, plate=False).place("best", *terrain.data.best, *sides)

    def _name_contours(self, terrain: Terrain, uphill: Array) -> None:
        """Write the cost on a few contours, on the way up the valley's wall."""
        shares = np.linspace(0, 1, 101)
        points = self.window.centre + np.outer(shares, uphill * self.window.half)
        wall, last = terrain.height(*points.T), 0
        gap = 21 if abs(uphill[1]) > 0.5 else 45  # side by side, names need more room
        for level in terrain.levels:
            for k in np.flatnonzero(np.diff(wall > level))[:1]:
                if last + gap <= k < 92:
                    text, last = f"J = {style.brief(level)}", k
                    w, b = points[k]
                    Label(self.axes, style.DEEP, plate=False).place(text, w, b, "center")


class Point:
    """The current (w, b). Out of view, it becomes a hollow ring on the edge."""

    def __init__(self, panel: ContourMap, colour: str = style.MODEL) -> None:
        self.window, self.colour = panel.window, colour
        self.dot = panel.scene.line(panel.axes, clip_on=False, **style.dot(colour))

    def move(self, w: float, b: float) -> None:
        self.follow(np.array([(w, b)]))

    def follow(self, path: Array) -> None:
        """Go to the end of the path, or to where it last left the view."""
        path = np.vstack([self.window.centre, path])
        last = np.flatnonzero(self.window.holds(path))[-1]
        inside = last == len(path) - 1
        seen = path[last] if inside else self.window.exit(path[last], path[last + 1])
        self.dot.set_data(*seen[:, None])
        self.dot.set_markerfacecolor(self.colour if inside else "white")
        self.dot.set_markeredgecolor("white" if inside else self.colour)


class Trail:
    """A path of descent. With `beads`, the first steps are marked one by one."""

    def __init__(self, panel: ContourMap, beads: bool = False, **looks: Any) -> None:
        self.window = panel.window
        self.line = panel.scene.line(panel.axes, **looks)
        self._width = self.line.get_linewidth()
        if beads:
            self.line.set(marker="o", markeredgewidth=0, markevery=slice(0, 25))

    def move(self, path: Array) -> None:
        """`path` has a row (w, b) for each step."""
        path = drawable(path, self.window)
        self.line.set_data(*path.T)
        self.line.set_linewidth(self._width * fineness(path))
        self.line.set_markersize(4 * fineness(path) ** 0.5)


class Arrow:
    """A step from a point, drawn to scale unless that would be too short or too long to read."""

    def __init__(self, panel: ContourMap, **looks: Any) -> None:
        self.line = panel.scene.line(panel.axes, **looks)
        self._per_pixel = 2 * panel.window.half / panel.box[2:]

    def move(self, w: float, b: float, direction: Array | None) -> None:
        heading = 0j if direction is None else complex(*(direction / self._per_pixel))
        if not 0 < abs(heading) < np.inf:
            self.line.set_data([], [])
            return
        tip = min(max(abs(heading), 20), 60)
        outline = np.array([0, tip, np.nan, tip - 7 + 4.5j, tip, tip - 7 - 4.5j])
        outline *= heading / abs(heading)
        across, up = self._per_pixel
        self.line.set_data(w + outline.real * across, b + outline.imag * up)


def fineness(path: Array) -> float:
    """How much to thin the pen, so that a long zigzag does not fill in as a blot."""
    moves = np.diff(path[:40, 0])
    turns = (moves[1:] * moves[:-1] < 0) & (np.abs(moves[1:]) > 0.05 * np.abs(moves[:1]))
    return 0.5 if turns.sum() > 2 else 1.0


def drawable(path: Array, window: Window) -> Array:
    """The path thinned to a few hundred points, and cut once it has left the view for good."""
    centre, half = window.centre, window.half
    for last_seen in np.flatnonzero(window.holds(path))[-1:]:
        path = path[: last_seen + 4]  # later swings would only paint the map over
    if len(path) > MOST_POINTS:
        # An odd stride keeps both sides of a zigzag.
        start, stride = MOST_POINTS // 2, len(path) // (MOST_POINTS // 2) | 1
        path = np.concatenate([path[:start], path[start:-1:stride], path[-1:]])
    distance = np.abs((path - centre) / half).max(axis=1)
    for far in np.flatnonzero(distance > 1e3)[:1]:
        return np.vstack([path[:far], centre + (path[far] - centre) * (1e3 / distance[far])])
    return path
