"""The cost over a window of (w, b), as a grid of heights that the map and the surface share."""

from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.path import Path

from descentlab.explore import learner, style
from descentlab.explore.dataset import Dataset, Window
from descentlab.explore.learner import Formula
from descentlab.explore.rounding import round_step, snapped
from descentlab.maths import Array

FINE = 161  # grid lines each way
SAMPLED = 17  # the learner's cost is called on this many, and parabolas fill in the rest
# Where the contours lie, as shares of the way up a wall. They crowd near the valley's floor.
_SHARES = np.array([0.02, 0.05, 0.1, 0.17, 0.26, 0.37, 0.5, 0.65, 0.82])


class Terrain:
    """J on a grid, with rows for b and columns for w: the learner's J where it can be had."""

    def __init__(self, data: Dataset, window: Window, cost: Formula | None = None) -> None:
        self.data, self.window = data, window
        self.w, self.b = np.linspace(*window.w, FINE), np.linspace(*window.b, FINE)
        self.true: Array = data.cost(*np.meshgrid(self.w, self.b))
        self.heights, self.differs, self.problem = self.true, False, ""
        if cost is not None and cost.function is not None:
            every = (FINE - 1) // (SAMPLED - 1)
            ws, bs = np.meshgrid(self.w[::every], self.b[::every])
            sampled = cost.over(ws.ravel(), bs.ravel()).reshape(ws.shape)
            self.problem = cost.problem
            self.differs = not learner.agree(sampled, data.cost(ws, bs), data.spread**2)
            if self.differs:
                self.heights = _PARABOLAS @ sampled @ _PARABOLAS.T
        self.low, self.high = _range(self.heights)
        self.levels = levels(self.heights)

    def share(self, cost: Any) -> Any:
        """A cost as a share of the way from the lowest height to the highest."""
        return (cost - self.low) / (self.high - self.low)

    @property
    def across(self) -> Array:
        """The direction straight up the valley's wall, where the window runs from −1 to 1."""
        data = self.data
        steep = np.array([np.hypot(data.mean, data.std), 1 if data.mean >= -data.std / 9 else -1])
        steep *= self.window.half
        return np.asarray(steep / np.abs(steep).max())

    def slice(self, b: float) -> Array:
        """J along `self.w`, with b held."""
        if not self.differs:
            return np.asarray(self.data.cost(self.w, b))
        return self.height(self.w, np.full(FINE, b))

    def height(self, w: Array, b: Array) -> Array:
        """The height of the grid at points within the window."""
        column, row = (np.interp(v, axis, range(FINE)) for v, axis in ((w, self.w), (b, self.b)))
        j, i = (np.minimum(index.astype(int), FINE - 2) for index in (column, row))
        across, up, z = column - j, row - i, self.heights
        lower = z[i, j] * (1 - across) + z[i, j + 1] * across
        upper = z[i + 1, j] * (1 - across) + z[i + 1, j + 1] * across
        return np.asarray(lower * (1 - up) + upper * up)

    def bands(self, rough: bool = False) -> list[tuple[Path, Any, Path]]:
        """From the lowest up: (the ground between two levels, its colour, the contour below it).

        `rough` suits a surface: the higher bands have fewer corners, and each is cut in two.
        """
        edges = [self.low, *self.levels, self.high]
        nothing = Path(np.empty((0, 2)))
        found = []
        for index, (bottom, top) in enumerate(pairwise(edges)):
            every = 1 if index < 2 or not rough else 2 if index < 5 else 4
            grid = _Grid(self.w[::every], self.b[::every], self.heights[::every, ::every])
            cuts = np.linspace(bottom, top, 3 if rough and index > 3 else 2)
            for lower, upper in pairwise(cuts):
                ground = grid.between(-np.inf if lower == self.low else lower, upper)
                colour = style.HEIGHTS(index / (len(edges) - 2))
                found.append(
                    (ground, colour, grid.at(bottom) if index and lower == bottom else nothing)
                )
        return found

    def true_contours(self) -> Path:
        """The contours of the true J."""
        grid = _Grid(self.w, self.b, self.true)
        return Path.make_compound_path(*map(grid.at, levels(self.true)[2::2]))


def levels(heights: Array) -> list[float]:
    """Round values of J at which to draw contours."""
    low, high = _range(heights)
    return [snapped(low + rise, round_step(rise / 4)) for rise in (high - low) * _SHARES**2]


def _range(heights: Array) -> tuple[float, float]:
    low, high = float(heights.min()), float(heights.max())
    flat = high - low <= 1e-9 * abs(low) + 1e-200
    return low, (low + max(abs(low), 1.0) if flat else high)


class _Grid:
    """Contours as paths, by the library that matplotlib's own contour plots use."""

    def __init__(self, w: Array, b: Array, heights: Array) -> None:
        self._maker = contour_generator(
            w, b, heights, line_type="ChunkCombinedCode", fill_type="ChunkCombinedCode"
        )

    def at(self, level: float) -> Path:
        return self._path(self._maker.lines(level))

    def between(self, lower: float, upper: float) -> Path:
        return self._path(self._maker.filled(lower, upper))

    @staticmethod
    def _path(found: Any) -> Path:
        (points,), (codes,) = found
        return Path(np.empty((0, 2))) if points is None else Path(points, codes)


def _parabolas() -> Array:
    """The matrix that fills in a row by a parabola through each three samples: exact for J."""
    where = np.linspace(0, SAMPLED - 1, FINE)
    middle = np.minimum(where // 2 * 2 + 1, SAMPLED - 2).astype(int)
    t, weights = where - middle, np.zeros((FINE, SAMPLED))
    for offset, weight in ((-1, t * (t - 1) / 2), (0, 1 - t * t), (1, t * (t + 1) / 2)):
        weights[range(FINE), middle + offset] = weight
    return weights


_PARABOLAS = _parabolas()
