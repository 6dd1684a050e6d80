"""What a grade sheet adds to a download: full names, and Moodle's email addresses and times."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, tzinfo

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.platforms.downloads import Attempts
from descentlab_course.platforms.matching import Matches, same_name
from descentlab_course.platforms.names import name_key
from descentlab_course.platforms.records import Sender, read_record, write_record
from descentlab_course.platforms.roster import enrol
from descentlab_course.platforms.sheets import Row, Sheet
from descentlab_course.platforms.times import platform_time, readings


def add_to_download(
    attempts: Attempts, sheet: Sheet, downloaded: datetime, zone: tzinfo | None
) -> Attempts:
    rows, shared = {(sheet.platform, row.id): row for row in sheet.rows}, _shared_names(sheet)
    if attempts and not any((sender.platform, sender.id) in rows for sender in attempts):
        raise CourseError(
            f"The {sheet.platform} sheet shares no id with this download: "
            "give the same assignment's sheet, or leave out --sheet."
        )
    named = {}
    for sender, found in attempts.items():
        row = rows.get((sender.platform, sender.id))
        if row and (sender.platform != "Moodle" or same_name(sender.name, row)):
            sender = _described(sender, row, shared)
            if (wall := platform_time(row.time)) and not _since(downloaded, wall, zone):
                found[-1].wall = wall
        named[sender] = found
    return named


def add_to_records(
    course: Course, lesson: str, sheet: Sheet, matches: Matches, zone: tzinfo | None
) -> set[str]:
    """Add to work that is already collected. Returns those who have handed in again since."""
    stale, senders, shared = set(), {}, _shared_names(sheet)
    for student, row in matches.rows.items():
        folder = course.submitted(student, lesson)
        record = read_record(folder)
        if record is None or (record.sender.platform, record.sender.id) != (sheet.platform, row.id):
            continue
        senders[student] = _described(record.sender, row, shared)
        learnt = replace(record, sender=senders[student])
        if wall := platform_time(row.time):
            downloaded = datetime.fromisoformat(record.downloaded)
            if str(wall) > record.wall if record.wall else _since(downloaded, wall, zone):
                stale.add(student)
            elif zone and not record.wall:
                learnt = replace(learnt, wall=str(wall))
        if learnt != record:
            write_record(folder, learnt, zone)
    enrol(course, senders)
    return stale


def _described(sender: Sender, row: Row, shared: set[str]) -> Sender:
    name = row.names[0] or sender.name
    email = row.email if sender.platform == "Moodle" else ""
    return Sender(sender.platform, sender.id, name, email or sender.email, name_key(name) in shared)


def _shared_names(sheet: Sheet) -> set[str]:
    uses = Counter(name_key(row.names[0]) for row in sheet.rows if row.names)
    return {name for name, count in uses.items() if name and count > 1}


def _since(downloaded: datetime, wall: datetime, zone: tzinfo | None) -> bool:
    """Whether a time in the sheet is that of newer work than the download can hold."""
    return zone is not None and downloaded < readings(wall, zone)[0] <= datetime.now(UTC)
