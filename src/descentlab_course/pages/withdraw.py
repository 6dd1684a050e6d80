"""Take a feedback page away once it is no longer true."""

from descentlab_course.course import Course


def page_names(course: Course, lesson: str) -> list[str]:
    """nbgrader's exchange looks for a page named after each of the lesson's notebooks."""
    return [f"{path.stem}.html" for path in course.notebooks(lesson)]


def withdraw_feedback(course: Course, student: str, lesson: str) -> None:
    folder = course.feedback(student, lesson)
    if folder.is_dir():
        for name in page_names(course, lesson):
            (folder / name).unlink(missing_ok=True)
