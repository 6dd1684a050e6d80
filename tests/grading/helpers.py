"""Made-up submissions and courses for the grading tests."""

import copy
import json
import subprocess
import sys
from textwrap import dedent

import pytest

from descentlab_course.building.init import init_course
from descentlab_course.building.regions import solved
from descentlab_course.course import Course
from descentlab_course.gradebook import load_results
from descentlab_course.grading.policy import has_landlock, has_seccomp

LESSON = "02_cost"
WRONG_COST = "def compute_cost(x, y, w, b):\n    return np.mean((w * x + b - y) ** 2)\n"

confined = pytest.mark.skipif(
    not (has_landlock() and has_seccomp()), reason="needs Landlock and seccomp"
)


def new_course(folder, lesson=LESSON, **settings):
    init_course(folder, [lesson])
    return configure(folder, *(f"c.Grading.{name} = {value!r}" for name, value in settings.items()))


def configure(folder, *lines):
    with (folder / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write("\n".join(["", *lines, ""]))
    return Course.open(folder)


def cell(source, kind="code", name=None, **flags):
    node = {"cell_type": kind, "metadata": {}, "source": dedent(source).strip()}
    if kind == "code":
        node |= {"outputs": [], "execution_count": None}
    if name:
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        node["metadata"]["nbgrader"] = plain | {"grade_id": name} | flags
    return node


def answer_cell(name, source):
    return cell(source, name=name, solution=True)


def graded_cell(name, points, source):
    return cell(source, name=name, grade=True, locked=True, points=points)


def notebook_of(*cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [*cells],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def write(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


class Work:
    """A student's copy of a lesson, with every answer right until it is changed."""

    def __init__(self, course, student, lesson=LESSON):
        self.course, self.folder = course, course.submitted(student, lesson)
        self.path = self.folder / f"{lesson}.ipynb"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.blank = read(course.release(lesson) / self.path.name)
        self.notebook = copy.deepcopy(self.blank)
        self.cells = self.notebook["cells"]
        for node in read(course.source(lesson) / self.path.name)["cells"]:
            if node["metadata"].get("nbgrader", {}).get("solution"):
                code = node["cell_type"] == "code"
                self.set(node["id"], solved("".join(node["source"])) if code else "In my words.")
        self.save()

    def __getitem__(self, cell_id):
        return next(node for node in self.cells if node.get("id") == cell_id)

    def save(self):
        write(self.path, self.notebook)
        return self

    def set(self, cell_id, source):
        self[cell_id]["source"] = dedent(source).strip()
        return self

    def add(self, source, after="setup", kind="code"):
        node = cell(source, kind) if isinstance(source, str) else source
        self.cells.insert(self.cells.index(self[after]) + 1, node)
        return self

    def delete(self, *ids):
        self.cells[:] = [node for node in self.cells if node.get("id") not in ids]
        return self

    def unanswer(self, cell_id):
        """Put the blanks back, and give the answer that was there."""
        answer = self[cell_id]["source"]
        self[cell_id]["source"] = next(c for c in self.blank["cells"] if c["id"] == cell_id)[
            "source"
        ]
        return answer


def results(course, lesson=LESSON):
    return {result.student: result for result in load_results(course, lesson)}


def lost(result):
    """The tests that did not get full marks. Fails if there is no score."""
    assert result.score is not None, result.reason
    return {mark.name for mark in result.marks if not mark.manual and mark.score != mark.max_score}


def mark(result, name):
    return next(mark for mark in result.marks if mark.name == name)


def autograded(course, student, lesson=LESSON):
    return course.autograded(student, lesson) / f"{lesson}.ipynb"


def run(folder, module, *arguments):
    return subprocess.run(
        [sys.executable, "-m", module, *arguments],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
