"""Pictures on the contour map: a grid search, and paths of descent."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descentlab.draw import given
from descentlab.draw.naming import looks, name, name_line
from descentlab.draw.picture import Labels, Picture, ending, mark_run, short
from descentlab.explore import style
from descentlab.explore.dataset import CannotDraw, Dataset, Window
from descentlab.explore.panels.contours import ContourMap, drawable
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain
from descentlab.maths import Array

MOST_VALUES = 200  # along one side of a grid


def grid(
    x: ArrayLike, y: ArrayLike, w_values: Any, b_values: Any, chosen: Any, labels: Labels
) -> Picture:
    data = Dataset(x, y, labels)
    ws, bs = given.numbers("w_values", w_values), given.numbers("b_values", b_values)
    w, b = given.pair("The chosen (w, b)", chosen)
    if max(len(ws), len(bs)) > MOST_VALUES:
        raise CannotDraw(f"A picture holds up to {MOST_VALUES} values of w, and as many of b.")
    pairs = np.column_stack([side.ravel() for side in np.meshgrid(ws, bs)])
    title = f"The {len(pairs):,} pairs of the grid, on the cost's contours"
    panel = _map(data, np.vstack([pairs, (w, b)]), title)
    size = np.clip(50 / max(len(ws), len(bs)), 1, 5)
    panel.axes.plot(*pairs.T, "o", color=style.INK, markersize=size, markeredgewidth=0, zorder=1.5)
    panel.axes.plot(w, b, **style.dot(style.MODEL))
    cost = shown(data.cost(w, b))
    _name_bottom(panel, data)
    name(panel.axes, f"chosen: J = {cost}", style.MODEL, [w], [b])
    return Picture(
        panel.scene,
        f"{_map_words(data)} Dots mark a grid of {len(ws)} values of w, from {shown(ws.min())} to "
        f"{shown(ws.max())}, by {len(bs)} of b, from {shown(bs.min())} to {shown(bs.max())}. "
        f"The chosen pair is w = {shown(w)}, b = {shown(b)}, where J = {cost}.",
    )


def paths(x: ArrayLike, y: ArrayLike, histories: Any, labels: Labels) -> Picture:
    data = Dataset(x, y, labels)
    runs = {
        title: given.history(f'The history of "{title}"', history)
        for title, history in given.named(histories, '{"my run": history}').items()
    }
    framed = np.vstack([_before_flying_off(data, path) for path, _ in runs.values()])
    panel = _map(data, framed, f"The path{'s' * (len(runs) > 1)} on the cost's contours")
    axes, lines, words = panel.axes, [], [_map_words(data)]
    for (title, (path, blown)), look in zip(runs.items(), looks(), strict=False):
        seen = drawable(path, panel.window)
        lines += axes.plot(*seen.T, linewidth=1.8, **look)
        mark_run(axes, seen[:, 0], seen[:, 1], look["color"])
        (w, b), (last_w, last_b) = path[0], path[-1]
        words.append(
            f'"{title}" starts at w = {shown(w)}, b = {shown(b)}, and after '
            f"{ending(len(path) - 1, blown)} is at w = {shown(last_w)}, b = {shown(last_b)}, "
            f"where J = {shown(data.cost(last_w, last_b))}."
        )
    _name_bottom(panel, data)
    for w, b in dict.fromkeys(tuple(path[0]) for path, _ in runs.values()):
        name(axes, "start", style.INK, [w], [b])
    for (title, (path, blown)), line in zip(runs.items(), lines, strict=True):
        leaves = blown or len(_before_flying_off(data, path)) < len(path)
        if len(runs) == 1 and not leaves:
            name(axes, short(title), line.get_color(), *path[-1:].T)
        else:
            name_line(axes, line, short(title) + " (flies off)" * leaves)
    return Picture(panel.scene, "\n".join(words))


def _before_flying_off(data: Dataset, path: Array) -> Array:
    """The path until its cost is far above where it began: the part worth framing."""
    excess = data.excess(*path.T)
    far = np.flatnonzero(excess > 10 * max(excess[0], data.spread**2 / 100))
    return path[: far[0]] if far.size else path


def _map(data: Dataset, pairs: Array, title: str) -> ContourMap:
    """A contour map framed round the pairs (w, b) and the bottom."""
    pairs = np.vstack([pairs, data.best])
    low, high = pairs.min(axis=0), pairs.max(axis=0)
    # A step in w does as much to the line as this many in b. Neither side may be a mere sliver.
    units = np.array([math.hypot(data.mean, data.std), 1])
    longest = max(((high - low) * units).max(), data.spread / 10)
    half = 0.64 * np.maximum(high - low, np.maximum(longest / units / 8, 1e-9 * np.abs(high)))
    ws, bs = np.transpose([(low + high) / 2 - half, (low + high) / 2 + half]).tolist()
    terrain = Terrain(data, Window((ws[0], ws[1]), (bs[0], bs[1])))
    panel = ContourMap(Scene(424), (70, 34, 560, 340), terrain, title)
    for label in list(panel.axes.artists):  # they were placed without knowing what comes on top
        label.remove()
    note = "Each contour joins points\nof equal cost. The darker\nthe blue, the higher it is."
    panel.axes.text(1.02, 0, note, color=style.MUTED, size=11, transform=panel.axes.transAxes)
    return panel


def _name_bottom(panel: ContourMap, data: Dataset) -> None:
    w, b = data.best
    name(panel.axes, f"the bottom: J = {shown(data.least)}", style.BEST, [w], [b])


def _map_words(data: Dataset) -> str:
    w, b = map(shown, data.best)
    return (
        f"A contour map of the cost of predicting {data.labels[1]} from {data.labels[0]}, with w "
        f"across and b up. A star marks the bottom, at w = {w}, b = {b}, where "
        f"J = {shown(data.least)}."
    )
