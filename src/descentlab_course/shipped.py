"""The lessons that come with descentlab."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).parent
CHECKOUT = PACKAGE.parents[1]


def folder(name: Literal["source", "release", "notebooks"]) -> Path:
    """A wheel carries the lessons inside the package; a checkout has them at its root."""
    packed = PACKAGE / "lessons" / name
    return packed if packed.is_dir() else CHECKOUT / name


def lessons() -> list[str]:
    return sorted(path.stem for path in folder("release").glob("[!.]*/*.ipynb"))
