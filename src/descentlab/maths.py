"""The maths of the course, vectorized. Checks and pictures take their true values from here.

With one feature, x has shape (m,) and w is a number. With n features, x has shape (m, n) and w
has shape (n,).
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def predict(x: ArrayLike, w: Any, b: float) -> Array:
    """The prediction ŷ for every example."""
    y_hat: Array = np.dot(np.asarray(x, dtype=float), w) + b
    return y_hat


def errors(x: ArrayLike, y: ArrayLike, w: Any, b: float) -> Array:
    """Prediction minus target, for every example."""
    return np.asarray(predict(x, w, b) - np.asarray(y, dtype=float))


def cost(x: ArrayLike, y: ArrayLike, w: Any, b: float) -> float:
    """J: half the mean squared error."""
    e = errors(x, y, w, b)
    return float(np.vdot(e, e)) / (2 * e.size)


def gradient(x: ArrayLike, y: ArrayLike, w: Any, b: float) -> tuple[Any, float]:
    """The partial derivatives of J, as (dj_dw, dj_db)."""
    e = errors(x, y, w, b)
    return _plain(np.dot(e, np.asarray(x, dtype=float)) / e.size), float(e.mean())


def optimum(x: ArrayLike, y: ArrayLike) -> tuple[Any, float]:
    """The (w, b) of least cost. Centring first keeps the digits when x is far from 0."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    centre = x.mean(axis=0)
    w = np.linalg.lstsq((x - centre).reshape(len(x), -1), y - y.mean(), rcond=None)[0]
    w = w.reshape(x.shape[1:])
    return _plain(w), float(y.mean() - np.dot(centre, w))


def curvature(x: ArrayLike) -> Array:
    """The matrix of J's second derivatives, with b last. It is the same at every (w, b)."""
    x = np.asarray(x, dtype=float)
    design = np.column_stack([x, np.ones(len(x))])
    return np.asarray(design.T @ design / len(x))


def stability_limit(x: ArrayLike) -> float:
    """The learning rate above which descent diverges: 2 over J's steepest curvature."""
    return 2 / float(np.linalg.eigvalsh(curvature(x))[-1])


def descend(
    x: ArrayLike, y: ArrayLike, w: Any, b: float, alpha: float, steps: int
) -> list[tuple[Any, float]]:
    """The history of gradient descent: the starting (w, b), then one pair after each step.

    J is quadratic, so its gradient is the curvature times the distance from the optimum, and a
    step takes the same time however many examples there are.
    """
    best, bend = np.append(*optimum(x, y)), curvature(x)
    path = np.empty((steps + 1, best.size))
    path[0] = np.append(w, b)
    with np.errstate(over="ignore", invalid="ignore"):
        for k in range(steps):
            path[k + 1] = path[k] - alpha * (bend @ (path[k] - best))
    weights = path[:, 0].tolist() if np.ndim(x) == 1 else list(path[:, :-1])
    return list(zip(weights, path[:, -1].tolist(), strict=True))


def _plain(w: Any) -> Any:
    """A single weight as a Python float, so that it prints as a bare number."""
    return float(w) if np.ndim(w) == 0 else w
