"""Who is who: one folder for each student, whatever a platform calls them this week.

The roster is not stored. It is read from the gradebook and from the records of collected work.
"""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from descentlab_course.course import Course
from descentlab_course.grading import database as t
from descentlab_course.grading.submission import students_of
from descentlab_course.platforms.downloads import FOLDER
from descentlab_course.platforms.names import folded, folder_name, is_safe_folder, name_key
from descentlab_course.platforms.records import Sender, read_record


@dataclass
class Person:
    folder: str
    name: str = ""
    email: str = ""
    lms_id: str = ""  # from the gradebook, if the instructor imported a class list
    senders: dict[str, Sender] = field(default_factory=dict)  # by lesson

    @property
    def has_namesake(self) -> bool:
        return any(sender.has_namesake for sender in self.senders.values())

    def id_on(self, platform: str, lesson: str) -> str:
        """The student's id on a platform, if we know the one that holds for this lesson."""
        lessons = [lesson] if platform == "Moodle" else [lesson, *self.senders]
        senders = (self.senders[name] for name in lessons if name in self.senders)
        return next((sender.id for sender in senders if sender.platform == platform), "")


def load_people(course: Course) -> dict[str, Person]:
    people = {}
    with t.connect(course) as db:
        for row in t.rows(db, t.STUDENT):
            name = f"{row.first_name or ''} {row.last_name or ''}".strip()
            people[row.id] = Person(row.id, name, (row.email or "").lower(), row.lms_user_id or "")
    for lesson in course.lessons():
        for student in students_of(course, lesson):
            person = people.setdefault(student, Person(student))
            if record := read_record(course.submitted(student, lesson)):
                person.senders[lesson] = record.sender
                person.name = person.name or record.sender.name
                person.email = person.email or record.sender.email
    return people


def known_as(people: Mapping[str, Person], asked: str) -> list[str]:
    """The folders of those with this folder, name, email address or id on a platform."""
    if asked in people:
        return [asked]
    found = []
    for person in people.values():
        ids = [person.folder, person.email, *(sender.id for sender in person.senders.values())]
        same_name = name_key(asked) == name_key(person.name) != ""
        if same_name or folded(asked) in map(folded, filter(None, ids)):
            found.append(person.folder)
    return found


def enrol(course: Course, senders: Mapping[str, Sender]) -> None:
    """Add students to the gradebook, and fill in what it lacks of those that it has."""
    with t.connect(course) as db:
        known = {row.id: row for row in t.rows(db, t.STUDENT)}
        new, changed = [], []
        for student, sender in senders.items():
            first, _, last = " ".join(sender.name.split())[:128].rpartition(" ")
            values = {"first_name": first, "last_name": last, "email": sender.email or None}
            if (row := known.get(student)) is None:
                new.append({"id": student, **values})
                continue
            # Canvas's file names run a name together, so its sheet's version is the better.
            run_together = sender.platform == "Canvas" and first and not row.first_name
            if (row.first_name or row.last_name) and not run_together:
                values |= {"first_name": row.first_name, "last_name": row.last_name}
            values["email"] = row.email or values["email"]
            if any(getattr(row, column) != value for column, value in values.items()):
                changed.append({"row": student, **values})
        t.insert(db, t.STUDENT, new)
        t.update(db, t.STUDENT, changed)


