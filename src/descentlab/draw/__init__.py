"""Still pictures for the lessons. Each shows itself, with a description of it in words.

Where a picture has axes for x and y, `labels=("size", "price")` names them. Matplotlib is loaded
by the first picture, and never while a notebook is graded.
"""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from descentlab.explore import CannotDraw, loading
from descentlab.surroundings import being_graded

__all__ = [
    "CannotDraw",
    "curves",
    "fits",
    "grid",
    "lines",
    "paths",
    "points",
    "residuals",
    "run",
    "secants",
    "slope",
]

Labels = tuple[str, str] | None
Named = Mapping[Any, ArrayLike]


def points(x: ArrayLike, y: ArrayLike, *, labels: Labels = None) -> None:
    """The examples, as a scatter plot."""
    _show("scatter", "points", x, y, labels)


def lines(
    x: ArrayLike,
    y: ArrayLike,
    lines: Named,
    *,
    squares: bool = False,
    span: tuple[float, float] | None = None,
    labels: Labels = None,
) -> None:
    """Lines over the examples.

    lines: a dictionary such as {"my line": (w, b)}.
    squares: give each line a panel, and draw each error as a square.
    span: the lowest and highest x to show, to see what the lines say beyond the data.
    """
    _show("candidates", "lines", x, y, lines, squares, span, labels)


def slope(w: float, b: float, *, labels: Labels = None) -> None:
    """One line on equal axes and on stretched ones: the angle changes, and the slope does not."""
    _show("slopes", "slope", w, b, labels)


def grid(
    x: ArrayLike,
    y: ArrayLike,
    w_values: ArrayLike,
    b_values: ArrayLike,
    chosen: ArrayLike,
    *,
    labels: Labels = None,
) -> None:
    """Every pair of a grid search on the contour map, with the (w, b) that it chose."""
    _show("maps", "grid", x, y, w_values, b_values, chosen, labels)


def secants(
    x: ArrayLike,
    y: ArrayLike,
    w: float,
    b: float,
    gaps: ArrayLike = (2, 1),
    *,
    labels: Labels = None,
) -> None:
    """The slice J(w), its tangent at w, and a secant from w to w + h for each h in gaps."""
    _show("slopes", "secants", x, y, w, b, gaps, labels)


def paths(x: ArrayLike, y: ArrayLike, histories: Named, *, labels: Labels = None) -> None:
    """Runs on the contour map.

    histories: a dictionary such as {"my run": history}, where a history is a list of (w, b).
    """
    _show("maps", "paths", x, y, histories, labels)


def run(x: ArrayLike, y: ArrayLike, history: ArrayLike, *, labels: Labels = None) -> None:
    """The cost along a history of (w, b): against the step, against w and against b."""
    _show("costs", "run", x, y, history, labels)


def curves(costs: Named, *, labels: Labels = None) -> None:
    """The cost against the step, on a logarithmic scale.

    costs: a dictionary such as {"α = 0.01": list_of_costs}.
    """
    _show("costs", "curves", costs, labels)


def residuals(x: ArrayLike, y: ArrayLike, y_hat: ArrayLike, *, labels: Labels = None) -> None:
    """Each example's error, y_hat − y, against its x."""
    _show("scatter", "residuals", x, y, y_hat, labels)


def fits(sets: Mapping[Any, tuple[ArrayLike, ArrayLike]], *, labels: Labels = None) -> None:
    """Several data sets on the same scales, each with its best line.

    sets: a dictionary such as {"set 1": (x, y)}.
    """
    _show("scatter", "fits", sets, labels)


def _show(module: str, builder: str, *arguments: Any) -> None:
    """Show the picture that the named function of the named module builds."""
    if not being_graded():
        loading.show(f"{__name__}.{module}", builder, *arguments)
