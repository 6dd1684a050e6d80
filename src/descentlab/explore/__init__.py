"""Pictures with sliders. Each shows itself, and can be driven by the learner's own functions.

Importing this loads neither matplotlib nor ipywidgets, and grading a notebook never does.
"""

from collections.abc import Callable, Iterable
from typing import Any

from numpy.typing import ArrayLike

from descentlab.explore import loading
from descentlab.explore.dataset import CannotDraw, Dataset
from descentlab.surroundings import being_graded

__all__ = ["CannotDraw", "batches", "cost", "degree", "descent", "line", "outlier"]

Function = Callable[..., Any]
Labels = tuple[str, str]


def line(
    x: ArrayLike,
    y: ArrayLike,
    *,
    w: float | None = None,
    b: float | None = None,
    predict: Function | None = None,
    cost: Function | None = None,
    squares: bool = False,
    labels: Labels | None = None,
) -> None:
    """Fit a line by hand, and see its slope, its residuals and its cost.

    w, b: where the sliders start.
    predict, cost: your own predict(x, w, b) and compute_cost(x, y, w, b).
    squares: start with each residual drawn as a square.
    labels: names for the x and y axes.
    """
    _show("line", x, y, labels, w, b, predict, cost, squares)


def cost(
    x: ArrayLike,
    y: ArrayLike,
    *,
    w: float | None = None,
    b: float | None = None,
    cost: Function | None = None,
    gradient: Function | None = None,
    tangent: bool = False,
    arrow: bool = False,
    labels: Labels | None = None,
) -> None:
    """Move a line, and its point on the contour map and the surface of J(w, b), together.

    w, b: where the sliders start.
    cost, gradient: your own compute_cost(x, y, w, b) and compute_gradient(x, y, w, b).
    tangent: start with the slice J(w) and its tangent shown.
    arrow: start with the downhill arrow shown.
    labels: names for the x and y axes.
    """
    _show("cost", x, y, labels, w, b, cost, gradient, tangent, arrow)


def descent(
    x: ArrayLike,
    y: ArrayLike,
    *,
    alpha: float | None = None,
    w: float | None = None,
    b: float | None = None,
    steps: int | None = None,
    gradient: Function | None = None,
    cost: Function | None = None,
    step: Function | None = None,
    descend: Function | None = None,
    compare: Iterable[float] | None = None,
    standardized: bool = False,
    labels: Labels | None = None,
) -> None:
    """Watch gradient descent, and read whether it converged, crawls, zigzags or diverges.

    alpha: the learning rate that the slider starts on.
    w, b: where the run starts; 0 and 0 unless given.
    steps: the length of the run.
    gradient, cost: your own compute_gradient(x, y, w, b) and compute_cost(x, y, w, b).
    step: your own descent_step(x, y, w, b, alpha, gradient).
    descend: your own gradient_descent(x, y, w, b, alpha, steps, gradient), used in place of step.
    compare: learning rates to draw together. Without alpha, the slider moves the first.
    standardized: show the run on raw x beside the same run on standardized x.
    labels: names for the x and y axes.
    """
    run = (alpha, w, b, steps, gradient, cost, step, descend)
    if not standardized:
        _show("descent", x, y, labels, *run, compare)
    elif compare is None:
        _show("scaling", x, y, labels, *run)
    else:
        raise CannotDraw("compare and standardized each need a picture of their own.")


def outlier(
    x: ArrayLike, y: ArrayLike, fit: Function | None = None, *, labels: Labels | None = None
) -> None:
    """Move one extra point, and compare the best line with it and without it.

    fit: your own least_squares(x, y), which returns (w, b).
    labels: names for the x and y axes.
    """
    _show("outlier", x, y, labels, fit)


def degree(x: ArrayLike, y: ArrayLike, *, labels: Labels | None = None) -> None:
    """Fit a polynomial to a few examples, and test it on the rest as its degree rises.

    labels: names for the x and y axes.
    """
    _show("degree", x, y, labels)


def batches(x: ArrayLike, y: ArrayLike, *, labels: Labels | None = None) -> None:
    """Compare descent in mini-batches with descent on all the examples, on standardized x.

    labels: names for x and y.
    """
    _show("batches", x, y, labels)


def _show(view: str, x: ArrayLike, y: ArrayLike, labels: Labels | None, *options: Any) -> None:
    """Show what `build(data, *options)` makes in the module of that name under `views`."""
    if not being_graded():
        loading.show(f"{__name__}.views.{view}", "build", Dataset(x, y, labels), *options)


loading.load_when_idle()
