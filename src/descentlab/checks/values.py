"""What a learner's function returns: made plain, compared, and written out for a message."""

import math
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

MOST_NUMBERS = 1_000_000
_NOT_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


def to_plain(value: Any) -> Any:
    """A value as strict JSON. Anything but numbers, text and sequences becomes a type's name."""
    room = MOST_NUMBERS

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > 5:
            raise OverflowError
        if item is None or isinstance(item, bool):
            return item
        if isinstance(item, float | int | Real | Decimal):
            number = float(item)
            return number if math.isfinite(number) else {"float": repr(number)}
        if isinstance(item, str):
            return item[:200]
        if isinstance(item, list | tuple):
            return [convert(each, depth + 1) for each in item]
        if hasattr(item, "__array__") and not isinstance(item, type):
            array = np.asarray(item)
            if array.size > room:
                raise OverflowError
            if array.dtype.kind in "fiu" and np.isfinite(array).all():
                room -= array.size
                return array.astype(float).tolist()
            return convert(array.tolist(), depth + 1)
        return {"object": type(item).__name__}

    try:
        return convert(value, 0)
    except Exception:
        return {"object": f"{type(value).__name__} that is too large to read"}


def from_plain(value: Any, depth: int = 0) -> Any:
    """Undo `to_plain`. Raises ValueError for anything that it could not have written."""
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, int):
        return float(value)
    if isinstance(value, list) and depth < 40:
        return [v if type(v) is float else from_plain(v, depth + 1) for v in value]
    if isinstance(value, dict) and len(value) == 1:
        return _NOT_FINITE[value["float"]] if "float" in value else {"object": value["object"]}
    raise ValueError("not a plain value")


def as_array(value: Any) -> np.ndarray | None:
    """The value as an array of floats, or None if it is not a regular block of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "fiub" else None


def numbers_in(value: Any) -> list[float]:
    """Every number in a nested value, in order."""
    if isinstance(value, np.ndarray):
        return list(map(float, value.ravel()))
    if isinstance(value, list | tuple):
        return [number for each in value for number in numbers_in(each)]
    return [float(value)] if isinstance(value, float | int | np.number) else []


def close(got: Any, want: Any, rtol: float, atol: float = 1e-12) -> bool:
    """Whether a plain value has the shape of `want` and its numbers, within the tolerances.

    A tuple is compared part by part. An array's tolerance goes by its largest entry.
    """
    if isinstance(want, tuple):
        if not isinstance(got, list) or len(got) != len(want):
            return False
        return all(close(g, w, rtol, atol) for g, w in zip(got, want, strict=True))
    if want is None or isinstance(want, str):
        return type(got) is type(want) and got == want
    if not isinstance(want, list | np.ndarray) or np.ndim(want) == 0:
        if not isinstance(got, float | bool):
            return False
        want = float(want)
        if not math.isfinite(want):
            return got == want or (math.isnan(want) and math.isnan(got))
        return bool(abs(got - want) <= rtol * abs(want) + atol)
    if not isinstance(got, list):  # squeezing the answer for one example leaves a bare number
        return np.shape(want) == (1,) and close(got, want[0], rtol, atol)
    if len(got) != len(want):
        return False
    array, want = as_array(got), np.asarray(want, dtype=float)
    if array is None or array.shape != want.shape:
        return False
    return not want.size or bool(abs(array - want).max() <= rtol * abs(want).max() + atol)


def printable(text: Any) -> str:
    """Text from a learner's process, short and without control characters."""
    return "".join(c if c.isprintable() else " " for c in str(text)[:300])


def show(value: Any, digits: int = 4) -> str:
    """A value as a learner would write it, with long sequences cut short."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value + 0.0:.{12 if value.is_integer() else digits}g}"
    if isinstance(value, list | tuple):
        items = [show(each, digits) for each in value[:6]]
        text = ", ".join(items + ([f"… {len(value)} in all"] if len(value) > 6 else []))
        text = text if len(text) < 400 else f"{text[:400]} …"
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, dict):
        return "..." if value["object"] == "ellipsis" else f"a {printable(value['object'])}"
    return f'"{printable(value)}"' if isinstance(value, str) else str(value)
