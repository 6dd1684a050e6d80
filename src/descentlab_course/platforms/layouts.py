"""Recognising each platform's grade sheet.

A column is found by its English heading, or else, in any other language, by its place and shape.
"""

import re
from pathlib import Path

from descentlab_course.errors import CourseError
from descentlab_course.platforms.names import folded
from descentlab_course.platforms.sheets import Column, Row, Sheet, figure
from descentlab_course.platforms.table import Line, Table, read_tables

CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*[(（]\d+[)）]", re.DOTALL)
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[[^:：\[]*[:：](?P<total>[^\[]*)\])?\s*\|\d+")
BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*?)(?: Points Grade\s*(?=<|$)|\s*(?=<))(?:<[^:<]*:\s*(?P<total>[\d.,]+)[^<]*>)?",
    re.IGNORECASE,
)
PARTICIPANT = re.compile(r"[^\W\d][^\d]*(\d+)")
LAST_HEADING_LINE = 50
LONGEST_HEADING = 500
NOWHERE = 10**9  # a column that a line never has, and so reads as empty

Body = list[tuple[int, Line]]


def read_sheet(path: Path) -> Sheet:
    for table in read_tables(path):
        filled = [(n, line) for n, line in enumerate(table.lines) if any(line.cells)]
        for place, (_, header) in enumerate(filled[:LAST_HEADING_LINE]):
            body = [(n, line) for n, line in filled[place + 1 :] if line.cells != header.cells]
            for layout in (canvas, blackboard, brightspace, moodle):
                sheet = layout(table, header, body)
                if sheet and sheet.columns:
                    return _checked(sheet, path)
    raise CourseError(
        f"{path.name} is not a grade sheet that we know, or lacks the column of ids or of marks. "
        "Use Canvas's gradebook export, Moodle's grading worksheet, Blackboard's Grade Centre "
        "download or Brightspace's grade export (with points)."
    )


def is_grade_sheet(path: Path) -> bool:
    try:
        return bool(read_sheet(path))
    except CourseError:
        return False


def canvas(table: Table, header: Line, body: Body) -> Sheet | None:
    key, name = _find(header, "id"), _find(header, "student|lastname")
    if NOWHERE in (key, name):
        return None
    given = _find(header, "firstname")
    others = [i for i, _ in _headings(header, re.compile("(?i)sis .*|integration id"))]
    totals = next((line for _, line in body if folded(line[name]) == "points possible"), None)
    columns = [
        Column(i, match["title"], totals[i] if totals else "")
        for i, match in _headings(header, CANVAS_COLUMN)
        # A total is marked "(read only)", and may end in its grading period, as in "(2027)".
        if not (totals and folded(totals[i]).startswith("("))
    ]
    rows = []
    for number, line in body:
        last, _, first = line[name].partition(",")
        names = _both_ways(first, last) if given == NOWHERE else _both_ways(line[given], line[name])
        if line[key]:
            rows.append(Row(number, line[key].removesuffix(".0"), _at(line, others), names))
    return Sheet("Canvas", table, header, columns, rows)


def blackboard(table: Table, header: Line, body: Body) -> Sheet | None:
    found = _headings(header, BLACKBOARD_COLUMN)
    columns = []
    for index, match in found:
        # A calculated total reads "up to 100", and takes no marks.
        total = re.match(r"\s*(\d[\d.,]*)", match["total"] or "")
        if total or not match["total"]:
            columns.append(Column(index, match["title"], total[1] if total else ""))
    last, first, user, number = (
        _find(header, heading) for heading in ("last name", "first name", "username", "student id")
    )
    if user == NOWHERE:
        if not found or found[0][0] < 3 or last != NOWHERE:
            return None
        last, first, user, number = 0, 1, 2, 3 if found[0][0] > 3 else NOWHERE
    rows = [
        Row(n, line[user], (line[number],), _both_ways(line[first], line[last]))
        for n, line in body
        if line[user]
    ]
    return Sheet("Blackboard", table, header, columns, rows)


