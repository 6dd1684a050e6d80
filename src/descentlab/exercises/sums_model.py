"""Predictions, errors, the cost and the gradient, with a switch for each mistake in them.

Each model takes the mistakes to make, as {id: form}, and returns what a learner's code with those
mistakes would. With none it is right. sums_mistakes.py lists the forms and says what each means.
"""

from functools import reduce
from typing import Any

import numpy as np

from descentlab.checks.model import Slips

# Forms in which one pass of the loop sees every example.
_TABLE = ("table", "table-mean", "table-flat", "table-flat-mean")


def _picked(slips: Slips, values: Any, name: str) -> Any:
    """What the loop reads from x or y on each pass."""
    if "wrong-loop-variable" not in slips:
        return np.roll(values, 1) if slips.get("off-by-one-range") == f"{name} behind" else values
    which, _, position = slips.get("wrong-loop-variable", "").partition(" ")
    if name in which.split("+"):
        return np.full(len(values), values[int(position)]) if position else np.arange(len(values))
    return values


def _line(slips: Slips, x: Any, w: Any, b: Any) -> Any:
    x = _picked(slips, x, "x")
    if "index-used-as-bias" in slips:
        b = np.arange(len(x)) + slips["index-used-as-bias"]
    if "swapped-arguments" in slips:
        w, b = b, w
    if "missing-bias" in slips:
        b = 0
    if "residual-missing-parentheses" in slips or "bias-subtracted" in slips:
        b = -b
    if "bias-inside-parentheses" in slips:
        b = w * b
    if slips.get("unfilled-blank") == "line":
        w = b = 0
    return _stored(slips, "line", np.dot(x, w) + b, x)


def _stored(slips: Slips, stage: str, values: Any, x: Any) -> Any:
    """The values after a stay in an array of whole numbers."""
    if (form := slips.get("integer-output-array")) is None:
        return values
    whole = form == f"{stage} always" or (form == stage and x.dtype.kind == "i")
    return np.trunc(values) if whole else values


def _filled(slips: Slips, values: Any) -> Any:
    """The array that a loop fills with one value for each example."""
    index = slips.get("missing-index")
    if index in ("x", "x+y", "y"):
        return values if values.ndim == 2 else np.tile(values, (len(values), 1))
    if "broadcast-column" in slips:
        return values if values.ndim == 2 else values[:, None]
    if slips.get("wrong-loop-variable") in ("slot0", "slot-1"):
        out = np.zeros(len(values))
        out[int(slips["wrong-loop-variable"][4:])] = values[-1]
        return out
    if "hard-coded-m/room" in slips:
        return np.pad(values, (0, slips["hard-coded-m/room"] - len(values)))
    if "running-total" in slips:
        values = np.cumsum(values)
    kept, form = slice(None), ""
    all_but_one = slice(1, None) if "first" in slips.get("off-by-one-range", "") else slice(-1)
    for mistake, part in (
        ("return-inside-loop", slice(1)),
        ("overwrite-instead-of-accumulate", slice(-1, None)),
        ("off-by-one-range", all_but_one),
    ):
        if mistake in slips and "behind" not in slips[mistake]:
            kept, form = part, slips[mistake]
    if "hard-coded-m" in slips:
        kept, form = slice(slips["hard-coded-m"]), "short"
        _ = values[slips["hard-coded-m"] - 1]  # too few examples raise IndexError
    if form == "bare":
        return values[kept][0]
    if "short" in form:
        return values[kept]
    out = np.zeros(len(values))
    out[kept] = values[kept]
    return out


def _errors(slips: Slips, x: Any, y: Any, w: Any, b: Any) -> tuple[Any, Any, Any]:
    """(ŷ, y, ŷ − y). A missing index or a column makes them tables, with a row for each pass."""
    line, y = _line(slips, x, w, b), _picked(slips, y, "y")
    index = slips.get("missing-index")
    if index == "x":
        y = y[:, None]
    elif index == "y" or index in _TABLE or slips.get("broadcast-column") in _TABLE:
        line = line[:, None]
    elif index == "x+y":
        line = np.tile(line, (len(y), 1))
    if "target-left-out" in slips:
        y = 0 * y
    elif "target-added" in slips:
        y = -y
    return line, y, _stored(slips, "error", line - y, x)


