"""The way into and out of nbgrader's gradebook for the rest of the package."""

import json
from collections import defaultdict
from dataclasses import replace
from datetime import UTC
from typing import Any

import sqlalchemy as sql

from descentlab_course.course import Course
from descentlab_course.grading import database as t
from descentlab_course.grading.lesson import load_lesson, tests_digest
from descentlab_course.grading.register import register
from descentlab_course.grading.stock import changed_answers
from descentlab_course.grading.submission import students_of, submission_of
from descentlab_course.results import Mark, Result, Status


def register_lesson(course: Course, lesson: str) -> None:
    """Record the source's cells in the gradebook. Marks already given are kept."""
    source = load_lesson(course.source(lesson), course.config, course.root)
    with t.connect(course) as db:
        register(db, source, course.layout.course_id)


def load_results(course: Course, lesson: str) -> list[Result]:
    """One result for each student in the gradebook or under submitted/, in order of their ids.

    Only graded work has scores. The marks of any other result just name the exercises.
    """
    with t.connect(course) as db:
        known = bool(t.rows(db, t.ASSIGNMENT, t.ASSIGNMENT.c.name == lesson))
    if not known:
        register_lesson(course, lesson)
    with t.connect(course) as db:
        book = _Book(db, course, lesson)
    submitted = set(students_of(course, lesson))
    return [book.result(name, name in submitted) for name in sorted(submitted | set(book.names))]


class _Book:
    """All that the gradebook holds on one lesson, read in a few queries."""

    def __init__(self, db: sql.Connection, course: Course, lesson: str) -> None:
        self.course, self.lesson = course, lesson
        cells = t.lesson_cells(db, lesson)
        self.tests_digest = tests_digest(course.source(lesson), tuple(course.layout.ignore))
        self.exercises = _exercises(course, lesson, cells)
        self.names = {
            row.id: " ".join(filter(None, (row.first_name, row.last_name)))
            for row in t.rows(db, t.STUDENT)
        }
        self.records = {r.student: r for r in t.rows(db, t.RECORD, t.RECORD.c.lesson == lesson)}
        self.set_aside = defaultdict(list)
        for row in t.rows(db, t.SET_ASIDE, t.SET_ASIDE.c.lesson == lesson):
            self.set_aside[row.student].append(row)

        work = t.ASSIGNMENT.join(t.SUBMISSION).join(t.SUBMITTED_NOTEBOOK)
        of_lesson = sql.select(t.SUBMISSION.c.student_id).where(t.ASSIGNMENT.c.name == lesson)
        penalty = sql.func.sum(t.SUBMITTED_NOTEBOOK.c.late_submission_penalty)
        query = of_lesson.add_columns(t.SUBMISSION.c.timestamp, penalty.label("penalty"))
        query = query.select_from(work).group_by(t.SUBMISSION.c.id)
        self.submissions = {row.student_id: row for row in db.execute(query)}

        keys = {cell.id: t.cell_key(cell.notebook, cell.name) for cell in cells}
        query = of_lesson.add_columns(t.GRADE).select_from(work.join(t.GRADE))
        self.grades = {(row.student_id, keys[row.cell_id]): row for row in db.execute(query)}
        query = of_lesson.add_columns(t.COMMENT).select_from(work.join(t.COMMENT))
        self.comments = {
            (row.student_id, keys[row.cell_id]): row.manual_comment
            for row in db.execute(query.where(t.COMMENT.c.manual_comment != ""))
        }

    def result(self, student: str, has_folder: bool) -> Result:
        row, record = self.submissions.get(student), self.records.get(student)
        time = row.timestamp.replace(tzinfo=UTC) if row and row.timestamp else None
        result = Result(
            student,
            self.lesson,
            Status.NOT_GRADED,
            sum(mark.max_score for mark in self.exercises),
            self.exercises,
            self.names.get(student, ""),
            submitted_at=time,
        )
        if has_folder:
            work = submission_of(self.course, student, self.lesson)
            result = replace(result, submitted_at=work.submitted_at)
            if row is None or (record and record.submission_digest != work.digest):
                return result
            graded = self.course.autograded(student, self.lesson)
            if not record and (
                work.submitted_at not in (None, time) or changed_answers(graded, work)
            ):
                return result
        elif row is None:
            return replace(result, status=Status.NOT_SUBMITTED)

        if record:
            repairs = (*record.repairs, *map(describe_set_aside, self.set_aside[student]))
            result = replace(result, repairs=repairs, reason=record.reason, given=record.given)
            if record.reason:
                return replace(result, status=Status.NEEDS_REVIEW)
            if self.tests_digest not in (None, record.tests_digest):
                return result
        marks = tuple(self._mark(student, m, record.cells if record else {}) for m in result.marks)
        waiting = [mark for mark in marks if mark.score is None]
        if any(not mark.manual for mark in waiting):
            return result
        status = Status.AWAITS_MARKING if waiting else Status.GRADED
        return replace(result, status=status, marks=marks, late_penalty=row.penalty or 0.0)

    def _mark(self, student: str, exercise: Mark, cells: dict[str, Any]) -> Mark:
        key = t.cell_key(exercise.notebook, exercise.name)
        grade, found, score = self.grades.get((student, key)), cells.get(key, {}), None
        if grade is not None:
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
            if score is not None:
                score += grade.extra_credit or 0.0
        # Formgrader takes comments on the answer cells that come before a test.
        comments = (self.comments.get((student, name)) for name in (*found.get("after", ()), key))
        return Mark(
            exercise.name,
            exercise.notebook,
            exercise.max_score,
            score,
            exercise.manual,
            found.get("answer", ""),
            tuple(found.get("mistakes", ())),
            found.get("message", ""),
            "\n\n".join(filter(None, comments)),
        )


def describe_set_aside(row: Any) -> str:
    work = [
        f"{label} {value:g}" if isinstance(value, float) else f"{label} {value!r}"
        for label, value in [
            ("mark", row.manual_score),
            ("extra credit", row.extra_credit),
            ("comment", row.manual_comment),
        ]
        if value is not None
    ]
    return f"The marker's {', '.join(work)} on an earlier {row.cell} no longer counts: it changed."


def _exercises(course: Course, lesson: str, cells: list[Any]) -> tuple[Mark, ...]:
    """The cells that carry marks, in the order of the source, which the gradebook does not keep."""
    order: dict[tuple[str, str], int] = {}
    for path in course.notebooks(lesson):
        try:
            for cell in json.loads(path.read_bytes())["cells"]:
                order[path.stem, cell["metadata"].get("nbgrader", {}).get("grade_id")] = len(order)
        except (ValueError, KeyError):
            continue  # a source that is being edited must not hold back the marks
    answers = {(cell.notebook, cell.name) for cell in cells if cell.type != "GradeCell"}
    marks = [
        Mark(c.name, c.notebook, c.max_score, None, (c.notebook, c.name) in answers)
        for c in cells
        if c.max_score is not None
    ]
    return tuple(sorted(marks, key=lambda mark: order.get((mark.notebook, mark.name), len(order))))
