"""The examples behind a picture: checked once, then summarized so that size costs nothing."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descentlab import maths
from descentlab.data import label
from descentlab.errors import CalmError
from descentlab.maths import Array

LARGEST = 1e30  # so that no square, or square of a square, overflows


class CannotDraw(CalmError, ValueError):
    """What was given cannot be pictured. A notebook shows the reason without a traceback."""

    preface = "Cannot draw this.\n\n"


@dataclass(frozen=True)
class Window:
    """The part of the (w, b) plane in view."""

    w: tuple[float, float]
    b: tuple[float, float]

    @property
    def centre(self) -> Array:
        return np.array([sum(self.w) / 2, sum(self.b) / 2])

    @property
    def half(self) -> Array:
        """From the centre to the edges."""
        return np.array([(self.w[1] - self.w[0]) / 2, (self.b[1] - self.b[0]) / 2])

    def holds(self, points: Array) -> Any:
        """For each row (w, b), whether it is in view."""
        return (np.abs(points - self.centre) <= self.half * (1 + 1e-6)).all(axis=-1)

    def exit(self, inside: Array, outside: Array) -> Array:
        """Where the straight way from a point in view to one out of view crosses the edge."""
        move = outside - inside
        room = self.half - np.sign(move) * (inside - self.centre)
        return np.asarray(inside + move * (room[move != 0] / np.abs(move[move != 0])).min())


class Dataset:
    """Examples (x, y) with their labels, their best line and their true cost."""

    def __init__(self, x: ArrayLike, y: ArrayLike, labels: tuple[str, str] | None = None) -> None:
        self.x, self.y = column("x", x), column("y", y)
        self.m = len(self.x)
        if self.m != len(self.y):
            raise CannotDraw(
                f"x has {self.m:,} values and y has {len(self.y):,}. Each x needs exactly one y."
            )
        self.mean, self.std = float(self.x.mean()), float(self.x.std())
        if self.std <= max(abs(self.mean) * 1e-12, 1 / LARGEST):
            raise CannotDraw(
                f"Every x is {self.mean:g}, so no slope fits better than another. "
                "A line needs at least two different values of x."
            )
        if labels is None:
            labels = (label(x) or "x", label(y) or "y")
        if not isinstance(labels, tuple | list) or len(labels) != 2:
            raise CannotDraw('labels must be a pair, such as labels=("size", "price").')
        self.labels = (str(labels[0]), str(labels[1]))
        self.best: tuple[float, float] = maths.optimum(self.x, self.y)
        self.limit = maths.stability_limit(self.x)
        # How much y varies: the yardstick for "near" and "far". A constant y still needs one.
        level, spread = abs(float(self.y.mean())), float(self.y.std())
        self.spread = spread if spread > max(level * 1e-12, 1 / LARGEST) else max(level, 1.0)
        least = maths.cost(self.x, self.y, *self.best)
        self.least = least if least > 1e-20 * self.spread**2 else 0.0

    @property
    def described(self) -> str:
        """The start of a picture's description."""
        return (
            f"A scatter plot of {self.labels[1]} against {self.labels[0]} for {self.m:,} examples"
        )

    def excess(self, w: Any, b: Any) -> Any:
        """How far J(w, b) is above the least cost. J is quadratic, so this needs no examples."""
        tilt, lift = self._miss(w, b)
        return (tilt * tilt + lift * lift) / 2

    def cost(self, w: Any, b: Any) -> Any:
        """J(w, b), for numbers or arrays."""
        return self.least + self.excess(w, b)

    def gradient(self, w: float, b: float) -> tuple[float, float]:
        """(dj_dw, dj_db)."""
        tilt, lift = self._miss(w, b)
        return tilt * self.std + lift * self.mean, lift

    def _miss(self, w: Any, b: Any) -> tuple[Any, Any]:
        """The standard deviation and the mean of this line's predictions minus the best line's."""
        dw = w - self.best[0]
        return dw * self.std, dw * self.mean + (b - self.best[1])

    def window(self, w: float, b: float, one_scale: bool = False) -> Window:
        """A view centred on the best line that holds (w, b) well inside.

        Its sides are in the proportion of a contour's, so the valley runs from corner to corner.
        With `one_scale` they are equal, unless that would leave the valley a sliver.
        """
        ratio = math.hypot(self.mean, self.std)
        if one_scale and 1 / 6 <= ratio <= 6:
            ratio = 1.0
        best_w, best_b = self.best
        half = 1.45 * max(abs(w - best_w), abs(b - best_b) / ratio, 0.65 * self.spread / self.std)
        return Window(
            (best_w - half, best_w + half), (best_b - half * ratio, best_b + half * ratio)
        )

    def some(self, most: int) -> tuple[Array, Array]:
        """All the examples, or a fixed fair sample. A smaller sample is part of a larger one."""
        if self.m <= most:
            return self.x, self.y
        chosen = self._shuffled[:most]
        return self.x[chosen], self.y[chosen]

    @cached_property
    def _shuffled(self) -> Any:
        return np.random.default_rng(0).permutation(self.m)

    def stand_ins(self, count: int) -> tuple[Array, Array]:
        """So many made-up examples (three or more) with the very same J(w, b) as the real ones.

        J depends only on the mean and spread of x, the best line and the least cost.
        """
        z, noise = np.random.default_rng(0).normal(size=(2, count))
        x = self.mean + self.std * (z - z.mean()) / z.std()
        noise = maths.errors(z, noise, *maths.optimum(z, noise))
        return x, maths.predict(x, *self.best) + noise / noise.std() * math.sqrt(2 * self.least)


def number(name: str, value: Any, default: float) -> float:
    """An optional argument as a float."""
    if value is None:
        return default
    if not isinstance(value, Real) or not abs(float(value)) <= LARGEST:
        raise CannotDraw(
            f"{name} must be one number no larger than {LARGEST:g}, not {value!r:.60}."
        )
    return float(value)


def column(name: str, values: ArrayLike) -> Array:
    """One number for each example, as a fresh float array."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array: Array = np.ma.filled(np.ma.array(values, dtype=float, copy=True), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise CannotDraw(f"{name} must be a list or array of numbers ({error}).") from None
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.size == 0:
        raise CannotDraw(f"{name} is empty. A line needs at least two examples.")
    if array.ndim != 1:
        raise CannotDraw(
            f"{name} must hold one number for each example, but its shape is {array.shape}."
        )
    bad = np.flatnonzero(~(np.abs(array) <= LARGEST))
    if bad.size:
        value = array[bad[0]]
        what = "NaN (a missing value)" if np.isnan(value) else f"{value:g}, which is too large"
        raise CannotDraw(f"{name}[{bad[0]}] is {what}. Leave that example out of both x and y.")
    return np.asarray(array)
