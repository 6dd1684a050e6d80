"""The exercises of 05_learning_rate."""

import math
from typing import Any

import numpy as np

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.model import AsList, Case, Exercise, Mistake, Slips
from descentlab.exercises import descent_model, given
from descentlab.exercises import lesson02_cost as search

LESSON = "05_learning_rate"
X, Y = [1.0, 2.0, 4.0], [2.0, 2.0, 7.0]


def _diverging(slips: Slips, costs: Any) -> bool:
    end = costs[-1]
    start = costs[max(len(costs) - 2, 0) if "compared-with-previous" in slips else 0]
    if "any-rise" in slips and (np.diff(costs) > 0).any():
        return True
    if math.isnan(end):
        return "nan-overlooked" not in slips
    if "rise-overlooked" in slips or math.isinf(end):
        return math.isinf(end)
    if end == start:
        return "boundary-included" in slips
    return bool(end > start) != ("comparison-reversed" in slips)


def _some_costs(draw: Draw) -> Case:
    costs = AsList(map(draw.kind, draw.rng.uniform(1, 500, draw.size)))
    if draw.whole(0, 3) == 0:
        costs[-1] = (math.nan, math.inf)[draw.whole(0, 1)]
    return (costs,)


def _settled(slips: Slips, before: float, after: float, tolerance: float) -> bool:
    change = (
        (before - after) * slips["missing-abs"] if "missing-abs" in slips else abs(before - after)
    )
    if "cost-not-change" in slips:
        change = after
    if change == tolerance:
        return "boundary-included" in slips
    return (change < tolerance) != ("comparison-reversed" in slips)


def _two_costs(draw: Draw) -> Case:
    before, tolerance = draw.kind(draw.between(20, 90)), draw.between(0.001, 2)
    share = draw.between(0.1, 0.9) if draw.whole(0, 1) else draw.between(1.1, 5)
    return before, before + math.copysign(share * tolerance, draw.number()), tolerance


def _until(
    slips: Slips, x: Any, y: Any, w: float, b: float, alpha: float, tolerance: float, most: int
) -> tuple[float, float, int, str]:
    miscount = slips.get("steps-miscounted")
    ceiling, count, reason = maths.cost(x, y, w, b), 0, None
    while reason is None and count < most:
        slopes = maths.gradient(x, y, w, b)
        size = slips.get("wrong-length", math.hypot)(*slopes)
        edge = size == tolerance and "boundary-included" in slips
        if edge or (size > tolerance if "comparison-reversed" in slips else size < tolerance):
            reason = "flat"
            continue
        (w, b), count = descent_model.step(slips, x, y, w, b, alpha, slopes), count + 1
        now = maths.cost(x, y, w, b)
        if now > ceiling:
            reason = "diverged"
    count += {"flat": 1, "diverged": -1}[reason] if reason and reason == miscount else 0
    return w, b, count, reason or "out of steps"


def _a_run(draw: Draw) -> Case:
    x, y, w, b = draw.line()
    size = math.hypot(*maths.gradient(x, y, w, b))
    alpha = descent_model.safe_alpha(draw, x) * (1, 1, 30)[draw.whole(0, 2)]
    return x, y, w, b, alpha, size * 10 ** draw.between(-2, -0.2), draw.whole(3, 6)


@np.errstate(all="ignore")
def _final_costs(slips: Slips, x: Any, y: Any, alphas: Any, steps: int) -> Any:
    costs, pair = [], (0.0, 0.0)
    for alpha in alphas:
        w, b = pair if "not-reset" in slips else (0.0, 0.0)
        pair = descent_model.run(slips, x, y, w, b, alpha, steps)[-1]
        costs.append(maths.cost(x, y, *pair))
    return np.array(costs) if "nan-wins" in slips else np.nan_to_num(costs, nan=np.inf)


def _best_alpha(slips: Slips, x: Any, y: Any, alphas: Any, steps: int) -> Any:
    costs = _final_costs(slips, x, y, alphas, steps)
    place = costs.argmax() if "comparison-reversed" in slips else costs.argmin()
    return (costs if "returns-the-cost" in slips else alphas)[place]


def _rates(draw: Draw) -> Case:
    while True:
        x, y = draw.examples()
        case = x, y, descent_model.safe_alpha(draw, x) * 10 ** draw.rng.uniform(-1, 0.7, 3), 3
        least, second = np.sort(_final_costs({}, *case))[:2]
        if second > 1.001 * least + 1e-9:
            return case


