"""Which row of a grade sheet is which student. A doubtful match is no match."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from descentlab_course.errors import CourseError
from descentlab_course.platforms.names import folded, name_key
from descentlab_course.platforms.roster import Person
from descentlab_course.platforms.sheets import Row, Sheet


@dataclass
class Matches:
    rows: dict[str, Row] = field(default_factory=dict)  # by student
    doubts: dict[str, str] = field(default_factory=dict)

    def pair(self, students: Mapping[str, Iterable[str]], rows: Mapping[Row, list[str]]) -> None:
        """Match each student who is still open with the one row that shares a key with them."""
        index = defaultdict(set)
        for row, keys in rows.items():
            for key in filter(None, keys):
                index[folded(key)].add(row)
        found = {
            student: {row for key in keys for row in index[folded(key)]}
            for student, keys in students.items()
            if student not in self.rows and student not in self.doubts
        }
        claims = Counter(chain(self.rows.values(), *found.values()))
        for student, fitting in found.items():
            if len(fitting) == 1 and claims[next(iter(fitting))] == 1:
                (self.rows[student],) = fitting
            elif fitting:
                choices = " or ".join(sorted(map(str, fitting))[:4])
                rivals = "" if len(fitting) > 1 else ", but so may another student"
                self.doubts[student] = f"may be {choices}{rivals}"


def match_rows(
    sheet: Sheet, people: Mapping[str, Person], lesson: str, told: Mapping[str, str]
) -> Matches:
    """By what the instructor said, then the platform's id, then other ids, and last by name."""
    refuse_other_lesson(sheet, people, lesson)
    matches, platform, everyone = Matches(), sheet.platform, list(people.values())
    said = defaultdict(set)
    for known_as, student in told.items():
        said[folded(student)].add(known_as)
    matches.pair(
        {p.folder: said[folded(p.folder)] - _expired_ids(p, lesson) for p in everyone},
        {row: [row.id, *row.others] for row in sheet.rows},
    )
    # Only the instructor's word takes a row out of the running: a namesake may be anyone else.
    settled = set(matches.rows.values())
    rows = [row for row in sheet.rows if row not in settled]

    ids = {person.folder: [person.id_on(platform, lesson)] for person in everyone}
    matches.pair(ids, {row: [row.id] for row in rows})
    for student, row in list(matches.rows.items()) if platform == "Moodle" else []:
        if row not in settled and not same_name(people[student].senders[lesson].name, row):
            matches.doubts[student] = f"has the number of {matches.rows.pop(student)}"

    # Whoever has an id that is not in the sheet has left, or is in another section.
    rest = [p for p in everyone if platform == "Brightspace" or not any(ids[p.folder])]
    matches.pair(
        {person.folder: [person.folder, person.email, person.lms_id] for person in rest},
        # Moodle's numbers are nobody's own, so a folder called 12 is not participant 12.
        {row: [*row.others, "" if platform == "Moodle" else row.id] for row in rows},
    )

    names = {person.folder: [_name(person, lesson)] for person in rest}
    way = _name_order(sheet, {name for (name,) in names.values()})
    matches.pair(names, {row: [name_key(row.names[way])] for row in rows if row.names})
    return matches


def _expired_ids(person: Person, lesson: str) -> set[str]:
    return {s.id for name, s in person.senders.items() if s.platform == "Moodle" and name != lesson}


def _name(person: Person, lesson: str) -> str:
    sender = person.senders.get(lesson)
    return name_key(sender.name if sender and sender.name else person.name)


def _name_order(sheet: Sheet, names: set[str]) -> int:
    """Given name first, or last? A whole class is written one way, so Wei Li is never Li Wei."""
    fits = Counter(
        way for row in sheet.rows for way, name in enumerate(row.names) if name_key(name) in names
    )
    return 1 if fits[1] > max(fits[0], 1) else 0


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
