"""Commands that deal with a learning platform."""

import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from descentlab_course.course import Course

PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)
PLATFORMS = ["Canvas", "Moodle", "Blackboard", "Brightspace", "folder"]


@click.command()
@click.argument("lesson")
@click.argument("download", type=PATH)
@click.option("--sheet", type=FILE, help="Moodle's worksheet, or Canvas's sheet for full names.")
@click.option("--student", help="The download is one student's work, and counts from now on.")
@click.option("--new", is_flag=True, help="With --student: add them to the course.")
@click.option("--replace", is_flag=True, help="Count this download even if it seems older.")
@click.option(
    "--platform",
    type=click.Choice(PLATFORMS, case_sensitive=False),
    help="Where it came from, if that is not recognised.",
)
def collect(
    lesson: str,
    download: Path,
    sheet: Path | None,
    student: str | None,
    new: bool,
    replace: bool,
    platform: str | None,
) -> None:
    """File a learning platform's download for grading.

    DOWNLOAD is a zip or a folder from Canvas, Moodle, Blackboard or Brightspace, or a folder of
    notebooks named after their students. Each student's latest attempt goes under submitted/,
    and the others under attempts/. Every file that is not placed is listed.
    """
    from descentlab_course.platforms import collect as work
    from descentlab_course.platforms import deadlines, summaries

    course, lesson = _open(lesson)
    if student:
        hint = "If they are new to the course, add --new."
        student = deadlines.find_student(course, student, may_be_new=new, hint=hint)
    report = work.collect(
        course, lesson, download, sheet=sheet, platform=platform, student=student, force=replace
    )
    _say(summaries.collected(report, lesson))
    _say(summaries.unsettled(course, [lesson]))
    if not report.outcomes:
        raise SystemExit(1)


@click.command()
@click.argument("lesson", required=False)
@click.argument("time", nargs=-1)
@click.option("--zone", help="The zone in which your platform shows times, as in Europe/London.")
@click.option("--grace", help="Lateness that is forgiven, as in '15 minutes'.")
@click.option("--rate", help="The share of the points lost for each day begun, as in 10%.")
@click.option("--cap", help="The most that can be lost, as in 50%.")
@click.option("--flagged-days", type=int, help="How many days late Canvas's LATE flag counts as.")
@click.option("--clear", is_flag=True, help="Remove LESSON's due date, extensions and own policy.")
def due(
    lesson: str | None, time: tuple[str, ...], zone: str | None, clear: bool, **policy: object
) -> None:
    """Set or show due dates and the late policy.

    \b
      descentlab due --zone Europe/London --grace 15m --rate 10% --cap 50%
      descentlab due 02_cost 2027-03-05 17:00

    A policy given with LESSON holds for that lesson only. The settings are kept in course.toml,
    and apply at once to work that is already graded.
    """
    from descentlab_course.course import Course
    from descentlab_course.platforms import deadlines, settings, summaries

    course = Course.open()
    lessons = course.lessons(lesson)
    if clear and (time or not lesson):
        raise click.UsageError("--clear takes a LESSON and no TIME.")
    where = ("lessons", lessons[0]) if lesson else ()
    given = {("timezone",): zone, (*where, "due"): " ".join(time) or None}
    changes: dict[tuple[str, ...], object] = {where: None} if clear else {}
    changes |= {key: value for key, value in given.items() if value is not None}
    changes |= {(*where, "late", key): value for key, value in policy.items() if value is not None}
    now = deadlines.change_terms(course, changes) if changes else settings.load_settings(course)
    _say(summaries.terms(course, now, lessons))
    _say(summaries.unsettled(course, lessons))


