"""Runs a submission's notebooks and judges their tests.

Nothing hidden may reach an output that a student could be shown, and a student's function can
remember whatever it is given. So outputs come from an open run, with the visible tests only.
Hidden checks follow in the same process once the last cell is done. Hidden tests that are ordinary
code must run in their place, so they get a second run, whose outputs are thrown away.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from descentlab_course.grading.child.confine import Policy
from descentlab_course.grading.judging import Judged, error_of, first_failure, judge_test
from descentlab_course.grading.launcher import Launcher
from descentlab_course.grading.lesson import Cell, Notebook, Role
from descentlab_course.grading.parts import Tests
from descentlab_course.grading.repair import Repaired
from descentlab_course.grading.script import SLOWER_THAN_SOURCE, Script, Timing
from descentlab_course.grading.session import Session, Step
from descentlab_course.grading.watchdog import Watchdog

Files = dict[str, bytes]


@dataclass
class Run:
    """One notebook, run and judged."""

    notebook: Notebook
    repaired: Repaired
    shown: Script
    scored: Script
    judged: dict[str, Judged] = field(default_factory=dict)  # by cell id
    modules: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        return sum(judged.score for judged in self.judged.values())


@dataclass
class Runner:
    launcher: Launcher
    watchdog: Watchdog
    policy: Policy
    tests: dict[Notebook, Tests]
    timings: dict[Notebook, Timing]
    budget: float  # seconds for one run of a notebook

    def run(
        self, work: dict[Notebook, Repaired], files: Files, list_modules: bool = False
    ) -> list[Run]:
        """The notebooks share a scratch folder, as they share a folder under nbgrader."""
        tests = [self.tests[notebook] for notebook in work]
        # With several notebooks, one could leave its hidden inputs in a file for the next.
        twice = any(t.has_hidden_code or (t.has_hidden and len(work) > 1) for t in tests)
        with self._scratch(files) as scratch:
            runs = [
                self._open_run(notebook, repaired, scratch, not twice, list_modules)
                for notebook, repaired in work.items()
            ]
        if twice:
            with self._scratch(files) as scratch:
                for run in runs:
                    self._hidden_run(run, scratch)
        for run in runs:
            _judge(run)
        return runs

    def _open_run(
        self, notebook: Notebook, repaired: Repaired, scratch: Path, finish: bool, modules: bool
    ) -> Run:
        script = Script(repaired.cells, self.tests[notebook], self.timings[notebook], hidden=False)
        run = Run(notebook, repaired, script, script)
        with self._session(script, scratch) as session:
            session.run(list(script.steps))
            if finish:
                tests = [cell for cell in repaired.cells if cell.id in script.parts]
                passing = [cell for cell in tests if not first_failure(script.parts[cell.id])]
                session.run(script.add_hidden_checks(passing))
            if modules:
                step = Step(Cell("modules", "code", "", Role.LOCKED), {"do": "modules"}, 10)
                session.run([step])
                run.modules = step.reply.evidence.split() if step.reply else []
        return run

    def _hidden_run(self, run: Run, scratch: Path) -> None:
        shown = run.shown
        run.scored = script = Script(run.repaired.cells, shown.tests, shown.timing, hidden=True)
        # What hung or crashed in the open run is not waited for again.
        for cell_id, step in script.cells.items():
            before = shown.cells[cell_id]
            step.request, step.dropped = before.request, before.dropped
            step.fallbacks, step.brief = before.fallbacks, before.brief
        for cell_id, parts in shown.parts.items():
            if any(step.reply and step.reply.stopped for _, step in parts):
                for _, step in script.parts[cell_id]:
                    step.dropped = True
        with self._session(script, scratch) as session:
            session.run(script.steps)

    def _session(self, script: Script, scratch: Path) -> closing[Session]:
        budget = max(self.budget, SLOWER_THAN_SOURCE * sum(script.timing.measured.values()))
        return closing(
            Session(
                lambda: self.launcher.process(self.policy, scratch, script.plots),
                self.watchdog,
                max(budget, 2 * script.timing.seconds),
            )
        )

    @contextmanager
    def _scratch(self, files: Files) -> Iterator[Path]:
        with self.launcher.scratch() as scratch:
            write_files(scratch, files)
            yield scratch


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        if "/" in name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _judge(run: Run) -> None:
    answer_error = ""
    for cell in run.repaired.cells:
        if cell.role is Role.ANSWER and cell.kind == "code":
            answer_error = error_of(run.shown.cells[cell.id].reply)
        elif cell.role is Role.TEST:
            shown, scored = run.shown.parts[cell.id], run.scored.parts[cell.id]
            run.judged[cell.id] = judge_test(cell, shown, scored, answer_error)
