"""A second arrangement of the cells, for students whose answer or helper is out of place.

Jupyter lets cells run in any order, so work that passed for the student can fail from the top.
"""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from descentlab_course.grading import syntax
from descentlab_course.grading.lesson import Cell, Notebook, Role
from descentlab_course.grading.repair import Repaired


@lru_cache(maxsize=64)
def asked_for(notebook: Notebook) -> dict[str, frozenset[str]]:
    """For each test, the names that it takes from an answer cell and from no other cell."""
    code = [cell for cell in notebook.solved if cell.kind == "code"]
    counts = Counter(name for cell in code for name in syntax.defined(cell.source))
    names: set[str] = set()
    for cell in code:
        if cell.role is Role.ANSWER:
            names |= syntax.functions(cell.source)
            names |= {name for name in syntax.defined(cell.source) if counts[name] == 1}
    tests = (cell for cell in code if cell.role is Role.TEST)
    return {test.id: frozenset(names & syntax.mentioned(test.source)) for test in tests}


def rearrange(notebook: Notebook, repaired: Repaired, failed: set[str]) -> Repaired | None:
    """Copy the student's other definitions to where the failed tests need them, if any exist."""
    cells = repaired.cells
    written = [c for c in (*repaired.overwritten, *cells) if c.edited and c.kind == "code"]
    if all(cell.role is Role.ANSWER for cell in written):
        return None
    arranged: list[Cell] = []
    notes = []
    for cell in cells:
        if cell.id in failed and cell.role is Role.TEST:
            before = list(arranged)
            _bring_answers(arranged, asked_for(notebook)[cell.id], written)
            _bring_helpers(arranged, written)
            if arranged != before:
                notes.append(f"For {cell.name}, code from another of the student's cells was used.")
        arranged.append(cell)
    return Repaired(arranged, repaired.notes + notes) if notes else None


def _bring_answers(arranged: list[Cell], names: frozenset[str], written: list[Cell]) -> None:
    """The last definition of each name, other than the one that the test has already seen."""
    for name in sorted(names):
        seen = _definers(name, arranged)[-1:]
        others = [c for c in _definers(name, written) if not seen or c.source != seen[0].source]
        # A later answer cell is another exercise, such as a faster version of this one.
        others = [c for c in others if c.role is not Role.ANSWER or c in arranged]
        if others:
            arranged.append(_copy(others[-1], arranged))


def _bring_helpers(arranged: list[Cell], written: list[Cell]) -> None:
    """Names that the student's code uses before any cell defines them."""
    answers = [i for i, cell in enumerate(arranged) if cell.role is Role.ANSWER]
    start = answers[-1] if answers else 0
    known = {name for c in arranged if c.kind == "code" for name in syntax.defined(c.source)}
    pending = [cell for cell in arranged if cell.edited and cell.kind == "code"]
    for cell in pending:
        for name in sorted(syntax.needed(cell.source)):
            if name not in known and (helpers := _definers(name, written)):
                helper = _copy(helpers[0], arranged)
                arranged.insert(start, helper)
                known |= syntax.defined(helper.source)
                pending.append(helper)


def _definers(name: str, cells: list[Cell]) -> list[Cell]:
    code = (cell for cell in cells if cell.kind == "code" and name in cell.source)
    return [cell for cell in code if name in syntax.defined(cell.source)]


def _copy(cell: Cell, arranged: list[Cell]) -> Cell:
    return replace(cell, id=f"student-copy-{len(arranged)}", role=Role.OWN, metadata={})
