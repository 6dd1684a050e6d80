"""Inputs that are drawn at grading time, so that no answer can be prepared for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

LARGEST_SIZE = 10_000


@dataclass(frozen=True)
class Drawn:
    """Which cases to draw. `sizes` of None stands for the exercise's own."""

    sizes: tuple[int, ...] | None
    kinds: tuple[type, ...]


def drawn(sizes: Sequence[int] | None = None, kinds: Sequence[type] = (float, int)) -> Drawn:
    """Ask `check` for fresh inputs: each number of examples in `sizes`, as each of `kinds`."""
    if sizes is not None and not (
        isinstance(sizes, Sequence)
        and len(sizes) > 0
        and all(isinstance(size, int) and 1 <= size <= LARGEST_SIZE for size in sizes)
    ):
        raise ValueError(f"sizes must list whole numbers from 1 to {LARGEST_SIZE}, not {sizes!r}")
    if not (isinstance(kinds, Sequence) and kinds and all(kind in (float, int) for kind in kinds)):
        raise ValueError(f"kinds must be [float], [int] or [float, int], not {kinds!r}")
    return Drawn(None if sizes is None else tuple(sorted(sizes)), tuple(kinds))


@dataclass(frozen=True)
class Draw:
    """The source of one drawn case, which is to have `size` examples of type `kind`."""

    rng: "np.random.Generator"
    size: int
    kind: type

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def whole(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int((high - low + 1) * self.rng.random())

    def number(self) -> float:
        """A number of either sign, well away from 0 and 1."""
        return self.between(1.5, 6) * (1 if self.rng.random() < 0.5 else -1)

    def of_kind(self, values: Any) -> Any:
        return np.rint(values).astype(int) if self.kind is int else values

    def array(self, *columns: int) -> Any:
        """`size` rows of values from -3 to 9. The first two rows differ, so there is a spread."""
        values = self.rng.uniform(-3, 9, (self.size, *columns))
        values[1:2] = (values[:1] + 3 + self.between(3, 9)) % 12 - 3
        return self.of_kind(values)

    def examples(self) -> tuple[Any, Any]:
        """x and y, scattered about a line."""
        x = self.array()
        noise = self.rng.uniform(-1.5, 1.5, self.size)
        return x, self.of_kind(self.number() * x + self.number() + noise)

    def line(self) -> tuple[Any, Any, float, float]:
        """x, y, and a w and b that have nothing to do with them."""
        return *self.examples(), self.number(), self.number()
