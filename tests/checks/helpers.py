import json
from functools import cache
from pathlib import Path

import numpy as np

from descentlab.checks import Exercise
from descentlab.checks.registry import entries
from descentlab_course import shipped
from descentlab_course.building.regions import solved

HERE = Path(__file__).parent
EXERCISES = {name: entry for name, entry in entries().items() if isinstance(entry, Exercise)}


def define(code, name):
    """The function that some code defines, in a notebook that has training data in it."""
    x_train = np.linspace(5.0, 22.0, 97)
    space = {"np": np, "x_train": x_train, "y_train": 1.2 * x_train - 4, "m_train": 97}
    exec(code, space)
    return space[name]


@cache
def answer_cell(name):
    lesson = EXERCISES[name].lesson
    path = shipped.folder("source") / lesson / f"{lesson}.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return next("".join(cell["source"]) for cell in cells if cell["id"] == f"{name}_answer")


def solution(name):
    return solved(answer_cell(name))


def second_answers():
    """Answers in other styles, each under its exercise and mistakes; ? is an unknown one."""
    text = (HERE / "second_answers.txt").read_text(encoding="utf-8")
    for block in text.split("## ")[1:]:
        heading, code = block.split("\n", 1)
        exercise, *mistakes = heading.split()
        yield {"exercise": exercise, "mistakes": mistakes, "code": code}
