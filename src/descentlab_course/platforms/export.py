"""A lesson's marks as a CSV file of our own."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.files import write_whole
from descentlab_course.platforms.late import results_with_lateness
from descentlab_course.platforms.layouts import is_grade_sheet
from descentlab_course.results import Mark, Result

FIRST = ["student_id", "name", "score", "max_score", "status"]
LAST = ["late_penalty", "late", "submitted_at", "note"]
# Where a spreadsheet would start a formula, whichever separator it splits the line on.
FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


def export_csv(course: Course, lesson: str, path: Path) -> list[Result]:
    assessed = results_with_lateness(course, lesson)
    marks = assessed[0][0].marks if assessed else ()
    rows: list[list[object]] = [[*FIRST, *_headings(marks), *LAST]]
    for result, lateness in assessed:
        graded = result.score is not None
        rows.append(
            [
                *(result.student, result.name, result.score, result.max_score, result.status),
                *(mark.score if graded else None for mark in result.marks),
                result.late_penalty if graded else None,
                lateness.late,
                result.submitted_at and result.submitted_at.isoformat(timespec="seconds"),
                result.reason,
            ]
        )
    write_csv(path, rows)
    return [result for result, _ in assessed]


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".db", ".toml", ".py", ".ipynb", ".zip"):
        raise CourseError(f"The export is a CSV file: name it {path.with_suffix('.csv').name}.")
    if path.is_file() and is_grade_sheet(path):
        raise CourseError(f"{path} is a platform's grade sheet: fill it in with --into.")
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue().encode("utf-8", "backslashreplace"))


def number(value: float, places: int = 6) -> str:
    """With no exponent and no trailing zeros."""
    return f"{value + 0.0:.{places}f}".rstrip("0").rstrip(".")


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return number(value)
    return FORMULA.sub("'", str(value))


def _headings(marks: Sequence[Mark]) -> list[str]:
    """Each exercise's name, with its notebook if the name alone would repeat."""
    uses = Counter([*FIRST, *LAST, *(mark.name for mark in marks)])
    return [m.name if uses[m.name] == 1 else f"{m.notebook}/{m.name}" for m in marks]
