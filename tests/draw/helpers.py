from itertools import combinations

import numpy as np

from descentlab import data, maths
from descentlab.explore import style
from descentlab.explore.dataset import Dataset

X, Y = data.marks()
SMALL = [1, 2, 3, 4], [1, 3, 2, 6]
CANDIDATES = {"A": (0, 3), "B": (1, 0), "C": (2, -1)}


def built(builder, *arguments):
    """A picture, or an explorer, that has not been shown."""
    with style.styled():
        return builder(*arguments)


def explorer(view, x, y, *options):
    return built(view.build, Dataset(x, y), *options)


def slide(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].widget.value = value
    return " ".join(explorer.caption.lines)


def texts(picture):
    return [text.get_text() for axes in picture.scene.figure.axes for text in axes.texts]


def costs_of(alpha, steps):
    with np.errstate(all="ignore"):
        return [maths.cost(X, Y, w, b) for w, b in maths.descend(X, Y, 0, 20, alpha, steps)]


def misplaced(picture):
    """The labels that run off the picture or into each other."""
    figure = picture.scene.figure
    boxes = [(t.get_text(), t.get_window_extent()) for axes in figure.axes for t in axes.texts]
    cut = [name for name, box in boxes if not all(figure.bbox.contains(*c) for c in box.corners())]
    return cut + [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
