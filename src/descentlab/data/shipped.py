"""The data sets that come with the course. Every call returns fresh arrays."""

import csv
from functools import cache
from importlib.resources import files

import numpy as np

from descentlab.data.errors import DataError
from descentlab.data.labels import labelled
from descentlab.maths import Array


def marks(courses: bool = False) -> tuple[Array, Array]:
    """Study time in hours, and marks, of 100 simulated students.

    With courses=True, the first array is 100 × 2: study time, then the number of courses.
    """
    table = _table("marks")
    x = labelled(table["time"], "Study time (hours)")
    if courses:
        x = np.column_stack([x, labelled(table["courses"], "Number of courses")])
    return x, labelled(table["marks"], "Marks")


def houses() -> tuple[Array, Array]:
    """Living area in ft², and price in dollars, of 108 houses sold in Brookside, Ames, Iowa."""
    table = _table("houses")
    return labelled(table["area"], "Living area (ft²)"), labelled(table["price"], "Price (dollars)")


def penguins() -> tuple[Array, Array]:
    """Flipper length in mm, and body mass in g, of 342 penguins near Palmer Station."""
    table = _table("penguins")
    return (
        labelled(table["flipper"], "Flipper length (mm)"),
        labelled(table["mass"], "Body mass (g)"),
    )


def anscombe(number: int = 1) -> tuple[Array, Array]:
    """One of Anscombe's four sets of 11 points, numbered 1 to 4, which share one fitted line."""
    if number not in (1, 2, 3, 4):
        raise DataError(f"Anscombe's sets are numbered 1, 2, 3 and 4, so there is no {number!r}.")
    table = _table("anscombe")
    return labelled(table[f"x{int(number)}"], "x"), labelled(table[f"y{int(number)}"], "y")


@cache
def _table(name: str) -> dict[str, Array]:
    """A shipped file's columns by name."""
    text = (files("descentlab.data") / "tables" / f"{name}.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    return dict(zip(header, np.array(rows, dtype=float).T, strict=True))
