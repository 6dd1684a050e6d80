"""Loading matplotlib takes longer than drawing, so it is put off, or done while nobody waits."""

import gc
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from descentlab.surroundings import being_graded, in_jupyterlab


def show(module: str, builder: str, *arguments: Any) -> None:
    """Show the picture that the named function of the named module builds."""
    collecting = gc.isenabled()
    gc.disable()  # a picture makes many objects and little garbage
    try:
        from descentlab.explore import style

        with style.styled():
            getattr(import_module(module), builder)(*arguments).show()
    finally:
        if collecting:
            gc.enable()


def load_when_idle() -> None:
    """In an open notebook, load the libraries once this cell has ended and the learner reads on."""
    if in_jupyterlab() and not being_graded() and "asyncio" in sys.modules:
        with suppress(RuntimeError):  # a process that the kernel started has no event loop
            loop = sys.modules["asyncio"].get_running_loop()
            loop.call_later(0.1, import_module, "descentlab.explore.live")
