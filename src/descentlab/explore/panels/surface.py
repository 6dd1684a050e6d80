"""The cost as a surface that can be turned.

Seen from above, a higher piece of ground can hide a lower one but never the reverse. So painting
the contour map's own bands from the lowest up gives a true picture, with no 3D library.
"""

from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.path import Path

from descentlab.explore import style
from descentlab.explore.label import Label
from descentlab.explore.panels.contours import drawable, fineness
from descentlab.explore.panels.data import Box
from descentlab.explore.scene import SCENERY, Scene
from descentlab.explore.terrain import Terrain
from descentlab.maths import Array

TILT = 0.5  # how much of a step away from the eye shows as a step up the screen
HEIGHT = 1.55  # of the highest point, where the floor runs from −1 to 1
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], dtype=float)


class Surface:
    """Call `turn` before moving anything on it."""

    def __init__(self, scene: Scene, box: Box, terrain: Terrain, title: str) -> None:
        self.scene, self.terrain = scene, terrain
        self.axes = axes = style.new_axes(scene.figure, box, title)
        axes.set(xlim=(-1.6, 1.6), ylim=(-0.92, 2.25))
        axes.set_axis_off()
        # Nearly along the valley, so that neither wall hides the floor.
        across = np.degrees(np.arctan2(*terrain.across[::-1]))
        self.first_angle = 5 * round((np.copysign(22, across) - across) / 5)
        if abs(self.first_angle) < 10:  # square on, the floor would look flat
            self.first_angle = -10 if across > 0 else 10
        self._angle: float | None = None
        self._centre, self._half = terrain.window.centre, terrain.window.half

        self._frame = scene.line(axes, SCENERY, color=style.RULE, linewidth=1)
        self._pieces: list[tuple[Array, Any]] = []
        looks = []
        for ground, colour, contour in terrain.bands(rough=True):
            for path, look in ((ground, (colour, colour, 0.8)), (contour, _CONTOUR)):
                if len(path):
                    self._pieces.append((self.lifted(np.asarray(path.vertices)), path.codes))
                    looks.append(look)
        faces, edges, widths = zip(*looks, strict=True)
        self._ground = PathCollection([], fc=faces, ec=edges, lw=widths, joinstyle="round")
        axes.add_collection(scene.moving(self._ground, SCENERY), autolim=False)
        rim = np.concatenate([np.linspace(_CORNERS[k], _CORNERS[k + 1], 25) for k in range(4)])
        self._rim_points = self.lifted(self._centre + rim * self._half)
        self._rim = scene.line(axes, SCENERY, color=style.COST, linewidth=0.9, alpha=0.7)
        self._star = scene.line(axes, SCENERY, **style.STAR)
        self._names = [scene.moving(Label(axes, style.INK, plate=False), SCENERY) for _ in "wbJ"]

    def lifted(self, points: Array) -> Array:
        """Rows (w, b) as rows (across, away, up) on the surface. Any off its edge become NaN."""
        flat = (points - self._centre) / self._half
        up = self.terrain.share(self.terrain.height(*points.T))
        on = self.terrain.window.holds(points)
        return np.where(on[:, None], np.column_stack([flat, up]), np.nan)

    def projected(self, points: Array) -> Array:
        """Rows (across, away, up) as rows of the axes' own (x, y)."""
        return np.asarray(points @ self._view)

    def turn(self, degrees: float) -> None:
        if degrees == self._angle:
            return
        self._angle = degrees
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        self._view = np.array([(cos, sin * TILT), (-sin, cos * TILT), (0, HEIGHT)])
        self._ground.set_paths([Path(self.projected(p), codes) for p, codes in self._pieces])
        self._rim.set_data(*self.projected(self._rim_points).T)
        self._star.set_data(*self.projected(self.lifted(np.array([self.terrain.data.best]))).T)

        floor = _CORNERS @ self._view[:2]
        tops = self.projected(self._rim_points[::25])
        leftmost = int(floor[:4, 0].argmin())
        tops[leftmost, 1] = floor[leftmost, 1] + HEIGHT * 1.06
        posts = [row for k in range(4) for row in ((np.nan, np.nan), floor[k], tops[k])]
        self._frame.set_data(*np.vstack([floor, posts]).T)
        # Name the two nearest edges of the floor, with an arrow the way that each grows.
        for label, name, along, other in zip(
            self._names, "wb", self._view[:2], self._view[1::-1], strict=False
        ):
            middle = other * (-1.3 if other[1] > 0 else 1.3)
            arrow = "→↗↑↖←↙↓↘"[round(np.arctan2(along[1], along[0]) / (np.pi / 4)) % 8]
            label.place(f"{name} {arrow}", middle[0], middle[1] - 0.04, "center")
        self._names[2].place("J", tops[leftmost, 0], tops[leftmost, 1], "center", "bottom")


class SurfaceTrail:
    """Straight hops between points of the surface, as far as they stay within it."""

    def __init__(self, surface: Surface, **looks: Any) -> None:
        self.surface = surface
        self.line = surface.scene.line(surface.axes, **looks)
        self._width = self.line.get_linewidth()

    def move(self, path: Array) -> None:
        window = self.surface.terrain.window
        path = drawable(path, window)
        for off in np.flatnonzero(~window.holds(path))[:1]:
            if off:  # end the step that leaves the surface at its edge
                path = np.insert(path, off, window.exit(path[off - 1], path[off]), axis=0)
        self.line.set_linewidth(self._width * fineness(path))
        self.line.set_data(*self.surface.projected(self.surface.lifted(path)).T)


class SurfacePoint:
    """The current (w, b) on the surface, with a plumb line to the floor."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.line = surface.scene.line(
            surface.axes, linewidth=1, dashes=(2, 2), markevery=[0], **style.dot()
        )

    def move(self, w: float, b: float) -> None:
        point = self.surface.lifted(np.array([(w, b)]))
        self.line.set_data(*self.surface.projected(point * [(1, 1, 1), (1, 1, 0)]).T)


_CONTOUR = ("none", style.CONTOUR["ec"], style.CONTOUR["lw"])
