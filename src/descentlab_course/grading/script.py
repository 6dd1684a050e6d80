"""Turns a repaired notebook into steps, each with its time limit."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from descentlab_course.grading import syntax
from descentlab_course.grading.lesson import Cell, Role
from descentlab_course.grading.parts import Part, Tests
from descentlab_course.grading.session import Step

DEMONSTRATION_SECONDS = 1.0
SLOWER_THAN_SOURCE = 10
USE = re.compile(r"(?<![\w.])(\w+)(?:\.(\w+)|\()")
PLOTTING = re.compile(r"matplotlib|pylab|seaborn|\.(?:plot|hist|boxplot)\b")


@dataclass
class Timing:
    """A cell gets the course's limit, or more if the instructor's own version is slow."""

    seconds: float
    measured: dict[str, float] = field(default_factory=dict)

    def limit(self, cell: Cell, brief: bool = False) -> float:
        least = min(self.seconds, DEMONSTRATION_SECONDS) if brief else self.seconds
        return max(least, SLOWER_THAN_SOURCE * self.measured.get(cell.id, 0.0))


class Script:
    """The steps of one run: the cells, and either the visible or all parts of the tests."""

    def __init__(self, cells: list[Cell], tests: Tests, timing: Timing, hidden: bool) -> None:
        self.tests, self.timing = tests, timing
        self.steps: list[Step] = []
        self.cells: dict[str, Step] = {}
        self.parts: dict[str, list[tuple[Part, Step]]] = {}
        code = [cell for cell in cells if cell.kind == "code"]
        self.plots = any(PLOTTING.search(cell.source) for cell in code)
        self._students_uses = {u for c in code if c.edited for u in _uses(c.source, tests.imports)}
        for count, cell in enumerate(code, 1):
            if cell.role is Role.TEST:
                self.parts[cell.id] = []
                for part in tests.parts[cell.id]:
                    if hidden or not part.hidden:
                        self._add_part(cell, part)
                self.steps.append(Step(cell, {"do": "keep"}, timing.limit(cell)))
            else:
                self._add_cell(cell, count)

    def add_hidden_checks(self, cells: list[Cell]) -> list[Step]:
        """Steps to run after the last cell, each with the names that its test saw."""
        return [
            self._add_part(cell, part, restore=True)
            for cell in cells
            for part in self.tests.parts[cell.id]
            if part.hidden
        ]

    def _add_part(self, cell: Cell, part: Part, restore: bool = False) -> Step:
        request = part.request | {"uses": self._students_uses, "restore": restore}
        step = Step(cell, request, self.timing.limit(cell))
        self.steps.append(step)
        self.parts[cell.id].append((part, step))
        return step

    def _add_cell(self, cell: Cell, count: int) -> None:
        uses = _uses(cell.source, self.tests.imports)
        request = {"do": "cell", "source": cell.source, "count": count, "uses": uses}
        step = self.cells[cell.id] = Step(cell, request, self.timing.limit(cell))
        if not cell.edited:
            imports = _imports(cell.source) & self.tests.imports
            request |= {"uses": uses | self._students_uses, "imports": imports}
            # Our lessons' own cells only show things, and may each call the same endless answer.
            if self.tests.uses_checks and cell.role is Role.FREE:
                step.brief = self.timing.limit(cell, brief=True)
        self.steps.append(step)


@lru_cache(maxsize=256)
def _uses(source: str, names: frozenset[str]) -> frozenset[tuple[str, str]]:
    """How a cell uses what the instructor imported, such as ("np", "sum")."""
    found = USE.findall(source)
    return frozenset((name, attribute or "__call__") for name, attribute in found if name in names)


@lru_cache(maxsize=256)
def _imports(source: str) -> set[str]:
    return syntax.imported(syntax.statements(source) or ())
