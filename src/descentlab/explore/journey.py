"""A run as the pictures need it: kept between slider steps, beside the true run, and drawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from descentlab.explore import learner
from descentlab.explore.dataset import Dataset
from descentlab.explore.learner import Code, Formula
from descentlab.explore.panels.contours import ContourMap, Trail
from descentlab.explore.panels.curves import CostCurves, Curve
from descentlab.explore.panels.surface import Surface, SurfaceTrail
from descentlab.explore.rounding import shown
from descentlab.explore.runs import Pair, Run, Walker
from descentlab.explore.verdicts import verdict
from descentlab.maths import Array

FIRST_SECONDS = 0.6  # of computing for the first picture, which is also the still one
SECONDS = 0.04  # for each later one


@dataclass(frozen=True)
class Moment:
    """Where a run is at one step."""

    step: int
    w: float
    b: float
    cost: float

    def __str__(self) -> str:
        w, b, cost = map(shown, (self.w, self.b, self.cost))
        return f"Step {self.step:,}: w = {w}, b = {b}, J = {cost}"


class Journey:
    """The run for the latest α and start. Call `follow` before anything else."""

    def __init__(self, data: Dataset, walker: Walker, cost: Formula, steps: int) -> None:
        self._data, self._walker, self._cost, self._steps = data, walker, cost, steps
        self._asked: tuple[float, Pair] | None = None
        # A cost curve is smooth after its first steps, so a few dozen points draw it.
        spread = [np.arange(12), np.geomspace(1, steps, 24), np.linspace(0, steps, 30)]
        self._marks = np.unique(np.concatenate(spread).round().astype(int))

    def follow(self, alpha: float, start: Pair) -> None:
        """Begin a new run if α or the start has changed, and carry on with an unfinished one."""
        seconds = FIRST_SECONDS if self._asked is None else SECONDS
        if (alpha, start) != self._asked:
            self._asked = (alpha, start)
            self.run = Run(self._data, start, alpha, self._steps)
        elif self.run.finished:
            return
        self._walker.advance(self.run, seconds)
        self.path = self.true_path = self.run.path
        if self._walker.theirs:
            steps = self._steps if self.run.finished else len(self.path) - 1
            self.true_path = Run(self._data, start, alpha, steps).walk_truly().path
        self.strays = not self._keeps_to(self.true_path)
        self.verdict = verdict(self.run, true=not self.strays)
        self.marks = self._marks_of(self.path)
        self.costs = self._cost.over(*self.path[self.marks].T)
        self.problems = learner.problems(*self._walker.codes, self._cost)
        true_costs = self._data.cost(*self.path[self.marks].T)
        self.differs = self.strays or not learner.agree(
            self.costs, true_costs, self._data.spread**2
        )

    def at(self, step: int) -> Moment:
        """That step, or the last one if the run ended sooner."""
        step = min(step, len(self.path) - 1)
        w, b = self.path[step].tolist()
        return Moment(step, w, b, self._cost.at(w, b))

    def truly_at(self, step: int) -> Pair:
        w, b = self.true_path[min(step, len(self.true_path) - 1)]
        return w, b

    def true_curve(self) -> tuple[Array, Array]:
        marks = self._marks_of(self.true_path)
        return marks, self._data.cost(*self.true_path[marks].T)

    def _marks_of(self, path: Array) -> Any:
        return np.append(self._marks[self._marks < len(path) - 1], len(path) - 1)

    def _keeps_to(self, true_path: Array) -> bool:
        """Whether the run is the true one, but for rounding."""
        data, shared = self._data, min(len(self.path), len(true_path))
        theirs, true = self.path[:shared], true_path[:shared]
        apart = data.excess(*(theirs - true + data.best).T)
        return bool((apart <= 1e-8 * (data.excess(*true.T) + data.spread**2)).all())


def problems(journeys: Iterable[Journey], *codes: Code) -> list[str]:
    """What went wrong in any of the runs, or since, each said once."""
    earlier = [problem for journey in journeys for problem in journey.problems]
    return list(dict.fromkeys([*earlier, *learner.problems(*codes)]))


class Track:
    """One run in each panel: its path up to the current step, and its whole cost curve."""

    def __init__(
        self,
        contours: ContourMap,
        curves: CostCurves,
        surface: Surface | None = None,
        beads: bool = False,
        **looks: Any,
    ) -> None:
        self._trails: list[Trail | SurfaceTrail] = [Trail(contours, beads, **looks)]
        if surface is not None:
            self._trails.append(SurfaceTrail(surface, **looks))
        self._curve = Curve(curves, **looks)

    def move(self, journey: Journey, step: int) -> None:
        for trail in self._trails:
            trail.move(journey.path[: step + 1])
        self._curve.move(journey.marks, journey.costs)

    def move_truly(self, journey: Journey, step: int) -> None:
        """Draw the true run wherever the journey differs from it."""
        for trail in self._trails:
            trail.line.set_visible(journey.strays)
            if journey.strays:
                trail.move(journey.true_path[: step + 1])
        self._curve.line.set_visible(journey.differs)
        if journey.differs:
            self._curve.move(*journey.true_curve())
