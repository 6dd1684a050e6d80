"""Errors that are the learner's to put right, and so need no traceback through our code."""

import textwrap

# JupyterLab would break a long line in the middle of a word. Paths stay whole.
_WRAPPER = textwrap.TextWrapper(76, break_long_words=False, break_on_hyphens=False)


class CalmError(Exception):
    """A notebook shows the message alone."""

    preface = ""

    def _render_traceback_(self) -> list[str]:
        return rendered(f"{self.preface}{self}")


def rendered(message: str) -> list[str]:
    """A message as a notebook's error output: a bold first line, in the theme's own colours."""
    heading, *body = (
        line if line.startswith(" ") else _WRAPPER.fill(line) for line in message.split("\n")
    )
    return [f"\x1b[1m{heading}\x1b[0m", *body]
