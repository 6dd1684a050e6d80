"""Grades one folder with no course and no gradebook, as a hosted autograder needs."""

import secrets
import stat
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from traitlets.config import Config

from descentlab_course import shipped
from descentlab_course.grading.database import cell_key
from descentlab_course.grading.graded import Graded
from descentlab_course.grading.launcher import Launcher
from descentlab_course.grading.lesson import Lesson, Role, load_lesson
from descentlab_course.grading.pipeline import Pipeline
from descentlab_course.grading.policy import container_policy
from descentlab_course.grading.settings import load_settings
from descentlab_course.grading.submission import read_submission
from descentlab_course.results import Mark, Result, Status


def grade_folder(
    source: Path,
    submitted: Path,
    *,
    config: Config | None = None,
    secret: bytes | None = None,
    student: str = "student",
    hide: Iterable[Path] = (),
) -> Result:
    """Grade the work in `submitted` against the lesson in `source`. Nothing is written.

    This is for a container that holds one submission: it confines as far as the kernel allows,
    and never refuses. Student code cannot reach `source` or the folders in `hide`. Without
    Landlock that takes root: the code then runs as `nobody`, with those folders closed to it.
    With no `secret`, inputs are drawn afresh.
    """
    source, config = source.resolve(), config or Config()
    settings = load_settings(config)
    hidden = [source, *(path.resolve() for path in hide)]
    policy = container_policy(settings, hidden)
    with ExitStack() as stack:
        launcher = stack.enter_context(Launcher())
        launcher.warm_up()
        lesson = load_lesson(source, config, source.parent)
        if policy.as_nobody:
            launcher.folder.chmod(0o711)
            for path in filter(Path.exists, [*hidden, shipped.PACKAGE / "lessons"]):
                mode = stat.S_IMODE(path.stat().st_mode)
                stack.callback(path.chmod, mode)
                path.chmod(mode & 0o700)
        pipeline = Pipeline(lesson, settings, policy, launcher, secret or secrets.token_bytes(32))
        stack.enter_context(closing(pipeline))
        return _result(lesson, student, pipeline.grade(read_submission(submitted, lesson.ignore)))


def _result(lesson: Lesson, student: str, graded: Graded) -> Result:
    marks = []
    for notebook in lesson.notebooks:
        for cell in notebook.cells:
            if cell.points is not None:
                got = graded.cells.get(cell_key(notebook.name, cell.name))
                score, manual = got.score if got else None, cell.role is not Role.TEST
                details = (got.answer, got.mistakes, got.message) if got else ("", (), "")
                marks.append(Mark(cell.name, notebook.name, cell.points, score, manual, *details))
    status = Status.AWAITS_MARKING if any(m.score is None for m in marks) else Status.GRADED
    return Result(
        student,
        lesson.name,
        Status.NEEDS_REVIEW if graded.reason else status,
        sum(mark.max_score for mark in marks),
        tuple(marks),
        reason=graded.reason,
        repairs=tuple(graded.repairs),
        submitted_at=graded.submitted_at,
        given=graded.given,
    )
