"""Run a learner's function on a trial's cases, and report what it did as plain data.

This is the only step of a check that runs the learner's code. What it reports is called evidence.
"""

import dis
import re
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from descentlab.checks.model import Case, Exercise, Trial
from descentlab.checks.signs import Signs, is_data
from descentlab.checks.values import from_plain, to_plain
from descentlab.frames import Place
from descentlab.guard import Outcome, error_text, undisturbed, watched

# For one call. Drawn cases are larger, and must not fail what passed the visible check.
VISIBLE_SECONDS, DRAWN_SECONDS = 1.0, 1.8
# A function that runs this many lines is repeating some, whether by `while`, `map` or recursion.
LINES_WITHOUT_A_LOOP = 50
_FITS = {"polyfit", "lstsq", "fit", "linregress", "curve_fit", "least_squares", "minimize"}
_FITS |= {"linear_regression", "pinv"}
_FOR_ITER = dis.opmap["FOR_ITER"]


def observe_function(exercise: Exercise, trial: Trial, function: Any) -> dict[str, Any]:
    """A run for each case; and, only if something is wrong, clues to the cause."""
    with undisturbed():
        runs, outcomes = _run_all(exercise, trial, function)
        evidence: dict[str, Any] = {"runs": runs, "broke": _broken_rule(exercise, outcomes)}
        if getattr(function, "__module__", None) == "descentlab.maths":
            evidence["broke"] = ["borrowed", "descentlab.maths", None]
        if not all(
            len(run) == 1 and "value" in run and exercise.agrees(from_plain(run["value"]), w, trial)
            for run, w in zip(runs, exercise.answers(trial), strict=False)
        ):
            evidence["clues"] = _clues(exercise, trial, function, runs, outcomes)
    return evidence


def _run_all(
    exercise: Exercise, trial: Trial, function: Any, prepare: Callable[..., Any] | None = None
) -> tuple[list[dict[str, Any]], list[Outcome]]:
    runs, outcomes = [], []
    for case in trial.cases:
        copies = [v.copy() if isinstance(v, np.ndarray | list) else v for v in case]
        named = {**dict(zip(exercise.inputs, copies, strict=True)), **exercise.helpers}
        _spoil_free_memory(case)
        outcome = watched(
            prepare(named) if prepare else function,
            [named[name] for name in exercise.parameters],
            DRAWN_SECONDS if trial.hidden else VISIBLE_SECONDS,
        )
        run = _report(outcome)
        if changed := _changed(exercise, case, copies):
            run["changed"] = changed
        runs.append(run)
        outcomes.append(outcome)
        if outcome.timed_out or outcome.asked_for_input:
            break
    return runs, outcomes


def _spoil_free_memory(case: Case) -> None:
    """Leave NaN where `np.empty` will look next, or it may find the last run's right answers."""
    if isinstance(case[0], np.ndarray):
        np.empty(len(case[0])).fill(np.nan)


def _report(outcome: Outcome) -> dict[str, Any]:
    if outcome.error is None:
        return {"value": to_plain(outcome.value)}
    kind = "input" if outcome.asked_for_input else type(outcome.error).__name__
    kind = "endless" if outcome.timed_out else kind
    return {"error": [kind, error_text(outcome.error), _plain_place(outcome.place)]}


def _changed(exercise: Exercise, case: Case, copies: list[Any]) -> str | None:
    for name, before, after in zip(exercise.inputs, case, copies, strict=True):
        if isinstance(before, np.ndarray):
            if before.shape != after.shape or before.tobytes() != after.tobytes():
                return name
        elif isinstance(before, list) and list(map(id, before)) != list(map(id, after)):
            return name
    return None


def _plain_place(place: Place | None) -> list[Any] | None:
    return [place.line, place.text] if place and place.line else None


