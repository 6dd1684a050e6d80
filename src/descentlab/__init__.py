"""Linear regression from scratch: data, pictures and checks for the lessons."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from descentlab import blanks
from descentlab.checks import check, diagnose, drawn, progress

if TYPE_CHECKING:
    from descentlab import data, draw, explore, maths

__all__ = ["check", "data", "diagnose", "draw", "drawn", "explore", "maths", "progress"]

blanks.install()


def __getattr__(name: str) -> Any:
    """Load a subpackage when it is first used."""
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
