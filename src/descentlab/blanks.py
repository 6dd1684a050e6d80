"""Calm messages, in place of tracebacks, for an unfilled blank or a cell that was not run."""

import re
import sys
from traceback import walk_tb
from typing import Any

from descentlab.errors import rendered
from descentlab.frames import place_of, quoted

BLANK = "____"
_OURS = ("check", "data", "diagnose", "draw", "drawn", "explore", "progress")


def is_blank(error: BaseException) -> bool:
    """Whether the exception comes from running a blank that has not been filled in."""
    return isinstance(error, NameError) and re.search(r"'_{4,}'", str(error)) is not None


def calm_message(error: BaseException) -> str | None:
    """What to say in place of this exception's traceback, or None to leave it as it is."""
    from descentlab.checks.registry import entries

    place = place_of(error)
    if place is None:
        return None
    frame = [frame for frame, _ in walk_tb(error.__traceback__)][-1]
    in_cell = frame.f_code.co_name == "<module>"
    if is_blank(error):
        where = "this cell" if in_cell else f"`{frame.f_code.co_name}`"
        return (
            f"There is still a blank to fill in, on line {place.line} of {where}.\n\n"
            f"{quoted(place.line, place.text)}\n\n"
            f"Put your own code in place of each `{BLANK}`, then run that cell again."
        )
    if not in_cell:
        return None
    if isinstance(error, NameError):
        if error.name in entries() or (error.name != "check" and place.text.startswith("check(")):
            return (
                f"`{error.name}` is not defined yet.\n\nFinish the cell that defines it, and run "
                "that cell with Shift+Enter. Then run this one again."
            )
        if re.fullmatch(r"\w+ *= *[a-eA-E] *(#.*)?", place.text):
            return (
                f"`{error.name}` is not defined.\n\nIf it is the letter of your answer, put it in "
                f'quotes: "{error.name}".'
            )
        return None
    for name in _OURS:
        value = frame.f_globals.get(name, sys)
        replaced = not callable(value) and not isinstance(value, type(sys))
        called = re.search(rf"(?<![\w.]){name}(\(|\.(\w+))", place.text)
        ours = sys.modules.get(f"descentlab.{name}")
        if replaced and called and (called[2] is None or hasattr(ours, called[2])):
            return (
                f"A variable of yours has taken the name `{name}`.\n\nThe course needs that name "
                "here. Rename your variable, then run the first code cell again."
            )
    return None


def install() -> None:
    """Show calm messages in the running IPython shell, unless it has a handler of its own."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and not shell.custom_exceptions:
        shell.set_custom_exc((NameError, TypeError, AttributeError), _show)


def _show(shell: Any, kind: type, error: Any, traceback: Any, tb_offset: Any = None) -> None:
    if message := calm_message(error):
        error._render_traceback_ = lambda: rendered(message)
    shell.showtraceback((kind, error, traceback), tb_offset=tb_offset, running_compiled_code=True)
