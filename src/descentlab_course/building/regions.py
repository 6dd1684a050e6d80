"""One cell's text, as the student, the marker and the self-learner each get to see it.

Regions are nbgrader's own, so its default configuration hides all that we hide. Inside a solution
region, `(( expression ))` marks a blank and a `#>` comment belongs to the walkthrough.
"""

import re
from collections.abc import Iterator

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = KINDS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(KINDS)})")
BLANK = re.compile(r"\(\( (.+?) \)\)")
NOTE = re.compile(r"^\s*#> ?(.*)")

GAP = "____"  # IPython defines the names of one to three underscores
LINE_GAP = f"{GAP}  # your code, in as many lines as you need"


def lines(source: str) -> Iterator[tuple[str | None, str]]:
    """Each line but the markers, with the kind of region that it lies in."""
    region = None
    for line in source.split("\n"):
        marker = MARKER.search(line)
        if marker is None:
            yield region, line
        elif marker[1] == "BEGIN" and region is None:
            region = marker[2]
        elif marker[1] == "END" and region == marker[2]:
            region = None
        else:
            partner = f"END {region}" if region else f"BEGIN {marker[2]}"
            raise ValueError(f"{marker[0]} has no {partner} before it")
    if region:
        raise ValueError(f"BEGIN {region} has no END {region}")


def solved(source: str) -> str:
    """The cell with its solution in place, and no markers, notes or hidden tests."""
    kept = [
        fill(line) if region else line
        for region, line in lines(source)
        if region != HIDDEN_TESTS and not NOTE.match(line)
    ]
    return "\n".join(kept).strip("\n")


def blanked(source: str) -> str:
    """A code cell as released. Of a solution region, only the lines with blanks show."""
    kept: list[str] = []
    in_gap = False
    for region, line in lines(source):
        if region is None:
            kept.append(line)
            in_gap = False
        elif region != SOLUTION or not line.strip() or line.lstrip().startswith("#"):
            continue
        elif BLANK.search(line):
            kept.append(BLANK.sub(GAP, line))
            in_gap = False
        elif not in_gap:
            kept.append(line.removesuffix(line.lstrip()) + LINE_GAP)
            in_gap = True
    return "\n".join(kept)


def notes(source: str) -> str:
    """The Markdown that a cell's `#>` comments hold."""
    found = (NOTE.match(line) for region, line in lines(source) if region)
    return "\n".join(note[1] for note in found if note)


def fill(line: str) -> str:
    return BLANK.sub(r"\1", line)
