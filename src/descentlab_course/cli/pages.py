"""Commands that write pages and packages from a course."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from descentlab_course.errors import CourseError
from descentlab_course.results import Result, Status

if TYPE_CHECKING:
    from descentlab_course.course import Course

ZIP = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@click.option("--out", type=ZIP, help="The zip to write.  [default: handout[-LESSON].zip]")
def handout(lessons: tuple[str, ...], out: Path | None) -> None:
    """Make one zip for students, of some lessons or all.

    It works in any Jupyter that has NumPy, matplotlib and ipywidgets, and holds no solution or
    hidden test. A release that leaks, or is older than its source, is refused.
    """
    from descentlab_course.course import Course
    from descentlab_course.handout import write_handout

    course = Course.open()
    chosen = sorted(set(course.lessons(*lessons)))
    ends = dict.fromkeys([chosen[0], chosen[-1]] if lessons else [])
    out = out or Path("-".join(["handout", *ends]) + ".zip")
    write_handout(course, chosen, out)
    click.echo(f"Wrote {out}, with {', '.join(chosen)}.")
    click.echo("Students unzip it, open start.ipynb in Jupyter, and hand in a lesson's notebook.")


@click.command()
@click.argument("lesson", required=False)
def feedback(lesson: str | None) -> None:
    """Write a page for each student, under feedback/.

    A page shows their code, marks, named mistakes and the marker's comments, and reads offline.
    Without LESSON, every lesson that has submissions is covered.
    """
    from descentlab_course.course import Course
    from descentlab_course.pages.feedback import write_feedback

    course = Course.open()
    for name, results in _submitted_lessons(course, lesson):
        written = write_feedback(course, name, results)
        place = course.feedback("STUDENT", name)
        click.echo(f"{name}: wrote feedback for {len(written)}, in {place}.")
        for status, count in Counter(result.status for result in written).items():
            if status != Status.GRADED:
                click.echo(f'  The page says "{status}" for {count} of them.')


@click.command()
@click.argument("lesson", required=False)
def report(lesson: str | None) -> None:
    """Write one page on the class, under reports/.

    It says what to teach again, and who needs your attention. Without LESSON, every lesson that
    has submissions gets a page.
    """
    from descentlab_course.course import Course
    from descentlab_course.pages.report import write_report

    course = Course.open()
    for name, results in _submitted_lessons(course, lesson):
        click.echo(f"{name}: open {write_report(course, name, results)}")


@click.command()
@click.argument("lesson")
@click.option("--out", type=ZIP, help="The zip to write.  [default: gradescope-LESSON.zip]")
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
    default="visible",
    show_default=True,
    help="When students see their marks and diagnoses.",
)
def gradescope(lesson: str, out: Path | None, visibility: str) -> None:
    """Make a Gradescope autograder zip for a lesson.

    It grades as `descentlab grade` does, and leaves written answers to Gradescope's manual
    grading. It holds the solutions, so keep it from students.
    """
    from descentlab_course.course import Course
    from descentlab_course.gradescope.pack import write_autograder

    course = Course.open()
    lesson = course.lessons(lesson)[0]
    out = out or Path(f"gradescope-{lesson}.zip")
    marks = write_autograder(course, lesson, out, visibility)
    click.echo(f"Wrote {out}. It holds the solutions: upload it to Gradescope, and nowhere else.")
    click.echo(f"Set the autograder's points to {marks.automatic:g}.")
    if marks.manual:
        click.echo(f"Enable manual grading for the written answers, worth {marks.manual:g}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def demo(folder: Path) -> None:
    """Take a made-up class of 30 through a whole week, in DIR.

    DIR becomes a course with a handout, a platform's download, marks, feedback, a class report
    and a filled-in grade sheet. It must be new or empty.
    """
    from descentlab_course.demo.week import run_week

    commands = click.get_current_context().find_root().command
    run_week(folder, lambda arguments: commands.main(arguments, standalone_mode=False))


def _submitted_lessons(course: "Course", asked: str | None) -> Iterator[tuple[str, list[Result]]]:
    """The lesson that was asked for, or else each that has submissions, with its results."""
    from descentlab_course.grading.submission import students_of
    from descentlab_course.platforms.late import final_results

    names = [name for name in course.lessons(asked) if asked or students_of(course, name)]
    if not names:
        raise CourseError("No work has been handed in yet: `descentlab collect` files a download.")
    for name in names:
        yield name, final_results(course, name)


COMMANDS: list[click.Command] = [handout, feedback, report, gradescope, demo]
