"""Finds the row of column names, the wanted columns and the first row of data."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from descentlab.data.errors import DataError
from descentlab.data.reading.cells import form_of_cell, is_missing, tidy
from descentlab.data.reading.sheet import Row, Sheet
from descentlab.data.reading.wording import how_to_skip, listed, quoted

Wanted = Sequence[str | int]  # Columns by name, or by number counted from 1.


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header: Row | None
    indices: list[int]  # Of the wanted columns, counted from 0.

    @property
    def after(self) -> int:
        """The number of the last row that is not data."""
        return self.header[0] if self.header else 0

    @property
    def sample(self) -> list[Row]:
        """The first rows below the names."""
        return [row for row in self.sheet.head if row[0] > self.after]

    def name(self, index: int) -> str:
        """The column's name as the file spells it, or "" if it has none."""
        return " ".join(cell_at(self.header[1], index).split()) if self.header else ""

    def title(self, index: int) -> str:
        """The column as a message names it."""
        name = self.name(index)
        return f"Column {index + 1} ({quoted(name)})" if name else f"Column {index + 1}"


def cell_at(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def find(sheet: Sheet, wanted: Wanted) -> Layout | None:
    """Where the wanted columns are in this sheet, or None if it does not have them."""
    names = [column for column in wanted if isinstance(column, str)]
    if not names:
        return _by_number(sheet, [int(column) - 1 for column in wanted])
    keys = set(map(_key, names))
    for row in sheet.head:
        if keys <= set(map(_key, row[1])):
            indices = [_index(column, row) for column in wanted]
            return (
                Layout(sheet, row, indices)
                if 0 <= min(indices) <= max(indices) < len(row[1])
                else None
            )
        if _numbers_in(row) > 1 and all(map(form_of_cell, names)):
            break  # Names such as "2023" must not be matched to a row of data.
    return None


def explain_absence(sheets: list[Sheet], wanted: Wanted) -> str:
    """Why the wanted columns were not found, and which columns there are."""
    tops = [(sheet, _top_row(sheet, wanted)) for sheet in sheets if sheet.head]
    if not tops:
        return "The file is empty."
    lines = [_absence(max((top for _, top in tops), key=lambda top: _matches(top, wanted)), wanted)]
    for sheet, top in tops[:10]:
        lines.append((f"Sheet {quoted(sheet.name)}: " if sheet.name else "") + describe(top))
    return "\n".join(lines)


def describe(row: Row) -> str:
    """The columns, with their numbers, as this row shows them."""
    columns = [f"{n} = {quoted(cell)}" for n, cell in enumerate(row[1], 1) if cell.strip()]
    return f"The columns, counted from 1, as row {row[0]} has them: {listed(columns, 100)}."


def _by_number(sheet: Sheet, indices: list[int]) -> Layout | None:
    """The data starts at the first row of numbers, or at incomplete rows just above it."""
    if min(indices) < 0:
        return None
    picked = [[cell_at(cells, index) for index in indices] for _, cells in sheet.head]
    start = next((n for n, cells in enumerate(picked) if all(map(form_of_cell, cells))), None)
    if start is None:
        return None
    while start and (
        any(map(form_of_cell, picked[start - 1]))
        or (_numbers_in(sheet.head[start - 1]) and all(map(is_missing, picked[start - 1])))
        or all(is_missing(cell.strip()) and cell.strip() for cell in picked[start - 1])
    ):
        start -= 1
    if [_are_years(cells) for cells in picked[start : start + 2]] == [True, False]:
        number = sheet.head[start][0]
        raise DataError(
            f"Row {number} holds years, which may be the columns' names. Give them as names, such "
            f"as y={quoted(picked[start][-1])}, or {how_to_skip(number)}.\n"
            + describe(sheet.head[start])
        )
    return Layout(sheet, sheet.head[start - 1] if start else None, indices)


def _are_years(cells: list[str]) -> bool:
    return all(re.fullmatch(r"19[5-9]\d|20[0-4]\d", cell.strip()) for cell in cells)


def _index(column: str | int, header: Row) -> int:
    if not isinstance(column, str):
        return column - 1
    alike = [n for n, cell in enumerate(header[1]) if _key(cell) == _key(column)]
    exact = [n for n in alike if header[1][n].strip() == column.strip()]
    if len(found := exact or alike) > 1:
        raise DataError(
            f"Columns {listed([n + 1 for n in found])} are all called {quoted(column)}. Give the "
            f"number of the one you mean in place of its name.\n{describe(header)}"
        )
    return found[0]


def _key(name: str) -> str:
    """A name without its case, its spacing, or the # that NumPy puts before a row of names."""
    plain = unicodedata.normalize("NFKC", tidy([" ".join(name.split())])).casefold()
    return " ".join(plain.removeprefix("# ").replace("_", " ").split())


def _numbers_in(row: Row) -> int:
    return sum(form_of_cell(cell) is not None for cell in row[1])


def _matches(row: Row, wanted: Wanted) -> int:
    return len({_key(name) for name in wanted if isinstance(name, str)} & set(map(_key, row[1])))


def _top_row(sheet: Sheet, wanted: Wanted) -> Row:
    """The likeliest row of names, or the first row of data if there seems to be none."""
    most = max(map(_numbers_in, sheet.head))
    end = next(n for n, row in enumerate(sheet.head) if _numbers_in(row) >= min(most, 2))
    return max(
        sheet.head[: end + 1],
        key=lambda row: (_matches(row, wanted), sum(bool(cell.strip()) for cell in row[1])),
    )


def _absence(top: Row, wanted: Wanted) -> str:
    names = {_key(cell): cell for cell in top[1]}
    for column in wanted:
        if isinstance(column, str) and _key(column) not in names:
            problem = f"There is no column called {quoted(column)}."
            close = [name for name in names if _key(column) in name]
            if close := close or difflib.get_close_matches(_key(column), names):
                return f"{problem} Did you mean {quoted(names[close[0]])}?"
            if _numbers_in(top) > 1:
                return f"{problem} The file seems to have no names, so use numbers: x=1, y=2."
            if not column.isascii():
                return f'{problem} If the names look garbled, add an encoding: encoding="cp1251".'
            return problem
        if isinstance(column, int) and not 1 <= column <= len(top[1]):
            hint = f' For the column of that name, write "{column}".' * (str(column) in names)
            return f"There is no column {column}: they run from 1 to {len(top[1])}.{hint}"
    if not wanted:
        return "Say which columns to read, by name or by number, with x= and y=."
    return f"No row near the top has a number in each of the columns {listed(wanted)}."
