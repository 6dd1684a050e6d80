"""A platform's grade sheet, once it is understood: who is on each row, and where marks go."""

import re
from dataclasses import dataclass

from descentlab_course.platforms.table import Line, Table

EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    total: str  # its points, as written

    @property
    def points(self) -> float | None:
        return figure(self.total)


@dataclass(frozen=True)
class Row:
    line: int
    id: str  # the one that is in the download too, if any
    others: tuple[str, ...]  # login, student number, email address
    names: tuple[str, ...]  # each way to read the name, the likeliest first; alike for all rows
    time: str = ""  # when the work was handed in

    @property
    def email(self) -> str:
        return next((text.lower() for text in self.others if EMAIL.fullmatch(text)), "")

    def __str__(self) -> str:
        ids = ", ".join([text for text in (self.id, *self.others) if text][:3])
        return f"{self.names[0]} ({ids})" if self.names and self.names[0] else ids


@dataclass(frozen=True)
class Sheet:
    platform: str
    table: Table
    header: Line
    columns: list[Column]
    rows: list[Row]


def figure(text: str) -> float | None:
    """A number, with a decimal point or a decimal comma, and perhaps thousands before it."""
    text = re.sub(r"\s", "", text)
    if not re.fullmatch(r"-?(\d+[.,])*\d+|-?[.,]\d+", text):
        return None
    *whole, last = re.split(r"[.,]", text)
    return float(f"{''.join(whole)}.{last}" if whole else last)