class Roster:
    """Gives each sender in one download a folder, or says why it cannot."""

    def __init__(self, people: dict[str, Person], lesson: str, told: Mapping[str, str]) -> None:
        self.people, self.lesson, self.told = people, lesson, told
        self.folders = {folded(folder): folder for folder in people}
        self.placed: dict[Sender, str] = {}
        self.doubts: dict[Sender, str] = {}
        self._taken: set[str] = set()
        self._known: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in people.values():
            keys = {(s.platform, person.id_on(s.platform, lesson)) for s in person.senders.values()}
            keys |= {(s.platform, s.id) for s in person.senders.values() if s.platform != "Moodle"}
            keys |= {("name", name_key(s.name)) for s in person.senders.values()}
            keys |= {("name", name_key(person.name)), ("email", person.email)}
            for key in keys | {("lms", person.lms_id)}:
                if key[1]:
                    self._known[key].append(person)

    def place(self, senders: list[Sender]) -> None:
        same_id = Counter(sender.id for sender in senders)
        same_but_for_case = Counter(folded(sender.id) for sender in senders)
        for sender in senders:
            if same_id[sender.id] > 1:
                self.doubts[sender] = f"the id {sender.id} comes with more than one name"
            elif folder := self._certain(sender, same_but_for_case[folded(sender.id)] == 1):
                self._give(sender, folder)
        rest = [s for s in senders if s not in self.placed and s not in self.doubts]
        namesakes = Counter(name_key(sender.name) for sender in rest)
        # A name that is a folder already goes first, so that no made-up folder name takes it.
        for sender in sorted(rest, key=lambda sender: not is_safe_folder(sender.id)):
            name = name_key(sender.name)
            alone = namesakes[name] == 1 and not sender.has_namesake
            maybe = [p for p in self._known["name", name] if self._may_be(p, sender)]
            if not maybe:
                self._give(sender, self._new_folder(sender, alone))
            elif len(maybe) == 1 and alone and not maybe[0].has_namesake:
                self._give(sender, maybe[0].folder)
            else:
                self.doubts[sender] = (
                    f"more than one student is called {sender.name}, and this may be "
                    f"{' or '.join(person.folder for person in maybe[:4])}: say who with "
                    f"`descentlab identify STUDENT {shlex.quote(sender.id)}`"
                )

    def _certain(self, sender: Sender, ignore_case: bool) -> str | None:
        for known_as in (sender.id, sender.email):
            if known_as in self.told:
                return self.folders.get(folded(self.told[known_as]), self.told[known_as])
        for key in [(sender.platform, sender.id), ("email", sender.email)]:
            if len(found := self._known[key]) == 1:
                return found[0].folder
        found = []
        if sender.platform in ("Canvas", "Blackboard"):
            found = list(self._known["lms", sender.id])
        if sender.platform in ("Blackboard", FOLDER):
            folder = self.folders.get(folded(sender.id), "") if ignore_case else sender.id
            if folder in self.people:
                return folder
        found = [person for person in found if not person.id_on(sender.platform, self.lesson)]
        return found[0].folder if len(found) == 1 else None

    def _may_be(self, person: Person, sender: Sender) -> bool:
        """Whether nothing but a name links the two, and nothing tells them apart."""
        if person.folder in self._taken or (person.email and sender.email):
            return False
        if sender.platform == FOLDER:  # j.smith and jsmith are user names, and so two people
            theirs = person.senders.get(self.lesson)
            is_name = " " in name_key(sender.name) or not sender.name.isascii()
            return is_name and not (theirs and theirs.platform == FOLDER)
        return not person.id_on(sender.platform, self.lesson)

    def _new_folder(self, sender: Sender, alone: bool) -> str:
        if sender.platform in ("Blackboard", FOLDER):
            wanted = sender.id if is_safe_folder(sender.id) else folder_name(sender.id)
        elif sender.platform == "Moodle" and sender.name and alone:
            wanted = folder_name(sender.name)
        else:
            wanted = folder_name(sender.name, sender.id)
        folder, copy = wanted, 1
        while folded(folder) in self.folders:
            copy += 1
            folder = f"{wanted[:58]}-{copy}"
        return folder

    def _give(self, sender: Sender, folder: str) -> None:
        person = self.people.get(folder)
        theirs = person.senders.get(self.lesson) if person else None
        another = theirs and theirs.platform == sender.platform != FOLDER and theirs.id != sender.id
        if folder in self._taken or another:
            self.doubts[sender] = f"it would go to {folder}, who has other work for this lesson"
            return
        self._taken.add(folder)
        self.folders[folded(folder)] = folder
        self.placed[sender] = folder
