"""Explain a function that gives None. What it printed or kept may show a second mistake."""

import re
from itertools import permutations
from typing import Any

from descentlab.checks.crashes import PLACEHOLDER
from descentlab.checks.evidence import Clues, Finding, Run
from descentlab.checks.matching import Matcher
from descentlab.checks.values import close, numbers_in

PRINTS = (
    "It prints its result{line} but does not return it. `print` shows a value to you; only "
    "`return` hands it to the code that called the function."
)
NO_RETURN = (
    "Nothing is handed back. A function gives `None` unless it reaches a `return` with a value."
)
_NUMBER = re.compile(r"-?\d+\.?(\d*)(?:e[-+]?\d+)?")
# A variable that seems to have one of these mistakes may just be a stage on the way to the result.
_STAGES = ("missing-", "one-gradient", "sign-", "extra-", "unfilled-", "wrong-loop", "overwrite-")


def explain_none(matcher: Matcher, runs: list[Run], clues: Clues) -> list[Finding]:
    slips = [each for each in matcher.singles() if each[0].id != "swapped-return-order"]
    prints = clues.finding("print-instead-of-return", PRINTS, "print")
    if all(_printed(run, run.want) for run in runs):
        return [prints]
    # One print, though NumPy may spread a long array over several lines.
    once = len({run.printed.count("\n") - run.printed.count("\n ") for run in runs}) == 1
    if once and clues.show("prints-last") and all(_NUMBER.search(run.printed) for run in runs):
        return [prints, *(matcher.find(runs, slips, _printed) or [])]
    if clues.show("return placeholder"):
        return [clues.finding("unfilled-blank", PLACEHOLDER, "placeholder")]
    second = None
    if not all(_kept(run, run.want) for run in runs):
        second = matcher.find(runs, [s for s in slips if not s[0].id.startswith(_STAGES)], _kept)
        if not second and clues.show("!discards !print"):
            second = matcher.find(runs, slips, _kept_last)
    return [Finding("missing-return", NO_RETURN), *(second or [])]


def _printed(run: Run, value: Any) -> bool:
    """Whether every number of the value was printed, to however many places."""
    shown = [(float(n[0]), 0.5001 * 10.0 ** -len(n[1])) for n in _NUMBER.finditer(run.printed)]
    return all(any(close(s, n, 1e-6, gap) for s, gap in shown[-200:]) for n in numbers_in(value))


def _kept(run: Run, value: Any, among: int | None = None) -> bool:
    """Whether the value is in a variable, or a pair of values in two."""
    held = run.locals[:among]
    pairs = map(list, permutations(held, 2)) if isinstance(value, tuple) else []
    return any(close(each, value, 1e-9) for each in (*held, *pairs))


def _kept_last(run: Run, value: Any) -> bool:
    return _kept(run, value, 2 if isinstance(value, tuple) else 1)
