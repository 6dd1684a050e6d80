"""Each explorer's panels the usual way: `interact` rebuilds a pyplot figure at every change.

sliders.py runs these in its notebook. They are given every advantage that still draws the same
panels: vectorized maths, the cost grid computed once, and a quarter of the explorers' pixels.
"""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D

from descentlab import data, maths

x, y = data.marks()
z = (x - x.mean()) / x.std()
ENDS = np.array([0.0, 8.0])
BEST = maths.optimum(x, y)
W, B = np.meshgrid(np.linspace(-2, 13, 30), np.linspace(-35, 35, 30))
J = np.vectorize(lambda w, b: maths.cost(x, y, w, b))(W, B)


def panels(height: int, layout: str) -> dict[str, Axes]:
    """Axes named by letters. S is the surface."""
    solid: Any = {"S": {"projection": "3d"}} if "S" in layout else None
    return plt.subplot_mosaic(layout, figsize=(8.4, height / 100), dpi=100, per_subplot_kw=solid)[1]


def scatter(axes: Axes, w: float, b: float) -> None:
    axes.plot(x, y, ".", ENDS, w * ENDS + b)
    axes.set(title="The line", xlabel="Study time (hours)", ylabel="Marks")


def contours(axes: Axes, path: maths.Array) -> None:
    axes.contourf(W, B, J, 10, cmap="Blues")
    axes.plot(*path.T, ".-")
    axes.set(title="From above", xlabel="slope w", ylabel="intercept b")


def surface(axes: Axes3D, path: maths.Array) -> None:
    axes.plot_surface(W, B, J, cmap="Blues")
    axes.plot(*path.T, [maths.cost(x, y, *point) for point in path], ".-")
    axes.set(title="The surface", xlabel="w", ylabel="b")


def curve(axes: Axes, xs: maths.Array, path: maths.Array) -> None:
    axes.semilogy([maths.cost(xs, y, *point) for point in path])
    axes.set(title="The cost at each step", xlabel="step", ylabel="J")


def line(w: float) -> None:
    axes = panels(370, "AAAB")
    scatter(axes["A"], w, 5)
    axes["A"].vlines(x, y, w * x + 5)
    axes["A"].plot([3, 5, 5], w * np.array([3, 3, 5]) + 5)
    axes["B"].bar(["this line", "best"], [maths.cost(x, y, w, 5), maths.cost(x, y, *BEST)])


def cost(w: float) -> None:
    axes, point = panels(290, "ABS"), np.array([(w, 5)])
    scatter(axes["A"], w, 5)
    axes["A"].vlines(x, y, w * x + 5)
    contours(axes["B"], point)
    surface(axes["S"], point)


def descent(w: float) -> None:
    axes, path = panels(450, "ABS;ABS;CCC"), np.array(maths.descend(x, y, w, 20, 0.02, 400))
    scatter(axes["A"], *path[-1])
    contours(axes["B"], path)
    surface(axes["S"], path)
    curve(axes["C"], x, path)


def scaling(w: float) -> None:
    """Two maps and the cost curves, as in the standardized and the mini-batch explorers."""
    axes = panels(450, "ABD;ABD;CCC")
    for name, xs in (("A", x), ("B", z)):
        path = np.array(maths.descend(xs, y, w, 0, 0.02, 30))
        contours(axes[name], path)
        curve(axes["C"], xs, path)
    scatter(axes["D"], w, 5)


def outlier(w: float) -> None:
    axes = panels(380, "A")["A"]
    scatter(axes, *maths.optimum(np.append(x, 4), np.append(y, 10 * w)))
    axes.plot(ENDS, BEST[0] * ENDS + BEST[1], "--", 4, 10 * w, "o")


def degree(w: float) -> None:
    axes = panels(380, "AAABB")
    fits = [np.polynomial.Polynomial.fit(x[:12], y[:12], n) for n in range(9)]
    axes["A"].plot(x, y, ".", *fits[round(10 * w) % 9].linspace())
    axes["B"].plot([[np.std((fit(x) - y)[part]) for part in np.s_[:12, 12:]] for fit in fits])
    axes["B"].set(xlabel="degree", ylabel="RMSE")


def show(name: str) -> None:
    def draw(w: float = 3.0) -> None:
        globals()[name](w)
        plt.show()

    interact(draw, w=(0.0, 10.0, 0.1))