def _mean(slips: Slips, terms: Any, part: str, half: int) -> Any:
    """The terms added up and divided by half × m. `part` is "w" or "b" for a gradient."""
    other = "b" if part == "w" else "w"
    on = {mistake: form for mistake, form in slips.items() if form != other}
    m = len(terms)
    table = on.get("broadcast-column") or on.get("missing-index")
    if table == "all":
        terms = terms * m
    elif table in _TABLE:
        terms = terms.mean(axis=1) if "mean" in table else terms.sum(axis=1)
    skip = on.get("off-by-one-range", "behind")
    if "behind" not in skip:
        terms = terms[1:] if "first" in skip else terms[:-1]
        m -= "short" in skip
    m -= "divided-by-m-minus-one" in on
    if "hard-coded-m" in on:
        m = on["hard-coded-m"]
    if "hard-coded-m/loop" in on:
        m = on["hard-coded-m/loop"]
        terms = terms[np.arange(m)]
    if "hard-coded-m/2m" in on:
        m = on["hard-coded-m/2m"] / 2
    half = 1 if "missing-half" in on else half * 2 if "extra-half" in on else half
    divisor: float = half * m
    if "missing-mean" in on or "one-gradient-not-averaged" in on:
        divisor = half if on.get("missing-mean") == "" else 1
    elif "half-m-precedence" in on:
        divisor = m / 2 if on["half-m-precedence"] == "two last" else 2 / m
    elif "divided-twice" in on:
        divisor *= divisor if on["divided-twice"] == "all" else m
    if "return-inside-loop" in on:
        terms, divisor = terms[:1], 1 if on["return-inside-loop"] == "undivided" else divisor
    if "overwrite-instead-of-accumulate" in on:
        terms = terms[-1:]
    if "divide-inside-loop" in on:
        each = m if on["divide-inside-loop"] == "by m" else divisor
        terms = (terms.T / float(each) ** np.arange(len(terms))[::-1]).T
    if "missing-sum" in on:
        total, divisor = terms, half if on["missing-sum"] == "no mean" else divisor
    elif on.get("square-of-sum") == "running":
        total = reduce(lambda so_far, term: (so_far + term) ** 2, terms, 0.0)
    elif "total-added-twice" in on:
        total = reduce(lambda so_far, term: 2 * so_far + term, terms, 0.0)
    elif on.get("integer-output-array") == "total":
        total = reduce(lambda so_far, term: np.trunc(so_far + term), terms, 0.0)
    else:
        total = terms.sum(axis=0) + ("accumulator-not-zero" in on)
    if on.get("square-of-sum") in ("total", "mean"):
        total = total**2 / (m if on["square-of-sum"] == "mean" else 1)
    if on.get("unfilled-blank") == part:
        return 0.0
    return total / divisor * (-1 if "sign-flipped" in on else 1) * (1 + ("extra-factor-two" in on))


def predictions(slips: Slips, x: Any, w: Any, b: Any) -> Any:
    return _filled(slips, _line(slips, x, w, b))


def residuals(slips: Slips, x: Any, y: Any, w: Any, b: Any) -> Any:
    errors = _errors(slips, x, y, w, b)[2]
    errors = abs(errors) if "absolute-error" in slips else errors
    errors = errors**2 if "error-squared" in slips else errors
    return _filled(slips, -errors if "sign-flipped" in slips else errors)


def cost(slips: Slips, x: Any, y: Any, w: Any, b: Any) -> Any:
    line, y, errors = _errors(slips, x, y, w, b)
    if "missing-square" in slips:
        terms = errors * slips["missing-square"]
    elif "abs-instead-of-square" in slips:
        terms = abs(errors)
    elif "square-misplaced" in slips:
        terms = line ** slips["square-misplaced"] - y**2
    else:
        terms = errors if "square-of-sum" in slips else errors**2
    total = _mean(slips, _stored(slips, "term", terms, x), "cost", 2)
    return total**2 if slips.get("square-of-sum") == "result" else total


def gradient(slips: Slips, x: Any, y: Any, w: Any, b: Any) -> Any:
    line, target, errors = _errors(slips, x, y, w, b)
    errors = abs(errors) if "absolute-error" in slips else errors
    errors = errors**2 if "error-squared" in slips else errors
    factor = _picked(
        slips, x, "factor" if "factor" in slips.get("wrong-loop-variable", "") else "x"
    )
    index = slips.get("missing-index", "")
    if (
        errors.ndim == 2
        and index not in ("x+y",)
        and "flat" not in index + slips.get("broadcast-column", "")
    ):
        factor = factor[:, None]
    if "missing-x-factor" in slips:
        factor = 1
    elif "wrong-factor" in slips:
        factor = {"y": y, "w": w, "line": line}[slips["wrong-factor"]]
    early = slips.get("sum-before-multiply") or slips.get("broadcast-column/factor")
    match slips.get("x-factor-precedence"), early:
        case "y", _:
            for_w = line - target * factor
        case "line", _:
            for_w = line * factor - target
        case "b - y", _:
            for_w = w * x + (errors - w * x) * factor
        case "w x", _:
            for_w = w * x * factor + errors - w * x
        case _, "means":
            for_w = errors * np.mean(factor)
        case _, "sums":
            for_w = errors * np.sum(factor)
        case _, "running":
            for_w = np.cumsum(errors) * factor
        case _, "last":
            for_w = errors * x[-1]
        case _, "array":
            for_w = np.outer(errors, x)
        case _ if index == "factor":
            for_w = np.outer(errors, x)
        case _:
            for_w = (errors[:, None] if x.ndim == 2 and np.ndim(factor) == 2 else errors) * factor
    for_b = errors * x if "extra-x-factor" in slips else errors
    return _mean(slips, _stored(slips, "term", for_w, x), "w", 1), _mean(slips, for_b, "b", 1)
