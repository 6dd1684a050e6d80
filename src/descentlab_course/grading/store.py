"""Writes a batch of graded submissions to the gradebook in one transaction."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from descentlab_course.grading import database as t
from descentlab_course.grading.database import cell_key
from descentlab_course.grading.graded import Graded, GradedCell

MANUAL = {t.GRADE: ("manual_score", "extra_credit"), t.COMMENT: ("manual_comment",)}


@dataclass
class Change:
    """What saving did to one student's marks."""

    before: float | None = None  # None if there was no score
    after: float | None = None
    set_aside: list[str] = field(default_factory=list)  # cells whose manual marks no longer count


class Store:
    def __init__(
        self, db: sql.Connection, lesson: str, grading_digest: str, tests_digest: str | None
    ) -> None:
        self.db, self.lesson, self.grading_digest = db, lesson, grading_digest
        self.assignment = t.rows(db, t.ASSIGNMENT, t.ASSIGNMENT.c.name == lesson)[0].id
        self.cells = t.lesson_cells(db, lesson)
        self.tests_digest = tests_digest
        self.notebooks = t.rows(db, t.NOTEBOOK, t.NOTEBOOK.c.assignment_id == self.assignment)

    def up_to_date(self) -> dict[str, tuple[str, str]]:
        """The digest of the work and any reason for review, of those graded with today's tests."""
        record, submission = t.RECORD.c, t.SUBMISSION.c
        query = sql.select(record.student, record.submission_digest, record.reason).where(
            record.lesson == self.lesson,
            record.grading_digest == self.grading_digest,
            submission.student_id == record.student,
            submission.assignment_id == self.assignment,
        )
        return {student: (digest, reason) for student, digest, reason in self.db.execute(query)}

    def recorded(self) -> set[str]:
        """The students whom this pipeline has graded before."""
        query = sql.select(t.RECORD.c.student).where(t.RECORD.c.lesson == self.lesson)
        return set(self.db.scalars(query))

    def awaiting_marking(self) -> int:
        """How many graded submissions hold an answer that nobody has marked."""
        record, student = t.RECORD.c, t.SUBMISSION.c.student_id
        query = (
            sql.select(sql.func.count(student.distinct()))
            .select_from(t.SUBMISSION.join(t.SUBMITTED_NOTEBOOK).join(t.GRADE))
            .join(t.RECORD, (record.student == student) & (record.lesson == self.lesson))
            .where(t.SUBMISSION.c.assignment_id == self.assignment, record.reason == "")
            .where(t.GRADE.c.auto_score.is_(None), t.GRADE.c.manual_score.is_(None))
        )
        return self.db.scalar(query) or 0

    def save(self, batch: dict[str, Graded]) -> dict[str, Change]:
        writer = _Batch(self, list(batch))
        changes = {student: writer.add(student, graded) for student, graded in batch.items()}
        writer.write()
        self.db.commit()
        return changes


