"""Which row of a grade sheet is which student. A doubtful match is no match."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from descentlab_course.errors import CourseError
from descentlab_course.platforms.names import folded, name_key
from descentlab_course.platforms.roster import Person
from descentlab_course.platforms.sheets import Row, Sheet


@dataclass
class Matches:
    rows: dict[str, Row] = field(default_factory=dict)  # by student
    doubts: dict[str, str] = field(default_factory=dict)


def match_rows(
    sheet: Sheet, people: Mapping[str, Person], lesson: str, told: Mapping[str, str]
) -> Matches:
    """By what the instructor said, then the platform's id, then other ids, and last by name."""
    matches, platform = Matches(), sheet.platform
    refuse_other_lesson(sheet, people, lesson)
    said = defaultdict(list)
    for known_as, student in told.items():
        said[folded(student)].append(known_as)

    def pair(
        students: Iterable[Person],
        ours: Callable[[Person], Iterable[str]],
        theirs: Callable[[Row], Iterable[str]],
    ) -> None:
        taken = {row.line for row in matches.rows.values()}
        index: dict[str, dict[int, Row]] = defaultdict(dict)
        for row in sheet.rows:
            for key in filter(None, theirs(row)):
                if row.line not in taken:
                    index[folded(key)][row.line] = row
        found = {
            person.folder: {n: row for key in ours(person) for n, row in index[folded(key)].items()}
            for person in students
            if person.folder not in matches.rows and person.folder not in matches.doubts
        }
        claims = Counter(line for rows in found.values() for line in rows)
        for student, rows in found.items():
            if len(rows) == 1 and claims[next(iter(rows))] == 1:
                (matches.rows[student],) = rows.values()
            elif rows:
                choices = " or ".join(map(str, list(rows.values())[:4]))
                rivals = "" if len(rows) > 1 else ", but so may another student"
                matches.doubts[student] = f"may be {choices}{rivals}"

    def all_ids(row: Row) -> list[str]:
        return [row.id, *row.others]

    def said_of(person: Person) -> set[str]:
        expired = {
            s.id for n, s in person.senders.items() if s.platform == "Moodle" and n != lesson
        }
        return set(said[folded(person.folder)]) - expired

    pair(people.values(), said_of, all_ids)
    by_word = set(matches.rows)
    pair(people.values(), lambda person: [person.id_on(platform, lesson)], lambda row: [row.id])
    if platform == "Moodle":
        for student in set(matches.rows) - by_word:
            if not same_name(people[student].senders[lesson].name, matches.rows[student]):
                matches.doubts[student] = f"has the number of {matches.rows.pop(student)}"

    # Whoever has an id that is not in the sheet has left, or is in another section.
    rest = [
        p for p in people.values() if platform == "Brightspace" or not p.id_on(platform, lesson)
    ]
    # Moodle's numbers are nobody's own, so a folder called 12 is not participant 12.
    own_ids = (lambda row: row.others) if platform == "Moodle" else all_ids
    pair(rest, lambda person: [person.folder, person.email, person.lms_id], own_ids)

    def names(person: Person) -> list[str]:
        sender = person.senders.get(lesson)
        return [name_key(sender.name if sender and sender.name else person.name)]

    # Given name first or last? That is the same for a whole class, so Wei Li is never Li Wei.
    ours = {name for person in rest for name in names(person)}
    ways = range(len(sheet.rows[0].names))
    if ways:
        way = max(ways, key=lambda w: sum(name_key(row.names[w]) in ours for row in sheet.rows))
        pair(rest, names, lambda row: [name_key(row.names[way])])
    return matches


def same_name(name: str, row: Row) -> bool:
    """A group's folder carries the group's number, which may be some participant's too."""
    theirs = name_key(row.names[0])
    return not name or not theirs or f" {theirs} " in f" {name_key(name)} "


def refuse_other_lesson(sheet: Sheet, people: Mapping[str, Person], lesson: str) -> None:
    """Moodle's participant numbers show which assignment a worksheet is for."""
    if sheet.platform != "Moodle":
        return
    ids = {row.id for row in sheet.rows}
    lessons = {
        name
        for person in people.values()
        for name, sender in person.senders.items()
        if sender.platform == "Moodle" and sender.id in ids
    }
    if lessons and lesson not in lessons:
        raise CourseError(f"This is Moodle's worksheet for {min(lessons)}, not for {lesson}.")
