"""Commands that make lessons and courses."""

from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--browser/--no-browser", default=True, help="Open a browser, or only print a link.")
@click.option("--port", type=click.IntRange(0, 65535), default=8888, help="The first port to try.")
def start(folder: Path | None, browser: bool, port: int) -> None:
    """Copy the lessons to your own folder and open them.

    DIR is descentlab-lessons unless you name another, or are in such a folder already. Your work
    is never overwritten: for a fresh copy of a lesson, rename yours and run this again.
    """
    from descentlab_course.building.start import START_PAGE, copy_lessons, open_lab

    folder = folder or Path("." if Path(START_PAGE).exists() else "descentlab-lessons")
    added = copy_lessons(folder)
    click.echo(f"Your lessons are in {folder.resolve()} ({len(added)} files added).")
    click.echo("Keep this window open while you work. To stop, press Ctrl+C twice.")
    open_lab(folder, browser, port)


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Make an instructor's course in DIR, ready to grade."""
    from descentlab_course.building.init import init_course

    course = init_course(folder)
    click.echo(f"Made a course of {len(course.lessons())} lessons in {course.root}.")
    click.echo("Next, in that folder, `descentlab handout` makes the zip for your students.")


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@click.option("--sample", is_flag=True, help="Also make a made-up sample in autograded/.")
def build(lessons: tuple[str, ...], sample: bool) -> None:
    """Regenerate release/ and notebooks/ from source/.

    If a solution fails its tests, or a release would leak a solution or a hidden test, nothing
    is changed.
    """
    from descentlab_course.building.build import build
    from descentlab_course.course import Course

    course = Course.open()
    chosen = course.lessons(*lessons)
    build(course, chosen, sample)
    click.echo(f"Built {', '.join(chosen)}.")


COMMANDS: list[click.Command] = [start, init, build]
