"""Calm messages, in place of tracebacks, for the slips that every notebook beginner makes."""

import re

BLANK = "____"


def is_blank(error: BaseException) -> bool:
    """Whether the exception comes from running a blank that has not been filled in."""
    return isinstance(error, NameError) and re.search(r"'_{4,}'", str(error)) is not None
