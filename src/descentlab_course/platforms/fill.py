"""`descentlab export --into`: final marks into the platform's own grade sheet."""

import json
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.files import write_whole
from descentlab_course.platforms.columns import choose_column, decimal_sign, scale_factor
from descentlab_course.platforms.export import number
from descentlab_course.platforms.late import final_results
from descentlab_course.platforms.layouts import read_sheet
from descentlab_course.platforms.matching import match_rows
from descentlab_course.platforms.roster import load_people
from descentlab_course.platforms.settings import load_settings
from descentlab_course.platforms.sheets import figure
from descentlab_course.platforms.worksheet import add_to_records
from descentlab_course.results import Status

# What Blackboard shows while work waits for a mark, and what is shown for a student excused.
NO_MARK = re.compile(r"-?|needs (grading|marking).*|in progress.*|ready to grade", re.IGNORECASE)
EXCUSED = re.compile(r"ex|excused|exempt(ed)?|n/a", re.IGNORECASE)


@dataclass
class Filled:
    platform: str
    heading: str
    path: Path
    factor: float
    marks: dict[str, str] = field(default_factory=dict)  # by student, as the sheet now has them
    held: list[tuple[str, str]] = field(default_factory=list)  # students, and why
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    without_work: list[str] = field(default_factory=list)  # rows of the sheet
    original: Path | None = None


def fill_sheet(
    course: Course,
    lesson: str,
    path: Path,
    *,
    out: Path | None = None,
    column: str | None = None,
    scale: bool | None = None,
    overwrite: bool = False,
) -> Filled:
    """Fill in `path`, keeping a copy of the original, or write the filled-in sheet to `out`."""
    settings, sheet = load_settings(course), read_sheet(path)
    target = choose_column(sheet, lesson, course.lessons(), column)
    matches = match_rows(sheet, load_people(course), lesson, settings.students)
    if not matches.rows and not matches.doubts:
        hint = " Export it with first and last names." if not sheet.rows[0].names else ""
        raise CourseError(f"Nobody in {path.name} matches a student of this course.{hint}")
    stale = add_to_records(course, lesson, sheet, matches, settings.zone)
    results = final_results(course, lesson)
    factor = scale_factor(sheet, target, lesson, results[0].max_score, scale)
    report = Filled(sheet.platform, sheet.header[target.index], out or path, factor)

    # A mark that we wrote before is ours to update. Any other was given by a person.
    memory = course.private / "filled" / f"{lesson}.json"
    written = json.loads(memory.read_bytes()) if memory.exists() else {}
    values, sign = {}, decimal_sign(sheet)
    for result in results:
        student, row = result.student, matches.rows.get(result.student)
        if result.status is Status.NOT_SUBMITTED:
            continue
        if row is None:
            report.unmatched.append((student, matches.doubts.get(student, "is not in the sheet")))
            continue
        cell = sheet.table.lines[row.line][target.index]
        mark = number((result.score or 0.0) * factor, places=2)
        ours = written.setdefault(report.heading, {}).setdefault(student, [])
        free = overwrite or NO_MARK.fullmatch(cell) or figure(cell) in (float(mark), *ours)
        if result.status is not Status.GRADED:
            why = ": ".join(filter(None, (result.status, result.reason)))
            left = f" (the sheet still has {cell})" if figure(cell) is not None else ""
            report.held.append((student, why + left))
        elif student in stale:
            report.held.append((student, "changed on Moodle since the download: collect again"))
        elif EXCUSED.fullmatch(cell):
            report.held.append((student, f"the sheet has {cell}"))
        elif not free:
            report.held.append((student, f"the sheet has {cell}; --overwrite makes it {mark}"))
        else:
            report.marks[student] = mark.replace(".", sign)
            if figure(cell) != float(mark):
                values[row.line] = report.marks[student]
                ours.append(float(mark))
    submitted = {result.student for result in results if result.status != Status.NOT_SUBMITTED}
    used = {row.line for student, row in matches.rows.items() if student in submitted}
    report.without_work = [str(row) for row in sheet.rows if row.line not in used]

    content = sheet.table.with_column(target.index, values)
    if report.path.is_file() and report.path.read_bytes() != content:
        report.original = _keep_copy(report.path)
    write_whole(memory, json.dumps(written).encode("utf-8"))
    write_whole(report.path, content)
    return report


def _keep_copy(path: Path) -> Path:
    content = path.read_bytes()
    names = (f"{path.stem}.original{f'-{n}' if n > 1 else ''}{path.suffix}" for n in count(1))
    copies = map(path.with_name, names)
    copy = next(copy for copy in copies if not copy.exists() or copy.read_bytes() == content)
    write_whole(copy, content)
    return copy
