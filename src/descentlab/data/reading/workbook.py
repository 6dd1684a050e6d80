"""Opens an .xlsx workbook as sheets of rows."""

import io
import re
import warnings
import zipfile
from collections.abc import Container
from contextlib import closing
from decimal import Decimal
from typing import Any

from descentlab.data.errors import DataError
from descentlab.data.reading.sheet import HEAD_ROWS, Row, Sheet, Stored
from descentlab.data.reading.wording import listed, quoted

MAX_UNPACKED_BYTES = 30_000_000
MAX_CELLS = 3_000_000  # Empty cells and rows count, because they take time to pass over.

_USE_CSV = "Save the sheet as CSV, which may be much larger."


def worksheets(raw: bytes, name: str | None, skip: Container[int]) -> list[Sheet]:
    """The sheet of this name, or else every sheet that is not hidden."""
    import openpyxl

    try:
        _check_archive(raw)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They concern styles and extensions, not values.
            book = openpyxl.load_workbook(
                io.BytesIO(raw), read_only=True, data_only=True, keep_links=False
            )
            with closing(book):
                return _read(_chosen(book.worksheets, name), skip)
    except DataError:
        raise
    except Exception as error:  # A damaged archive can fail in zipfile, zlib, XML or openpyxl.
        raise DataError(
            f"The workbook is damaged ({quoted(str(error))}). Save it again, as .xlsx or CSV."
        ) from None


def _check_archive(raw: bytes) -> None:
    """zipfile never unpacks more than the size that a member declares, so the sum is a bound."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        members = archive.infolist()
    if not any(re.fullmatch(r"xl/workbook\d*\.xml", member.filename) for member in members):
        raise DataError(
            "The file is a zip archive, but not an .xlsx workbook. Unpack it, or if it is another "
            "kind of spreadsheet, save it as CSV or .xlsx."
        )
    if (size := sum(member.file_size for member in members)) > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The workbook unpacks to {size:,} bytes, and the limit is "
            f"{MAX_UNPACKED_BYTES // 10**6} MB. {_USE_CSV}"
        )


def _chosen(sheets: list[Any], name: str | None) -> list[Any]:
    if name is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    wanted = str(name).strip().casefold()
    if named := [sheet for sheet in sheets if sheet.title.strip().casefold() == wanted]:
        return named
    titles = listed([quoted(sheet.title) for sheet in sheets], 30)
    raise DataError(f"There is no sheet called {quoted(str(name))}. The sheets are {titles}.")


def _read(worksheets: list[Any], skip: Container[int]) -> list[Sheet]:
    sheets, seen = [], 0
    for worksheet in worksheets:
        worksheet.reset_dimensions()  # Some programs record too small a size.
        rows: list[Row] = []
        for number, row in enumerate(worksheet.iter_rows(), 1):
            seen += len(row) or 1
            if seen > MAX_CELLS:
                raise DataError(f"The workbook spans more than {MAX_CELLS:,} cells. {_USE_CSV}")
            cells = [_text(cell) for cell in row]
            if "".join(cells).strip() and number not in skip:
                rows.append((number, cells))
        sheets.append(Sheet(rows.__iter__, rows[:HEAD_ROWS], name=worksheet.title))
    return sheets


def _text(cell: Any) -> str:
    """A cell's value. A percentage is given as the sheet shows it, and as a CSV would have it."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format):
        return Stored(f"{Decimal(repr(value)).scaleb(2):f}%")
    return Stored(value)
