"""The work behind `descentlab due`, `extend`, `received` and `identify`."""

from datetime import datetime
from difflib import get_close_matches

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.files import write_whole
from descentlab_course.grading.submission import TIMESTAMP
from descentlab_course.platforms.late import final_results
from descentlab_course.platforms.names import folded
from descentlab_course.platforms.roster import known_as, load_people
from descentlab_course.platforms.settings import Settings, change_settings, load_settings
from descentlab_course.platforms.times import moment, nbgrader_stamp


def find_student(course: Course, asked: str, *, may_be_new: bool = False, hint: str = "") -> str:
    """The folder of the one student whom the instructor means."""
    people = load_people(course)
    found = known_as(people, asked)
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"{asked!r} may be {' or '.join(found)}: give one of these.")
    if may_be_new:
        return asked
    near = [p.folder for p in people.values() if folded(asked) in folded(f"{p.folder} {p.name}")]
    near = near[:5] or get_close_matches(asked, people)
    guess = f" Do you mean {' or '.join(near)}?" if near else ""
    raise CourseError(f"There is no student {asked!r}.{guess} {hint}".strip())


def change_terms(course: Course, changes: dict[tuple[str, ...], object]) -> Settings:
    """Change course.toml, and bring the gradebook into line at once."""
    settings = change_settings(course, changes)
    everywhere = any(key[0] != "lessons" for key in changes)
    for lesson in course.lessons() if everywhere else {key[1] for key in changes}:
        final_results(course, lesson)
    return settings


def set_extension(
    course: Course, lesson: str, asked: str, until: str | None, *, ahead: bool = False
) -> Settings:
    given, people = load_settings(course).terms(lesson).extensions, load_people(course)
    changes: dict[tuple[str, ...], object] = {}
    where = ("lessons", lesson, "extensions")
    if until is None and asked in given:
        return change_terms(course, {(*where, asked): None})
    hint = "If they have handed in nothing yet, add --ahead."
    student = find_student(course, asked, may_be_new=ahead, hint=hint)
    for earlier in given:  # perhaps given ahead, under another name
        if known_as(people, earlier) == [student]:
            changes[*where, earlier] = None
    return change_terms(course, changes | {(*where, student): until})


def set_received(course: Course, lesson: str, student: str, text: str) -> datetime:
    """The time holds for the attempt that is there now, and not for a later one."""
    folder, zone = course.submitted(student, lesson), load_settings(course).zone
    if not folder.is_dir():
        raise CourseError(f"{student} has no work for {lesson}.")
    try:
        time = moment(text, zone)
    except ValueError as error:
        hint = "" if zone else " Set `timezone` with `descentlab due --zone`."
        raise CourseError(f"{error}.{hint}") from error
    write_whole(folder / TIMESTAMP, nbgrader_stamp(time).encode("utf-8"))
    final_results(course, lesson)
    return time
