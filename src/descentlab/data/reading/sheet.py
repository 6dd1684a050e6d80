"""What a text file and a worksheet have in common: numbered rows of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

Row = tuple[int, list[str]]  # Its number, counted from 1 as in a spreadsheet, and its cells.

HEAD_ROWS = 200  # The table must start within this many filled rows.


class Stored(str):
    """A number that a workbook holds as a number, so that its point is surely a decimal point."""


@dataclass(frozen=True)
class Sheet:
    rows: Callable[[], Iterator[Row]]  # Every row with something in it.
    head: list[Row]  # The first HEAD_ROWS of those.
    separator: str = ""  # Empty for a worksheet, whose cells cannot slip into the wrong column.
    name: str = ""
