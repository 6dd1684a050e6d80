"""Find the known mistakes, one or two at once, that give exactly the values returned."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

from descentlab.checks.evidence import Clues, Finding, Run
from descentlab.checks.model import Exercise, Mistake
from descentlab.checks.values import close, numbers_in

# As a mistake's `forms`: try each whole number above 2 that is typed in the learner's code.
TYPED_COUNT = ("typed count",)
# To bound the time, rare forms are paired only with this many mistakes from the top of the list.
COMMONEST = 12

Fits = Callable[[Run, Any], bool]


class Slip(NamedTuple):
    """A mistake in one of its forms. `argument` is set if it puts `form` in an argument's place."""

    mistake: Mistake
    form: Any
    argument: int | None = None

    @property
    def id(self) -> str:
        """The id to report. What follows a slash tells only the model which way is meant."""
        return self.mistake.id.partition("/")[0]


class Matcher:
    """The mistakes that could be in this answer, given the signs in its code."""

    def __init__(self, exercise: Exercise, clues: Clues) -> None:
        self.exercise, self.clues = exercise, clues
        self.slips = list(self._possible())
        first: dict[int, Slip] = {}
        for slip in self.slips:
            if not slip.mistake.rare:
                first.setdefault(id(slip.mistake), slip)
        self.usual = list(first.values())

    def _possible(self) -> Iterator[Slip]:
        exercise, clues = self.exercise, self.clues
        # Python works out 1 / 97 in advance, so a small fraction may stand for a count too.
        sizes = (round(1 / n, 6) if 1e-9 < n < 0.3 else n for n in clues.numbers)
        counts = [int(n) for n in sizes if 2 < n < 1e6 and n.is_integer()][:4]
        for mistake in exercise.mistakes:
            if clues.show(mistake.needs):
                forms = counts if mistake.forms is TYPED_COUNT else mistake.forms
                yield from (Slip(mistake, form) for form in forms)
        for i, name in enumerate(exercise.inputs):
            if name in clues.unread and isinstance(exercise.cases[0][i], int | float):
                why = (
                    f"It uses one fixed value of {name}, whatever {name} is passed in. Use the "
                    "argument in place of the number that is typed in{line}."
                )
                fixed = Mistake("hard-coded-value", why, at="overwritten", rare=True)
                typed = [n for n in clues.numbers if n or "overwritten" in clues.signs]
                yield from (Slip(fixed, number, i) for number in typed[:6])
        if len(exercise.parts) == 2:
            a, b = exercise.parts
            why = (
                f"The two values come back as ({b}, {a}). Some courses use that order; here it "
                f"is ({a}, {b}). Look at which formula goes under which name, and at their "
                "order in the `return`."
            )
            yield Slip(Mistake(_SWAPPED, why), "")

    def singles(self) -> Iterable[tuple[Slip, ...]]:
        """Each mistake alone. Two arguments that are both typed in count as one mistake."""
        fixed = combinations([slip for slip in self.slips if slip.argument is not None], 2)
        both = [(a, b) for a, b in fixed if a.argument != b.argument]
        return [*((slip,) for slip in self.slips), *both]

    def usual_pairs(self) -> Iterable[tuple[Slip, ...]]:
        return combinations(self.usual, 2)

    def rare_pairs(self) -> Iterable[tuple[Slip, ...]]:
        usual = set(map(id, self.usual))
        return product(
            self.usual[:COMMONEST], [slip for slip in self.slips if id(slip) not in usual]
        )

    def exactly(self, run: Run, value: Any) -> bool:
        return close(run.got, value, self.exercise.tolerance)

    def find(
        self, runs: list[Run], tried: Iterable[tuple[Slip, ...]], fits: Fits | None = None
    ) -> list[Finding] | None:
        """What all the explanations that fit agree on; None if none fits."""
        fits = fits or self.exactly
        found = [slips for slips in tried if all(self._gives(slips, run, fits) for run in runs)]
        if not found:
            return None
        shared = set.intersection(*({slip.id for slip in slips} for slips in found))
        named = {slip.id: slip for slip in found[0] if slip.id in shared}.values()
        return [self.clues.finding(slip.id, slip.mistake.why, slip.mistake.at) for slip in named]

    def find_by_part(self, runs: list[Run]) -> list[Finding] | None:
        """Explain each wrong value of several on its own: a slip may be in only one formula."""
        names, tolerance = self.exercise.parts, self.exercise.tolerance
        if len(names) != 2 or any(type(r.got) is not list or len(r.got) != 2 for r in runs):
            return None
        found: dict[str | None, Finding] = {}
        for i, name in enumerate(names):

            def fits(run: Run, value: Any, i: int = i) -> bool:
                return isinstance(value, tuple) and close(run.got[i], value[i], tolerance)

            if not all(fits(run, run.want) for run in runs):
                causes = self.find(runs, [s for s in self.singles() if s[0].id != _SWAPPED], fits)
                if not causes:
                    return None
                found[causes[0].id] = causes[0]._replace(why=f"Look at `{name}`. {causes[0].why}")
        return list(found.values())

    def _gives(self, slips: tuple[Slip, ...], run: Run, fits: Fits) -> bool:
        if len(slips) == 2 and slips[0].id == slips[1].id and slips[0].argument is None:
            return False
        case, switches, likes, swapped = list(run.case), {}, [], False
        for mistake, form, argument in slips:
            if argument is not None:
                case[argument] = form
            elif mistake.like:
                likes.append(mistake.like)
            elif mistake.id == _SWAPPED:
                swapped = True
            else:
                switches[mistake.id] = form
        if len(likes) + bool(switches) > 1:
            return False
        try:
            if switches and self.exercise.model:
                value = self.exercise.model(switches, *case)
            else:
                value = (likes[0] if likes else self.exercise.reference)(*case)
            return fits(run, value[::-1] if swapped else value)
        except (ArithmeticError, IndexError, TypeError, ValueError):
            return False  # code with these mistakes would have raised here, and this code did not


_SWAPPED = "swapped-return-order"


def rounding_step(runs: list[Run]) -> float | None:
    """How far off the values could be if they were rounded; None if they do not look rounded."""
    several = isinstance(runs[0].want, tuple)
    for part in range(len(runs[0].want) if several else 1):
        got = [r.got[part : part + 1] if several and type(r.got) is list else r.got for r in runs]
        numbers = numbers_in(got)
        for places in range(9):
            if any(numbers) and all(abs(round(n, places) - n) < 1e-13 for n in numbers):
                return 0.5001 * 10.0**-places if places else 1.0
    return None
