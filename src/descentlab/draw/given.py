"""What a learner hands to a picture, as clean numbers or a message that says what is wrong."""

import reprlib
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from descentlab.explore.dataset import LARGEST, CannotDraw
from descentlab.explore.rounding import shown
from descentlab.maths import Array

MOST_NAMED = 8


def named(things: Any, example: str) -> dict[str, Any]:
    """A dictionary from names to the things to draw."""
    if not isinstance(things, Mapping) or not things:
        raise _unwanted("What to draw", f"a dictionary such as {example}", things)
    if len(things) > MOST_NAMED:
        raise CannotDraw(f"One picture holds up to {MOST_NAMED} of these, not {len(things):,}.")
    names = [" ".join(str(name).split()) for name in things]
    if len(set(names)) < len(names):
        raise CannotDraw(f"Each needs a name of its own, but they are called {names}.")
    return dict(zip(names, things.values(), strict=True))


def labels(value: Any, default: tuple[str, str]) -> tuple[str, str]:
    """Names for the two axes of a picture that has no examples to take them from."""
    if value is None:
        return default
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise _unwanted("labels", 'a pair such as ("size", "price")', value)
    return str(value[0]), str(value[1])


def number(what: str, value: Any) -> float:
    """One ordinary number."""
    return float(_ordinary(what, _array(what, "one number", value, ())))


def numbers(what: str, value: Any) -> Array:
    """One or more ordinary numbers."""
    return _ordinary(what, _array(what, "a list of numbers", value, (-1,)))


def pair(what: str, value: Any) -> tuple[float, float]:
    """Two ordinary numbers."""
    first, second = _ordinary(what, _array(what, "a pair of numbers", value, (2,))).tolist()
    return first, second


def history(what: str, value: Any) -> tuple[Array, bool]:
    """A run's rows of (w, b) until its numbers blow up, and whether they do."""
    return _until_blown(what, _array(what, "a list of pairs (w, b)", value, (-1, 2)))


def costs(what: str, value: Any) -> tuple[Array, bool]:
    """A run's costs until they blow up, and whether they do."""
    kept, blown = _until_blown(what, _array(what, "a list of costs", value, (-1,)))
    if kept.min() < 0:
        step = int(np.argmax(kept < 0))
        raise CannotDraw(
            f"{what} has a cost of {shown(kept[step])} at step {step}. "
            "A cost is made of squares, so it is never negative."
        )
    return kept, blown


def _array(what: str, wanted: str, value: Any, shape: tuple[int, ...]) -> Array:
    """The value as floats of that shape, in which −1 stands for any length but 0."""
    try:
        raw = np.asarray(value)
        if raw.dtype.kind not in "biuf" and not all(isinstance(v, Real) for v in raw.flat):
            raise TypeError
        array = raw.astype(float)
    except OverflowError:
        raise CannotDraw(f"{what} holds a number that is too large to draw.") from None
    except (TypeError, ValueError):
        raise _unwanted(what, wanted, value) from None
    if array.ndim == 2 and array.shape[1] == 1 and shape == (-1,):
        array = array[:, 0]
    fits = array.ndim == len(shape) and all(map(lambda a, b: b in (a, -1), array.shape, shape))
    if not fits or not array.size:
        raise _unwanted(what, wanted, value)
    return array


def _ordinary(what: str, array: Array) -> Array:
    odd = array[~(np.abs(array) <= LARGEST)]
    if odd.size:
        fault = "nan (not a number)" if np.isnan(odd[0]) else f"{shown(odd[0])}, which is too large"
        raise CannotDraw(
            f"{what} holds {fault}. A run that diverges gives such values, "
            "and so does dividing by zero."
        )
    return np.where(np.abs(array) < 1e-200, 0.0, array)  # dividing by less would overflow


def _until_blown(what: str, run: Array) -> tuple[Array, bool]:
    _ordinary(f"{what}, at its very start,", run[:1])
    sound = (np.abs(run) <= LARGEST).reshape(len(run), -1).all(axis=1)
    return (run, False) if sound.all() else (run[: np.argmin(sound)], True)


def _unwanted(what: str, wanted: str, value: Any) -> CannotDraw:
    seen = " ".join(reprlib.repr(value).split())
    hint = " A function gives None if it ends without a `return`." * ("None" in seen)
    return CannotDraw(f"{what} must be {wanted}, but it is {seen:.90}.{hint}")
