"""Listing a zip or a folder safely. Nothing is unpacked here, so a refusal costs no time."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from descentlab_course.errors import CourseError

MB = 1_000_000
UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
# Moodle's folder for a student with one name often starts with "." in place of the other.
HIDDEN = re.compile(r"\._|\.(?!.*_assignsubmission_)")
LONGEST_PATH = 1000
CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Limits:
    files: int
    size: int  # in bytes, unpacked


DOWNLOAD = Limits(files=50_000, size=4000 * MB)
ATTEMPT = Limits(files=2000, size=100 * MB)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    date: str  # sorts in order of time; its zone is not known
    read: Callable[[], bytes]


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """The files of a zip or a folder, or the one notebook that `path` is."""
    if path.is_dir():
        yield within(DOWNLOAD, _walk(path), path.name)
    elif not path.is_file():
        raise CourseError(f"There is no zip or folder {path}.")
    elif path.suffix.lower() == ".ipynb":
        yield [_file(path.resolve(), PurePosixPath(path.name))]
    else:
        with path.open("rb") as file:
            yield zip_entries(file, path.name, DOWNLOAD)


def zip_entries(file: IO[bytes], name: str, limits: Limits) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except DAMAGE as error:
        raise CourseError(f"{name} is not a zip, or is damaged: {error}.") from error
    return within(limits, _members(archive, name), name)


def within(limits: Limits, entries: Iterable[Entry], name: str) -> list[Entry]:
    found, size = [], 0
    for entry in entries:
        found.append(entry)
        size += entry.size
        if len(found) > limits.files:
            raise CourseError(f"{name} is past the limit of {limits.files:,} files.")
        if size > limits.size:
            raise CourseError(f"{name} is past the limit of {limits.size // MB:,} MB, unpacked.")
    return found


def is_clutter(path: PurePosixPath) -> bool:
    """What systems and editors leave behind, such as .DS_Store and .ipynb_checkpoints."""
    return any(HIDDEN.match(part) or part.lower() in CLUTTER for part in path.parts)


def _members(archive: zipfile.ZipFile, name: str) -> Iterator[Entry]:
    for info in archive.infolist():
        text = info.filename.replace("\\", "/")
        if not info.flag_bits & UTF8_FLAG:  # many zips hold UTF-8 without saying so
            with suppress(UnicodeError):
                text = text.encode("cp437").decode("utf-8")
        path = PurePosixPath(unicodedata.normalize("NFC", text))
        if text.endswith("/") and not path.name:  # some tools list the zip's own root
            continue
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", text):
            raise CourseError(f"{name} holds a path that leads out of its folder: {text!r}.")
        if len(text) > LONGEST_PATH:
            raise CourseError(f"{name} holds a path past the limit of {LONGEST_PATH} characters.")
        if stat.S_ISLNK(info.external_attr >> 16):
            raise CourseError(f"{name} holds a link: {text!r}.")
        if text.endswith("/") or not path.name:
            continue
        if info.flag_bits & ENCRYPTED_FLAG:
            raise CourseError(f"{name} needs a password: unzip it, and collect the folder.")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python cannot bound the memory that the other methods take.
            raise CourseError(f"{name} is packed in an unusual way: unzip it first.")
        date = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
        yield Entry(path, info.file_size, date, partial(_unzip, archive, info, name))


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)  # bounded, in case the stated size is false
    except (*DAMAGE, OSError) as error:
        raise CourseError(f"{name} is damaged at {info.filename!r}: {error}.") from error


def _walk(root: Path) -> Iterator[Entry]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(root, onerror=fail):
        folders.sort()
        for name in sorted(folders + files):
            path = Path(parent, name)
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                raise CourseError(f"{root.name} holds a link or a special file: {str(path)!r}.")
            if path.is_file():
                text = os.fsencode(path.relative_to(root).as_posix()).decode("utf-8", "replace")
                yield _file(path, PurePosixPath(unicodedata.normalize("NFC", text)))


def _file(path: Path, name: PurePosixPath) -> Entry:
    status = path.stat()
    date = f"{datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M:%S}"
    return Entry(name, status.st_size, date, path.read_bytes)
