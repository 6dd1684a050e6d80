"""Direct labels: each goes beside the thing that it names, where it covers least."""

from collections.abc import Iterator
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from descentlab.explore import style
from descentlab.maths import Array

# Which way a label lies from its point, best first, and how many pixels away.
_WAYS = np.array([(1, 0), (0, 1), (1, 1), (-1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1)])
_GAPS = np.array([8, 14, 26, 44, 70, 105])
_NEEDS_LEADER = 20
_MOST_MARKS = 4000


def looks() -> Iterator[dict[str, Any]]:
    """A colour and a dash for each of several lines."""
    others = zip(style.OTHERS, style.DASHES, strict=True)
    return cycle([{"color": style.MODEL}, *({"color": c, "dashes": d} for c, d in others)])


def name(axes: Axes, text: str, colour: Any, x: ArrayLike, y: ArrayLike, margin: int = 0) -> None:
    """Write the text beside one of the points (x, y), for choice an early one.

    It stays inside the axes and `margin` pixels to their right, and keeps off earlier labels,
    lines and dots. So draw everything first, and name it afterwards.
    """
    taken = [label.get_window_extent().get_points() for label in axes.texts]
    plate = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none", "alpha": 0.8}
    label = axes.text(0, 0, text, color=colour, ha="center", va="center", ma="left", bbox=plate)
    half = np.array(label.get_window_extent().size) / 2
    low, high = axes.bbox.get_points()
    points = np.clip(axes.transData.transform(np.column_stack([x, y])), low, high)

    # Every choice of point, way and gap, as rows.
    choices = np.indices((len(points), len(_WAYS), len(_GAPS))).reshape(3, -1)
    point, way, gap = points[choices[0]], _WAYS[choices[1]], _GAPS[choices[2]]
    near = point + way / np.hypot(*way.T)[:, None] * gap[:, None]
    centre = near + way * half
    kept = np.clip(centre, low + half + 3, high + np.array([margin, 4]) - half)

    bother = 12 * choices[0] / len(points) + 0.3 * choices[1] + 0.6 * gap
    bother += 3 * np.abs(kept - centre).sum(axis=1)
    for first, last in taken:
        apart = np.abs(kept - (first + last) / 2) - half - (last - first) / 2
        bother += 1e4 * (apart < 3).all(axis=1)
    marks = _marks(axes)
    for room, weight in ((4, 25), (10, 0.8)):
        across, up = (np.abs(kept[:, [k]] - marks[:, k]) < half[k] + room for k in (0, 1))
        bother += weight * np.sqrt((across & up).sum(axis=1))

    best = int(bother.argmin())
    to_data = axes.transData.inverted().transform
    label.set_position(tuple(to_data(kept[best])))
    label.set_zorder(10)
    edge = np.clip(point[best], kept[best] - half - 2, kept[best] + half + 2)
    if np.hypot(*(edge - point[best])) > _NEEDS_LEADER:
        leader = to_data([point[best], edge]).T
        axes.add_line(Line2D(*leader, color=colour, linewidth=0.7, clip_on=False))


def name_line(axes: Axes, line: Line2D, text: str, margin: int = 0) -> None:
    """Label a line near the last of it that is in view, or say which way it lies."""
    along = _along(axes.transData.transform(line.get_xydata()), axes.bbox)[::-1]
    if not len(along):
        x, y = np.transpose(line.get_xydata())
        arrow = "↑" if y.mean() > axes.get_ylim()[0] else "↓"
        name(axes, f"{arrow} {text}", line.get_color(), x[-1:], y[-1:], margin)
        return
    some = along[np.linspace(0, len(along) - 1, 14).astype(int)]
    x, y = axes.transData.inverted().transform(some).T
    name(axes, text, line.get_color(), x, y, margin)


def _marks(axes: Axes) -> Array:
    """Pixels that the axes' lines and dots cover."""
    found = [np.empty((0, 2))]
    for line in axes.lines:
        points = line.get_transform().transform(line.get_xydata())
        if line.get_linestyle() != "None":
            found.append(_along(points, axes.bbox))
        elif line.get_markersize() > 7:  # a large marker matters, and covers more than its centre
            found += [points + way * line.get_markersize() / 3 for way in _WAYS]
        else:
            found.append(points)
    marks = np.concatenate(found)
    return marks[:: len(marks) // _MOST_MARKS + 1]


def _along(points: Array, area: Bbox) -> Array:
    """Pixels a few apart along those parts of a line that are in the area."""
    found = [points[:1]]
    points = points[np.unique(np.linspace(0, len(points) - 1, 300).astype(int))]
    for start, end in pairwise(points):
        # The shares of the way at which the stretch crosses the area's four sides.
        shares = (area.get_points() - start) / np.where(end == start, 1e-9, end - start)
        first, last = max(shares.min(axis=0).max(), 0), min(shares.max(axis=0).min(), 1)
        if first <= last:
            count = int(min(np.hypot(*(end - start)) * (last - first) / 4, 300)) + 2
            found.append(start + np.linspace(first, last, count)[:, None] * (end - start))
    along = np.concatenate(found)
    low, high = area.padded(1).get_points()
    return np.asarray(along[((along >= low) & (along <= high)).all(axis=1)])
