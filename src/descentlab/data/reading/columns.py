"""Turns one column of cells into numbers, in one format and one unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from descentlab.data.errors import DataError
from descentlab.data.reading.cells import CURRENCY, Form, form_of, is_missing, shapes, tidy
from descentlab.data.reading.sheet import Stored
from descentlab.data.reading.wording import how_to_skip, quoted
from descentlab.maths import Array

_MARKS = {".": "point", ",": "comma"}
_DATE = re.compile(r"\d+([-/.])\d+\1\d+|\d:\d\d|\d[- ][A-Za-z]{3,9}[- ]\d|[A-Za-z]{3} \d+, \d{4}")


@dataclass(frozen=True)
class Clues:
    """What is known from outside a column about its decimal mark."""

    decimal: str | None  # What the learner said.
    separator: str
    nearby: set[str]  # The decimal marks that the table's first rows surely use.


class Column:
    """A column's `values` (NaN where one is missing), its `unit`, and `notes` to say aloud."""

    def __init__(self, title: str, cells: Sequence[str], rows: Sequence[int], clues: Clues) -> None:
        self._title, self._cells, self._rows, self._clues = title, cells, rows, clues
        self.notes: list[str] = []
        text = tidy(cells)
        self._texts, self._shapes = text.split("\n"), shapes(text)
        self._stored = (
            []
            if clues.separator
            else [n for n, cell in enumerate(cells) if isinstance(cell, Stored)]
        )
        self._forms = self._read_shapes()
        self.unit = self._one_unit()
        self.values = self._numbers(self._decimal_mark())

    def _read_shapes(self) -> dict[str, Form]:
        """The form of each shape that is not a missing value, in order of first appearance."""
        forms = {}
        for shape in dict.fromkeys(self._shapes):
            if form := form_of(shape):
                forms[shape] = form
            elif not is_missing(shape):
                index = self._shapes.index(shape)
                advice = f"Correct it, empty the cell, or {how_to_skip(self._rows[index])}."
                if _DATE.search(self._texts[index][:40]):
                    advice = (
                        "It looks like a date or a time. Use a count, such as days from the start."
                    )
                raise self._error(f"{self._cell(index)}, which is not a number.\n{advice}")
        return forms

    def _one_unit(self) -> str:
        """The unit that the values share. Only a currency sign may be left off some of them."""
        units = {form.unit: shape for shape, form in reversed(self._forms.items())}
        if any(CURRENCY.fullmatch(unit) for unit in units):
            units.pop("", None)
        if len(units) > 1:
            first, second, *_ = sorted(map(self._shapes.index, list(units.values())[:10]))
            raise self._error(
                f"{self._cell(first)} but {self._cell(second)}: the units differ.\n"
                "Write every value of the column in one unit."
            )
        unit = next(iter(units), "")
        if unit and not CURRENCY.fullmatch(unit):
            self.notes.append(f"{self._title} is in {quoted(unit)}; its numbers are as written.")
        return unit

    def _decimal_mark(self) -> str:
        """The column's decimal mark. One value that can be read only one way settles it."""
        sure: dict[str, int] = {}
        doubts: dict[str, int] = {}
        typed = self._shapes.copy()
        for index in self._stored:
            typed[index] = ""
        for shape in dict.fromkeys(typed):
            form = self._forms.get(shape)
            if form and len(form.decimals) == 1 and form.decimals not in sure:
                sure[form.decimals] = typed.index(shape)
            elif form and form.doubtful and form.doubtful not in doubts:
                doubts[form.doubtful] = typed.index(shape)
        if len(sure) == 2:
            raise self._error(
                f"{self._cell(sure['.'])}, as if the decimal mark were a point, but "
                f"{self._cell(sure[','])}, as if it were a comma.\n"
                "Write every value of the column in the same way."
            )
        if sure or not doubts:
            return next(iter(sure), ".")
        mark, index = next(iter(doubts.items()))
        if settled := self._clues.decimal or (len(doubts) == 1 and self._customary(mark, index)):
            return settled
        digits = self._texts[index][self._forms[self._shapes[index]].digits]
        other = "," if mark == "." else "."
        raise self._error(
            f"{self._cell(index)}, and no value in the column shows whether the {_MARKS[mark]} "
            "marks thousands or decimals.\n"
            f'If it means {digits.replace(mark, "")}, add decimal="{other}". '
            f'If the {_MARKS[mark]} starts the decimals, add decimal="{mark}".'
        )

    def _customary(self, mark: str, index: int) -> str | None:
        """The decimal mark of a column full of values like 1.234, where custom leaves no doubt."""
        separator, nearby = self._clues.separator, self._clues.nearby
        if (
            self.unit in ("$", "£", "US$")
            and mark == ","
            and separator != ";"
            and "," not in nearby
        ):
            return "."
        # 950 beside 1.200 suggests thousands, and so does money with three decimals.
        hundreds = any(shape[form.digits] == "999" for shape, form in self._forms.items())
        if hundreds or CURRENCY.fullmatch(self.unit):
            return None
        if nearby - {mark}:
            return None
        if mark == "." and separator in (",", " "):
            return mark
        all_round = all(text.endswith("0") for text in self._texts if mark in text)
        if nearby or (mark == "." and separator in ("\t", "|") and not all_round):
            self.notes.append(
                f"{self._title}: {self._cell(index)}, read with a decimal {_MARKS[mark]}."
            )
            return mark
        return None

    def _numbers(self, decimal: str) -> Array:
        cuts = {shape: (form.sign, form.digits) for shape, form in self._forms.items()}
        numbers = [
            cut[0] + text[cut[1]] if cut else "nan"
            for text, cut in zip(self._texts, map(cuts.get, self._shapes), strict=True)
        ]
        for index in self._stored:
            numbers[index] = numbers[index].replace(".", decimal)
        plain = str.maketrans(decimal, ".", "' " + ("," if decimal == "." else "."))
        values = np.fromiter(map(float, "\n".join(numbers).translate(plain).split("\n")), float)
        if (huge := np.flatnonzero(np.isinf(values))).size:
            raise self._error(f"{self._cell(int(huge[0]))}, which is too large to compute with.")
        return values

    def _cell(self, index: int) -> str:
        return f"row {self._rows[index]} has {quoted(self._cells[index])}"

    def _error(self, problem: str) -> DataError:
        return DataError(f"{self._title}: {problem}")
