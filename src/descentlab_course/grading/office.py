"""What both drivers need of a course: its lock, its secret, and a place to file results."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sql
from filelock import FileLock, Timeout
from nbgrader.utils import rmtree

import descentlab
from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading.child.confine import Policy
from descentlab_course.grading.graded import Graded
from descentlab_course.grading.launcher import Launcher
from descentlab_course.grading.lesson import load_lesson, tests_digest
from descentlab_course.grading.pipeline import Pipeline
from descentlab_course.grading.register import register
from descentlab_course.grading.running import write_files
from descentlab_course.grading.settings import Grading
from descentlab_course.grading.stock import changed_answers
from descentlab_course.grading.store import Store
from descentlab_course.grading.submission import Submission, submission_of
from descentlab_course.pages.withdraw import withdraw_feedback


@contextmanager
def exclusive(course: Course) -> Iterator[None]:
    """The system drops the lock when its holder ends, so a killed run leaves none behind."""
    course.private.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(course.private / "grading.lock", timeout=0))
        except Timeout:
            raise CourseError(
                "Another run is grading this course. Wait for it to end, then try again."
            ) from None
        yield


def course_secret(course: Course) -> bytes:
    """The source of all drawn inputs, made on first use. Call this with the lock held."""
    path = course.private / "secret"
    if not path.is_file() or not path.read_bytes():
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.write(secrets.token_hex(32).encode())
    return path.read_bytes()


class Desk:
    """One lesson of a course, ready to be graded into it."""

    def __init__(
        self, course: Course, name: str, db: sql.Connection, settings: Grading, policy: Policy
    ) -> None:
        self.course, self.settings, self.policy = course, settings, policy
        self.lesson = load_lesson(course.source(name), course.config, course.root)
        self._secret = course_secret(course)
        register(db, self.lesson, course.layout.course_id)
        db.commit()
        limits = (settings.trait_values(config=True), settings.seconds_for_a_cell(False))
        tests = tests_digest(course.source(name), self.lesson.ignore)
        facts = (self.lesson.digest, tests, _checks_digest(), self._secret, limits, policy.landlock)
        self.store = Store(db, name, hashlib.sha256(ascii(facts).encode()).hexdigest(), tests)
        self._recorded = self.store.recorded()

    def pipeline(self, launcher: Launcher) -> Pipeline:
        return Pipeline(self.lesson, self.settings, self.policy, launcher, self._secret)

    def submission(self, student: str) -> Submission:
        return submission_of(self.course, student, self.lesson.name)

    def is_filed(self, student: str) -> bool:
        return any(self.course.autograded(student, self.lesson.name).glob("*.ipynb"))

    def grade(self, student: str, pipeline: Pipeline) -> Graded:
        """Grade and file the work. The gradebook follows, as the final word."""
        submission = self.submission(student)
        graded = pipeline.grade(submission)
        if student not in self._recorded:
            before = self.course.autograded(student, self.lesson.name)
            graded.changed = changed_answers(before, submission)
        self._file(student, graded)
        return graded

    def _file(self, student: str, graded: Graded) -> None:
        withdraw_feedback(self.course, student, self.lesson.name)
        folder = self.course.autograded(student, self.lesson.name)
        draft = folder.with_name(f".{folder.name}.draft")
        if draft.exists():
            rmtree(str(draft))
        if graded.files:
            draft.mkdir(parents=True)
            write_files(draft, graded.files)
        if folder.exists():
            rmtree(str(folder))
        if graded.files:
            draft.rename(folder)
        graded.files = {}


def _checks_digest() -> str:
    """The exercises' cases and references are tests too, and an upgrade may change them."""
    package, digest = Path(descentlab.__file__).parent, hashlib.sha256()
    for path in sorted(
        [package / "maths.py", *package.glob("checks/*.py"), *package.glob("exercises/*.py")]
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()
