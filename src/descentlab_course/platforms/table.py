"""A CSV file whose cells can be changed while every other byte stays as it is.

The csv module cannot do this: it forgets how each cell was quoted and each line ended.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from descentlab.data.decoding import to_text
from descentlab_course.errors import CourseError

LARGEST = 50_000_000
SEPARATORS = ",;\t|"
BOM = "\ufeff"
# The ways to write text back, each a byte-order mark and an encoding.
SAVED_AS = [
    *(("", "utf-8"), ("", "cp1252")),
    *((BOM, name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")),
]
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Line:
    raw: list[str]  # each cell as it is written, quotes and all
    end: str
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    lines: list[Line]
    separator: str
    mark: str
    encoding: str

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file, with a new value in `column` on each of the given lines."""
        pieces = [self.mark]
        for number, line in enumerate(self.lines):
            raw = line.raw
            if number in values:
                raw = raw + [""] * (column + 1 - len(raw))  # spreadsheets drop empty last cells
                quoted = raw[column].lstrip().startswith('"') or self.separator in values[number]
                raw[column] = f'"{values[number]}"' if quoted else values[number]
            pieces.append(self.separator.join(raw) + line.end)
        return "".join(pieces).encode(self.encoding)


def read_tables(path: Path) -> Iterator[Table]:
    """The file as read with each separator that it holds, the commonest first."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > LARGEST:
        raise CourseError(f"{path.name} is past the limit of {LARGEST // 10**6} MB.")
    content = path.read_bytes()
    if content.startswith(WORKBOOKS):
        raise CourseError(f"{path.name} is a workbook or a zip: download the sheet as CSV.")
    text = to_text(content) if content else ""
    for mark, encoding in SAVED_AS:
        if (mark + text).encode(encoding, "replace") == content:
            break
    else:
        raise CourseError(f"{path.name} is in an encoding that we cannot keep: save it as UTF-8.")
    for separator in sorted(SEPARATORS, key=text.count, reverse=True):
        if separator in text:
            yield Table(list(_lines(text, separator)), separator, mark, encoding)


def _lines(text: str, separator: str) -> Iterator[Line]:
    between = re.escape(separator)
    cell = re.compile(rf'(?: *"((?:[^"]|"")*+)" *|([^{between}\r\n]*+))({between}|\r*\n|\r|\Z)')
    raw: list[str] = []
    cells: list[str] = []
    for match in cell.finditer(text):
        quoted, bare, after = match.groups()
        raw.append(text[match.start() : match.start(3)])
        cells.append((bare if quoted is None else quoted.replace('""', '"')).strip())
        if after != separator:
            yield Line(raw, after, cells)
            raw, cells = [], []
        if not after:
            return
