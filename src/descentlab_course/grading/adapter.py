"""The pipeline behind nbgrader's own commands and pages."""

import html
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import SaveCells

from descentlab_course import grading
from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.gradebook import register_lesson
from descentlab_course.grading import database
from descentlab_course.grading.late import apply_late_plugin
from descentlab_course.grading.submission import students_of

Step = tuple[NotebookNode, dict[str, Any]]


class PipelineExporter(NotebookExporter):
    """Puts the pipeline in place of the loop of `nbgrader autograde`.

    That loop has no hook for finding or parsing a notebook. It follows links, skips renamed
    files and halts on a damaged one, all before any preprocessor runs. But nbgrader makes its
    exporter, whose class is a setting, just before the loop starts.
    """

    def __init__(self, parent: Autograde, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        parent.convert_notebooks = partial(autograde, parent)


def autograde(converter: Autograde) -> None:
    """Grade what the converter was asked to, one at a time. Fails if any work needs review."""
    course, log = Course(converter.config, converter.coursedir), converter.log
    problems = []
    converter.run_pre_convert_hook()
    try:
        for lesson in _matching(course.lessons(), course.layout.assignment_id):
            students = _students(course, lesson, converter.create_student)
            if not students:
                continue
            [summary] = grading.grade_course(
                course, [lesson], force=converter.force, students=students, jobs=1
            )
            apply_late_plugin(course, lesson, summary.graded)
            for student in summary.graded:
                converter.set_permissions(lesson, student)
            log.info("%s", summary.text())
            if summary.review:
                problems.append(
                    f"{len(summary.review)} of the submissions for {lesson} need review."
                )
    except CourseError as error:
        problems.append(str(error))
    if problems:
        log.error("%s", "\n".join(problems))
        raise NbGraderException("\n".join(problems))
    converter.run_post_convert_hook()


def _students(course: Course, lesson: str, may_create: bool) -> list[str]:
    excluded = course.layout.student_id_exclude.split(",")
    asked = _matching(students_of(course, lesson), course.layout.student_id)
    students = [name for name in asked if name not in excluded]
    if not may_create:
        with database.connect(course) as db:
            unknown = set(students) - {row.id for row in database.rows(db, database.STUDENT)}
        if unknown:
            raise CourseError(f"No student with ID {min(unknown)!r} is in the gradebook.")
    return students


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]


class RegisterCells(SaveCells):
    """For `nbgrader generate_assignment`: SaveCells, but cells may change after grading."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        converter = self.parent.parent
        register_lesson(
            Course(self.config, converter.coursedir), resources["nbgrader"]["assignment"]
        )
        return nb, resources


class EscapeNames(Preprocessor):
    """Formgrader's page puts a student's name and id into its HTML as they are."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        for key in ("student", "first_name", "last_name", "notebook_path"):
            if isinstance(resources.get(key), str):
                resources[key] = html.escape(resources[key])
        return nb, resources
