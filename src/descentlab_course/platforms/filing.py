"""Deciding which attempt counts, and putting each in its place without losing any."""

import re
import shutil
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from enum import StrEnum
from pathlib import Path, PurePosixPath

from descentlab_course.course import Course
from descentlab_course.grading.submission import TIMESTAMP
from descentlab_course.platforms.archive import is_clutter
from descentlab_course.platforms.downloads import FOLDER, is_work
from descentlab_course.platforms.records import (
    Record,
    read_record,
    read_stamp,
    write_record,
)
from descentlab_course.platforms.times import moment, readings
from descentlab_course.platforms.unpack import Contents, Files, digest

ATTEMPTS = "attempts"


class Outcome(StrEnum):
    NEW = "new"
    REPLACED = "resubmitted"
    UNCHANGED = "unchanged"
    OLDER = "older than the work already here"
    UNORDERED = "not known to be newer than the work already here"
    NO_NOTEBOOK = "without a notebook, unlike the attempt before"


@dataclass(frozen=True)
class Shelf:
    """One student's work on one lesson: the attempt that counts, and all the others."""

    course: Course
    student: str
    lesson: str
    zone: tzinfo | None

    @property
    def graded(self) -> Path:
        return self.course.submitted(self.student, self.lesson)

    @property
    def aside(self) -> Path:
        return self.course.root / ATTEMPTS / self.student / self.lesson

    def file(self, record: Record, contents: Contents, *, force: bool, stamp: str = "") -> Outcome:
        """`stamp` is for timestamp.txt, if the work comes from another nbgrader course."""
        current = read_record(self.graded)
        outcome = self._compare(record, current, contents, force)
        if current and record.sender.platform == FOLDER:
            record = replace(record, sender=current.sender)  # marks still go back to the platform
        extras = self.aside / f"{_label(record)} extras"
        if outcome is Outcome.UNCHANGED:
            write_record(self.graded, _merged(current, record) if current else record, self.zone)
            return outcome
        if contents.extras and not extras.exists():
            _move(self._draft(contents.extras), extras)
        counts = outcome in (Outcome.NEW, Outcome.REPLACED)
        if not counts and (self.aside / _label(record)).exists():
            return outcome
        draft = self._draft(contents.files)
        if stamp:
            (draft / TIMESTAMP).write_text(stamp, encoding="utf-8")
        write_record(draft, record, self.zone)
        if counts and self.graded.exists():
            label = _label(current) if current else f"undated {self._digest_on_disk()}"
            _move(self.graded, self.aside / label)
        _move(draft, self.graded if counts else self.aside / _label(record))
        return outcome

    def _compare(self, new: Record, old: Record | None, contents: Contents, force: bool) -> Outcome:
        if not self.graded.is_dir() or not any(self.graded.iterdir()):
            return Outcome.NEW
        if force or old is None:
            if new.digest == self._digest_on_disk() and (old is None or old.digest == new.digest):
                return Outcome.UNCHANGED
            newer = force or self._after_timestamp(new)
            return Outcome.REPLACED if newer else Outcome.UNORDERED

        if new.wall and old.wall:
            order = (new.wall > old.wall) - (new.wall < old.wall)
        else:
            order = new.serial - old.serial if new.serial and old.serial else 0
        if new.digest == old.digest and order == 0:
            return Outcome.UNCHANGED
        has_work = any(is_work(path.name) for path in contents.files)
        if has_work != any(is_work(path.name) for path in self.graded.rglob("*")):
            return Outcome.REPLACED if has_work else Outcome.NO_NOTEBOOK
        # Moodle's times come from a worksheet, which may be newer than the zip beside it.
        if order < 0 or (
            new.packed < old.packed and (not order or new.sender.platform == "Moodle")
        ):
            return Outcome.OLDER
        if not order and any(self.aside.glob(f"* {new.digest}")):
            return Outcome.OLDER
        return Outcome.REPLACED

    def _after_timestamp(self, record: Record) -> bool:
        if not record.wall or not self.zone:
            return False
        try:
            theirs = moment(read_stamp(self.graded), None)
        except ValueError:
            return False
        return readings(datetime.fromisoformat(record.wall), self.zone)[0] > theirs

    def _digest_on_disk(self) -> str:
        files = (path for path in self.graded.rglob("*") if path.is_file())
        paths = {PurePosixPath(path.relative_to(self.graded).as_posix()): path for path in files}
        ours = (name for name in paths if not is_clutter(name) and str(name) != TIMESTAMP)
        return digest({name: paths[name].read_bytes() for name in ours})

    def _draft(self, files: Files) -> Path:
        """A folder is made out of sight and then moved, so that nobody grades half of it."""
        draft = self.course.private / "collecting"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)
        return draft


def _merged(old: Record, new: Record) -> Record:
    """The same attempt seen again: a worksheet may add to it, and Canvas may change its flag."""
    fresher = new.flagged is not None and new.packed >= old.packed
    changed = fresher and new.flagged != old.flagged
    # A download alone says less of a student than a grade sheet has said.
    knows_less = new.sender.id == old.sender.id and not new.sender.email
    return replace(
        old,
        sender=old.sender if knows_less else new.sender,
        wall=old.wall or new.wall,
        flagged=new.flagged if changed else old.flagged,
        packed=new.packed if changed else old.packed,
        downloaded=min(old.downloaded, new.downloaded),
    )


def _label(record: Record) -> str:
    when = re.sub(r"\D", "-", record.wall) or record.serial or "undated"
    return f"{when} {record.digest}"


def _move(source: Path, wanted: Path) -> None:
    """Move a folder, never onto another."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    target, copy = wanted, 1
    while target.exists():
        copy += 1
        target = wanted.with_name(f"{copy} {wanted.name}")
    shutil.move(source, target)
