"""`descentlab demo`: an instructor's week, by the very commands that they would type."""

import contextlib
import shlex
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from random import Random

import click
from nbgrader.api import Gradebook

from descentlab_course.course import Course
from descentlab_course.demo.answers import ENDINGS
from descentlab_course.demo.download import CLASS, write_download, write_sheet
from descentlab_course.errors import CourseError
from descentlab_course.gradebook import load_results

LESSON = "02_cost"
DUE = datetime(2026, 10, 16, 17, 0)
UNMARKED = {"made-up-05", "made-up-18", "made-up-29"}
# What the made-up marker gives for each way of ending a written answer.
MARKING = [
    (2, "Just so: the two changes nearly cancel in the middle of the data."),
    (1, "True, but say what raising w and lowering b each do to the predictions."),
    (0, "Raise w on the slider, then find the b that brings the cost back down. What do you see?"),
]


def run_week(folder: Path, descentlab: Callable[[list[str]], object]) -> None:
    """`descentlab` runs a command, given its arguments."""

    def run(line: str, *more: str) -> None:
        arguments = [*line.split(), *more]
        click.secho(f"\n$ descentlab {shlex.join(arguments)}", bold=True)
        descentlab(arguments)

    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty: give the demo a new folder.")
    run("init", str(folder))
    with contextlib.chdir(folder):
        course = Course.open()
        run(f"handout {LESSON}")
        run(f"due {LESSON} {DUE:%Y-%m-%d %H:%M} --zone Europe/London --rate 10% --cap 50%")

        click.echo(f"\nA made-up class of {len(CLASS)} hands in its work on Blackboard.")
        write_sheet(LESSON, _enrol(course), Path("sheet.csv"))
        write_download(course, LESSON, DUE, Path("download.zip"), Random(0))
        run(f"collect {LESSON} download.zip")
        run(f"grade {LESSON} --trusted")  # the code is our own, and not every system can confine

        click.echo(f"\nA made-up marker marks all but {len(UNMARKED)} of the written answers.")
        _mark_by_hand(course)
        run(f"feedback {LESSON}")
        run(f"report {LESSON}")
        run(f"export {LESSON} --out marks.csv")
        run(f"export {LESSON} --into sheet.csv")

    click.secho("\nOpen these:", bold=True)
    click.echo(f"  the class report    {folder / 'reports' / LESSON}.html")
    click.echo(f"  a student's page    {course.feedback(CLASS[1].username, LESSON) / LESSON}.html")
    click.echo(f"  the grade sheet     {folder / 'sheet.csv'}")


def _enrol(course: Course) -> float:
    """Put the whole class in the gradebook, so that absences show. Returns the lesson's points."""
    with Gradebook(course.db_url, course.layout.course_id) as gradebook:
        for username, first_name, last_name in CLASS:
            gradebook.add_student(username, first_name=first_name, last_name=last_name)
        return float(gradebook.find_assignment(LESSON).max_score)


def _mark_by_hand(course: Course) -> None:
    """Give marks and comments as Formgrader does."""
    results = load_results(course, LESSON)
    with Gradebook(course.db_url, course.layout.course_id) as gradebook:
        for result in results:
            for mark in result.marks:
                for ending, (score, comment) in zip(ENDINGS, MARKING, strict=True):
                    if mark.answer.endswith(ending) and result.student not in UNMARKED:
                        where = mark.name, mark.notebook, LESSON, result.student
                        grade = gradebook.find_grade(*where)
                        grade.manual_score, grade.needs_manual_grade = score, False
                        gradebook.find_comment(*where).manual_comment = comment
        gradebook.db.commit()
