"""nbgrader's gradebook as plain tables, for bulk reads and writes, and two tables of our own.

Ours live in the same file so that a submission's marks and its record change in one transaction.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql
from nbgrader.api import Base
from nbgrader.dbutil import ALEMBIC_DIR

from descentlab_course.course import Course
from descentlab_course.errors import CourseError

TABLES: dict[str, sql.Table] = Base.metadata.tables
COURSE, ASSIGNMENT, NOTEBOOK = TABLES["course"], TABLES["assignment"], TABLES["notebook"]
CELL, SOURCE_CELL, STUDENT = TABLES["base_cell"], TABLES["source_cell"], TABLES["student"]
SUBMISSION, SUBMITTED_NOTEBOOK = TABLES["submitted_assignment"], TABLES["submitted_notebook"]
GRADE, COMMENT = TABLES["grade"], TABLES["comment"]
CELL_TYPES = {
    "GradeCell": TABLES["grade_cells"],
    "SolutionCell": TABLES["solution_cells"],
    "TaskCell": TABLES["task_cells"],
}

OURS = sql.MetaData()
# What nbgrader has no column for. `cells` maps "notebook/grade id" to answer, mistakes and message.
RECORD = sql.Table(
    "descentlab_record",
    OURS,
    sql.Column("lesson", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("submission_digest", sql.String(64)),
    sql.Column("grading_digest", sql.String(64)),
    sql.Column("tests_digest", sql.String(64)),
    sql.Column("reason", sql.Text),
    sql.Column("repairs", sql.JSON),
    sql.Column("given", sql.JSON),
    sql.Column("cells", sql.JSON),
)
# A marker's work on an answer that has since changed. It returns if that answer does.
SET_ASIDE = sql.Table(
    "descentlab_set_aside",
    OURS,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("lesson", sql.String(128)),
    sql.Column("student", sql.String(128)),
    sql.Column("cell", sql.String(260)),
    sql.Column("answer", sql.Text),
    sql.Column("manual_score", sql.Float),
    sql.Column("extra_credit", sql.Float),
    sql.Column("manual_comment", sql.Text),
)


@contextmanager
def connect(course: Course) -> Iterator[sql.Connection]:
    """Open the gradebook, making it if need be. The end of the block commits."""
    engine = sql.create_engine(course.db_url, poolclass=sql.NullPool)
    try:
        with engine.connect() as db:
            present = set(sql.inspect(db).get_table_names())
            if not present:
                _stamp(db)
            for metadata in (Base.metadata, OURS):
                if not present >= set(metadata.tables):
                    metadata.create_all(db)
            db.commit()
            yield db
            db.commit()
    except sql.exc.DatabaseError as error:
        raise CourseError(f"The gradebook {course.db_url} cannot be used: {error.orig}.") from error
    finally:
        engine.dispose()


def _stamp(db: sql.Connection) -> None:
    """Give a new gradebook its schema version, for which nbgrader would run `alembic` from PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    MigrationContext.configure(db).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def row_id(*parts: str) -> str:
    """An id like nbgrader's. It says nothing of the student, so marking can be anonymous."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def cell_key(notebook: str, name: str) -> str:
    return f"{notebook}/{name}"


def rows(db: sql.Connection, table: sql.Table, *where: Any) -> list[Any]:
    return list(db.execute(table.select().where(*where)))


def insert(db: sql.Connection, table: sql.Table, values: list[dict[str, Any]]) -> None:
    if values:
        db.execute(table.insert(), values)


def update(db: sql.Connection, table: sql.Table, values: list[dict[str, Any]]) -> None:
    """Each value names its row by `row`, and all set the same columns."""
    if values:
        db.execute(table.update().where(table.c.id == sql.bindparam("row")), values)


def lesson_cells(db: sql.Connection, lesson: str) -> list[Any]:
    """The lesson's grade, solution and task cells, each with its notebook and points."""
    grade, task = CELL_TYPES["GradeCell"], CELL_TYPES["TaskCell"]
    query = (
        sql.select(
            CELL,
            NOTEBOOK.c.name.label("notebook"),
            sql.func.coalesce(grade.c.max_score, task.c.max_score).label("max_score"),
        )
        .select_from(CELL.join(NOTEBOOK).join(ASSIGNMENT))
        .outerjoin(grade, grade.c.id == CELL.c.id)
        .outerjoin(task, task.c.id == CELL.c.id)
        .where(ASSIGNMENT.c.name == lesson)
        .order_by(NOTEBOOK.c.name, CELL.c.name, CELL.c.type)
    )
    return list(db.execute(query))
