"""Say what can be seen in wrong values when no known mistake fits. No cause is guessed."""

import math
from typing import Any

import numpy as np

from descentlab.checks.evidence import Clues, Finding, Run
from descentlab.checks.model import Exercise, Trial
from descentlab.checks.values import as_array, close, numbers_in, show


def describe(exercise: Exercise, trial: Trial, runs: list[Run], clues: Clues) -> list[Finding]:
    runs = [run for run in runs if not run.error]
    wrong = next(run for run in runs if not run.right)
    seen = [_form(exercise, wrong)]
    if not seen[0]:
        seen = [*_parts(exercise, trial, runs), _right_only_when(exercise, runs)]
    if clues.unread:
        seen.append(f"The function never uses its argument `{clues.unread[0]}`.")
    text = " ".join(filter(None, seen))
    return [Finding(None, text or "Work a small example by hand, and print each step to compare.")]


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    array = as_array(value)
    if array is None:
        return "a mixture of things" if isinstance(value, list) else show(value)
    if array.ndim == 0:
        return "a single value"
    if array.ndim == 1:
        return f"a sequence of {len(array)} number{'' if len(array) == 1 else 's'}"
    return f"a {' × '.join(map(str, array.shape))} table"


def _form(exercise: Exercise, run: Run) -> str:
    """How the value differs in type or shape, if it does."""
    pairs = [("The result", run.got, run.want)]
    if isinstance(run.want, tuple):
        if not isinstance(run.got, list) or len(run.got) != len(run.want):
            names = f": {', '.join(exercise.parts)}" if exercise.parts else ""
            return f"It should return {len(run.want)} values{names}."
        pairs = list(zip(_names(exercise, run), run.got, run.want, strict=True))
    for name, got, want in pairs:
        if _kind(got) != _kind(want):
            return f"{name} should be {_kind(want)}, but it is {_kind(got)}."
    return ""


def _names(exercise: Exercise, run: Run) -> list[str]:
    return [f"`{name}`" for name in exercise.parts] or [
        f"Value {i + 1}" for i in range(len(run.want))
    ]


def _parts(exercise: Exercise, trial: Trial, runs: list[Run]) -> list[str]:
    if not isinstance(runs[0].want, tuple):
        return [_factor("The result", [r.got for r in runs], [r.want for r in runs])]
    if any(_form(exercise, run) for run in runs):
        return []
    seen, names = [], _names(exercise, runs[0])
    for i, name in enumerate(names):
        gots, wants = [run.got[i] for run in runs], [run.want[i] for run in runs]
        right = all(exercise.agrees(g, w, trial) for g, w in zip(gots, wants, strict=True))
        seen.append(f"{name} is right." if right else _factor(name, gots, wants))
    if any(seen):
        return [text or f"{name} is not right." for name, text in zip(names, seen, strict=True)]
    return []


def _factor(name: str, gots: list[Any], wants: list[Any]) -> str:
    got, want = numbers_in(gots), np.array(numbers_in(wants))
    if len(got) != len(want) or not want.any() or isinstance(wants[0], bool):
        return ""
    if not all(map(math.isfinite, got)):
        return f"{name} is not always a finite number."
    largest = int(np.argmax(abs(want)))
    factor, gap = got[largest] / want[largest], got[largest] - want[largest]
    if max(map(abs, got)) < 1e-9 * abs(want[largest]):
        return f"{name} is 0, or all but 0, on every example tried."
    if np.allclose(got, factor * want, rtol=1e-6, atol=1e-15) and abs(factor - 1) > 1e-4:
        return f"{name} is {show(factor)} times the right value, on every example tried."
    if close(got, want + gap, 1e-9) and abs(gap) > 1e-4:
        return f"{name} is off by {show(gap)} on every example tried."
    return ""


def _right_only_when(exercise: Exercise, runs: list[Run]) -> str:
    right = [run.right for run in runs]
    if sum(right) < 2:  # one case may be a coincidence
        return ""
    for i, name in enumerate(exercise.inputs):
        values = [run.case[i] for run in runs]
        if isinstance(values[0], np.ndarray):
            tests = {
                "there is one example": [len(value) == 1 for value in values],
                f"{name} holds floats": [value.dtype.kind == "f" for value in values],
                f"{name} holds whole numbers": [value.dtype.kind == "i" for value in values],
            }
        else:
            tests = {f"{name} = 0": [value == 0 for value in values]}
        for condition, holds in tests.items():
            if holds == right:
                return f"Of the examples tried, it is right only when {condition}."
    return f"It is right on {sum(right)} of the {len(right)} examples tried."
