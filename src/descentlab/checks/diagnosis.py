"""Work out why an answer is wrong: a named cause where one fits, otherwise what was seen."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from descentlab.checks.crashes import CARET, PLACEHOLDER, UNWRITTEN, explain_crash, explain_overrun
from descentlab.checks.evidence import Clues, Finding, Run, read_runs
from descentlab.checks.matching import Matcher, rounding_step
from descentlab.checks.model import Exercise, Trial
from descentlab.checks.outlines import blown_up, by_outline
from descentlab.checks.patterns import describe
from descentlab.checks.unreturned import explain_none
from descentlab.checks.values import as_array, close, numbers_in

FLOOR = "`//`{line} divides and then rounds down to a whole number. Ordinary division is `/`."
ROUNDED = (
    "The result is rounded{line}. Return every digit, because later steps build on this value; "
    "round only when you print."
)
ONE_PASS = (
    "The function stops after one pass of the loop. Look at how far the `return`{line} is indented."
)


def explain(
    exercise: Exercise, trial: Trial, runs: list[Run], clues: Clues
) -> tuple[Run, list[Finding]]:
    """The run to show as the example, and what to say about it."""
    example = next((run for run in runs if not run.right), runs[0])
    changed = next((run.changed for run in runs if run.changed), "")
    found: list[Finding] = []
    if changed:  # writing into an array of whole numbers truncates, which is no second mistake
        floats = [r for r in runs if all(getattr(v, "dtype", float) != np.int_ for v in r.case)]
        runs = floats or runs
    if crash := explain_crash(exercise, runs, clues):
        example, found = crash[0], [crash[1]]
    elif not all(run.right for run in runs):
        if all(run.got is None and not run.error for run in runs):
            # With no values to go by, a global is blamed only if it stands in for the data.
            stands_in = clues.unread or any("train" in name for name in clues.globals)
            found = _globals(exercise, trial, clues)[:1] if clues.globals and stands_in else []
            found += _causes(exercise, runs, clues)
        elif clues.globals and (clues.unread or not _exact(exercise, runs, clues)):
            found = _globals(exercise, trial, clues)
        else:
            found = _causes(exercise, runs, clues)
    if changed:
        why = (
            f"It changes the `{changed}` that it is given, so the caller's own data is different "
            "afterwards. Assigning to an element, or an operator such as `-=`, alters the "
            "original; put the result under a new name."
        )
        found = [each for each in found if each.id != "integer-output-array"]
        found.append(Finding("mutates-input", why))
    elif not found and not example.error:
        found = describe(exercise, trial, runs, clues)
    if [each.id for each in found] in ([None], ["descent-diverged"]):
        example = next(filter(blown_up, runs), example)
    return example, found


def _exact(exercise: Exercise, runs: list[Run], clues: Clues) -> bool:
    """Whether one known mistake accounts for every value, so that a global is not to blame."""
    matcher = Matcher(exercise, clues)
    return bool(matcher.find(runs, matcher.singles()))


def _globals(exercise: Exercise, trial: Trial, clues: Clues) -> list[Finding]:
    names = " and ".join(f"`{name[:30]}`" for name in list(clues.globals)[:3])
    why = (
        f"It reads {names} from the notebook{{line}}, so it can be right only for that data. "
        "Work everything out from the function's own arguments."
    )
    found = [Finding("uses-global", why, next(iter(clues.globals.values())))]
    if clues.without_globals is not None:
        runs = read_runs(exercise, trial, clues.without_globals)
        if not any(run.error for run in runs) and not all(run.right for run in runs):
            matcher = Matcher(exercise, clues)
            more = matcher.find(runs, matcher.singles()) or []
            found += [each for each in more if not str(each.id).startswith("hard-coded")]
    return found


def _causes(exercise: Exercise, runs: list[Run], clues: Clues) -> list[Finding]:
    returned = [run for run in runs if not run.error]
    overrun = explain_overrun(runs, clues)
    if len(returned) < 2 or all(run.right for run in returned):
        return [overrun] if overrun else []
    # A wrong run rules most explanations out at once, so it goes first.
    returned.sort(key=lambda run: run.right)
    matcher = Matcher(exercise, clues)
    numbers = numbers_in([run.got for run in returned])
    constant = all(run.got == returned[0].got for run in returned)
    if not any(numbers) and len(clues.unread) >= min(2, len(exercise.inputs)):
        return [Finding("unfilled-blank", UNWRITTEN)]
    if all(run.got is None for run in returned):
        known = matcher.find(returned, matcher.singles())
        return known or explain_none(matcher, returned, clues)
    if "placeholder" in clues.signs and _has_gap([run.got for run in returned]):
        return [clues.finding("unfilled-blank", PLACEHOLDER, "placeholder")]
    if "floor" in clues.signs and all(r.right or set(numbers_in(r.got)) == {0} for r in returned):
        return [clues.finding("integer-division", FLOOR, "floor")]
    if numbers and not any(numbers) and clues.unread:
        return [Finding("unfilled-blank", UNWRITTEN)]
    typed = all(n in clues.numbers and n not in (-1, 0, 1) for n in numbers)
    if any(numbers) and (constant + typed + bool(clues.unread) >= 2):
        why = (
            "Its result does not follow from what it is given. Work the result out from the "
            "arguments; a typed-in value fits only one set of data."
        )
        return [Finding("hard-coded-value", why)]
    if _sometimes_nothing(returned):
        why = "On some paths it reaches no `return`, and so gives `None`. Every path needs one."
        return [Finding("missing-return", why)]
    found = _by_values(matcher, returned, clues)
    if found is not None:
        return found
    if "empty" in clues.signs and (found := matcher.find(_tidied(returned), matcher.singles())):
        return found
    if found := by_outline(exercise, returned, clues):
        return found
    if _floored(returned, clues):
        return [clues.finding("integer-division", FLOOR, "floor")]
    if "caret" in clues.signs and not isinstance(runs[0].want, bool):
        return [clues.finding("caret-for-power", CARET, "caret")]
    if "one-pass" in clues.signs:
        return [clues.finding("return-inside-loop", ONE_PASS, "return")]
    if "overwritten" in clues.signs and clues.unread:
        why = "An argument is replaced{line} before it is used, so what was passed in is lost."
        return [clues.finding("hard-coded-value", why, "overwritten")]
    return [overrun] if overrun else []


def _sometimes_nothing(runs: list[Run]) -> bool:
    return isinstance(runs[0].want, bool) and all(run.right or run.got is None for run in runs)


def _tidied(runs: list[Run]) -> list[Run]:
    """The runs with 0 for each wrong entry, since `np.empty` leaves rubbish in unfilled places."""
    tidied = []
    for run in runs:
        got = as_array(run.got)
        if got is not None and isinstance(run.want, np.ndarray) and got.shape == run.want.shape:
            run = replace(run, got=np.where(np.isclose(got, run.want), got, 0).tolist())
        tidied.append(run)
    return tidied


def _floored(runs: list[Run], clues: Clues) -> bool:
    """Whether `//` shaped the values: half are whole, or whole over a small count such as 2m.

    Where an argument is a count, such as a batch size, `//` has honest uses and is not blamed.
    """
    arguments = zip(*(run.case for run in runs), strict=True)
    if any(all(type(value) is int for value in values) for values in arguments):
        return False
    numbers = numbers_in([run.got for run in runs if not run.right])
    simple = sum(n * 120 % 1 < 1e-6 or n * 120 % 1 > 1 - 1e-6 for n in numbers)
    return "floor" in clues.signs and 2 * simple >= len(numbers) > 0


def _has_gap(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_gap, value))
    return value in (None, {"object": "ellipsis"}) or (type(value) is float and math.isnan(value))


def _by_values(matcher: Matcher, runs: list[Run], clues: Clues) -> list[Finding] | None:
    """The simplest explanation wins: one mistake, then rounding, then two."""
    found = matcher.find(runs, matcher.singles())
    if found is not None:
        return found
    step = rounding_step(runs)
    coarse = clues.finding("rounded-result", ROUNDED, "round")
    if _floored(runs, clues):
        step, coarse = 1.0, clues.finding("integer-division", FLOOR, "floor")
    elif step is None and "round" in clues.signs:
        step = 0.05 * max(abs(number) for number in numbers_in(runs[0].want))
    elif not (clues.show("round") or clues.show("int") or (step and step < 1e-2)):
        step = None

    def roughly(run: Run, value: Any) -> bool:
        return close(run.got, value, 1e-9, step or 0)

    if step and all(roughly(run, run.want) for run in runs):
        return [coarse]
    by_part = matcher.find_by_part(runs)
    if by_part and len(by_part) == 1:
        return by_part
    found = matcher.find(runs, matcher.usual_pairs())
    if found is None and step and (rough := matcher.find(runs, matcher.singles(), roughly)):
        return [*rough, coarse]
    return (by_part or matcher.find(runs, matcher.rare_pairs())) if found is None else found
