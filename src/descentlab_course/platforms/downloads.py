"""Recognising a platform's download, and sorting its files into attempts."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

from descentlab_course.platforms.archive import Entry
from descentlab_course.platforms.records import Sender
from descentlab_course.platforms.times import platform_time

# A student chooses the end of a file's name, so every pattern settles on the leftmost reading.
CANVAS = re.compile(
    r"(?:(?P<name>[^\s/.]*?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|[1-9]\d*)_"
    r"(?:(?P<serial>[1-9]\d{0,19})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
MOODLE = re.compile(
    r"(?:.*?/)??(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)"
)
BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
BRIGHTSPACE = re.compile(
    r"(?:.*?/)??(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - "
    r"(?P<time>(?:(?! - )[^/])*\d{4}(?:(?! - )[^/])*)(?: - |/)(?P<file>.+)"
)
RECEIPT = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<id>[^()]+)\)\s*")
FOLDER = "folder"


@dataclass(frozen=True)
class Upload:
    """What a file's name in the download says of it."""

    entry: Entry
    sender: Sender
    name: str  # as the student had it; "" for the platform's receipt
    time: str = ""  # as written, if the platform names it: one attempt's files share it
    wall: datetime | None = None
    serial: int = 0
    flagged: bool | None = None


@dataclass
class Attempt:
    wall: datetime | None
    uploads: list[Upload] = field(default_factory=list)


Attempts = dict[Sender, list[Attempt]]
Reader = Callable[[list[Entry]], Iterator[Upload]]


def canvas(entries: list[Entry]) -> Iterator[Upload]:
    for entry in entries:
        match = CANVAS.fullmatch(entry.path.name)
        if match and (match["name"] is not None or match["id"].startswith("anon_")):
            name, late = match["name"] or "", bool(match["late"])
            sender = Sender("Canvas", match["id"], name)
            file, serial = match["file"] or match["page"], int(match["serial"] or 0)
            yield Upload(entry, sender, file, serial=serial, flagged=late)


def moodle(entries: list[Entry]) -> Iterator[Upload]:
    matches = [(e, match) for e in entries if (match := MOODLE.fullmatch(str(e.path)))]
    # Anonymous marking calls everyone "Participant", in the site's language.
    names, ids = {m["name"] for _, m in matches}, {m["id"] for _, m in matches}
    anonymous = names == {"Participant"} or (len(names) == 1 and len(ids) > 4)
    for entry, match in matches:
        sender = Sender("Moodle", match["id"], "" if anonymous else match["name"])
        yield Upload(entry, sender, match["file"])


def blackboard(entries: list[Entry]) -> Iterator[Upload]:
    matches = [(e, match) for e in entries if (match := BLACKBOARD.fullmatch(e.path.name))]
    # The assignment and the user name may both hold underscores. A receipt tells them apart.
    senders, assignment = {}, None
    for entry, match in matches:
        if not match["file"] and entry.size < 1_000_000:
            first_line = entry.read().decode("utf-8", "replace").partition("\n")[0]
            receipt = RECEIPT.fullmatch(first_line[:500])
            if receipt and match["who"].endswith("_" + receipt["id"]):
                senders[match["who"]] = Sender("Blackboard", receipt["id"], receipt["name"])
                assignment = match["who"].removesuffix(receipt["id"])
    if assignment is None:
        shared = os.path.commonprefix([match["who"] for _, match in matches])  # noqa: RUF071
        assignment = shared[: shared.rfind("_") + 1]
    for entry, match in matches:
        try:
            wall = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            wall = None
        unnamed = Sender("Blackboard", match["who"].removeprefix(assignment))
        sender = senders.get(match["who"], unnamed)
        if sender.id and assignment + sender.id == match["who"]:
            yield Upload(entry, sender, match["file"] or "", match["time"], wall)


def brightspace(entries: list[Entry]) -> Iterator[Upload]:
    for entry in entries:
        if match := BRIGHTSPACE.fullmatch(str(entry.path)):
            sender = Sender("Brightspace", match["id"], match["name"])
            yield Upload(entry, sender, match["file"], match["time"], platform_time(match["time"]))


PLATFORMS: dict[str, Reader] = {
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Canvas": canvas,
}


def plain_folder(entries: list[Entry], lesson: str, lessons: list[str]) -> Iterator[Upload]:
    """ada.ipynb, ada_02_cost.ipynb, ada.zip, ada/any.ipynb or ada/02_cost/any.ipynb."""
    title = re.compile(rf"[-_ .]*{re.escape(lesson)}[-_ .]*", re.IGNORECASE)

    def student_in(filename: str) -> str:
        student = title.sub(" ", PurePosixPath(filename).stem).strip()
        copy = title.search(filename) and re.fullmatch(r"(?i)(\(\d+\)|\d|copy( of)? ?\d*)", student)
        return "" if copy else student

    # Step inside a folder that only wraps the class, but not inside a lone student's.
    paths = [entry.path.parts for entry in entries if is_work(entry.path.name)]
    wrapper: tuple[str, ...] = ()
    while len({parts[: len(wrapper) + 1] for parts in paths}) == 1:
        inside = [parts[len(wrapper) + 1 :] for parts in paths]
        if not all(inside):
            break
        names = {student_in(p[0]) if len(p) == 1 else p[0] for p in inside}
        lone_file = len(inside) == 1 and len(inside[0]) == 1
        if lone_file or names & set(lessons) or ("" in names and len(names) < 3):
            break
        wrapper = paths[0][: len(wrapper) + 1]

    for entry in entries:
        if entry.path.parts[: len(wrapper)] != wrapper:
            continue
        student, *rest = entry.path.parts[len(wrapper) :]
        if not rest:
            student, rest = student_in(student) if is_work(student) else "", [student]
        elif len(rest) > 1 and rest[0] in lessons:
            student, rest = student if rest[0] == lesson else "", rest[1:]
        if student and student not in lessons:
            yield Upload(entry, Sender(FOLDER, student, student), "/".join(rest))


def is_work(filename: str) -> bool:
    """A notebook (perhaps saved as .ipynb.txt), or an archive that may hold one."""
    return bool(re.search(r"\.(ipynb(\.\w+)?|zip|7z|rar|tar|tgz|gz)$", filename, re.IGNORECASE))


def recognise(entries: list[Entry]) -> str:
    """The platform whose pattern fits at least half of the work, or else FOLDER."""
    work = [entry for entry in entries if is_work(entry.path.name)] or entries
    fits = Counter({FOLDER: 0})
    for platform, reader in PLATFORMS.items():
        uploads = list(reader(work))
        # Canvas's pattern is loose enough to fit ada/hw_1_2_cost.ipynb, but it never repeats.
        repeats = len({(u.sender, u.serial) for u in uploads}) < len(uploads)
        if 2 * len(uploads) >= len(work) and not (platform == "Canvas" and repeats):
            fits[platform] = len(uploads)
    return fits.most_common(1)[0][0]


def attempts_by_sender(uploads: list[Upload]) -> Attempts:
    """Each sender's attempts, the oldest first."""
    grouped: dict[Sender, dict[str, Attempt]] = defaultdict(dict)
    for upload in uploads:
        attempts = grouped[upload.sender]
        # Two Canvas downloads may lie side by side in one folder.
        key = upload.time or (str(upload.entry.path.parent) if upload.flagged is not None else "")
        attempts.setdefault(key, Attempt(upload.wall)).uploads.append(upload)
    return {
        sender: sorted(found.values(), key=lambda a: (a.wall or datetime.min, a.uploads[0].serial))
        for sender, found in grouped.items()
    }
