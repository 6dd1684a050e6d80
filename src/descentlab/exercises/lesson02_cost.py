"""The exercises of 02_cost."""

from typing import Any

import numpy as np

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.model import Case, Exercise, Mistake, Slips
from descentlab.exercises import given, sums_mistakes, sums_model

LESSON = "02_cost"

# Floats and ints, one example and several, errors of both signs, b = 0, and tiny values in
# which rounding shows.
LINES: list[Case] = [
    ([1.0, 2.0, 4.0], [2.0, 2.0, 7.0], 2.0, 1.0),
    ([2, 1, 5, 3], [4, 1, 3, 6], 0.5, 1.25),
    ([3.0], [4.0], -1.0, 2.0),
    ([-1.5, 3.0], [2.0, 5.5], 3.0, 0.0),
    ([0.013, -0.007, 0.0, 0.029, 0.011], [0.004, 0.017, -0.01, 0.02, -0.031], 1 / 3, -0.002),
]

# A second case with one example and with b = 0, so that "right only when..." is no coincidence.
PROBES = [*LINES, ([2], [7], -1.5, 0.0)]

COMPUTE_COST = Exercise(
    "compute_cost", LESSON, "x, y, w, b",
    result="the cost",
    reference=maths.cost, cases=PROBES, draw=Draw.line,
    model=sums_model.cost, mistakes=sums_mistakes.COST,
)  # fmt: skip


def _surface(x: Any, y: Any, ws: Any, bs: Any) -> Any:
    """The cost, up to a factor, with a row for each w and a column for each b."""
    return ((ws[:, None, None] * x + bs[None, :, None] - y) ** 2).sum(axis=2)


def _best_pair(slips: Slips, x: Any, y: Any, ws: Any, bs: Any) -> Any:
    costs = _surface(x, y, ws, bs)
    if "swapped-arguments" in slips:
        costs = _surface(x, y, bs, ws).T
    if "return-inside-loop" in slips:
        costs = costs[:1, : slips["return-inside-loop"]]
    if "pairs-in-step" in slips:
        costs = np.where(np.eye(*costs.shape), costs, np.inf)
    if "best-reset" in slips:
        costs[:-1] = np.inf
    place = costs.argmax() if "comparison-reversed" in slips else costs.argmin()
    row, column = divmod(place, costs.shape[1])
    if "returns-the-cost" in slips:
        return costs.min() / (2 * len(x))
    return (row, column) if "index-not-value" in slips else (ws[row], bs[column])


def _grid(draw: Draw) -> Case:
    while True:
        x, y = draw.examples()
        ws, bs = draw.rng.uniform(-6, 6, 3), draw.rng.uniform(-6, 6, 2)
        least, second = np.sort(_surface(x, y, ws, bs), axis=None)[:2]
        if second > 1.001 * least:
            return x, y, ws, bs


NOT_UPDATED = (
    "The last one tried is always chosen. When you find a better one, remember its cost as well, "
    "so that the next has something to beat; and return the best, not the loop's own variable."
)
REVERSED = "The one of greatest cost is chosen. Look at which way your comparison points."
RETURNS_COST = "It gives the cost itself. Return what gave that cost."
RETURNS_INDEX = "It gives a position in the list. Return what stands at that position."
NEVER_BEATEN = (
    "Nothing is ever chosen. The cost to beat must start higher than any real cost, and a lower "
    "cost must win the comparison."
)

EXERCISES = [
    Exercise(
        "residuals", LESSON, "x, y, w, b",
        result="the right result",
        reference=maths.errors, cases=PROBES, draw=Draw.line,
        model=sums_model.residuals, mistakes=sums_mistakes.RESIDUALS,
    ),
    COMPUTE_COST,
    Exercise(
        "grid_search", LESSON, "x, y, w_values, b_values, cost",
        result="the best pair", parts=("w", "b"), helpers={"cost": given.cost},
        reference=lambda *case: _best_pair({}, *case),
        cases=[
            ([1.0, 2.0], [3.0, 5.0], [1.0, 2.0, 4.0], [1.0, 3.0]),
            ([1, 2, 4], [9, 7, 2], [-2, 0], [0, 5, 11]),
            ([3.0], [-9000.0], [0.5, 1.5, -2.5], [4.0, -1.25, 2.0]),
            ([0.1, 0.3], [0.05, 0.1], [0.9, 1 / 3, 0.1, 0.0], [0.3, 0.01]),
        ],
        draw=_grid, sizes=(1, 7, 30), model=_best_pair,
        mistakes=[
            Mistake("best-not-updated", NOT_UPDATED, like=lambda x, y, ws, bs: (ws[-1], bs[-1])),
            Mistake("comparison-reversed", REVERSED),
            Mistake("never-chosen", NEVER_BEATEN, like=lambda *case: None,
                    needs="return compares"),
            Mistake("return-inside-loop", "The search ends before every pair is tried. Look at "
                    "how far the `return`{line} is indented.", forms=(None, 1), at="return"),
            Mistake("pairs-in-step", "Each w is tried with only one b, as `zip` does. Every w "
                    "has to meet every b."),
            Mistake("best-reset", "Only the pairs with the last w count. Set the cost to "
                    "beat once, before both loops."),
            Mistake("swapped-arguments", "`cost` is given b where w belongs, and w for b."),
            Mistake("returns-the-cost", RETURNS_COST),
            Mistake("index-not-value", RETURNS_INDEX),
        ],
    ),
]  # fmt: skip
