"""The functions that a check hands to an exercise which builds on an earlier one."""

from typing import Any

from descentlab import maths


def cost(x: Any, y: Any, w: Any, b: float) -> float:
    return maths.cost(x, y, w, b)


def gradient(x: Any, y: Any, w: Any, b: float) -> tuple[Any, float]:
    return maths.gradient(x, y, w, b)


def fit(x: Any, y: Any) -> tuple[Any, float]:
    return maths.optimum(x, y)