_REVERSED = "The test is the wrong way round. Look at which way your comparison points."

EXERCISES = [
    Exercise(
        "is_diverging", LESSON, "costs",
        reference=lambda costs: _diverging({}, costs),
        cases=[(AsList(costs),) for costs in (
            [4.0, 9.0, 25.0], [9.0, 4.0, 1.0], [4.0, math.inf, math.nan], [4.0, 1e200, math.inf],
            [9.0, 2.0, 3.0], [4, 30, 5], [4.0, 4.0], [5.0, 8.0, 0.5], [0.25, 0.1, 0.1, 0.26],
            [8.0, 3.0, 1.0, math.nan], [7, 6],
        )],
        draw=_some_costs, sizes=(2, 7, 30), fewest=2, repeats=4, model=_diverging,
        mistakes=[
            Mistake("nan-overlooked", "A cost of `nan` slips through, because every comparison "
                    "with `nan` is False, even `== np.nan`. Ask `np.isfinite`, and turn its answer "
                    "round with `not`, since `is False` does not work on NumPy's answers."),
            Mistake("rise-overlooked", "Only costs that are not finite are caught. A run that "
                    "ends higher than it began is diverging too."),
            Mistake("comparison-reversed", _REVERSED),
            Mistake("compared-with-previous", "The last cost is compared with the one before it. "
                    "Compare it with the first."),
            Mistake("any-rise", "Any rise along the way is counted. Only the last cost and the "
                    "first matter here."),
            Mistake("boundary-included", "A cost that ends where it began has not risen."),
        ],
    ),
    Exercise(
        "alpha_limit", LESSON, "x",
        result="the limit",
        reference=lambda x: 2 / maths.curvature(x)[0, 0],
        cases=[([1.0, 3.0],), ([2, 1, 5],), ([0.5],), ([-1.5, 3.0, 0.0, 4.0],), ([900, 1300],)],
        draw=lambda draw: (abs(draw.array()) + 1,),
        mistakes=[
            Mistake("square-of-sum", "It squares the mean. Square each x first, then average.",
                    like=lambda x: 2 / x.mean() ** 2),
            Mistake("missing-mean", "The squares are added up but not divided by their number.",
                    like=lambda x: 2 / (x @ x)),
            Mistake("missing-square", "The values of x are not squared.",
                    like=lambda x: 2 / x.mean()),
            Mistake("missing-two", "The 2 is left out, which gives the rate that lands on the "
                    "minimum in one step.", like=lambda x: len(x) / (x @ x)),
            Mistake("fraction-inverted", "The fraction is upside down. A steeper bowl allows a "
                    "smaller rate.", like=lambda x: x @ x / len(x) / 2),
            Mistake("returns-the-curvature", "It stops at the curvature. One more step turns it "
                    "into the limit.", like=lambda x: x @ x / len(x)),
            Mistake("missing-parentheses", "The 2 is divided by the total and then by m. Work "
                    "out the mean first.", like=lambda x: 2 / (x @ x) / len(x)),
            Mistake("overwrite-instead-of-accumulate", "Only the last value counts. Each pass "
                    "should add to the total.", like=lambda x: 2 * len(x) / x[-1] ** 2),
        ],
    ),
    Exercise(
        "search_alpha", LESSON, "x, y, alphas, steps, gradient, cost",
        result="the best rate", helpers={"gradient": given.gradient, "cost": given.cost},
        reference=lambda *case: _best_alpha({}, *case),
        cases=[
            (X, Y, [0.01, 0.1, 0.5], 2),
            ([2, 1, 5], [400, 100, 300], [0.09, 0.02, 0.001], 3),
            ([3.0], [4.0], [0.3, 0.01, 0.11, 0.05], 1),
            ([0.5, -1.0], [3.0, 1.0], [0.4, 1.7, 1.0], 4),
            (X, Y, [1e200, 0.1, 1e250, 0.01], 3),  # two runs end at nan
            # Close races, whose winner changes unless the run is exactly as described.
            ([3.0, 0.0, 2.0], [-1.0, -2.0, 0.0], [0.37, 0.27, 0.25, 0.33], 3),
            ([3.0, 2.0, -1.0], [1.0, 3.0, 0.0], [0.19, 0.14, 0.12, 0.28], 2),
        ],
        draw=_rates, sizes=(1, 30), model=_best_alpha,
        mistakes=[
            Mistake("not-reset", "Each rate carries on from where the last one finished. For a "
                    "fair race, start every run from (0, 0)."),
            Mistake("comparison-reversed", search.REVERSED),
            Mistake("nan-wins", "The chosen rate's run blew up and ended at `nan`, which `min` and "
                    "`argmin` can take for the least. Such a run must never win.",
                    title="A run that blew up wins"),
            Mistake("best-not-updated", search.NOT_UPDATED, like=lambda x, y, rates, n: rates[-1]),
            Mistake("return-inside-loop", "Only the first rate is tried. Look at how far the "
                    "`return`{line} is indented.", like=lambda x, y, rates, n: rates[0],
                    needs="one-pass", at="return"),
            Mistake("never-chosen", search.NEVER_BEATEN, like=lambda *case: None,
                    needs="return compares"),
            Mistake("returns-the-cost", search.RETURNS_COST),
            Mistake("index-not-value", search.RETURNS_INDEX,
                    like=lambda *case: _final_costs({}, *case).argmin()),
        ],
    ),
    Exercise(
        "has_settled", LESSON, "previous_cost, current_cost, tolerance",
        reference=lambda *case: _settled({}, *case),
        cases=[(5.0, 4.0, 0.5), (5.0, 4.75, 0.5), (4.0, 9.0, 0.5), (4.0, 4.25, 0.5), (5, 4, 1),
               (3, 3, 0.001), (0.002, 0.001, 0.0001), (900.0, 899.0, 0.01), (0.1, 0.02, 0.1),
               (60.0, 60.5, 0.75), (60.0, 58.5, 2.0)],
        draw=_two_costs, sizes=[1], repeats=12, model=_settled,
        mistakes=[
            Mistake("missing-abs", "A large change in one direction counts as settled, because a "
                    "negative number is less than any tolerance. Use the size of the change.",
                    forms=(1, -1)),
            Mistake("comparison-reversed", _REVERSED),
            Mistake("boundary-included", "A change equal to the tolerance is not less than it."),
            Mistake("cost-not-change", "The cost itself is compared with the tolerance. The least "
                    "cost is rarely 0, so look at how much it changed."),
        ],
    ),
    Exercise(
        "descend_until", LESSON, "x, y, w, b, alpha, tolerance, max_steps, gradient, cost",
        parts=("w", "b", "steps_taken", "reason"),
        helpers={"gradient": given.gradient, "cost": given.cost},
        reference=lambda *case: _until({}, *case),
        cases=[
            (X, Y, 2.0, 1.0, 0.1, 0.001, 2),
            (X, Y, 2.0, 1.0, 0.1, 0.5, 9),
            (X, Y, 2.0, 1.0, 1.0, 0.001, 9),
            ([2, 1, 5], [4, 1, 3], 0.0, 0.0, 0.05, 50.0, 3),
            ([0.75], [-4.0], 0.0, 0.0, 0.5, 5.0, 3),  # the gradient's length is the tolerance
            ([0.75], [-4.0], 0.0, 0.0, 0.5, 5.5, 3),
            ([0.75], [-4.0], 0.0, 0.0, 0.5, 4.5, 3),
            ([1.0], [0.0], 1.0, 0.0, 1.0, 0.001, 2),  # the cost neither rises nor falls
            ([-3.0, 3.0], [1.0, 1.0], 0.01, -4.0, 0.5, 0.001, 9),  # it falls, then blows up
        ],
        draw=_a_run, sizes=(1, 30), model=_until,
        mistakes=[
            Mistake("steps-miscounted", "The count is one too high. The \"flat\" test comes before "
                    "this pass's step.", forms=("flat",)),
            Mistake("steps-miscounted", "The count is one too low. The step that raised the cost "
                    "was taken, so it counts.", forms=("diverged",)),
            Mistake("comparison-reversed", "The run stops while the ground is steep. It is flat "
                    "when the gradient's length is small."),
            Mistake("wrong-length", "The test for flat ground does not use the gradient's length, "
                    "which takes in both slopes as the sides of a right-angled triangle.",
                    forms=(lambda p, q: abs(p), lambda p, q: abs(p) + abs(q), lambda p, q: p + q,
                           lambda p, q: p * p + q * q, lambda p, q: max(abs(p), abs(q)))),
            Mistake("boundary-included", "A length equal to the tolerance is not less than it."),
            *descent_model.STEP,
        ],
    ),
]  # fmt: skip
