"""Tell the learner's code from the libraries', and point to a line of it."""

import linecache
import os
from functools import lru_cache
from pathlib import Path
from traceback import walk_tb
from typing import NamedTuple

_LIBRARIES = (f"{Path(os.__file__).parent}{os.sep}", f"{Path(__file__).parent}{os.sep}", "<frozen ")


class Place(NamedTuple):
    """A line of a file or notebook cell."""

    file: str
    line: int

    @property
    def text(self) -> str:
        """The line as it was typed, or "" if Python has not kept it."""
        return linecache.getline(self.file, self.line).rstrip()[:200]


@lru_cache(maxsize=4096)
def is_learners(filename: str) -> bool:
    """Whether code from this file is neither Python's, an installed package's nor ours."""
    installed = "site-packages" in filename or "dist-packages" in filename
    return not (installed or filename.startswith(_LIBRARIES))


def place_of(error: BaseException) -> Place | None:
    """The last line of the learner's code that an exception passed through."""
    places = [Place(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if is_learners(place.file)), None)


def quoted(line: int, text: str) -> str:
    """A line of code set off under a message, since notebooks hide line numbers by default."""
    return f"    {line} | {text}"
