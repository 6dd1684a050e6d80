"""A made-up class, and its work and grade sheet as Blackboard would hand them over."""

import csv
import io
import zipfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_grade, is_solution

from descentlab_course.course import Course
from descentlab_course.demo.answers import made_up_submission

# Every student is made up, and has a tree for a surname.
NAMES = (
    "Amara Alder; Ben Birch; Chloé Chêne; Dev Deodar; Eun-ji Elm; Farid Fir; Grace Ginkgo; "
    "Hana Hazel; Iñigo Ironwood; Jun Juniper; Kofi Kapok; Leila Larch; Mateo Maple; Nia Neem; "
    "Órla O'Oak; Priya Pine; Quinn Quince; Rosa Rowan; Søren Spruce; Tariq Teak; Uma Ulmus; "
    "Вера Верба; Wren Willow; 小雨 柳; Yusuf Yew; Zoë Zelkova; Arjun Aspen; Bea Beech; "
    "Caleb Cedar; Dara Dogwood"
)


class Student(NamedTuple):
    username: str
    first_name: str
    last_name: str


CLASS = [
    Student(f"made-up-{number:02}", *name.split())
    for number, name in enumerate(NAMES.split("; "), start=1)
]
ABSENT = {"made-up-14", "made-up-27"}
HOURS_LATE = {"made-up-02": 5, "made-up-11": 30, "made-up-20": 3}


def _without_tests(notebook: NotebookNode) -> str:
    notebook.cells = [cell for cell in notebook.cells if is_solution(cell) or not is_grade(cell)]
    return _saved(notebook)


def _without_metadata(notebook: NotebookNode) -> str:
    for cell in notebook.cells:
        cell.metadata = {}
    return _saved(notebook)


def _with_stray_exit(notebook: NotebookNode) -> str:
    notebook.cells.insert(3, new_code_cell("import sys\n\nsys.exit()", id="stray"))
    return _saved(notebook)


def _saved(notebook: NotebookNode) -> str:
    return str(nbformat.writes(notebook))


DAMAGE: dict[str, Callable[[NotebookNode], str]] = {
    "made-up-06": _without_tests,
    "made-up-09": lambda notebook: _saved(notebook)[:5000],  # an upload that was cut short
    "made-up-16": _without_metadata,
    "made-up-23": lambda notebook: "",
    "made-up-25": _with_stray_exit,
}


def write_download(course: Course, lesson: str, due: datetime, path: Path, rng: Random) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number, (username, first_name, last_name) in enumerate(CLASS):
            if username in ABSENT:
                continue
            hours = HOURS_LATE.get(username, -rng.uniform(1, 72))
            stem = f"{lesson}_{username}_attempt_{due + timedelta(hours=hours):%Y-%m-%d-%H-%M-%S}"
            notebook = made_up_submission(course, lesson, rng, wrong=number % 4 != 0)
            name = f"{lesson} (final).ipynb" if number % 10 == 7 else f"{lesson}.ipynb"
            download.writestr(f"{stem}_{name}", DAMAGE.get(username, _saved)(notebook))
            download.writestr(f"{stem}.txt", f"Name: {first_name} {last_name} ({username})\n")


def write_sheet(lesson: str, out_of: float, path: Path) -> None:
    text = io.StringIO()
    sheet = csv.writer(text, quoting=csv.QUOTE_ALL)
    sheet.writerow(
        ["Last Name", "First Name", "Username", f"{lesson} [Total Pts: {out_of:g}] |101"]
    )
    sheet.writerows([last, first, username, ""] for username, first, last in CLASS)
    path.write_bytes(text.getvalue().encode("utf-8-sig"))