class _Batch:
    def __init__(self, store: Store, students: list[str]) -> None:
        self.store, self.students = store, students
        db = store.db
        self.inserts: dict[sql.Table, list[dict[str, Any]]] = defaultdict(list)
        self.updates: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
        self.restored: list[int] = []

        self.known = {row.id for row in t.rows(db, t.STUDENT, t.STUDENT.c.id.in_(students))}
        ours = t.SUBMISSION.c.assignment_id == store.assignment
        found = t.rows(db, t.SUBMISSION, ours, t.SUBMISSION.c.student_id.in_(students))
        self.submissions = {row.student_id: row for row in found}
        theirs = t.SUBMITTED_NOTEBOOK.c.assignment_id.in_([row.id for row in found])
        found = t.rows(db, t.SUBMITTED_NOTEBOOK, theirs)
        self.notebooks = {(row.assignment_id, row.notebook_id): row.id for row in found}
        self.old = {
            (row.notebook_id, row.cell_id, table): row
            for table in MANUAL
            for row in t.rows(db, table, table.c.notebook_id.in_(list(self.notebooks.values())))
        }
        self.records = {row.student: row for row in t.rows(db, t.RECORD, self._ours(t.RECORD))}
        self.shelf = defaultdict(list)
        for row in t.rows(db, t.SET_ASIDE, self._ours(t.SET_ASIDE)):
            self.shelf[row.student, row.cell].append(row)

    def _ours(self, table: sql.Table) -> Any:
        return (table.c.lesson == self.store.lesson) & table.c.student.in_(self.students)

    def add(self, student: str, graded: Graded) -> Change:
        store, record, old = self.store, self.records.get(student), self.submissions.get(student)
        time = graded.submitted_at.replace(tzinfo=None) if graded.submitted_at else None
        if student not in self.known:
            self.inserts[t.STUDENT].append({"id": student})
        submission = self._put(
            t.SUBMISSION,
            old and old.id,
            {"assignment_id": store.assignment, "student_id": student},
            timestamp=time or (old and old.timestamp),
        )
        notebooks = {
            row.id: self.notebooks.get((submission, row.id))
            or self._put(
                t.SUBMITTED_NOTEBOOK, None, {"assignment_id": submission, "notebook_id": row.id}
            )
            for row in store.notebooks
        }
        if graded.reason or (record and record.reason):  # Formgrader shows a flag
            for notebook in notebooks.values():
                self._put(t.SUBMITTED_NOTEBOOK, notebook, {}, flagged=bool(graded.reason))

        change, before, after = Change(), 0.0, 0.0
        for cell in store.cells:
            key = cell_key(cell.notebook, cell.name)
            new = graded.cells.get(key)
            marked = None  # the answer that any manual mark was given to
            if record:
                marked = record.cells.get(key, {}).get("answer")
            elif new and not graded.changed & {key, *new.after}:
                marked = new.answer
            place = {"notebook_id": notebooks[cell.notebook_id], "cell_id": cell.id}
            for table in _tables(cell):
                row = self.old.get((place["notebook_id"], cell.id, table))
                manual = self._manual(table, row, student, key, marked, new, change)
                if table is t.COMMENT:
                    auto = {"auto_comment": "No response." if new and new.untouched else None}
                    self._put(table, row and row.id, place, **auto, **manual)
                    continue
                score = new.score if new else None
                now = {**(row._asdict() if row else {}), "auto_score": score, **manual}
                waits = score is None and now.get("manual_score") is None
                self._put(
                    table,
                    row and row.id,
                    place,
                    auto_score=score,
                    needs_manual_grade=waits,
                    **manual,
                )
                before, after = before + _score(row._asdict() if row else {}), after + _score(now)
        change.before = before if old and not (record and record.reason) else None
        change.after = None if graded.reason else after
        self.inserts[t.RECORD].append(self._record(student, graded))
        return change

    def _manual(
        self,
        table: sql.Table,
        row: Any,
        student: str,
        key: str,
        marked: str | None,
        new: GradedCell | None,
        change: Change,
    ) -> dict[str, Any]:
        """The marker's columns, if they must change. A mark stands only for its own answer."""
        columns = MANUAL[table]
        values = {column: getattr(row, column) if row else None for column in columns}
        manual = {}
        if any(value not in (None, "") for value in values.values()):
            if new and marked is not None and marked.strip() == new.answer.strip():
                return {}
            kept = {"lesson": self.store.lesson, "student": student, "cell": key, "answer": marked}
            self.inserts[t.SET_ASIDE].append(kept | values)
            change.set_aside.append(key)
            manual = dict.fromkeys(columns)
        for earlier in self.shelf[student, key]:
            values = {column: getattr(earlier, column) for column in columns}
            if new and earlier.answer == new.answer and any(v is not None for v in values.values()):
                self.restored.append(earlier.id)
                manual = values
        return manual

    def _put(self, table: sql.Table, row_id: Any, place: dict[str, str], **values: Any) -> str:
        if row_id:
            self.updates[table, *values].append({"row": row_id, **values})
            return str(row_id)
        row_id = t.row_id(*place.values())
        self.inserts[table].append({"id": row_id, **place, **values})
        return str(row_id)

    def _record(self, student: str, graded: Graded) -> dict[str, Any]:
        return {
            "lesson": self.store.lesson,
            "student": student,
            "submission_digest": graded.submission_digest,
            "grading_digest": self.store.grading_digest,
            "tests_digest": self.store.tests_digest,
            "reason": graded.reason,
            "repairs": graded.repairs,
            "given": graded.given,
            "cells": {key: vars(cell) for key, cell in graded.cells.items()},
        }

    def write(self) -> None:
        db = self.store.db
        db.execute(t.RECORD.delete().where(self._ours(t.RECORD)))
        db.execute(t.SET_ASIDE.delete().where(t.SET_ASIDE.c.id.in_(self.restored)))
        parents_first = (t.STUDENT, t.SUBMISSION, t.SUBMITTED_NOTEBOOK, t.GRADE, t.COMMENT)
        for table in (*parents_first, t.RECORD, t.SET_ASIDE):
            alike = defaultdict(list)
            for values in self.inserts[table]:
                alike[tuple(values)].append(values)
            for group in alike.values():
                t.insert(db, table, group)
        for (table, *_), group in self.updates.items():
            t.update(db, table, group)


def _tables(cell: Any) -> list[sql.Table]:
    return {"GradeCell": [t.GRADE], "SolutionCell": [t.COMMENT]}.get(cell.type, [*MANUAL])


def _score(grade: dict[str, Any]) -> float:
    manual, auto = grade.get("manual_score"), grade.get("auto_score")
    return float((auto or 0.0 if manual is None else manual) + (grade.get("extra_credit") or 0.0))
