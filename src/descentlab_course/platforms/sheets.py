"""Recognising a platform's grade sheet: who is on each row, and which columns take marks.

Headings may be in any language, so each layout is known by its shape wherever it has one.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from descentlab_course.errors import CourseError
from descentlab_course.platforms.table import Line, Table, read_tables

CANVAS_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?)\s*(?:\[[^:：\[]*[:：](?P<points>[^\[]*)\])?\s*\|\d+"
)
BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*?)(?: Points Grade\s*(?=<|$)|\s*(?=<))(?:<[^:<]*:\s*(?P<points>[\d.,]+)[^<]*>)?"
)
PARTICIPANT = re.compile(r"[^\W\d][^\d]*(\d+)")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
LAST_HEADING_LINE = 50


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    points: float | None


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
        ids = ", ".join(filter(None, (self.id, *self.others)[:3]))
        return f"{self.names[0]} ({ids})" if self.names and self.names[0] else ids


@dataclass(frozen=True)
class Sheet:
    platform: str
    table: Table
    header: Line
    columns: list[Column]
    rows: list[Row]
    figures: list[str] = field(default_factory=list)  # points totals, as written


Body = list[tuple[int, Line]]


def read_sheet(path: Path) -> Sheet:
    for table in read_tables(path):
        filled = [(n, line) for n, line in enumerate(table.lines) if any(line.cells)]
        for place, (_, header) in enumerate(filled[:LAST_HEADING_LINE]):
            body = [(n, line) for n, line in filled[place + 1 :] if line.cells != header.cells]
            for layout in LAYOUTS:
                if sheet := layout(table, header, body):
                    return _checked(sheet, path)
    raise CourseError(
        f"{path.name} is not a grade sheet that we know, or has no column for marks. Use Canvas's "
        "gradebook export, Moodle's grading worksheet, Blackboard's Grade Centre download or "
        "Brightspace's grade export (with points)."
    )


def is_grade_sheet(path: Path) -> bool:
    try:
        return bool(read_sheet(path))
    except CourseError:
        return False


def figure(text: str) -> float | None:
    """A number, with a decimal point or a decimal comma, and perhaps thousands before it."""
    text = re.sub(r"\s", "", text)
    if not re.fullmatch(r"-?(\d+[.,])*\d+|-?[.,]\d+", text):
        return None
    *whole, last = re.split(r"[.,]", text)
    return float(f"{''.join(whole)}.{last}" if whole else last)


def canvas(table: Table, header: Line, body: Body) -> Sheet | None:
    headings = [cell.casefold() for cell in header.cells]
    if "id" not in headings or not {"student", "lastname"} & set(headings):
        return None
    key = headings.index("id")
    name = headings.index("student" if "student" in headings else "lastname")
    others = [i for i, text in enumerate(headings) if text.startswith(("sis ", "integration id"))]
    points = next((ln for _, ln in body if ln[name].casefold() == "points possible"), None)
    columns = [
        Column(i, match["title"], figure(points[i]) if points else None)
        for i, text in enumerate(header.cells)
        # A total is marked "(read only)", and may end in its grading period, as in "(2027)".
        if (match := CANVAS_COLUMN.fullmatch(text)) and not (points and points[i].startswith("("))
    ]
    rows = []
    for number, line in body:
        last, _, first = line[name].partition(",")
        if "firstname" in headings:
            last, first = line[name], line[headings.index("firstname")]
        if line[key]:
            rows.append(Row(number, line[key], _at(line, others), _both_ways(first, last)))
    figures = [points[column.index] for column in columns] if points else []
    return Sheet("Canvas", table, header, columns, rows, figures) if columns else None


def blackboard(table: Table, header: Line, body: Body) -> Sheet | None:
    found = [
        (i, m) for i, text in enumerate(header.cells) if (m := BLACKBOARD_COLUMN.fullmatch(text))
    ]
    if not found or not found[0][0]:
        return None
    columns, figures = [], []
    for index, match in found:
        # A calculated total reads "up to 100", and takes no marks.
        points = re.match(r"\s*(\d[\d.,]*)", match["points"] or "")
        if points or not match["points"]:
            figures.append(points[1] if points else "")
            columns.append(Column(index, match["title"], figure(figures[-1])))
    user = _find(header, "username", otherwise=2)
    first, last = _find(header, "first name", otherwise=1), _find(header, "last name", otherwise=0)
    number = _find(header, "student id", otherwise=user + 1)
    others = [number] if number < found[0][0] else []
    rows = [
        Row(n, line[user], _at(line, others), _both_ways(line[first], line[last]))
        for n, line in body
        if line[user]
    ]
    return Sheet("Blackboard", table, header, columns, rows, figures) if columns else None


def brightspace(table: Table, header: Line, body: Body) -> Sheet | None:
    found = [(i, m) for i, t in enumerate(header.cells) if (m := BRIGHTSPACE_COLUMN.fullmatch(t))]
    ends_lines = _find(header, "end-of-line indicator", otherwise=-1) >= 0
    if not found or not (ends_lines or any("#" in line.cells for _, line in body[:5])):
        return None
    columns = [Column(i, match["title"], figure(match["points"] or "")) for i, match in found]
    first, last = (
        _find(header, "first name", otherwise=-1),
        _find(header, "last name", otherwise=-1),
    )
    about = range(found[0][0])
    if min(first, last) < 0:
        # Ids start with "#". The family name and the given name come next, in that order.
        texts = [i for i in about if not any(re.search("^#|@|^\\d+$", ln[i]) for _, ln in body)]
        last, first = texts[:2] if len(texts) > 1 else (-1, -1)
    ids = [i for i in about if i not in (first, last)]
    rows = []
    for number, line in body:
        others = tuple(text.lstrip("#") for text in _at(line, ids))
        if any(others):
            names = _both_ways(line[first], line[last]) if first >= 0 else ()
            rows.append(Row(number, "", others, names))
    figures = [match["points"] or "" for _, match in found]
    return Sheet("Brightspace", table, header, columns, rows, figures)


def moodle(table: Table, header: Line, body: Body) -> Sheet | None:
    key = next((i for i, text in enumerate(header.cells) if text), 0)
    people = [(n, line, m[1]) for n, line in body if (m := PARTICIPANT.fullmatch(line[key]))]
    width = len(header.cells)
    if width < 6 or not people or people[0][0] != body[0][0] or PARTICIPANT.fullmatch(header[key]):
        return None
    people = [person for person in people if any(person[1].cells[key + 1 :])]
    values = [{line[i] for _, line, _ in people} for i in range(width)]
    # The grade is followed by the maximum grade, which is the same for all, and then by two times.
    times = [i for i in range(width) if all(map(_is_time, values[i]))]
    totals = [
        i
        for i in range(key + 3, max(times, default=0))
        if len({figure(text) for text in values[i]} - {None}) == len(values[i]) == 1
    ]
    total = _find(header, "maximum grade", otherwise=max(totals, default=-1))
    if total < 0 or not people:
        return None
    grade = _find(header, "grade", otherwise=total - 1)
    times = [i for i in times if i > total]
    time = _find(header, "last modified (submission)", otherwise=times[0] if times[1:] else width)
    anonymous = grade <= key + 2 or header[key + 1].casefold() == "status"
    rows = [
        Row(
            number,
            participant,
            _at(line, list(range(key + 2, grade - 1))),
            ("" if anonymous else line[key + 1],),
            line[time].strip("-"),
        )
        for number, line, participant in people
    ]
    points = people[0][1][total]
    return Sheet("Moodle", table, header, [Column(grade, "", figure(points))], rows, [points])


LAYOUTS: list[Callable[[Table, Line, Body], Sheet | None]] = [
    canvas,
    blackboard,
    brightspace,
    moodle,
]


def _checked(sheet: Sheet, path: Path) -> Sheet:
    for row in sheet.rows:
        line = sheet.table.lines[row.line]
        if any(line.cells[len(sheet.header.cells) :]):
            raise CourseError(
                f"In {path.name}, row {row.line + 1} has more cells than there are headings, so "
                "its columns cannot be trusted: download the sheet again."
            )
    if not sheet.rows:
        raise CourseError(f"{path.name} lists no students.")
    return sheet


def _find(header: Line, heading: str, otherwise: int) -> int:
    return next((i for i, text in enumerate(header.cells) if text.casefold() == heading), otherwise)


def _at(line: Line, columns: list[int]) -> tuple[str, ...]:
    return tuple(line[column] for column in columns)


def _both_ways(first: str, last: str) -> tuple[str, str]:
    return f"{first} {last}".strip(), f"{last} {first}".strip()


def _is_time(text: str) -> bool:
    return text == "-" or re.search(r"\d{4}.*\d.\s?\d\d", text) is not None
