"""The self-study version of a lesson: solved, explained, and run so that it reads on GitHub."""

import copy
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.utils import is_grade

from descentlab_course.building import regions
from descentlab_course.building.running import run

PREFACE = (
    "> **This is the walkthrough.** Every blank is filled in, and every solution is followed by "
    "why it works. You will learn more if you try the lesson first. The pictures are stills until "
    "you run the cells in JupyterLab, which gives them sliders."
)
LESSON_LINK = re.compile(r"\]\(\.\./([^/)]+)/\1\.ipynb\)")
WIDGET = "application/vnd.jupyter.widget-view+json"


def make_walkthrough(source: NotebookNode, folder: Path, last: NotebookNode | None) -> NotebookNode:
    """`last` is the walkthrough of the build before, if there was one."""
    # Even if the build is started from a notebook, pictures are drawn, and drawn for no browser.
    walkthrough = run(explained(source), folder, NBGRADER_EXECUTION="", JPY_SESSION_NAME="")
    walkthrough.metadata = copy.deepcopy(source.metadata)
    before = {cell.get("id"): cell for cell in last.cells} if last else {}
    for cell in walkthrough.cells:
        for output in cell.get("outputs", []):
            # A saved widget has no kernel behind it; the still picture beside it remains.
            output.get("data", {}).pop(WIDGET, None)
        old = before.get(cell.get("id"))
        if "varies" in cell.metadata.get("tags", []) and old and old.source == cell.source:
            cell.outputs = old.outputs  # a timing, say: keeping it makes the build repeatable
    return walkthrough


def explained(source: NotebookNode) -> NotebookNode:
    """The lesson solved, without hints or grading marks. Notes follow the exercise's check."""
    walkthrough = copy.deepcopy(source)
    cells: list[NotebookNode] = []
    for cell in walkthrough.cells:
        if "hints" in cell.metadata.get("tags", []):
            continue
        waiting = [cells.pop()] if is_grade(cell) and cells and _is_note(cells[-1]) else []
        notes = regions.notes(cell.source)
        cell.source = regions.solved(cell.source)
        if cell.cell_type == "markdown":
            cell.source = LESSON_LINK.sub(r"](\1.ipynb)", cell.source)
        else:
            cell.execution_count = None
        for key in ("nbgrader", "deletable", "editable"):
            cell.metadata.pop(key, None)
        cells += [cell, *waiting]
        if notes:
            cells.append(new_markdown_cell(notes, id=f"note-{cell.get('id', len(cells))}"[:64]))
    cells.insert(1, new_markdown_cell(PREFACE, id="preface"))
    walkthrough.cells = cells
    walkthrough.nbformat_minor = max(walkthrough.nbformat_minor, 5)  # the first with cell ids
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")
    return walkthrough


def _is_note(cell: NotebookNode) -> bool:
    return bool(cell.get("id", "").startswith("note-"))
