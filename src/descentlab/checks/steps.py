"""A check in three steps, so that a grader can run the middle one in another process."""

from itertools import product
from typing import Any

import numpy as np

from descentlab.checks.cases import Draw, Drawn
from descentlab.checks.judging import judge_function
from descentlab.checks.model import Exercise, Trial, Verdict, with_arrays
from descentlab.checks.observing import observe_function
from descentlab.checks.registry import lookup
from descentlab.checks.values import from_plain, show, to_plain


def plan(name: str, cases: Drawn | None = None, seed: Any = None) -> Trial:
    """Choose the inputs: the visible ones, or drawn ones. With no seed they are new each time."""
    entry = lookup(name)
    if cases is not None and not isinstance(cases, Drawn):
        raise TypeError(f"cases must come from drawn(...), not be a {type(cases).__name__}")
    if not isinstance(entry, Exercise):
        return Trial(name)
    if cases is None:
        return entry.visible
    rng = np.random.default_rng(seed)
    wanted = product(cases.sizes or entry.sizes, cases.kinds, range(entry.repeats))
    draws = (Draw(rng, max(size, entry.fewest), kind) for size, kind, _ in wanted)
    return Trial(name, tuple(with_arrays(entry.draw(draw)) for draw in draws), hidden=True)


def observe(trial: Trial, answer: Any, /, **given: Any) -> dict[str, Any]:
    """Try the learner's answer, and report what it did as JSON-safe evidence."""
    entry = lookup(trial.name)
    if isinstance(entry, Exercise) and callable(answer):
        return observe_function(entry, trial, answer)
    # A whole number stays one, since it may be a key.
    keywords = {k: v if type(v) in (int, str) else to_plain(v) for k, v in given.items()}
    return {"answer": to_plain(answer), "given": keywords}


def judge(trial: Trial, evidence: Any) -> Verdict:
    """The verdict on the evidence. Malformed evidence fails; it never raises."""
    entry = lookup(trial.name)
    if isinstance(entry, Exercise):
        entry.answers(entry.visible)  # a fault in the exercise itself should raise
    try:
        if not isinstance(entry, Exercise):
            return entry.judge(from_plain(evidence["answer"]), evidence["given"])
        if "answer" not in evidence or trial.hidden:
            return judge_function(entry, trial, evidence)
        message = (
            f"{entry.name} is not a function at the moment: it is "
            f"{show(from_plain(evidence['answer']))}.\n\nA variable of the same name has replaced "
            "it. Rename that variable, and run the cell that defines the function again."
        )
        return Verdict(False, ["shadowed-name"], message)
    except Exception:
        return Verdict(False, [], f"{trial.name} did not pass: what it did could not be read.")
