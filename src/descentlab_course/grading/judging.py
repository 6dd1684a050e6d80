"""Gives a test its points, only on evidence that every part of it ran to its end."""

import hashlib
import json
import textwrap
import threading
from dataclasses import dataclass, field
from typing import Any

from descentlab import blanks
from descentlab.checks import judge
from descentlab_course.grading.lesson import Cell
from descentlab_course.grading.notebooks import valid_text
from descentlab_course.grading.parts import Part
from descentlab_course.grading.session import Reply, Step

Parts = list[tuple[Part, Step]]
HIDDEN_FAILED = "The tests that you can see pass, but a hidden test does not."
_LOCK = threading.Lock()  # judging sets the process's warning filters
_verdicts: dict[tuple[Part, bytes], Any] = {}  # most of a class gives the same evidence


@dataclass(frozen=True)
class Failure:
    message: str
    mistakes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Judged:
    score: float
    failure: Failure | None = None
    given: dict[str, str] = field(default_factory=dict)
    where: str = ""  # for the marker


def judge_test(cell: Cell, shown: Parts, scored: Parts, answer_error: str) -> Judged:
    """`scored` decides the points. Any words of the student's own code come from `shown`,
    which ran before the process had seen anything hidden."""
    points = cell.points or 0.0
    given = {
        name: step.reply.given[name]
        for part, step in shown
        for name in part.request.get("given", ())
        if step.reply and name in step.reply.given and not part.hidden
    }
    for part, step in scored:
        if failure := _failure(part, step.reply, "", open_run=False):
            failure = first_failure(shown, answer_error) or failure
            number = 1 + [other for other, _ in scored if other.hidden or other is part].index(part)
            return Judged(0.0, failure, given, f"Hidden statement {number}" if part.hidden else "")
    last = scored[-1][1].reply if scored else None
    if last is None or last.credit is None or not scored[-1][0].request.get("scored"):
        return Judged(points, None, given)
    credit = last.credit if last.credit >= 0 else 0.0  # also for nan
    failure = Failure(f"The test gave {credit:g} of {points:g} points.")
    return Judged(credit, failure if credit < points else None, given)


def first_failure(shown: Parts, answer_error: str = "") -> Failure | None:
    visible = ((part, step) for part, step in shown if not part.hidden)
    failures = (_failure(part, step.reply, answer_error, open_run=True) for part, step in visible)
    return next(filter(None, failures), None)


def error_of(reply: Reply | None) -> str:
    """How a cell went wrong, in a few words."""
    if reply is None or not (reply.stopped or reply.error):
        return ""
    if reply.stopped:
        return f"was stopped, as {reply.stopped}"
    value = _error_text(reply)
    if reply.error == "NameError" and f"'{blanks.BLANK}" in value:
        return f"still has a blank ({blanks.BLANK}) to fill in"
    return f"raised {reply.error}: {value}" if value else f"raised {reply.error}"


def _error_text(reply: Reply) -> str:
    errors = [out for out in reply.outputs if isinstance(out, dict) and "evalue" in out]
    return valid_text(str(errors[-1]["evalue"])[:3000]) if errors else ""


def _failure(part: Part, reply: Reply | None, answer_error: str, open_run: bool) -> Failure | None:
    if reply is None:
        return Failure("The test did not run.")
    if reply.stopped:
        return Failure(f"Your code was stopped during the test, as {reply.stopped}.")
    if reply.error and not open_run:
        return Failure(HIDDEN_FAILED)
    if reply.error == "NameError" and answer_error:
        return Failure(f"The test could not find your answer, because its cell {answer_error}.")
    if reply.error == "CheckFailed":  # an instructor's own exercise, with its own diagnosis
        return Failure(_error_text(reply), reply.mistakes)
    if reply.error:
        problem = "reported a failure" if reply.error == "stderr" else error_of(reply)
        return Failure(f"This test {problem}\n\n{textwrap.indent(part.text, '    ')}")
    if part.trial is None:
        return None
    verdict = _verdict(part, reply.evidence)
    if verdict.passed:
        return None
    message = valid_text(verdict.message) if open_run or part.hidden else HIDDEN_FAILED
    return Failure(message, tuple(verdict.mistakes))


def _verdict(part: Part, evidence: str) -> Any:
    key = part, hashlib.sha256(evidence.encode(errors="replace")).digest()
    with _LOCK:
        if key not in _verdicts:
            if len(_verdicts) > 2000:
                _verdicts.clear()
            try:
                values = json.loads(evidence)
            except (ValueError, RecursionError):
                values = None
            _verdicts[key] = judge(part.trial, values)
        return _verdicts[key]
