"""Reach a verdict on evidence, and word it. No learner's code runs here."""

import builtins
from typing import Any

import numpy as np

from descentlab.checks.diagnosis import explain
from descentlab.checks.evidence import Clues, Finding, Run, read_line, read_runs
from descentlab.checks.model import Exercise, Trial, Verdict
from descentlab.checks.registry import mistake_title
from descentlab.checks.values import printable, show
from descentlab.frames import quoted

RULES = {
    "borrowed": (
        "ready-made-answer",
        "It calls `{name}`{line}. This exercise is about doing that step yourself, with "
        "arithmetic and any functions that are passed in as arguments.",
    ),
    "loop": (
        "uses-a-loop",
        "It loops over the examples{line}. This exercise asks for no loops or comprehensions, in "
        "your own helpers either: let NumPy work on the whole arrays at once.",
    ),
    "unused": (
        "given-function-unused",
        "It never calls `{name}`. This exercise is about the method, so the result has to come "
        "from the `{name}` that is passed in.",
    ),
}


def judge_function(exercise: Exercise, trial: Trial, evidence: dict[str, Any]) -> Verdict:
    """Raises if the evidence is malformed."""
    runs = read_runs(exercise, trial, evidence["runs"])
    all_right = all(run.right and not run.changed for run in runs)
    if all_right and evidence["broke"] is None:
        kind = "freshly drawn examples" if trial.hidden else "examples"
        return Verdict(True, [], f"{exercise.name} is right on all {len(runs)} {kind}.")
    opening = "Its values are right, but not its method."
    findings: list[Finding] = []
    if not all_right:
        with np.errstate(all="ignore"):
            example, findings = explain(exercise, trial, runs, Clues(evidence.get("clues", {})))
        opening = _on_drawn(example) if trial.hidden else _example(exercise, example)
    if evidence["broke"] is not None:
        rule, name, place = evidence["broke"]
        if all_right or rule != "unused":
            mistake, why = RULES[rule]
            name = printable(name)[:60]
            findings.append(Finding(mistake, why.replace("{name}", name), read_line(place)))
    mistakes = list(dict.fromkeys(each.id for each in findings if each.id))
    if trial.hidden:
        # What was seen could give the inputs away, and so could any text from the learner's side.
        findings = [Finding(None, f"Likely cause: {mistake_title(each)}.") for each in mistakes]
    if mistakes == ["unfilled-blank"]:
        return Verdict(
            False, mistakes, f"{exercise.name} is not finished yet.\n\n{_say(findings[0])}"
        )
    lines = [opening, *map(_say, findings)]
    if len(mistakes) > 1:
        lines = [f"{opening}\nThere seem to be {len(mistakes)} things to put right."]
        lines += [f"\n{number}. {_say(each)}" for number, each in enumerate(findings, 1)]
    return Verdict(False, mistakes, f"{exercise.name} is not right yet.\n\n" + "\n".join(lines))


def _say(finding: Finding) -> str:
    if finding.line is None:
        return finding.why.replace("{line}", "")
    number, text = finding.line
    why = finding.why.replace("{line}", f" on line {number}")
    return f"{why}\n{quoted(number, text)}" if text else why


def _example(exercise: Exercise, run: Run) -> str:
    given = ", ".join(
        f"{n} = {show(v, 10)}" for n, v in zip(exercise.inputs, run.case, strict=True)
    )
    if run.error in ("endless", "input"):
        return f"For {given} it had to be stopped."
    if run.error:
        where = f" on line {run.line[0]}" if run.line else ""
        return (
            f"For {given} Python stopped{where} with {run.error}: {run.detail}\n"
            f"For that example {exercise.result} is {show(run.want)}."
        )
    if run.right:
        return f"For {given} it returned the right result, but it has a side effect."
    got = _bracketed_like(run.got, run.want)
    digits = next((d for d in (4, 7) if show(got, d) != show(run.want, d)), 10)
    return (
        f"For {given} it returned {show(got, digits)}; "
        f"{exercise.result} is {show(run.want, digits)}."
    )


def _bracketed_like(got: Any, want: Any) -> Any:
    """Evidence has only lists. Show them as tuples wherever the right answer has tuples."""
    if not (isinstance(got, list) and isinstance(want, list | tuple) and want):
        return got
    return tuple(got) if isinstance(want, tuple) else [_bracketed_like(g, want[0]) for g in got]


def _on_drawn(run: Run) -> str:
    what = "did not give the right result"
    if run.error:
        known = run.error.endswith("Error") and hasattr(builtins, run.error)
        what = f"raised {run.error}" if known else "did not run to its end"
    return (
        f"On freshly drawn inputs it {what}. It has to work for any data, not only for the "
        "examples in the visible check."
    )
