"""read_csv: the steps from a path to two arrays."""

from collections.abc import Container, Iterable
from itertools import islice
from numbers import Integral
from os import PathLike
from pathlib import Path

import numpy as np

from descentlab.data.errors import DataError
from descentlab.data.labels import labelled
from descentlab.data.reading import files, totals, workbook
from descentlab.data.reading.cells import form_of_cell
from descentlab.data.reading.columns import Clues, Column
from descentlab.data.reading.layout import Layout, Wanted, describe, explain_absence, find
from descentlab.data.reading.rows import gather
from descentlab.data.reading.sheet import Sheet, Stored
from descentlab.data.reading.wording import left_out, listed, quoted
from descentlab.maths import Array

_PACKAGES = {"bs4": "beautifulsoup4", "openpyxl": "openpyxl defusedxml"}


def read_csv(
    path: str | PathLike[str],
    x: str | int | Iterable[str | int] | None = None,
    y: str | int | None = None,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    skip_rows: Iterable[int] = (),
    keep_totals: bool = False,
    encoding: str | None = None,
) -> tuple[Array, Array]:
    """Read the columns x and y of a text table or an .xlsx workbook, as two float arrays.

    Give a column by its name, in any letter case, or by its number, counted from 1. If x is a
    list of n columns, the first array is m × n. Rows that are left out are reported. Where the
    file could mean two things, the error says which of these options settles it:

    decimal      "." or ",": the decimal mark of a column whose values do not show it
    sheet        the name of the workbook's sheet
    skip_rows    the numbers of rows to leave out, counted from 1, such as [2, 40]
    keep_totals  True to keep rows that look like totals
    encoding     such as "cp1251", for text that is not UTF-8, UTF-16 or Windows-1252
    """
    if not isinstance(path, str | PathLike):
        raise DataError('Give the name of the file in quotes, such as read_csv("mine.csv", ...).')
    if decimal not in (None, ".", ","):
        raise DataError(f'decimal is "." or ",", not {decimal!r}.')
    several = isinstance(x, Iterable) and not isinstance(x, str)
    wanted = _wanted([*x, y] if isinstance(x, Iterable) and several else [x, y])
    skip = _row_numbers(skip_rows)
    try:
        layout = _locate(Path(path).expanduser(), wanted, sheet, encoding, skip)
        columns, notes = _read(layout, decimal, keep_totals)
    except DataError as error:
        raise DataError(f"Cannot read {quoted(Path(path).name)} yet.\n{error}") from None
    except ModuleNotFoundError as error:
        raise DataError(
            "read_csv needs a library that is not installed. Run this in a cell, then try again:\n"
            f"%pip install {_PACKAGES.get(error.name or '', error.name)}"
        ) from None
    if any(isinstance(column, int) for column in wanted):
        notes = _choices(layout, columns) + notes
    for note in notes:
        print(note)
    return np.column_stack(columns[:-1]) if several else columns[0], columns[-1]


def _wanted(columns: list[object]) -> Wanted:
    """The x columns and then y. Empty if either is not given, so that the columns get listed."""
    if len(columns) < 2 or any(column is None for column in columns):
        return []
    for column in columns:
        if isinstance(column, bool) or not isinstance(column, str | Integral) or column == "":
            raise DataError(
                'A column is a name in quotes or a number, such as x="size" or x=1. '
                "Only x may be a list of them."
            )
    return [int(column) if isinstance(column, Integral) else str(column) for column in columns]


def _row_numbers(rows: object) -> Container[int]:
    numbers = list(islice(rows, files.MAX_LINES)) if isinstance(rows, Iterable) else [0]
    if not all(isinstance(number, Integral) and int(number) >= 1 for number in numbers):
        raise DataError(
            "skip_rows lists row numbers, counted from 1: [40] for one row, or range(1, 6) for "
            "the first five."
        )
    return set(numbers)


