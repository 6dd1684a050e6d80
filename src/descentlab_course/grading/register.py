"""Keeps the gradebook's list of cells in step with source/, also once there are marks."""

import json
from typing import Any

import sqlalchemy as sql

from descentlab_course.grading import database as t
from descentlab_course.grading.lesson import Cell, Lesson, Notebook, Role

FLAGS = {"GradeCell": "grade", "SolutionCell": "solution", "TaskCell": "task"}


def register(db: sql.Connection, lesson: Lesson, course_id: str) -> None:
    """What nbgrader's SaveCells records, which it refuses to change after grading."""
    course_id = course_id or "default_course"
    if not t.rows(db, t.COURSE, t.COURSE.c.id == course_id):
        t.insert(db, t.COURSE, [{"id": course_id}])
    found = t.rows(db, t.ASSIGNMENT, t.ASSIGNMENT.c.name == lesson.name)
    assignment = found[0].id if found else t.row_id(lesson.name)
    if not found:
        t.insert(
            db, t.ASSIGNMENT, [{"id": assignment, "name": lesson.name, "course_id": course_id}]
        )

    old = {r.name: r.id for r in t.rows(db, t.NOTEBOOK, t.NOTEBOOK.c.assignment_id == assignment)}
    for notebook in lesson.notebooks:
        notebook_id = old.pop(notebook.name, None)
        kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
        if notebook_id is None:
            notebook_id = t.row_id(assignment, notebook.name)
            row = {"id": notebook_id, "name": notebook.name, "assignment_id": assignment}
            t.insert(db, t.NOTEBOOK, [row])
        t.update(db, t.NOTEBOOK, [{"row": notebook_id, "kernelspec": kernelspec}])
        _save_cells(db, lesson.name, notebook_id, notebook)
    for name, notebook_id in old.items():
        _save_cells(db, lesson.name, notebook_id, Notebook(name, (), (), {}))
        submitted = t.SUBMITTED_NOTEBOOK
        db.execute(submitted.delete().where(submitted.c.notebook_id == notebook_id))
        db.execute(t.NOTEBOOK.delete().where(t.NOTEBOOK.c.id == notebook_id))


def _save_cells(db: sql.Connection, lesson: str, notebook_id: str, notebook: Notebook) -> None:
    cells = [cell for cell in notebook.cells if cell.role is not Role.FREE]
    db.execute(t.SOURCE_CELL.delete().where(t.SOURCE_CELL.c.notebook_id == notebook_id))
    t.insert(db, t.SOURCE_CELL, [_source_row(cell, notebook_id) for cell in cells])

    old = {(r.name, r.type): r.id for r in t.rows(db, t.CELL, t.CELL.c.notebook_id == notebook_id)}
    for cell in cells:
        for kind in (kind for kind, flag in FLAGS.items() if cell.flag(flag)):
            details = {"max_score": cell.points, "cell_type": cell.kind}
            if kind == "SolutionCell":
                details = {}
            if (cell_id := old.pop((cell.name, kind), None)) is None:
                _add_cell(db, notebook_id, cell, kind, details)
                stale = t.RECORD.update().where(t.RECORD.c.lesson == lesson)
                db.execute(stale.values(grading_digest=""))
            elif details:
                t.update(db, t.CELL_TYPES[kind], [{"row": cell_id, **details}])
    for (name, kind), cell_id in old.items():
        for table in (t.GRADE, t.COMMENT):
            _set_aside(db, table, lesson, t.cell_key(notebook.name, name), cell_id)
            db.execute(table.delete().where(table.c.cell_id == cell_id))
        for table in (t.CELL_TYPES[kind], t.CELL):
            db.execute(table.delete().where(table.c.id == cell_id))


def _source_row(cell: Cell, notebook_id: str) -> dict[str, Any]:
    return {
        "id": t.row_id(notebook_id, cell.name),
        "name": cell.name,
        "notebook_id": notebook_id,
        "cell_type": "code" if cell.kind == "code" else "markdown",
        "locked": cell.role is Role.TEST or (cell.role is Role.LOCKED and cell.flag("locked")),
        "source": cell.source,
        "checksum": cell.metadata["nbgrader"].get("checksum"),
    }


def _add_cell(
    db: sql.Connection, notebook_id: str, cell: Cell, kind: str, details: dict[str, Any]
) -> None:
    """Formgrader expects a grade or a comment for each cell in each earlier submission too."""
    cell_id = t.row_id(notebook_id, cell.name, kind)
    row = {"id": cell_id, "name": cell.name, "notebook_id": notebook_id, "type": kind}
    t.insert(db, t.CELL, [row])
    t.insert(db, t.CELL_TYPES[kind], [{"id": cell_id, **details}])
    earlier = t.rows(db, t.SUBMITTED_NOTEBOOK, t.SUBMITTED_NOTEBOOK.c.notebook_id == notebook_id)
    new = [
        {"id": t.row_id(r.id, cell_id), "notebook_id": r.id, "cell_id": cell_id} for r in earlier
    ]
    if kind != "SolutionCell":
        t.insert(db, t.GRADE, new)
    if kind != "GradeCell":
        t.insert(db, t.COMMENT, new)


def _set_aside(db: sql.Connection, table: sql.Table, lesson: str, key: str, cell_id: str) -> None:
    """Keep the marker's work on a cell that has left the source."""
    columns = ["manual_score", "extra_credit"] if table is t.GRADE else ["manual_comment"]
    student = t.SUBMISSION.c.student_id
    query = (
        sql.select(student, t.RECORD.c.cells, *(table.c[column] for column in columns))
        .select_from(table.join(t.SUBMITTED_NOTEBOOK).join(t.SUBMISSION))
        .outerjoin(t.RECORD, (t.RECORD.c.student == student) & (t.RECORD.c.lesson == lesson))
        .where(table.c.cell_id == cell_id, sql.or_(*(table.c[c].is_not(None) for c in columns)))
    )
    kept = [
        {
            "lesson": lesson,
            "student": student_id,
            "cell": key,
            "answer": (cells or {}).get(key, {}).get("answer"),
            **dict(zip(columns, values, strict=True)),
        }
        for student_id, cells, *values in db.execute(query)
    ]
    t.insert(db, t.SET_ASIDE, kept)
