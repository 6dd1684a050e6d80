"""The command that grades."""

import click


@click.command()
@click.argument("lessons", nargs=-1, metavar="[LESSON]...")
@click.option("--student", "students", multiple=True, metavar="ID", help="Grade only this student.")
@click.option("--force", is_flag=True, help="Grade again even what has not changed.")
@click.option(
    "--jobs", "-j", type=click.IntRange(1, 256), help="Submissions at a time. [default: all cores]"
)
@click.option(
    "--trusted",
    is_flag=True,
    help="Do not confine students' code. It can then do anything that you can.",
)
def grade(
    lessons: tuple[str, ...],
    students: tuple[str, ...],
    force: bool,
    jobs: int | None,
    trusted: bool,
) -> None:
    """Grade submitted/ into autograded/ and the gradebook.

    Only what has changed is graded, be it a submission or a test, and manual marks are kept. A
    run that was interrupted carries on where it stopped. Submissions that need review are listed,
    and do not make the command fail.
    """
    from descentlab_course.grading.launcher import Launcher

    with Launcher() as launcher:
        launcher.warm_up()  # on another core, while this one imports nbgrader
        from descentlab_course.course import Course
        from descentlab_course.grading import grade_course

        summaries = grade_course(
            Course.open(),
            lessons,
            trusted=trusted,
            force=force,
            students=students,
            jobs=jobs,
            progress=True,
            launcher=launcher,
        )
    for summary in summaries:
        click.echo(summary.text())
    if not summaries:
        click.echo("There is nothing to grade: `descentlab collect` files work under submitted/.")


COMMANDS: list[click.Command] = [grade]
