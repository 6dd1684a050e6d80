"""What `collect` knows of an attempt. It lies in the attempt's folder, and so moves with it."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import datetime, tzinfo
from pathlib import Path

from descentlab_course.files import write_whole
from descentlab_course.grading.submission import RECORD, TIMESTAMP
from descentlab_course.platforms.times import nbgrader_stamp, readings


@dataclass(frozen=True)
class Sender:
    """A student as one platform names them."""

    platform: str
    id: str  # Moodle's holds for one assignment only
    name: str = ""
    email: str = ""
    has_namesake: bool = False  # as shown by a grade sheet, which lists the whole class


@dataclass(frozen=True)
class Record:
    sender: Sender
    digest: str  # of the files
    downloaded: str  # a moment by which the work had certainly been handed in
    packed: str  # the newest date on its files in the download: good for ordering, not lateness
    wall: str = ""  # when it was handed in, by the platform's clock
    serial: int = 0  # Canvas's attachment id, which grows with each upload
    flagged: bool | None = None  # Canvas's LATE flag; None on other platforms
    stamp: str = ""  # what we wrote in timestamp.txt; anything else there is someone's correction


def read_record(folder: Path) -> Record | None:
    """None for work that came another way, such as through nbgrader's exchange."""
    try:
        fields = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        record = Record(**fields | {"sender": Sender(**fields["sender"])})
        datetime.fromisoformat(record.downloaded)
        datetime.fromisoformat(record.wall or record.downloaded)
    except (OSError, ValueError, TypeError, KeyError):
        return None
    sender = record.sender
    return (
        record if all(isinstance(v, str) for v in (sender.id, sender.name, sender.email)) else None
    )


def read_stamp(folder: Path) -> str:
    path = folder / TIMESTAMP
    return path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.is_file() else ""


def stamp_for(record: Record, zone: tzinfo | None) -> str:
    if not record.wall or zone is None:
        return ""
    return nbgrader_stamp(readings(datetime.fromisoformat(record.wall), zone)[0])


def write_record(folder: Path, record: Record, zone: tzinfo | None) -> Record:
    """Save the record, and timestamp.txt if the time is known and nobody has corrected it."""
    stamp = stamp_for(record, zone)
    if read_stamp(folder) in ("", record.stamp, stamp):
        record = replace(record, stamp=stamp)
        if stamp:
            write_whole(folder / TIMESTAMP, stamp.encode("utf-8"))
        else:
            (folder / TIMESTAMP).unlink(missing_ok=True)
    write_whole(folder / RECORD, json.dumps(asdict(record), indent=1).encode("utf-8"))
    return record
