"""`descentlab feedback`: one page for each student, made only from their result.

A result holds no solution, hidden test or traceback, so there is nothing to filter out.
"""

import glob
import secrets
from datetime import tzinfo
from pathlib import Path

from descentlab_course.course import Course
from descentlab_course.grading.submission import TIMESTAMP
from descentlab_course.pages.rendering import lesson_title, render
from descentlab_course.pages.withdraw import page_names
from descentlab_course.platforms.settings import load_settings
from descentlab_course.results import Result, Status

SECRET = "submission_secret.txt"


def feedback_page(result: Result, title: str, zone: tzinfo | None = None) -> str:
    return render("feedback.html", zone, result=result, title=title, Status=Status)


def write_feedback(course: Course, lesson: str, results: list[Result]) -> list[Result]:
    """Replace all of the lesson's pages, and return the results that have one."""
    names, title = page_names(course, lesson), lesson_title(course, lesson)
    zone = load_settings(course).zone
    # The old pages go first, so that none is left over even if this run is interrupted.
    for name in names:
        anyones = glob.escape(str(course.feedback("\0", lesson) / name)).replace("\0", "*")
        for page in glob.glob(anyones):  # noqa: PTH207 (feedback/ may be set to lie anywhere)
            Path(page).unlink()
    handed_in = [result for result in results if result.status != Status.NOT_SUBMITTED]
    for result in handed_in:
        folder = prepare_folder(course, result.student, lesson)
        html = feedback_page(result, title, zone)
        for name in names:
            (folder / name).write_text(html, encoding="utf-8")
    return handed_in


def prepare_folder(course: Course, student: str, lesson: str) -> Path:
    """Make a student's folder, with the two files that `nbgrader release_feedback` reads.

    It names the released page after the secret, and stops at the first student who has none.
    Work that did not come through the exchange gets a random one, which nobody can ask for.
    """
    folder = course.feedback(student, lesson)
    folder.mkdir(parents=True, exist_ok=True)
    for name, otherwise in ((TIMESTAMP, ""), (SECRET, secrets.token_hex(32))):
        theirs = course.submitted(student, lesson) / name
        usable = theirs.is_file() and not theirs.is_symlink()
        text = theirs.read_text(encoding="ascii", errors="ignore") if usable else ""
        (folder / name).unlink(missing_ok=True)  # nbgrader's copy may be read-only
        (folder / name).write_text(text or otherwise, encoding="ascii")
    return folder
