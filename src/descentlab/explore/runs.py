"""Runs of gradient descent, by the built-in maths or by the learner's code.

A run is computed a little at a time, so that slow code never holds up a slider.
"""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from descentlab import maths
from descentlab.explore import learner
from descentlab.explore.dataset import Dataset
from descentlab.explore.learner import Code, Function, Nonsense
from descentlab.maths import Array

Pair = tuple[float, float]

BLOWN_UP = 1e150  # a run ends at this cost, before anything can overflow
FEWEST = 100  # steps asked of a learner's whole descent in one call


class Run:
    """The (w, b) after each step so far, the start first."""

    def __init__(self, data: Dataset, start: Pair, alpha: float, steps: int) -> None:
        self.data, self.alpha, self.steps = data, alpha, steps
        self.points = [start]
        self.blown_up = False

    @property
    def finished(self) -> bool:
        return self.blown_up or len(self.points) > self.steps

    @property
    def path(self) -> Array:
        return np.array(self.points)

    def restart(self) -> None:
        del self.points[1:]
        self.blown_up = False

    def add(self, w: float, b: float) -> None:
        excess = self.data.excess(w, b)
        self.blown_up = not excess < BLOWN_UP
        if excess < BLOWN_UP * 1e80:
            self.points.append((w, b))

    def walk(self, step: Callable[[float, float], Any], seconds: float) -> "Run":
        """Take steps until the run or the time is over."""
        deadline = perf_counter() + seconds
        while not self.finished:
            self.add(*step(*self.points[-1]))
            if perf_counter() > deadline:
                break
        return self

    def walk_truly(self, seconds: float = np.inf) -> "Run":
        gradient, alpha = self.data.gradient, self.alpha

        def step(w: float, b: float) -> Pair:
            dj_dw, dj_db = gradient(w, b)
            return w - alpha * dj_dw, b - alpha * dj_db

        return self.walk(step, seconds)


class Walker:
    """Carries runs forward with whichever of the learner's functions were given.

    `descend` makes the whole run if there is one, or else `step` makes each step. Either is
    handed `gradient`. A faulty one is replaced by the built-in maths.
    """

    def __init__(
        self,
        data: Dataset,
        gradient: Function | None = None,
        step: Function | None = None,
        descend: Function | None = None,
    ) -> None:
        self._data = data
        self._lent: tuple[Array, ...] = (data.x, data.y)  # the examples that the code now holds
        self._pace = np.inf  # seconds for each step of `descend`, once it has been timed
        self._gradient = learner.Formula.gradient(gradient, data)
        self._step = Code("step", step if descend is None else None)
        self._descend = Code("descend", descend)
        self.codes = [self._descend, self._step, self._gradient]
        self._gradient.at(*data.best)
        working = gradient is not None and not self._gradient.problem
        self._slopes = gradient if gradient is not None and working else self._true_slopes
        # The function that is called; any others are called by it.
        self._leader = self._descend if descend else self._step if step else self._gradient
        self.theirs = self._leader is not self._gradient or working
        alpha = data.limit / 4
        if self.theirs:
            self._x, self._y = self._leader.examples(
                data, lambda x, y, w, b: self._history(x, y, (w, b), alpha, 2)[-1]
            )

    def advance(self, run: Run, seconds: float) -> None:
        """Spend about so long on the run. If the learner's code fails, it is done again truly."""
        if self.theirs:
            allowed = 1 + seconds + len(run.points) / 1000
            if self._leader.attempt(lambda: self._advance(run, seconds), allowed):
                return
            run.restart()
            seconds = np.inf
        run.walk_truly(seconds)

    def _advance(self, run: Run, seconds: float) -> Run:
        x, y = self._lent = self._x.copy(), self._y.copy()
        if self._descend.function is None:
            return run.walk(lambda w, b: self._one_step(x, y, w, b, run.alpha), seconds)
        # A whole descent cannot be resumed, so it is asked for as many steps as there is time for.
        timed = self._pace < np.inf
        steps = int(min(max(FEWEST, 4 * len(run.points), seconds / self._pace), run.steps))
        began = perf_counter()
        history = self._history(x, y, run.points[0], run.alpha, steps)
        run.restart()
        for w, b in history[1:].tolist():
            if not run.blown_up:
                run.add(*_finite(w, b))
        self._pace = (perf_counter() - began + 1e-6) / steps
        return run if timed or run.finished else self._advance(run, seconds)

    def _true_slopes(self, x: Array, y: Array, w: float, b: float) -> Any:
        """The gradient to hand to a learner's step. Called as meant, it needs no examples."""
        if x is self._lent[0] and y is self._lent[1]:
            return self._data.gradient(w, b)
        return maths.gradient(x, y, w, b)

    def _history(self, x: Array, y: Array, start: Pair, alpha: float, steps: int) -> Array:
        if self._descend.function is None:
            history = [start]
            for _ in range(steps):
                history.append(self._one_step(x, y, *history[-1], alpha))
            return np.array(history)
        value = self._descend.function(x, y, *start, alpha, steps, self._slopes)
        wanted = f"{steps + 1:,} pairs (w, b): the start, then one for each of {steps:,} steps"
        return learner.numbers(value, (steps + 1, 2), wanted, finite=False)

    def _one_step(self, x: Array, y: Array, w: float, b: float, alpha: float) -> Pair:
        if self._step.function is not None:
            return _pair(self._step.function(x, y, w, b, alpha, self._slopes), "w, b")
        dj_dw, dj_db = _pair(self._slopes(x, y, w, b), "dj_dw, dj_db")
        return w - alpha * dj_dw, b - alpha * dj_db


def _pair(value: Any, names: str) -> Pair:
    usual = type(value) is tuple and len(value) == 2
    if not (usual and isinstance(value[0], float) and isinstance(value[1], float)):
        value = learner.numbers(value, (2,), f"a pair of numbers, ({names})")
    return _finite(float(value[0]), float(value[1]))


def _finite(first: float, second: float) -> Pair:
    if not abs(first) + abs(second) < np.inf:
        raise Nonsense("NaN or infinity, where the picture needs numbers")
    return first, second
