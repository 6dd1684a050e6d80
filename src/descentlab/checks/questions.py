"""Questions whose answer is a letter or a number."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from descentlab.checks.model import Verdict
from descentlab.checks.values import close, numbers_in, printable, show


@dataclass(frozen=True, eq=False)
class Choice:
    """A multiple-choice question. Every letter has an explanation, the right one too."""

    name: str
    lesson: str
    right: str
    explanations: Mapping[str, str]

    def __post_init__(self) -> None:
        if self.right not in self.explanations:
            raise ValueError(f"{self.name}: the right letter, {self.right!r}, has no explanation")

    def judge(self, answer: Any, given: Mapping[str, Any]) -> Verdict:
        typed = answer.strip().strip("().'\" ").lower() if isinstance(answer, str) else None
        letter = next((each for each in self.explanations if each.lower() == typed), None)
        if letter is None:
            letters = ", ".join(f'"{each}"' for each in self.explanations)
            return _unanswered(self.name, answer, f"one letter in quotes: {letters}")
        why = self.explanations[letter]
        if letter == self.right:
            return Verdict(True, [], f"{self.name} is right. {why}")
        return Verdict(False, [f"chose-{typed}"], f"{self.name} is not right yet.\n\n{why}")


@dataclass(frozen=True, eq=False)
class Number:
    """A question answered by a number or a tuple of them, within a relative tolerance.

    `slips` maps wrong values to their explanations. It and `value` may each be a function of the
    keywords given to `check`.
    """

    name: str
    lesson: str
    value: Any
    tolerance: float
    slips: Mapping[Any, str] | Callable[..., Mapping[Any, str]] = field(default_factory=dict)

    def judge(self, answer: Any, given: Mapping[str, Any]) -> Verdict:
        heading = f"{self.name} is not right yet.\n\n"
        try:
            want = self.value(**given) if callable(self.value) else self.value
            slips = self.slips(**given) if callable(self.slips) else self.slips
        except (TypeError, ValueError) as error:
            return Verdict(False, [], f"{heading}It could not be checked: {printable(error)}")
        several = isinstance(want, tuple)
        parts = answer if several and isinstance(answer, list) else [answer]
        if len(parts) != len(numbers_in(want)) or not all(type(p) is float for p in parts):
            form = f"{len(want)} numbers, with commas between" if several else "a number"
            comma = isinstance(answer, list) and len(answer) == 2 and not several
            how = "with a decimal point in place of a comma" if comma else "without quotes"
            return _unanswered(self.name, answer, f"{form}, {how}")
        if close(answer, want, self.tolerance):
            return Verdict(True, [], f"{self.name} is right.")
        said = f"{heading}You answered {show(tuple(parts) if several else answer, 8)}. "
        for number, (slip, why) in enumerate(slips.items(), 1):
            if close(answer, slip, self.tolerance):
                fixed = isinstance(slip, int | float) and not callable(self.slips)
                return Verdict(
                    False, [f"answered-{slip:g}" if fixed else f"known-slip-{number}"], said + why
                )
        near = close(answer, want, self.tolerance + 0.02)
        advice = "That is close: keep more digits." if near else "Go through your working again."
        return Verdict(False, [], said + advice)


def _unanswered(name: str, answer: Any, form: str) -> Verdict:
    empty = answer is None or answer == {"object": "ellipsis"}
    if empty or (isinstance(answer, str) and not answer.strip("_ ")):
        return Verdict(False, ["unfilled-blank"], f"{name} has no answer yet.\n\nGive {form}.")
    return Verdict(
        False, [], f"{name} is not right yet.\n\nYou gave {show(answer)}. It needs {form}."
    )
