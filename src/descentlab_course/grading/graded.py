"""What grading one submission comes to: its marks, and the notebook that the marker sees."""

from dataclasses import dataclass, field
from datetime import datetime
from textwrap import shorten
from typing import Any

import orjson

from descentlab_course.grading import markup, syntax
from descentlab_course.grading.database import cell_key
from descentlab_course.grading.lesson import Cell, Role
from descentlab_course.grading.retyped import asked_for
from descentlab_course.grading.running import Run


@dataclass
class GradedCell:
    answer: str
    score: float | None = None  # None for an answer that a person must mark, or that has no points
    untouched: bool = False
    mistakes: tuple[str, ...] = ()
    message: str = ""
    after: list[str] = field(default_factory=list)  # answer cells whose comments belong here


@dataclass
class Graded:
    submission_digest: str
    submitted_at: datetime | None
    reason: str = ""  # why it needs review, in which case there are no cells and no files
    repairs: list[str] = field(default_factory=list)
    given: dict[str, str] = field(default_factory=dict)
    cells: dict[str, GradedCell] = field(default_factory=dict)  # by `cell_key`
    files: dict[str, bytes] = field(default_factory=dict)  # the autograded folder
    changed: set[str] = field(default_factory=set)  # answers, since nbgrader's own steps graded it

    def add(self, run: Run, prefix: str) -> None:
        """Take in one notebook. `prefix` tells its notes from those of the lesson's others."""
        notes = [*run.repaired.notes, *_stopped(run)]
        cells, waiting, marks = run.repaired.cells, list[str](), list[GradedCell]()
        for index, cell in enumerate(cells):
            if cell.role is Role.TEST:
                judged = run.judged[cell.id]
                graded = GradedCell(_answer_to(run, index), judged.score)
                if judged.failure:
                    graded.message, graded.mistakes = (
                        judged.failure.message,
                        judged.failure.mistakes,
                    )
                self.given |= judged.given
            elif cell.flag("task"):
                graded = GradedCell("\n\n".join(other.source for other in cells if other.edited))
            elif cell.role is Role.ANSWER:
                graded = _written(cell, cells, notes)
            else:
                continue
            key = cell_key(run.notebook.name, cell.name)
            self.cells[key] = graded
            if cell.points is None:
                waiting.append(key)
            else:
                graded.after, waiting = waiting, []
                marks.append(graded)
        if marks:
            marks[-1].after += waiting
        self.repairs += [prefix + note for note in notes]
        self.files[f"{run.notebook.name}.ipynb"] = _notebook(run)


def _stopped(run: Run) -> list[str]:
    names: dict[str, list[str]] = {}
    for step in run.shown.steps:
        if step.reply and step.reply.stopped:
            name = step.cell.name or f"cell {step.request['count']}"
            names.setdefault(step.reply.stopped, []).append(name)
    notes = [f"Stopped, as {why}: {shorten(', '.join(n), 200)}." for why, n in names.items()]
    refused = any(
        s.reply and s.reply.hindered.startswith("PermissionError") for s in run.shown.steps
    )
    return notes + ["The code tried something that it is not allowed to do."] * refused


def _written(cell: Cell, cells: list[Cell], notes: list[str]) -> GradedCell:
    """An untouched answer scores 0, as in nbgrader, unless it may have been typed elsewhere."""
    if cell.edited or cell.points is None:
        return GradedCell(cell.source, untouched=not cell.edited)
    index = cells.index(cell)
    beside = [c for c in cells[max(index - 1, 0) : index + 2] if c.role is Role.FREE and c.edited]
    others = [c for c in cells if c.role is Role.OWN or c in beside]
    if elsewhere := [c.source for c in others if (c.kind == "code") == (cell.kind == "code")]:
        notes.append(f"{cell.name} is blank, but the student's own cells may hold the answer.")
        return GradedCell("\n\n".join(elsewhere))
    return GradedCell(cell.source, 0.0, untouched=True)


def _answer_to(run: Run, index: int) -> str:
    """The student's code that a test looks at."""
    cells = run.repaired.cells
    before = [cell for cell in reversed(cells[:index]) if cell.kind == "code"]
    answers: list[Cell] = []
    for cell in before:
        if cell.role is Role.TEST and answers:
            break
        if cell.role is Role.ANSWER:
            answers.insert(0, cell)
    for name in sorted(asked_for(run.notebook)[cells[index].id]):
        for cell in (cell for cell in before if cell.edited and name in cell.source):
            if cell in answers:
                break
            if name in syntax.defined(cell.source):
                answers = [*(answer for answer in answers if answer.edited), cell]
                break
    return "\n\n".join(cell.source for cell in answers)


def _notebook(run: Run) -> bytes:
    """Valid by construction, and free of anything that differs from run to run."""
    nodes, count = [], 0
    for cell in run.repaired.cells:
        node: dict[str, Any] = {
            "cell_type": cell.kind,
            "id": cell.id,
            "metadata": cell.metadata,
            "source": cell.source,
        }
        if cell.kind == "code":
            count += 1
            node |= {"execution_count": count, "outputs": _outputs(run, cell, count)}
        else:
            attachments = cell.attachments
            if cell.edited:
                attachments = markup.safe_attachments(attachments)
                node["cell_type"] = "markdown"
                node["source"] = markup.safe_markdown(cell.source, attachments)
            if attachments:
                node["attachments"] = attachments
        node["source"] = node["source"].splitlines(keepends=True)
        nodes.append(node)
    whole = {"cells": nodes, "metadata": run.notebook.metadata, "nbformat": 4, "nbformat_minor": 5}
    return orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _outputs(run: Run, cell: Cell, count: int) -> list[dict[str, Any]]:
    if cell.role is not Role.TEST:
        reply = run.shown.cells[cell.id].reply
        if reply and reply.stopped:
            text = f"This cell was stopped, as {reply.stopped}."
            return [markup.error_output("Stopped", reply.stopped, [text])]
        return markup.safe_outputs(reply.outputs, count) if reply else []
    judged = run.judged[cell.id]
    replies = [step.reply for part, step in run.shown.parts[cell.id] if not part.hidden]
    shown = markup.safe_outputs([out for r in replies if r for out in r.outputs], count)
    # As nbgrader reads a test: an error or stderr is a fail, and a result is partial credit.
    outputs = [o for o in shown if o.get("name") == "stdout" or o["output_type"] == "display_data"]
    if judged.failure and not judged.score:
        lines = [judged.failure.message, *([f"({judged.where}.)"] if judged.where else [])]
        outputs.append(markup.error_output("TestFailed", judged.failure.message, lines))
    elif judged.failure:
        result = {"output_type": "execute_result", "data": {"text/plain": repr(judged.score)}}
        outputs += markup.safe_outputs([result], count)
    else:
        outputs.append({"output_type": "stream", "name": "stdout", "text": "Passed.\n"})
    return outputs
