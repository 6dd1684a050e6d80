"""Reasons to refuse a release. nbgrader ships whatever a misspelt marker fails to hide."""

import re
from difflib import get_close_matches
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import find_all_files

from descentlab_course.building import regions
from descentlab_course.course import notebooks_in
from descentlab_course.errors import CourseError

MARKERS = [f"{edge} {kind}" for kind in regions.KINDS for edge in ("BEGIN", "END")]
SHORTEST_SECRET = 12  # characters; `answer = "b"` may stand in a question by chance
PACKED = (".pdf", ".docx", ".zip")  # exports in which a marker cannot be seen


def check_markers(source: NotebookNode) -> None:
    """Refuse a marker that is misspelt or has no partner, and blanks or notes left in the open."""
    for number, cell in enumerate(source.cells, start=1):
        try:
            for line in cell.source.split("\n"):
                if meant := _misspelt(line):
                    raise ValueError(f"{line.strip()!r} looks like a misspelt {meant}")
            for region, line in regions.lines(cell.source):
                private = regions.BLANK.search(line) or regions.NOTE.match(line)
                if private and region is None and cell.cell_type == "code":
                    raise ValueError(f"{line.strip()!r} lies outside a solution region")
        except ValueError as error:
            raise CourseError(f"cell {number}: {error}.") from None


def check_release(source: NotebookNode, release: NotebookNode) -> None:
    """Refuse a release that holds a marker, or a copy of what any source cell hides."""
    check_markers(source)
    shown = [_squeezed(regions.fill(cell.source)) for cell in release.cells]
    for number, cell in enumerate(release.cells, start=1):
        if marker := regions.MARKER.search(cell.source):
            raise CourseError(f"cell {number} of the release still holds {marker[0]}.")
    for number, cell in enumerate(source.cells, start=1):
        secret = [
            _squeezed(regions.fill(line))
            for region, line in regions.lines(cell.source)
            if region and not line.lstrip().startswith("#")
        ]
        if len("".join(secret)) < SHORTEST_SECRET:
            continue
        for place, text in enumerate(shown, start=1):
            if all(line in text for line in secret):
                raise CourseError(f"cell {place} would give away what cell {number} hides.")


def check_support_files(folder: Path, ignore: list[str]) -> None:
    """Refuse an export or a backup of a source notebook: students get every file beside it."""
    stems = tuple(path.stem for path in notebooks_in(folder))
    for name in find_all_files(str(folder), ignore):
        path = Path(name)
        if path.suffix == ".ipynb":
            continue  # nbgrader never copies these as they are
        printed = path.suffix.lower() in PACKED and path.name.startswith(stems)
        if printed or regions.MARKER.search(path.read_bytes().decode("latin-1")):
            raise CourseError(
                f"{path} looks like a copy of the source, solutions and all, and students would "
                "get it: move it out of that folder."
            )


def _misspelt(line: str) -> str | None:
    """The marker that a comment or ruled line was probably meant to be."""
    if regions.MARKER.search(line) or not re.match(r"\s*(#|==|<!--|(?i:begin|end)\b)", line):
        return None
    words = " ".join(re.findall(r"[A-Za-z]+", line))
    loud = words.isupper() or "HIDDEN" in words.upper()
    close = get_close_matches(words.upper(), MARKERS, n=1, cutoff=0.7 if loud else 0.85)
    return close[0] if close else None


def _squeezed(text: str) -> str:
    return "".join(text.split())