def _broken_rule(exercise: Exercise, outcomes: list[Outcome]) -> list[Any] | None:
    """The stated rule of method that was broken, by the function or by a helper that it ran."""
    for outcome in outcomes:
        for (module, name), place in outcome.borrowed.items():
            package = module.partition(".")[0]
            ready_made = package in ("numpy", "scipy", "statistics") and name in _FITS
            ready_made |= package in ("sklearn", "statsmodels")
            if module == "descentlab.maths" or (ready_made and name not in exercise.allows):
                source = module if package == "descentlab" else package
                return ["borrowed", f"{source}.{name}", _plain_place(place)]
        if not exercise.loops and not outcome.timed_out:
            has_for = any(_FOR_ITER in code.co_code[::2] for code in outcome.frames)
            if has_for or outcome.lines_run > LINES_WITHOUT_A_LOOP:
                loop = Signs(list(outcome.frames), {}).places.get("loop")
                return ["loop", "", _plain_place(loop)]
    for name in exercise.must_call:
        helper = exercise.helpers[name]
        if not any((helper.__module__, helper.__name__) in each.borrowed for each in outcomes):
            return ["unused", name, None]
    return None


def _clues(
    exercise: Exercise,
    trial: Trial,
    function: Any,
    runs: list[dict[str, Any]],
    outcomes: list[Outcome],
) -> dict[str, Any]:
    frames = {code: frame for outcome in outcomes for code, frame in outcome.frames.items()}
    if not frames:
        return {}
    main = next(iter(frames))
    notebook = frames[main].f_globals
    signs = Signs(list(frames), notebook)
    for default in getattr(function, "__defaults__", None) or ():
        # `m=m_train` in the def line reads the notebook too. Small numbers may be shared by chance.
        for name in (n for n in notebook if notebook[n] is default and is_data(n, notebook)):
            if "train" in name or isinstance(default, np.ndarray):
                signs.globals.setdefault(name, Place(main.co_filename, main.co_firstlineno))
    arguments = dict(zip(main.co_varnames[: main.co_argcount], exercise.parameters, strict=False))
    for run, outcome in zip(runs, outcomes, strict=True):
        left = dict(outcome.frames[main].f_locals) if main in outcome.frames else {}
        own = [left[name] for name in dict.fromkeys(signs.latest[::-1]) if name in left]
        for rows, columns in (v.shape for v in own if isinstance(v, np.ndarray) and v.ndim == 2):
            signs.places.setdefault("column", Place("", 0))
            if rows == columns > 2:
                signs.places.setdefault("table", Place("", 0))
        if any(code is not main and code.co_name[0] != "<" for code in outcome.gave_none):
            signs.places.setdefault("helper-gave-none", Place("", 0))
        if run.get("value", 0) is None and not trial.hidden:
            run["printed"], run["locals"] = outcome.printed, list(map(to_plain, own[:12]))
        if outcome.error is not None and outcome.place is not None:
            named = re.search(r"'(\w+)'", error_text(outcome.error))
            if named and (named[1], outcome.place.line) in signs.stored:
                signs.places.setdefault("adds-to-unset", outcome.place)
    clues = {
        "signs": {sign: _plain_place(place) for sign, place in signs.places.items()},
        "numbers": sorted(set(signs.numbers))[:40],
        "globals": {name: _plain_place(place) for name, place in signs.globals.items()},
        "unread": [
            ours
            for theirs, ours in arguments.items()
            if theirs not in signs.read or theirs in signs.overwritten
        ],
    }
    if signs.globals and isinstance(function, FunctionType) and not outcomes[-1].timed_out:
        prepare = _without_globals(function, list(signs.globals))
        clues["without_globals"] = _run_all(exercise, trial, function, prepare)[0]
    return clues


def _without_globals(function: FunctionType, names: list[str]) -> Callable[..., Any]:
    """Make copies of the function in which x_train is x, m_train is len(x), and so on.

    What such a copy still gets wrong is a second mistake.
    """

    def prepare(named: dict[str, Any]) -> FunctionType:
        size = next((len(v) for v in named.values() if isinstance(v, np.ndarray)), 1)
        meanings = {"m": size, "n": size} | {name.lower(): v for name, v in named.items()}
        space = dict(function.__globals__)
        for name in names:
            for word in set(name.lower().split("_")) & set(meanings):
                space[name] = meanings[word]
        return FunctionType(
            function.__code__, space, None, function.__defaults__, function.__closure__
        )

    return prepare
