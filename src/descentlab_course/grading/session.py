"""Runs steps in a student's process, and starts over without a cell that hangs or crashes."""

import json
import pickle
import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from typing import Any

from descentlab_course.grading import syntax
from descentlab_course.grading.launcher import Process
from descentlab_course.grading.lesson import Cell, Role
from descentlab_course.grading.notebooks import valid_text
from descentlab_course.grading.submission import NeedsReview
from descentlab_course.grading.watchdog import OUT_OF_MEMORY, OUT_OF_TIME, Watch, Watchdog

LONGEST_REPLY = 8 * 2**20
MOST_OUTPUT = 10 * 2**20  # for a whole notebook
BRIEF_SECONDS = 2.0  # for a student's own cells, once something has hung
PATIENCE = 5  # own cells that hung or crashed, after which the rest only define things


class Interrupted(Exception):
    """The grading run is ending, so this submission's result would mean nothing."""


@dataclass(frozen=True)
class Reply:
    """What came of a step. All but `stopped` and `seconds` is the student's process's word."""

    stopped: str = ""  # why it was killed
    error: str = ""
    outputs: list[Any] = field(default_factory=list)
    evidence: str = ""
    given: dict[str, str] = field(default_factory=dict)
    credit: float | None = None
    mistakes: tuple[str, ...] = ()
    hindered: str = ""
    seconds: float = 0.0


@dataclass(eq=False)
class Step:
    cell: Cell
    request: dict[str, Any]
    seconds: float
    brief: float | None = None  # a shorter limit, which holds unless a mark depends on the cell
    reply: Reply | None = None  # from its first run: a replay's is thrown away
    dropped: bool = False
    fallbacks: list[str] | None = None


class Session:
    def __init__(
        self,
        start: Callable[[], AbstractContextManager[Process]],
        watchdog: Watchdog,
        budget: float,
    ) -> None:
        self._start, self._watchdog, self._budget = start, watchdog, budget
        self._stack = ExitStack()
        self._watch: Watch | None = None
        self._steps: list[Step] = []
        self._strays, self._used, self._room = 0, 0.0, MOST_OUTPUT

    def close(self) -> None:
        self._used += self._watch.used if self._watch else 0.0
        self._stack.close()
        self._watch = None

    def run(self, steps: list[Step]) -> None:
        """Give each step its reply. Every restart changes a step for good, so this ends."""
        self._steps += steps
        while any(step.reply is None and not step.dropped for step in steps):
            pending = steps if self._watch else self._steps
            self._run([step for step in pending if not step.dropped])

    def _run(self, steps: list[Step]) -> None:
        watch = self._watch = self._watch or self._open()
        tokens = [secrets.token_hex(8) for _ in steps]
        batch = [
            step.request | {"cell": step.cell.id, "token": token}
            for step, token in zip(steps, tokens, strict=True)
        ]
        watch.step = (-1, steps[0].seconds)
        try:
            pickle.dump(batch, watch.process.requests)
            watch.process.requests.flush()
        except OSError:
            pass  # it has died, as the first read will show
        for number, (step, token) in enumerate(zip(steps, tokens, strict=True)):
            watch.step, began = (number, step.brief or step.seconds), time.monotonic()
            reply = self._receive(watch, token, began)
            if self._watchdog.closed.is_set():
                raise Interrupted
            if self._used + watch.used > self._budget:
                raise NeedsReview(f"it was still running after {self._budget:.0f} seconds")
            if step.brief and reply.stopped == OUT_OF_TIME and self._is_needed(step.cell):
                step.brief = None
                self.close()
                return
            step.reply = step.reply or reply
            if reply.stopped:
                self._start_over(step, hung=reply.stopped == OUT_OF_TIME)
                return
            # A check changes nothing that later cells rely on, so it is never replayed.
            step.dropped = step.request["do"] == "check"
        watch.step = None

    def _is_needed(self, cell: Cell) -> bool:
        """Whether an answer or a test uses what the cell defines, even through other cells."""
        cells = [step.cell for step in self._steps if step.cell is not cell]
        sources = {other.source for other in cells if other.role in (Role.ANSWER, Role.TEST)}
        needed = {name for source in sources for name in syntax.needed(source)}
        for other in reversed(cells):
            if other.source not in sources and syntax.defined(other.source) & needed:
                needed |= syntax.needed(other.source)
        return bool(syntax.defined(cell.source) & needed)

    def _open(self) -> Watch:
        process = self._stack.enter_context(self._start())
        return self._stack.enter_context(self._watchdog.watching(process))

    def _receive(self, watch: Watch, token: str, began: float) -> Reply:
        try:
            line = watch.process.replies.readline(LONGEST_REPLY)
            said = json.loads(line)
            if said["token"] != token:
                raise ValueError("not the answer to this step")
            if said.get("out_of_memory"):
                return Reply(OUT_OF_MEMORY)
            outputs = list(said.get("outputs", ()))
            if outputs:
                self._room -= len(line)
            return Reply(
                error=_text(said["error"]),
                outputs=outputs if self._room > 0 or len(line) < 2000 else [],
                evidence=str(said.get("evidence", "")),
                given={_text(k): _text(v) for k, v in said.get("given", {}).items()},
                credit=float(said["credit"]) if "credit" in said else None,
                mistakes=tuple(map(_text, said.get("mistakes", ())))[:10],
                hindered=_text(said.get("hindered", "")),
                seconds=time.monotonic() - began,
            )
        except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            return Reply(watch.cause or "it ended or crashed Python")
        except RecursionError:
            return Reply("it garbled its output")

    def _start_over(self, culprit: Step, hung: bool) -> None:
        self.close()
        with self._start():  # raises if the fault was the grader's and not the student's
            self._strays += culprit.cell.role is Role.OWN
        cells = [step for step in self._steps if step.request["do"] == "cell"]
        functions = {
            name for s in cells if s.cell.edited for name in syntax.functions(s.cell.source)
        }
        if culprit in cells:
            shrink(culprit, functions)
        else:
            for step in self._steps:
                step.dropped |= step.cell is culprit.cell
        for step in (step for step in cells if step.cell.role is Role.OWN):
            if hung and step.reply is None:
                step.brief = min(step.seconds, BRIEF_SECONDS)
            cut = self._strays >= PATIENCE and step.reply is None
            if cut and step.cell.source not in syntax.salvage(step.cell.source, functions):
                step.reply = Reply("too many other cells had hung or crashed")
                shrink(step, functions)
            if self._strays >= 3 * PATIENCE:
                step.dropped = True


def shrink(step: Step, functions: set[str]) -> None:
    """Replace a cell with the next smaller part of it, or drop it."""
    if step.fallbacks is None:
        parts = syntax.salvage(step.cell.source, functions)
        step.fallbacks = [part for part in parts if part != step.cell.source]
    if step.fallbacks:
        step.request = step.request | {"source": step.fallbacks.pop(0)}
    else:
        step.dropped = True


def _text(value: object) -> str:
    return valid_text(str(value)[:300])
