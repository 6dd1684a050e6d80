"""Remembers what the columns handed out measure, so that pictures can label their axes."""

import numpy as np
from numpy.typing import ArrayLike

from descentlab.maths import Array

_LABELS: dict[int, str] = {}


def label(array: ArrayLike) -> str | None:
    """The axis label of a column that a loader has returned, or None for any other values.

    A column is known by its values, so a copy keeps the label and a rescaled column loses it.
    """
    try:
        column = np.asarray(array, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    return _LABELS.get(hash(column.tobytes())) if column.ndim == 1 else None


def labelled(values: ArrayLike, text: str) -> Array:
    """A fresh float array of the values, which `label` will know."""
    column = np.array(values, dtype=float)
    _LABELS[hash(column.tobytes())] = text
    return column
