"""The figures on the class report, worked out from the students' results."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

from descentlab.data import DataError, normal_key
from descentlab_course.results import Mark, Result, Status

TEACH_AGAIN = Fraction(1, 5)  # the share of the class that has to miss an exercise
MOST_BARS = 20


@dataclass(frozen=True)
class Mistake:
    id: str
    exercise: str
    count: int
    example: Mark


@dataclass(frozen=True)
class Exercise:
    name: str
    manual: bool
    max_score: float
    scores: list[float]  # of those who have one
    mistakes: list[Mistake]  # the commonest first

    @property
    def missed(self) -> int:
        return sum(score < self.max_score for score in self.scores)

    @property
    def pass_rate(self) -> float:
        return 1 - self.missed / len(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)


@dataclass(frozen=True)
class Spread:
    final: bool  # False while marking is unfinished: then only the automatic marks count
    scores: list[float]
    out_of: float

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def bars(self) -> list[tuple[int, int]]:
        """Each bar's lowest score, and how many students have that or more, short of the next."""
        top = max(self.out_of, *self.scores)
        width = max(1, math.ceil(top / MOST_BARS))
        counts = Counter(int(round(score, 6) // width) for score in self.scores)
        return [(bar * width, counts[bar]) for bar in range(int(round(top, 6) // width) + 1)]


@dataclass(frozen=True)
class SharedKey:
    key: str
    public: bool
    students: list[Result]


def exercises(graded: list[Result]) -> list[Exercise]:
    """In the order of the lesson."""
    cells: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for result in graded:
        for mark in result.marks:
            cells[mark.notebook, mark.name].append(mark)
    several = len({notebook for notebook, _ in cells}) > 1
    return [
        _exercise(f"{notebook}: {name}" if several else name, marks)
        for (notebook, name), marks in cells.items()
    ]


def teach_again(exercises: list[Exercise]) -> list[Exercise]:
    """The three tests that most students missed, if enough of them did."""
    hard = [
        exercise
        for exercise in exercises
        if not exercise.manual and exercise.missed >= TEACH_AGAIN * len(exercise.scores) > 0
    ]
    return sorted(hard, key=lambda exercise: exercise.pass_rate)[:3]


def spread(scored: list[Result]) -> Spread:
    if all(result.status == Status.GRADED for result in scored):
        return Spread(True, [result.score or 0.0 for result in scored], scored[0].max_score)
    tests = [[mark for mark in result.marks if not mark.manual] for result in scored]
    scores = [max(0.0, sum(mark.score or 0.0 for mark in marks)) for marks in tests]
    return Spread(False, scores, sum(mark.max_score for mark in tests[0]))


def shared_keys(results: list[Result], public: list[str]) -> list[SharedKey]:
    """The project keys that give two students the same data, or the walkthrough's data."""
    users: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        try:
            users[normal_key(result.given.get("key"))].append(result)
        except DataError:
            continue  # no key, and so no data
    known = {normal_key(key) for key in public}
    return [
        SharedKey(key, key in known, students)
        for key, students in users.items()
        if len(students) > 1 or key in known
    ]


def _exercise(name: str, marks: list[Mark]) -> Exercise:
    makers: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        for mistake in dict.fromkeys(mark.mistakes):
            makers[mistake].append(mark)
    mistakes = [
        Mistake(mistake, name, len(made), min(made, key=_plainness))
        for mistake, made in makers.items()
    ]
    mistakes.sort(key=lambda mistake: -mistake.count)
    scores = [mark.score for mark in marks if mark.score is not None]
    return Exercise(name, marks[0].manual, marks[0].max_score, scores, mistakes)


def _plainness(mark: Mark) -> tuple[bool, int, int]:
    """The best example has some code, no other mistake, and little else."""
    return not mark.answer.strip(), len(mark.mistakes), len(mark.answer)
