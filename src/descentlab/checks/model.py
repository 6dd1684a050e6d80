"""How an exercise is described, and what passes between the steps of a check."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from descentlab.checks.cases import Draw
from descentlab.checks.values import close

Case = tuple[Any, ...]
# The mistakes that a model is to make: each id, with the form that it takes.
Slips = Mapping[str, Any]


@dataclass(frozen=True)
class Verdict:
    """The result of a check: whether it passed, the ids of its mistakes, and what to tell."""

    passed: bool
    mistakes: list[str]
    message: str


@dataclass(frozen=True)
class Trial:
    """The inputs of one check. It holds no expected answer, so a learner's process may see it."""

    name: str
    cases: tuple[Case, ...] = ()
    hidden: bool = False


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong, recognised by the values that it gives.

    `like` computes what an answer with this mistake returns. Without it, the exercise's model is
    run with the mistake switched on, in each of its `forms`. Where values alone cannot tell two
    mistakes apart, `needs` lists signs that the code must show, or with "!" must not. `{line}` in
    `why` becomes " on line 7", the line of the sign `at`.
    """

    id: str
    why: str
    like: Callable[..., Any] | None = None
    forms: Sequence[Any] = ("",)
    needs: str = ""
    at: str = ""
    title: str = ""
    rare: bool = False  # to save time, two rare mistakes are not tried together


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function for the learner to write: its call, its cases, its reference and its mistakes.

    `call` names the arguments in order. Those that are also keys of `helpers` are functions
    which the check hands in; cases, `draw`, `reference`, `model` and `like` hold only the others.
    """

    name: str
    lesson: str
    call: str
    reference: Callable[..., Any]
    cases: Sequence[Case]  # the visible check's, with the easiest to work by hand first
    draw: Callable[[Draw], Case]
    mistakes: Sequence[Mistake] = ()
    model: Callable[..., Any] | None = None  # model(slips, *case)
    result: str = "the answer"  # as in "...; the answer is 2.5"
    parts: Sequence[str] = ()  # the names of the values, if several are returned
    helpers: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    sizes: Sequence[int] = (1, 7, 30)
    fewest: int = 1  # examples; smaller drawn sizes are raised to this
    repeats: int = 1  # draws for each size and kind
    tolerance: float = 1e-6
    loops: bool = True  # whether loops are allowed
    allows: Sequence[str] = ()  # ready-made fits that may be called, by name
    must_call: Sequence[str] = ()  # helpers that the method requires

    @cached_property
    def parameters(self) -> list[str]:
        return [name.strip() for name in self.call.split(",")]

    @cached_property
    def inputs(self) -> list[str]:
        return [name for name in self.parameters if name not in self.helpers]

    @cached_property
    def visible(self) -> Trial:
        """The visible check. A list in a case becomes an array, of ints if it holds only ints."""
        return Trial(self.name, tuple(map(with_arrays, self.cases)))

    @cached_property
    def _visible_answers(self) -> list[Any]:
        return [self.reference(*case) for case in self.visible.cases]

    def answers(self, trial: Trial) -> list[Any]:
        """The right answer to each case."""
        if trial.hidden:
            return [self.reference(*case) for case in trial.cases]
        return self._visible_answers

    def agrees(self, got: Any, want: Any, trial: Trial) -> bool:
        """Drawn cases get more room, so that rounding cannot fail what the visible check passed."""
        if trial.hidden:
            return close(got, want, 20 * self.tolerance, 10 * self.tolerance)
        return close(got, want, self.tolerance)


class AsList(list[Any]):
    """In a case, a list that is to stay a list."""


def with_arrays(case: Case) -> Case:
    return tuple(np.array(value) if type(value) is list else value for value in case)
