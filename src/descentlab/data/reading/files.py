"""Opens a file as sheets of rows, whatever its name says it is."""

import csv
import difflib
import io
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from descentlab.data.decoding import to_text
from descentlab.data.errors import DataError
from descentlab.data.reading.cells import form_of_cell
from descentlab.data.reading.sheet import HEAD_ROWS, Row, Sheet
from descentlab.data.reading.wording import listed, quoted

MAX_BYTES = 100_000_000
MAX_LINES = 2_000_000
MAX_COLUMNS = 2_000
SEPARATORS = "\t;|, "  # Where two fit equally well, the earlier is used.

_HEAD_CHARACTERS = 500_000
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PAR1": "a Parquet file",
    b"{\\rtf": "rich text",
}
_SAVE_AGAIN = "Save the table as CSV or .xlsx."


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise DataError(_not_found(path))
        if (size := path.stat().st_size) > MAX_BYTES:
            raise DataError(
                f"The file is {size:,} bytes long, and the limit is {MAX_BYTES // 10**6} MB. "
                "Save a copy with fewer rows or columns."
            )
        raw = path.read_bytes()
    except OSError as error:
        raise DataError(
            f"The file cannot be opened: {error.strerror}. Close it in other programs."
        ) from None
    if not raw.strip():
        raise DataError("The file is empty.")
    for start, kind in _NOT_TABLES.items():
        if raw.startswith(start):
            raise DataError(f"The file is {kind}. {_SAVE_AGAIN}")
    return raw


def splittings(raw: bytes, encoding: str | None, skip: Container[int]) -> list[Sheet]:
    """The text split at each separator that it might use, the likeliest first."""
    text = _text(raw, encoding)
    if (lines := max(text.count("\n"), text.count("\r"))) > MAX_LINES:
        raise DataError(
            f"The file has {lines:,} lines, and the limit is {MAX_LINES:,}. Save fewer rows."
        )
    separators = SEPARATORS
    if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separators, text = declared[1], text[declared.end() :]
    sheets = [
        Sheet(partial(_rows, text, separator, skip), _head(text, separator, skip), separator)
        for separator in separators
    ]
    sheets.sort(key=_fit, reverse=True)
    if (width := max((len(cells) for _, cells in sheets[0].head), default=0)) > MAX_COLUMNS:
        raise DataError(f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    return sheets


def _text(raw: bytes, encoding: str | None) -> str:
    try:
        text = raw.decode(encoding) if encoding else to_text(raw)
    except (LookupError, UnicodeError, TypeError) as error:
        raise DataError(f"The file cannot be read with encoding={encoding!r}: {error}.") from None
    start = text[:2000]
    if not re.search(r"[^\s,;]", text):
        raise DataError("The file is empty.")
    if start.count("\0") > len(start) / 5:
        raise DataError(
            f'The file is not ordinary text. {_SAVE_AGAIN} If it is UTF-16, add encoding="utf-16".'
        )
    if re.match(r'\s*(<(!doctype|html|\?xml|table)|\[?\s*\{\s*")', start, re.IGNORECASE):
        raise DataError(f"The file is a web page, XML or JSON. {_SAVE_AGAIN}")
    return text.lstrip("\ufeff")


def _rows(text: str, separator: str, skip: Container[int], strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip() and number not in skip:
                if separator == " " and not cells[-1]:
                    cells.pop()
                yield number, cells
    except csv.Error as error:
        raise DataError(
            f"Row {number + 1} cannot be split into cells ({error}). Look for a quotation mark "
            f"that is out of place or never closed. A cell may hold {csv.field_size_limit():,} "
            "characters."
        ) from None


def _head(text: str, separator: str, skip: Container[int]) -> list[Row]:
    """The first rows, split leniently: a fault is reported once the separator is known."""
    head: list[Row] = []
    with suppress(DataError):
        for row in _rows(text[:_HEAD_CHARACTERS], separator, skip, strict=False):
            head.append(row)
            if len(head) == HEAD_ROWS:
                break
    return head


def _fit(sheet: Sheet) -> tuple[int, int]:
    """How much of the text this separator turns into numbers, then how many rows it splits."""
    split = [cells for _, cells in sheet.head if len(cells) > 1]
    if sheet.separator == " ":
        # Spaces also split the remarks in a table that has another separator.
        split = [
            row
            for row in split
            if all(
                form_of_cell(cell) or not re.search("[,;|\t]", cell) for cell in row[:MAX_COLUMNS]
            )
        ]
    forms = (form_of_cell(cell) for cells in split for cell in cells[: MAX_COLUMNS + 1])
    return sum(form.digits.stop - form.digits.start for form in forms if form), len(split)


def _not_found(path: Path) -> str:
    if re.match(r"(https?|ftp):", str(path)):
        return "That is a web address. Download the file, and put it beside the notebook."
    if path.exists():
        return "That is a folder or a device. Give the name of a file."
    folder = path.absolute().parent
    if not folder.is_dir():
        return f"There is no such file, and no folder {folder}."
    names = [entry.name for entry in folder.iterdir()]
    close = [quoted(name) for name in difflib.get_close_matches(path.name, names)]
    advice = f"Did you mean {listed(close)}?" if close else "Put it there, or give its full path."
    return f"There is no such file in {folder}. {advice}"
