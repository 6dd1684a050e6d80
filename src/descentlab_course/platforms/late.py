"""Results under today's late policy, and the gradebook brought into line with it."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.files import write_whole
from descentlab_course.gradebook import load_results
from descentlab_course.grading import database as t
from descentlab_course.grading.submission import students_of
from descentlab_course.platforms.lateness import Lateness, assess
from descentlab_course.platforms.records import read_record, stamp_for, write_record
from descentlab_course.platforms.roster import known_as, load_people
from descentlab_course.platforms.settings import FILE, Settings, Terms, load_settings
from descentlab_course.results import Result, Status


def final_results(course: Course, lesson: str) -> list[Result]:
    """Work whose penalty cannot be known needs review, and so has no score."""
    return [result for result, _ in results_with_lateness(course, lesson)]


def results_with_lateness(course: Course, lesson: str) -> list[tuple[Result, Lateness]]:
    settings, results = load_settings(course), load_results(course, lesson)
    terms = terms_in_force(course, lesson, settings)
    # Until a rate is set, any penalties in the gradebook are those of another late plugin.
    ours = terms.policy.rate is not None or "penalties" in _stored(course, lesson)
    assessed = []
    for result in results:
        lateness = Lateness(0.0)
        if result.status is not Status.NOT_SUBMITTED:
            folder = course.submitted(result.student, lesson)
            record = read_record(folder)
            if record and record.stamp != stamp_for(record, settings.zone):
                write_record(folder, record, settings.zone)  # the zone was set or corrected
            lateness = assess(folder, result.student, terms, settings.zone)
        result = replace(result, submitted_at=lateness.time or result.submitted_at)
        if ours and result.score is not None:
            earned = max(0.0, sum(mark.score or 0.0 for mark in result.marks))
            penalty = round((lateness.share or 0.0) * result.max_score, 6)
            result = replace(result, late_penalty=min(earned, penalty))
        assessed.append((result, lateness))
    dated = terms if settings.terms(lesson).due else Terms(terms.policy)
    _store(course, lesson, dated, [result for result, _ in assessed], ours)
    return [(_held_if_unknown(result, lateness), lateness) for result, lateness in assessed]


def terms_in_force(course: Course, lesson: str, settings: Settings) -> Terms:
    """Those of course.toml. If it has no due date, one that was set in Formgrader counts."""
    terms = settings.terms(lesson)
    if terms.due or "dates" in _stored(course, lesson):
        return replace(terms, extensions=_by_folder(course, lesson, terms.extensions))
    with t.connect(course) as db:
        found = t.rows(db, t.ASSIGNMENT, t.ASSIGNMENT.c.name == lesson)
        if not found or found[0].duedate is None:
            return terms
        due = found[0].duedate.replace(tzinfo=UTC)
        rows = t.rows(db, t.SUBMISSION, t.SUBMISSION.c.assignment_id == found[0].id)
    return Terms(terms.policy, due, {r.student_id: due + r.extension for r in rows if r.extension})


def _by_folder(course: Course, lesson: str, extensions: dict[str, datetime]) -> dict[str, datetime]:
    """An extension given before a student had a folder is under their name or id."""
    if set(extensions) <= set(students_of(course, lesson)):
        return extensions
    people, by_folder = load_people(course), {}
    for asked, until in extensions.items():
        found = known_as(people, asked) or [asked]
        if len(found) > 1:
            raise CourseError(
                f"In {FILE}, the extension for {asked!r} may be that of {' or '.join(found)}: "
                "put one of these in its place."
            )
        by_folder[found[0]] = until
    return by_folder


def _held_if_unknown(result: Result, lateness: Lateness) -> Result:
    if lateness.share is not None or result.score is None:
        return result
    reason = f"the late penalty is not known: {lateness.doubt}"
    return replace(result, status=Status.NEEDS_REVIEW, reason=reason)


def _stored(course: Course, lesson: str) -> list[str]:
    """What we last put in the gradebook, so that we take it out when its setting is removed."""
    path = course.private / "late" / lesson
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def _store(course: Course, lesson: str, terms: Terms, results: list[Result], ours: bool) -> None:
    graded = {result.student: result for result in results if result.score is not None}
    stored = _stored(course, lesson)
    with t.connect(course) as db:
        (assignment,) = t.rows(db, t.ASSIGNMENT, t.ASSIGNMENT.c.name == lesson)
        submissions = t.rows(db, t.SUBMISSION, t.SUBMISSION.c.assignment_id == assignment.id)
        # A new time on work that has not been graded again would make an old score look current.
        times = {student: _naive(result.submitted_at) for student, result in graded.items()}
        wanted = {row.id: times.get(row.student_id) or row.timestamp for row in submissions}
        _set(db, t.SUBMISSION, "timestamp", submissions, wanted)
        if terms.due or "dates" in stored:
            _set(db, t.ASSIGNMENT, "duedate", [assignment], {assignment.id: _naive(terms.due)})
            extra = {s: until - terms.due for s, until in terms.extensions.items() if terms.due}
            wanted = {row.id: extra.get(row.student_id) for row in submissions}
            _set(db, t.SUBMISSION, "extension", submissions, wanted)
        if ours:
            _store_penalties(db, assignment.id, graded)
    now = ["dates"] * bool(terms.due) + ["penalties"] * ours
    if now != stored:
        write_whole(course.private / "late" / lesson, " ".join(now).encode("utf-8"))


def _store_penalties(db: sql.Connection, assignment: str, graded: dict[str, Result]) -> None:
    """nbgrader keeps a penalty for each notebook: share ours out by the marks earned in each."""
    query = (
        sql.select(t.SUBMITTED_NOTEBOOK, t.SUBMISSION.c.student_id, t.NOTEBOOK.c.name)
        .select_from(t.SUBMITTED_NOTEBOOK.join(t.SUBMISSION).join(t.NOTEBOOK))
        .where(t.SUBMISSION.c.assignment_id == assignment)
    )
    rows = list(db.execute(query))
    wanted: dict[str, float | None] = {}
    for row in rows:
        wanted[row.id] = None
        if (result := graded.get(row.student_id)) and result.late_penalty:
            earned: dict[str, float] = defaultdict(float)
            for mark in result.marks:
                earned[mark.notebook] += mark.score or 0.0
            wanted[row.id] = result.late_penalty * (earned[row.name] / sum(earned.values()))
    _set(db, t.SUBMITTED_NOTEBOOK, "late_submission_penalty", rows, wanted)


def _set(
    db: sql.Connection, table: sql.Table, column: str, rows: list[Any], wanted: dict[str, Any]
) -> None:
    changed = (row.id for row in rows if getattr(row, column) != wanted[row.id])
    t.update(db, table, [{"row": key, column: wanted[key]} for key in changed])


def _naive(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC).replace(tzinfo=None)
