"""What a learner calls: `check`, `diagnose` and `progress`."""

import sys
from collections.abc import Mapping
from typing import Any

from descentlab.checks.cases import Drawn
from descentlab.checks.model import Exercise, Verdict
from descentlab.checks.registry import entries
from descentlab.checks.steps import judge, observe, plan
from descentlab.checks.values import show, to_plain
from descentlab.errors import CalmError
from descentlab.surroundings import being_graded

_passed: dict[str, bool] = {}  # the latest result of each check in this kernel


class CheckFailed(CalmError, AssertionError):
    """A check did not pass. A notebook shows its message alone, with no traceback."""


def diagnose(
    subject: Any, answer: Any = None, /, *, cases: Drawn | None = None, **given: Any
) -> Verdict:
    """The verdict on a function, `diagnose(predict)`, or an answer, `diagnose("name", "b")`."""
    return _verdict(subject, answer, cases, given, sys._getframe(1).f_globals)[1]


def check(subject: Any, answer: Any = None, /, *, cases: Drawn | None = None, **given: Any) -> None:
    """Say that a function or an answer is right, or raise CheckFailed with what is wrong."""
    name, verdict = _verdict(subject, answer, cases, given, sys._getframe(1).f_globals)
    if name is not None:
        _passed[name] = verdict.passed
    if not verdict.passed:
        raise CheckFailed(verdict.message)
    _print(f"✓ {verdict.message}")


def progress(lesson: str) -> None:
    """List the lesson's checks, with the latest result of each in this kernel."""
    names = [entry.name for entry in entries().values() if entry.lesson == lesson]
    if not names:
        lessons = ", ".join(sorted({entry.lesson for entry in entries().values()}))
        raise ValueError(f"There is no lesson called {lesson!r}. The lessons are {lessons}.")
    if being_graded():
        return  # a grader runs the checks its own way, and its marks are the summary
    states = {True: ("✓", "passed"), False: ("✗", "not right yet"), None: ("·", "not checked yet")}
    done = sum(_passed.get(name, False) for name in names)
    lines = [f"{lesson}: {done} of {len(names)} checks passed.", ""]
    for name in names:
        mark, words = states[_passed.get(name)]
        lines.append(f"  {mark} {name:<{max(map(len, names))}}  {words}")
    _print("\n".join(lines))


def _verdict(
    subject: Any,
    answer: Any,
    cases: Drawn | None,
    given: dict[str, Any],
    notebook: Mapping[str, Any],
) -> tuple[str | None, Verdict]:
    name = subject if isinstance(subject, str) else getattr(subject, "__name__", None)
    if not isinstance(name, str) or name not in entries():
        # A lambda, a wrapped function, or a variable that has taken an exercise's name.
        notebook = {**getattr(subject, "__globals__", {}), **notebook}
        exercises = (entry.name for entry in entries().values() if isinstance(entry, Exercise))
        bound = [each for each in exercises if each in notebook and notebook[each] is subject]
        if not bound:
            return None, Verdict(False, [], _unknown(subject, name))
        name = bound[0]
    trial = plan(name, cases)
    evidence = observe(trial, answer if isinstance(subject, str) else subject, **given)
    return name, judge(trial, evidence)


def _unknown(subject: Any, name: Any) -> str:
    from difflib import get_close_matches

    if not isinstance(name, str):
        return (
            f"There is nothing to check in {show(to_plain(subject))}.\n\nGive the function itself, "
            "with no brackets after its name, as in `check(predict)`."
        )
    near = get_close_matches(name, entries(), n=1)
    advice = f"Did you mean `{near[0]}`?" if near else "Keep the name that the exercise gives."
    return f"There is no exercise or question called {name}.\n\n{advice}"


def _print(text: str) -> None:
    """Print, even to a console that lacks some of the characters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