@click.command()
@click.argument("lesson")
@click.argument("student")
@click.argument("until", nargs=-1)
@click.option("--clear", is_flag=True, help="Remove the extension.")
@click.option("--ahead", is_flag=True, help="The student has handed in nothing in this course yet.")
def extend(lesson: str, student: str, until: tuple[str, ...], clear: bool, ahead: bool) -> None:
    """Give one student more time.

    UNTIL is a time, as in 2027-03-08 17:00, or a length, as in 3 days. STUDENT is a folder under
    submitted/, or a name, an email address or an id on the platform.
    """
    from descentlab_course.platforms import deadlines, summaries

    if bool(until) == clear:
        raise click.UsageError("Give either UNTIL or --clear.")
    course, lesson = _open(lesson)
    now = deadlines.set_extension(course, lesson, student, " ".join(until) or None, ahead=ahead)
    _say(summaries.terms(course, now, [lesson]))


@click.command()
@click.argument("lesson")
@click.argument("student")
@click.argument("time", nargs=-1, required=True)
def received(lesson: str, student: str, time: tuple[str, ...]) -> None:
    """Say when a student's work was handed in.

    Use it where the download gave no time, as for work that Canvas flags as LATE. TIME is as in
    2027-03-06 09:30, in the course's time zone.
    """
    from descentlab_course.platforms import deadlines, settings, summaries

    course, lesson = _open(lesson)
    student = deadlines.find_student(course, student)
    moment = deadlines.set_received(course, lesson, student, " ".join(time))
    zone = settings.load_settings(course).zone
    _say([f"{student} handed in {lesson} on {summaries.local(moment, zone)}."])


@click.command()
@click.argument("student")
@click.argument("known_as", metavar="ID")
def identify(student: str, known_as: str) -> None:
    """Say which student an id on the platform belongs to.

    Use it when `collect` or `export --into` cannot tell two students apart. STUDENT is a folder
    under submitted/, or a new one. ID is the number, user name or email address that was listed.
    """
    from descentlab_course.course import Course
    from descentlab_course.platforms import deadlines, settings

    course, known_as = Course.open(), known_as.lstrip("#")
    student = deadlines.find_student(course, student, may_be_new=True)
    settings.change_settings(course, {("students", known_as): student})
    _say([f"{known_as} is {student}. Run `collect` or `export --into` again."])


@click.command()
@click.argument("lesson")
@click.option("--out", type=FILE, help="The file to write.  [default: LESSON.csv, or SHEET]")
@click.option("--into", type=FILE, metavar="SHEET", help="The platform's grade sheet, to fill in.")
@click.option("--column", help="The sheet's column, if its heading does not name the lesson.")
@click.option(
    "--scale/--no-scale", default=None, help="Whether to convert to the sheet's points total."
)
@click.option("--overwrite", is_flag=True, help="Replace marks that someone else put in the sheet.")
def export(
    lesson: str,
    out: Path | None,
    into: Path | None,
    column: str | None,
    scale: bool | None,
    overwrite: bool,
) -> None:
    """Write marks to a CSV file, or into a platform's grade sheet.

    --into fills in final marks only, changes nothing else, keeps a copy of the original, and
    lists everyone whom it left out.
    """
    from descentlab_course.platforms import export as work
    from descentlab_course.platforms import fill, summaries

    if not into and (column or overwrite or scale is not None):
        raise click.UsageError("--column, --scale and --overwrite go with --into SHEET.")
    course, lesson = _open(lesson)
    if into:
        report = fill.fill_sheet(
            course, lesson, into, out=out, column=column, scale=scale, overwrite=overwrite
        )
        _say(summaries.filled(report))
    else:
        out = out or Path(f"{lesson}.csv")
        _say(summaries.exported(work.export_csv(course, lesson, out), out))
    _say(summaries.unsettled(course, [lesson]))


def _open(lesson: str) -> tuple["Course", str]:
    from descentlab_course.course import Course

    course = Course.open()
    return course, course.lessons(lesson or "''")[0]


def _say(lines: Iterable[str]) -> None:
    """Students choose their files' names, so nothing in a line may steer the terminal."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        plain = "".join("?" if unicodedata.category(c) == "Cc" else c for c in line)
        click.echo(plain.encode(encoding, "backslashreplace").decode(encoding))


COMMANDS: list[click.Command] = [collect, due, extend, received, identify, export]