def brightspace(table: Table, header: Line, body: Body) -> Sheet | None:
    found = _headings(header, BRIGHTSPACE_COLUMN)
    ends_lines = _find(header, "end-of-line indicator") != NOWHERE
    if not found or not (ends_lines or any("#" in line.cells for _, line in body[:5])):
        return None
    columns = [Column(i, match["title"], match["total"] or "") for i, match in found]
    # Ids start with "#". The family name and the given name come next, in that order.
    ids = [i for i, _ in _headings(header, re.compile("(?i)orgdefinedid|username|email"))]
    ids += [
        i
        for i in range(found[0][0])
        if i not in ids and all(re.search("^#.|.@.|^$", line[i]) for _, line in body)
    ]
    last, first = _find(header, "last name"), _find(header, "first name")
    texts = [i for i in range(found[0][0]) if i not in ids]
    if last == first and len(texts) > 1:
        last, first = texts[:2]
    rows = []
    for number, line in body:
        others = tuple(text.lstrip("#") for text in _at(line, ids))
        names = _both_ways(line[first], line[last]) if NOWHERE not in (first, last) else ()
        if any(others) and (not names or names[0]):
            rows.append(Row(number, "", others, names))
    return Sheet("Brightspace", table, header, columns, rows)


def moodle(table: Table, header: Line, body: Body) -> Sheet | None:
    width, key = len(header.cells), _find(header, "identifier")
    english = key != NOWHERE and _find(header, "maximum grade") != NOWHERE
    if not english:
        key = next(i for i, text in enumerate(header.cells) if text)
        starts_here = body and PARTICIPANT.fullmatch(body[0][1][key])
        if not starts_here or PARTICIPANT.fullmatch(header[key]):
            return None
    people = [(n, line, m[1]) for n, line in body if (m := PARTICIPANT.fullmatch(line[key]))]
    people = [person for person in people if sum(map(bool, person[1].cells)) > 1]
    values = [{line[i] for _, line, _ in people} for i in range(width)]
    if english:
        name, grade = _find(header, "full name"), _find(header, "grade")
        total, time = _find(header, "maximum grade"), _find(header, r"last modified \(submission\)")
        others = [i for i, _ in _headings(header, re.compile("(?i)email.*|id number|username"))]
    else:
        # The grade is followed by the maximum, which is the same for all, and then by two times.
        times = [i for i in range(width) if all(map(_is_time, values[i]))]
        time = times[-2] if len(times) > 1 else 0
        same = [i for i in range(key + 3, time) if len(values[i]) == 1 and figure(min(values[i]))]
        if not same:
            return None
        total, grade = same[-1], same[-1] - 1
        name, others = key + 1 if grade > key + 2 else NOWHERE, list(range(key + 2, grade - 1))
    if grade == NOWHERE:
        return None
    rows = [Row(n, who, _at(line, others), (line[name],), line[time]) for n, line, who in people]
    column = Column(grade, "", max(values[total], default=""))
    return Sheet("Moodle", table, header, [column], rows)


def _checked(sheet: Sheet, path: Path) -> Sheet:
    for row in sheet.rows:
        if any(sheet.table.lines[row.line].cells[len(sheet.header.cells) :]):
            raise CourseError(
                f"In {path.name}, row {row.line + 1} has more cells than there are headings, so "
                "its columns cannot be trusted: download the sheet again."
            )
    if not sheet.rows:
        raise CourseError(f"{path.name} lists no students, or gives no id for them.")
    return sheet


def _headings(header: Line, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
    found = ((i, pattern.fullmatch(text[:LONGEST_HEADING])) for i, text in enumerate(header.cells))
    return [(i, match) for i, match in found if match]


def _find(header: Line, heading: str) -> int:
    found = (i for i, text in enumerate(header.cells) if re.fullmatch(heading, folded(text)))
    return next(found, NOWHERE)


def _at(line: Line, columns: list[int]) -> tuple[str, ...]:
    return tuple(line[column] for column in columns)


def _both_ways(first: str, last: str) -> tuple[str, str]:
    return f"{first} {last}".strip(), f"{last} {first}".strip()


def _is_time(text: str) -> bool:
    return text == "-" or re.search(r"\d{4}.*\d.\s?\d\d", text[:100]) is not None
