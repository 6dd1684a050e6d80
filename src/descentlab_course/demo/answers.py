"""A lesson as a made-up student would hand it in."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from descentlab.checks import Number
from descentlab.checks.registry import entries
from descentlab_course.building import regions
from descentlab_course.course import Course
from descentlab_course.demo.slips import wrong_versions

UNFINISHED = 0.5  # the weight of leaving an exercise as it was released
OWN_NAMES = {
    "error": ["error", "err", "diff", "residual"],
    "prediction": ["prediction", "guess", "predicted"],
    "this_cost": ["this_cost", "trial", "current"],
    "total": ["total", "running_sum", "acc"],
}
OPENINGS = [
    "I moved the sliders and watched the cost.",
    "I tried a few lines and compared their errors.",
    "I worked through a small example by hand.",
]
ENDINGS = [
    "A change in w can be partly undone by a change in b, so the errors stay about the same.",
    "The line has to suit all of the examples at once, and not only one or two of them.",
    "I think that it depends on the data, but I am not sure why.",
]


class Answer(NamedTuple):
    place: int  # of the cell in the release
    right: str
    wrong: dict[str, float]
    numbers: Callable[..., Any] | None  # for an answer that depends on the student's key


def made_up_submission(course: Course, lesson: str, rng: Random, wrong: bool) -> NotebookNode:
    """The release, filled in. With `wrong`, one or more answers hold a typical mistake."""
    name = f"{lesson}.ipynb"
    release = (course.release(lesson) / name).read_text(encoding="utf-8")
    text, answers = _answers(course.source(lesson) / name, release)
    notebook: NotebookNode = nbformat.from_dict(json.loads(text))
    student = f"made-up-{rng.getrandbits(40):010x}"
    chosen = {answer.place: _right_for(answer, student) for answer in answers}
    if wrong:
        slips = [(answer.place, code) for answer in answers for code in answer.wrong]
        weights = [weight for answer in answers for weight in answer.wrong.values()]
        chosen.update(rng.choices(slips, weights, k=rng.choice([1, 1, 2, 2, 3])))
    for place, code in chosen.items():
        notebook.cells[place].source = _in_own_words(code, rng)
    notebook.cells[answers[-1].place].source += f"\n# {student}"
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and is_solution(cell):
            cell.source = f"{rng.choice(OPENINGS)} {rng.choice(ENDINGS)}"
    return notebook


@lru_cache(maxsize=16)
def _answers(source: Path, release: str) -> tuple[str, list[Answer]]:
    """The release as JSON, and the right and wrong ways to fill each of its code answers."""
    notebook = nbformat.reads(release, as_version=4)
    solutions = {
        cell.metadata.nbgrader.grade_id: regions.solved(cell.source)
        for cell in nbformat.read(source, as_version=4).cells
        if is_solution(cell)
    }
    answers = []
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and is_solution(cell):
            name = cell.metadata.nbgrader.grade_id
            right, question = solutions[name], entries().get(name.removesuffix("_answer"))
            value = question.value if isinstance(question, Number) else None
            numbers = value if callable(value) else None
            unfinished = {cell.source: UNFINISHED} if "def " in right else {}
            answers.append(Answer(place, right, wrong_versions(right) | unfinished, numbers))
    return json.dumps(notebook), answers


def _right_for(answer: Answer, key: str) -> str:
    """The solution, with the student's own project key, and the numbers that follow from it."""
    if answer.numbers is None:
        return re.sub(r'(?m)^key = ".*?"', f'key = "{key}"', answer.right)
    numbers = iter(np.ravel(answer.numbers(key=key)))
    return re.sub(r"(?<== )-?[\d.]+", lambda _: f"{next(numbers):.8g}", answer.right)


def _in_own_words(code: str, rng: Random) -> str:
    """The same code, with the student's own names for local variables."""
    for name, others in OWN_NAMES.items():
        other = rng.choice(others)
        if re.search(rf"(?m)^ +{name} = ", code) and not re.search(rf"\b{other}\b", code):
            # Lines that open a docstring or a comment are prose, and stay as they are.
            code = "\n".join(
                line
                if line.lstrip().startswith(('"', "#"))
                else re.sub(rf"\b{name}\b", other, line)
                for line in code.split("\n")
            )
    return code
