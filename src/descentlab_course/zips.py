"""The zips that we give away: the handout and the Gradescope autograder."""

import io
import stat
import zipfile
from fnmatch import fnmatch
from pathlib import Path

from descentlab_course.errors import CourseError
from descentlab_course.files import write_whole

CLUTTER = ["__pycache__", "*.pyc", ".*"]


def files_in(folder: Path, *ignored: str) -> dict[str, bytes]:
    """The files under a folder by their paths in a zip, but for names that match a pattern."""
    patterns = [*CLUTTER, *ignored]
    files = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(fnmatch(part, skip) for part in parts for skip in patterns):
            files["/".join(parts)] = path.read_bytes()
    return files


def under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    """The same files give the same bytes. A file that starts with #! is executable."""
    if path.suffix.lower() != ".zip":
        raise CourseError(f"{path} is no name for a zip: it should end in .zip.")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even on Windows, or the permissions are ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_whole(path, content.getvalue())
