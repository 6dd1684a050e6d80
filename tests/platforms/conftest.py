import shutil

import pytest
from platforms.classes import CLASSES
from platforms.helpers import LESSON, NEXT, download, small_lesson

from descentlab_course.building.init import TEMPLATES
from descentlab_course.course import CONFIG_FILE, Course
from descentlab_course.gradebook import register_lesson
from descentlab_course.grading import grade_course
from descentlab_course.platforms.collect import collect


@pytest.fixture(scope="session")
def empty_course(tmp_path_factory):
    """Two small lessons under our own configuration. The second has a written answer."""
    root = tmp_path_factory.mktemp("empty")
    shutil.copyfile(TEMPLATES / "nbgrader_config.txt", root / CONFIG_FILE)
    for lesson in (LESSON, NEXT):
        (root / "source" / lesson).mkdir(parents=True)
        notebook = small_lesson(written=lesson == NEXT)
        (root / "source" / lesson / f"{lesson}.ipynb").write_text(notebook, encoding="utf-8")
        register_lesson(Course.open(root), lesson)
    return root


@pytest.fixture
def copy_of(tmp_path):
    return lambda root: Course.open(shutil.copytree(root, tmp_path / "course"))


@pytest.fixture
def course(empty_course, copy_of):
    return copy_of(empty_course)


@pytest.fixture(scope="session")
def graded_courses(empty_course, tmp_path_factory):
    """For each platform, a course in which its download has been collected and graded."""
    roots = {}

    def graded(platform):
        if platform not in roots:
            root = shutil.copytree(empty_course, tmp_path_factory.mktemp("graded") / "course")
            course = Course.open(root)
            collect(course, LESSON, download(course, CLASSES[platform].files))
            grade_course(course, [LESSON], trusted=True)
            roots[platform] = root
        return roots[platform]

    return graded


@pytest.fixture
def graded(graded_courses, copy_of):
    return lambda platform: copy_of(graded_courses(platform))
