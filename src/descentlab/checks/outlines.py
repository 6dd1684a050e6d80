"""Mistakes that show in the shape or size of a result, whatever its exact numbers.

An exercise opts in by listing a mistake with one of these ids.
"""

import numpy as np

from descentlab.checks.evidence import Clues, Finding, Run
from descentlab.checks.model import Exercise
from descentlab.checks.values import as_array, close, numbers_in


def blown_up(run: Run) -> bool:
    return any(not abs(number) < 1e12 for number in numbers_in(run.got))


def by_outline(exercise: Exercise, runs: list[Run], clues: Clues) -> list[Finding]:
    run = runs[0]
    several = isinstance(run.want, tuple) and type(run.got) is list
    pairs = list(zip(run.got, run.want, strict=False)) if several else [(run.got, run.want)]
    shapes = [getattr(as_array(got), "shape", ()) for got, want in pairs if np.ndim(want) == 0]
    flat = np.ndim(run.case[0]) == 1
    one_each = flat and np.shape(run.case[0]) in shapes
    square = getattr(as_array(run.got), "shape", ()) == np.shape(run.case[0]) * 2
    seen = {
        "broadcast-column": flat and clues.show("column !loop") and (square or clues.show("table")),
        "wrong-loop-variable": clues.show("stale-counter"),
        "missing-index": one_each and clues.show("loop accumulates !column"),
        "missing-sum": one_each and clues.show("!adds !loop !column"),
        "square-of-sum/zero": clues.show("!loop") and all(map(blown_up, runs)),
        "descent-diverged": clues.show("loop") and any(map(blown_up, runs)),
        "stopped-early": clues.show("loop") and all(close(r.got, r.want, 0.02) for r in runs),
        "solver-extras": any(type(got) is list and as_array(got) is None for got, _ in pairs),
    }
    known = [mistake for mistake in exercise.mistakes if seen.get(mistake.id)]
    return [clues.finding(m.id.partition("/")[0], m.why, m.at) for m in known[:1]]
