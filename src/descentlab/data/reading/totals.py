"""Tells rows of totals and averages from the examples that they sum up.

A row is left out when its caption and its values agree that it is a summary. When only one of
them says so, the learner is asked.
"""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from descentlab.data.errors import DataError
from descentlab.data.reading.wording import how_to_skip, quoted
from descentlab.maths import Array

REASON = "of totals or averages"

_TOTAL = "total[set]?|totaal|sum|summ?a|summe|somme|gesamt|gesamtsumme|итого|合计|合計"
_STATISTIC = "average|avg|mean|median|mittelwert|moyenne|m(in|ax)(imum)?|std|stdev|count"
_PLAIN_TOTAL = re.compile(rf"(grand |sub[- ]?)?({_TOTAL})[ :.]*")
_PLAIN_STATISTIC = re.compile(rf"({_STATISTIC})[ :.]*")
_HAS_TOTAL = re.compile(rf"\b(sub)?({_TOTAL})\b")
_HAS_EITHER = re.compile(rf"\b((sub)?({_TOTAL})|{_STATISTIC})\b")
# A quick test, on a whole row in lower case, that every one of those words passes.
HINT = re.compile("tota|sum|somme|gesamt|итого|合|av[eg]|me[ad]|mi[nt]|moy|max|std|count")

_ROUNDING = 1e-3  # How far a total may be from the sum of values that were rounded when saved.
_AVERAGES_TRIED = 100  # If this many rows called "Average" are not averages, it is a category.


def caption(cells: list[str]) -> str | None:
    """The cell, such as "Total" or "North total", that may mark this row as a summary."""
    return next(
        (cell for cell in cells if len(cell) < 60 and _HAS_EITHER.search(cell.lower())), None
    )


def is_plain(caption: str) -> bool:
    """Whether the caption is nothing but a word such as "Total" or "Average"."""
    text = caption.strip().lower()
    return bool(_PLAIN_TOTAL.fullmatch(text) or _PLAIN_STATISTIC.fullmatch(text))


def summaries(values: Array, numbers: list[int], captions: dict[int, str]) -> list[int]:
    """The places in `values` of the complete rows that only sum up others."""
    # "Average" may be a category. It is taken as a caption if it is used once, after the data.
    uses, end = Counter(captions.values()), len(values)
    while end - 1 in captions and uses[captions[end - 1]] == 1 and is_plain(captions[end - 1]):
        end -= 1
    totals = {place for place, text in captions.items() if _HAS_TOTAL.search(text.lower())}
    closing = set(range(end, len(values)))
    with np.errstate(all="ignore"):
        found = _totals(values, numbers, {p: captions[p] for p in sorted(totals | closing)}, end)
        averages = [place for place in captions if place < end and place not in totals]
        _doubt_averages(values[:end], numbers, averages[:_AVERAGES_TRIED])
        if not found:
            _doubt_last_row(values, numbers[-1])
    return found


def _totals(values: Array, numbers: list[int], captions: dict[int, str], end: int) -> list[int]:
    """Captioned rows that sum their section or the table, or (from `end` on) average the table."""
    plain = {place for place, text in captions.items() if is_plain(text)}
    examples = np.nan_to_num(values)
    examples[list(plain)] = 0
    above = np.vstack([np.zeros(values.shape[1]), examples.cumsum(axis=0)])
    whole, count, start, found = above[-1], len(values) - len(plain), 0, []
    for place, text in captions.items():
        row = values[place]
        expected = [above[place] - above[start], whole - examples[place]]
        if place in plain:
            # One column is proof enough: a row of totals often averages the others.
            agrees = _close(row, np.array(expected + [whole / count] * (place >= end))).any()
        else:
            agrees = row.any() and _close(row, np.array(expected)).all(axis=1).any()
        complete = not np.isnan(row).any()
        if agrees or (place in plain and not complete):
            whole, count, start = whole - examples[place], count - (place not in plain), place + 1
            found += [place] * complete
        elif place in plain:
            raise _doubt(numbers[place], f"is marked {quoted(text)}, but its values do not add up")
    return found


def _doubt_averages(values: Array, numbers: list[int], places: list[int]) -> None:
    """A row with a word like "Average" that is the mean of its section, or of all the others."""
    if not places or len(values) < 3:
        return
    total, start = np.nansum(values, axis=0), 0
    for place in places:
        means = [(total - values[place]) / (len(values) - 1)]
        if place - start > 1:
            means.append(values[start:place].mean(axis=0))
        if _close(values[place], np.array(means)).all(axis=1).any():
            raise _doubt(numbers[place], "is the average of other rows in every column read")
        start = place + 1


def _doubt_last_row(values: Array, number: int) -> None:
    """A total with no caption that we know. Among fewer than three values it may be chance."""
    above = np.nan_to_num(values[:-1])
    enough = np.count_nonzero(above, axis=0).min() >= 3
    if enough and _close(values[-1], above.sum(axis=0)).all():
        raise _doubt(number, "is the sum of the rows above it in every column read")


def _close(row: Array, expected: Array) -> NDArray[np.bool_]:
    return np.abs(row - expected) <= _ROUNDING * np.abs(row)


def _doubt(number: int, finding: str) -> DataError:
    return DataError(
        f"Row {number} {finding}.\nIf it sums up other rows, {how_to_skip(number)}. "
        "If it is an example like the rest, add keep_totals=True."
    )
