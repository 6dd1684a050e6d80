"""`descentlab init`: a new course with our lessons in it, ready to hand out and grade."""

import shutil
from pathlib import Path

from descentlab_course import shipped
from descentlab_course.course import CONFIG_FILE, Course
from descentlab_course.errors import CourseError
from descentlab_course.gradebook import register_lesson

TEMPLATES = Path(__file__).with_name("templates")


def init_course(folder: Path | str, lessons: list[str] | None = None) -> Course:
    """Make a course of the given lessons, or of all. Nothing that is there is overwritten."""
    folder = Path(folder)
    for name in ("source", "release", "gradebook.db", CONFIG_FILE):
        if (folder / name).exists():
            raise CourseError(f"{folder / name} already exists: choose a new folder.")
    for lesson in lessons or shipped.lessons():
        for step in ("source", "release"):
            target = folder / step / lesson
            target.mkdir(parents=True)
            name = f"{lesson}.ipynb"
            shutil.copyfile(shipped.folder(step) / lesson / name, target / name)
    shutil.copyfile(TEMPLATES / "nbgrader_config.txt", folder / CONFIG_FILE)
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write((TEMPLATES / "gitignore.txt").read_text(encoding="utf-8"))
    course = Course.open(folder)
    for lesson in course.lessons():
        register_lesson(course, lesson)
    return course
