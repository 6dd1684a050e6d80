"""The work behind `descentlab due`, `extend`, `received` and `identify`."""

from datetime import datetime

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.platforms.files import write_whole
from descentlab_course.platforms.late import final_results
from descentlab_course.platforms.names import folded, name_key
from descentlab_course.platforms.records import TIMESTAMP
from descentlab_course.platforms.roster import load_people
from descentlab_course.platforms.settings import Settings, change_settings, load_settings
from descentlab_course.platforms.times import moment, nbgrader_stamp


def find_student(course: Course, asked: str, *, may_be_new: bool = False) -> str:
    """A student's folder, given that, or their name, email address or id on the platform."""
    people = load_people(course)
    if asked in people:
        return asked
    found = []
    for person in people.values():
        ids = [person.folder, person.email, *(sender.id for sender in person.senders.values())]
        same_name = name_key(asked) == name_key(person.name) != ""
        if same_name or folded(asked) in map(folded, filter(None, ids)):
            found.append(person.folder)
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"{asked!r} may be {' or '.join(found)}: give one of these.")
    if may_be_new:
        return asked
    near = [p.folder for p in people.values() if folded(asked) in folded(f"{p.folder} {p.name}")]
    hint = f"Do you mean {' or '.join(near[:5])}?" if near else "Collect their work first."
    raise CourseError(f"There is no student {asked!r}. {hint}")


def change_terms(course: Course, changes: dict[tuple[str, ...], object]) -> Settings:
    """Change course.toml, and bring the gradebook into line at once."""
    settings = change_settings(course, changes)
    everywhere = any(key[0] != "lessons" for key in changes)
    for lesson in course.lessons() if everywhere else {key[1] for key in changes}:
        final_results(course, lesson)
    return settings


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
