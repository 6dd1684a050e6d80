"""The lessons in this checkout, and ways to work through them as a student would."""

import os
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
from nbgrader.utils import is_grade, is_solution

from descentlab_course.building import regions

ROOT = Path(__file__).parents[2]
# Other people's data files, which are not ours to ship. Tests that need them skip without them.
REFERENCE = Path(os.environ.get("DESCENTLAB_REFERENCE_DATA", ROOT.parent / "shared/reference-data"))
LESSONS = sorted(path.name for path in (ROOT / "source").glob("[0-9]*"))


def read(step, lesson, root=ROOT):
    folder = root / step if step == "notebooks" else root / step / lesson
    return nbformat.read(folder / f"{lesson}.ipynb", as_version=4)


def automatic_points(lesson):
    cells = read("source", lesson).cells
    return {c.id: c.metadata.nbgrader.points for c in cells if is_grade(c) and not is_solution(c)}


def filled_in(lesson, root=ROOT, leave=None):
    """The release, with every answer but `leave` typed in."""
    answers = {cell.id: cell.source for cell in read("source", lesson, root).cells}
    notebook = read("release", lesson, root)
    for cell in notebook.cells:
        if is_solution(cell) and cell.id != leave:
            cell.source = regions.solved(answers[cell.id])
    return notebook


def submit(root, student, lesson, notebook):
    folder = root / "submitted" / student / lesson
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{lesson}.ipynb")


@cache
def solutions():
    """Every function that the lessons' own solutions define."""
    names = {"np": np}
    for lesson in LESSONS:
        for cell in read("source", lesson).cells:
            if is_solution(cell) and cell.source.startswith("def "):
                exec(regions.solved(cell.source), names)
    return SimpleNamespace(**names)


def run(program, *arguments, cwd, check=True, activated=False):
    """Run one of this environment's commands, by default with the environment not activated."""
    scripts = sysconfig.get_path("scripts")
    path = [p for p in os.environ["PATH"].split(os.pathsep) if p != scripts]
    done = subprocess.run(
        [Path(sys.executable).with_name(program), *arguments],
        cwd=cwd,
        env=os.environ | {"PATH": os.pathsep.join([scripts, *path] if activated else path)},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done