def _locate(
    path: Path, wanted: Wanted, name: str | None, encoding: str | None, skip: Container[int]
) -> Layout:
    """The one place in the file that has the wanted columns."""
    raw = files.read_bytes(path)
    if raw.startswith(b"PK\x03\x04"):
        sheets = workbook.worksheets(raw, name, skip)
        found = _layouts(sheets, wanted)
    elif name is not None:
        raise DataError("The file is text, not a workbook, so it has no sheets. Leave out sheet=.")
    else:
        sheets = files.splittings(raw, encoding, skip)
        # Names show which separator is right. Numbers would fit any, so they get the likeliest.
        named = any(isinstance(column, str) for column in wanted)
        found = _layouts(sheets if named else sheets[:1], wanted)[:1]
        sheets = sheets[:1]
    if not found:
        if sheets[0].separator and len(sheets[0].head) < 2:
            list(sheets[0].rows())  # A stray quotation mark may have hidden the columns.
        raise DataError(explain_absence(sheets, wanted))
    if len(found) > 1:
        names = [quoted(layout.sheet.name) for layout in found]
        raise DataError(
            f"The sheets {listed(names)} all have these columns. Choose one: sheet={names[0]}."
        )
    layout = found[0]
    if twice := [index for index in layout.indices if layout.indices.count(index) > 1]:
        raise DataError(f"{layout.title(twice[0])} is asked for twice.\n{_columns(layout)}")
    return layout


def _layouts(sheets: list[Sheet], wanted: Wanted) -> list[Layout]:
    return [layout for sheet in sheets if wanted and (layout := find(sheet, wanted))]


def _read(layout: Layout, decimal: str | None, keep_totals: bool) -> tuple[list[Array], list[str]]:
    """The wanted columns, labelled and without their incomplete rows, and the notes on them."""
    rows = gather(layout)
    if not rows.numbers:
        raise DataError(f"There are no rows of data below the names.\n{_columns(layout)}")
    clues = Clues(decimal, layout.sheet.separator, _decimal_marks(layout))
    count = len(layout.indices)
    columns = [
        Column(layout.title(index), rows.cells[n::count], rows.numbers, clues)
        for n, index in enumerate(layout.indices)
    ]
    values = np.column_stack([column.values for column in columns])
    missing = np.isnan(values)
    keep = missing.sum(axis=1) == 0
    numbers = np.array(rows.numbers)
    notes = [note for column in columns for note in column.notes] + rows.notes
    notes += left_out(numbers[~keep].tolist(), "with a missing value")
    if not keep_totals:
        summaries = totals.summaries(values, rows.numbers, rows.captions)
        keep[summaries] = False
        notes += left_out(numbers[summaries].tolist(), totals.REASON)
    if not keep.any():
        raise DataError(_nothing_left(layout, [bool(column.all()) for column in missing.T]))
    return [
        labelled(column.values[keep], _label(layout, index, column.unit))
        for index, column in zip(layout.indices, columns, strict=True)
    ], notes


def _decimal_marks(layout: Layout) -> set[str]:
    cells = (cell for _, row in layout.sample for cell in row if not isinstance(cell, Stored))
    return {form.decimals for form in map(form_of_cell, cells) if form and len(form.decimals) == 1}


def _label(layout: Layout, index: int, unit: str) -> str:
    name = layout.name(index) or f"Column {index + 1}"
    return (
        name if not unit or f"({unit})" in name or name.endswith(f" {unit}") else f"{name} ({unit})"
    )


def _columns(layout: Layout) -> str:
    return describe(layout.header or layout.sample[0])


def _nothing_left(layout: Layout, empty: list[bool]) -> str:
    if not any(empty):
        return "Every row has a missing value in one of these columns."
    problem = f"{layout.title(layout.indices[empty.index(True)])} has no values."
    if not layout.sheet.separator:
        problem += (
            " If it holds formulas, open the workbook and save it, so that they have results."
        )
    return f"{problem}\n{_columns(layout)}"


def _choices(layout: Layout, columns: list[Array]) -> list[str]:
    """Shows what column numbers picked, because a number that is one out still reads something."""
    roles = ["x"] * (len(columns) - 1) + ["y"]
    notes = [f"Columns are counted from 1. The data starts at row {layout.sample[0][0]}."]
    for role, index, column in zip(roles, layout.indices, columns, strict=True):
        notes.append(
            f"{role}: {layout.title(index)}: {listed([f'{v:.10g}' for v in column[:3]])}, …"
        )
    return notes
