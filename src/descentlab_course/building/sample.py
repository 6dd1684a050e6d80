"""A small graded sample, by made-up students, so that autograded/ shows what a marker sees."""

import shutil
from pathlib import Path
from random import Random

import nbformat

from descentlab_course.building.init import init_course
from descentlab_course.course import Course
from descentlab_course.demo.answers import made_up_submission
from descentlab_course.grading import grade_course

LESSON = "02_cost"
STUDENTS = {"made-up-right": False, "made-up-mistakes": True}  # whether each makes mistakes


def has_sample(course: Course) -> bool:
    return any(course.autograded(student, LESSON).exists() for student in STUDENTS)


def make_sample(course: Course, scratch: Path) -> None:
    """Grade the sample in a course of its own, so that it never enters the real gradebook."""
    side = init_course(scratch, [LESSON])
    shutil.copytree(course.source(LESSON), side.source(LESSON), dirs_exist_ok=True)
    shutil.copytree(course.release(LESSON), side.release(LESSON), dirs_exist_ok=True)
    for student, wrong in STUDENTS.items():
        folder = side.submitted(student, LESSON)
        folder.mkdir(parents=True)
        notebook = made_up_submission(side, LESSON, Random(student), wrong)
        nbformat.write(notebook, folder / f"{LESSON}.ipynb")
    grade_course(side, trusted=True)
    for student in STUDENTS:
        folder = course.autograded(student, LESSON)
        folder.mkdir(parents=True, exist_ok=True)
        name = f"{LESSON}.ipynb"
        shutil.copyfile(side.autograded(student, LESSON) / name, folder / name)
