"""What lies in a submitted folder. Nothing here follows a link or changes a file."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from descentlab_course.course import Course
from descentlab_course.grading.lesson import is_ignored

MAX_BYTES = 100 * 2**20
MAX_ENTRIES = 2000
MAX_DEPTH = 8
CLUTTER = (".ipynb_checkpoints", "__pycache__", "__MACOSX", "._*", ".DS_Store", ".git", ".venv")
RECORD = ".collected.json"  # what `descentlab collect` keeps beside the work
LINKED = "the submitted folder is a link, and links are not followed"
TIMESTAMP = "timestamp.txt"
TIME_AND_ZONE = re.compile(r"(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?) *(\S*)")


class NeedsReview(Exception):
    """The submission cannot be given a fair score. The message says why."""


@dataclass
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)  # by path within the folder
    notes: list[str] = field(default_factory=list)  # what was left out
    refusal: str = ""  # why it cannot be graded at all
    stamp: str = ""  # the text of timestamp.txt

    @property
    def submitted_at(self) -> datetime | None:
        return parse_timestamp(self.stamp)

    @property
    def digest(self) -> str:
        """Of the work alone: a corrected time needs no new grading."""
        digest = hashlib.sha256(ascii([self.notes, self.refusal]).encode())
        for name, content in self.files.items():
            digest.update(f"{name!a} {len(content)}".encode())
            digest.update(content)
        return digest.hexdigest()


def students_of(course: Course, lesson: str) -> list[str]:
    """Everyone with a folder for this lesson under submitted/."""
    before, _, _ = str(course.submitted("\0", lesson)).partition("\0")
    if not Path(before).is_dir():
        return []
    names = sorted(path.name for path in Path(before).iterdir() if not path.name.startswith("."))
    return [name for name in names if os.path.lexists(course.submitted(name, lesson))]


def submission_of(course: Course, student: str, lesson: str) -> Submission:
    folder = course.submitted(student, lesson)
    if folder.parent.name == student and folder.parent.is_symlink():
        return Submission(refusal=LINKED)
    return read_submission(folder, tuple(course.layout.ignore))


def read_submission(folder: Path, ignore: tuple[str, ...] = ()) -> Submission:
    submission = Submission()
    try:
        if folder.is_symlink():
            raise NeedsReview(LINKED)
        _read_files(folder, (*ignore, *CLUTTER, RECORD), submission)
    except NeedsReview as problem:
        submission.refusal = str(problem)
    except OSError as error:
        submission.refusal = f"the submitted folder cannot be read ({error.strerror})"
    submission.stamp = submission.files.pop(TIMESTAMP, b"").decode("utf-8-sig", "replace").strip()
    return submission


def parse_timestamp(text: str) -> datetime | None:
    """A time in UTC, or None where nbgrader would guess (`PST`, `10-30-10`)."""
    match = TIME_AND_ZONE.fullmatch(text)
    if not match:
        return None
    time, zone = match.groups()
    try:
        if zone in ("", "UTC", "GMT", "Z"):  # nbgrader's own timestamps are in UTC
            return datetime.fromisoformat(time).replace(tzinfo=UTC)
        if re.fullmatch(r"[+-]\d\d:?\d\d", zone) and ":" in time:
            return datetime.fromisoformat(time + zone).astimezone(UTC)
        if "/" in zone:
            return datetime.fromisoformat(time).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    except (ValueError, KeyError, OSError, OverflowError):
        pass
    return None


def _read_files(folder: Path, ignore: tuple[str, ...], submission: Submission) -> None:
    folders, count, size = [""], 0, 0
    for prefix in folders:
        with os.scandir(folder / prefix) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            name = prefix + entry.name
            if is_ignored(entry.name, ignore):
                continue
            count += 1
            if count > MAX_ENTRIES:
                raise NeedsReview(f"the submission holds more than {MAX_ENTRIES} files")
            if entry.is_dir(follow_symlinks=False):
                if name.count("/") < MAX_DEPTH:
                    folders.append(name + "/")
                else:
                    submission.notes.append(f"{name!r} was left out: it is nested too deep.")
            elif not entry.is_file(follow_symlinks=False):
                submission.notes.append(f"{name!r} was left out: it is a link or a special file.")
            elif (size := size + entry.stat().st_size) > MAX_BYTES:
                raise NeedsReview(f"{name!r} takes the submission past {MAX_BYTES >> 20} MB")
            else:
                submission.files[name] = Path(entry).read_bytes()
