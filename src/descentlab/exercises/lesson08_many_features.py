"""The exercises of 08_many_features."""

from typing import Any

import numpy as np

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.diagnosis import ONE_PASS
from descentlab.checks.model import Case, Exercise, Mistake, Slips
from descentlab.exercises import descent_model, given, sums_mistakes, sums_model

LESSON = "08_many_features"
PLANES = [
    ([[1.0, 2.0], [3.0, 0.0], [2.0, 5.0]], [4.0, 2.0, 9.0], [2.0, 1.0], 1.0),
    ([[2, 1, 0], [1, 4, 3], [5, 2, 1], [3, 3, 7]], [4, 1, 3, 6], [0.5, -1.0, 0.25], 1.25),
    ([[3.0, -1.0]], [4.0], [-1.0, 2.0], 2.0),
    ([[1.0, 2.0], [-3.0, 0.5]], [2.0, 5.5], [3.0, -2.0], 0.0),  # square, so shapes hide nothing
    (
        [[0.013], [-0.007], [0.0], [0.029], [0.011]],
        [0.004, 0.017, -0.01, 0.02, 0.0],
        [1 / 3],
        0.002,
    ),
]
STARTS = [(*plane, alpha) for plane, alpha in zip(PLANES, (0.1, 0.02, 0.05, 0.1, 0.7), strict=True)]


def _plane(draw: Draw) -> Case:
    columns = draw.whole(2, 3)
    return draw.array(columns), draw.array(), draw.rng.uniform(-3, 3, columns), draw.number()


def _start(draw: Draw) -> Case:
    case = _plane(draw)
    return *case, descent_model.safe_alpha(draw, case[0])


def _well_posed(draw: Draw) -> Case:
    """Data whose columns are far from being copies of each other, so that there is one best fit."""
    while True:
        table, y = _plane(draw)[:2]
        if np.linalg.cond(maths.curvature(table)) < 1e4:
            return table, y


def _features(slips: Slips, time: Any, courses: Any) -> Any:
    curve = 2 * time if "missing-square" in slips else time * time
    curve = courses * courses if "wrong-column-squared" in slips else curve
    rows = np.array([time, curve, courses])[list(slips.get("columns-out-of-order", range(3)))]
    return (
        rows.ravel()
        if "joined-end-to-end" in slips
        else rows
        if "features-as-rows" in slips
        else rows.T
    )


def _solved(slips: Slips, table: Any, y: Any) -> Any:
    w, b = maths.optimum(table, y)
    if "no-column-of-ones" in slips:
        w, b = np.linalg.pinv(table) @ y, 0.0
        return (w[:-1], w[-1]) if slips["no-column-of-ones"] else (w, b)
    if "intercept-from-wrong-end" in slips:
        both = np.roll(np.append(w, b), slips["intercept-from-wrong-end"])
        return both[:-1], both[-1]
    return (np.append(w, b), b) if "intercept-left-in-w" in slips else (w, b)


def _epoch(slips: Slips, table: Any, y: Any, w: Any, b: float, alpha: float, size: int) -> Any:
    rows = np.arange(len(y))
    batches = np.split(rows, rows[size::size])
    if "short-batch-dropped" in slips:
        batches = [batch for batch in batches if len(batch) == size]
    if "batches-overlap" in slips:
        batches = [rows[first : first + size] for first in rows]
    if "whole-data-each-step" in slips or "same-batch-each-step" in slips:
        batches = [rows if "whole-data-each-step" in slips else batches[0]] * len(batches)
    for batch in batches[: 1 if "return-inside-loop" in slips else None]:
        w, b = descent_model.step(slips, table[batch], y[batch], w, b, alpha)
    return w, b


def _of_any_shape(mistakes: list[Mistake]) -> list[Mistake]:
    """Leave out the mistakes that only make sense with a single feature."""
    single = ("swapped-arguments", "bias-inside-parentheses", "x-factor-precedence")
    return [mistake for mistake in mistakes if mistake.id not in single]


EXERCISES = [
    Exercise(
        "make_features", LESSON, "time, courses",
        result="the matrix",
        reference=lambda *case: _features({}, *case),
        cases=[([1.0, 3.0], [4.0, 6.0]), ([2, 1, 5], [3, 8, 4]), ([2.5], [7.0]),
               ([0.5, 1 / 3, 0.0, 7.25], [3, 5, 4, 8])],
        draw=lambda draw: (abs(draw.array()), abs(draw.array())), model=_features,
        mistakes=[
            Mistake("features-as-rows", "Each feature is a row. The matrix needs a row for each "
                    "student and a column for each feature."),
            Mistake("joined-end-to-end", "The features are joined into one long row. They should "
                    "stand side by side, as columns."),
            Mistake("columns-out-of-order", "The columns are in another order. It should be "
                    "time, time², courses.",
                    forms=((0, 2, 1), (1, 0, 2), (2, 0, 1), (2, 1, 0), (1, 2, 0))),
            Mistake("missing-square", "The time is doubled, not squared. A power takes two stars."),
            Mistake("wrong-column-squared", "The number of courses is squared, not the time."),
        ],
    ),
    Exercise(
        "matrix_cost", LESSON, "X, y, w, b",
        result="the cost",
        reference=maths.cost, cases=PLANES, draw=_plane, model=sums_model.cost,
        mistakes=[
            *_of_any_shape(sums_mistakes.COST),
            *(Mistake("wrong-count", "The total is divided by the wrong count. m is the number "
                      "of rows of X.", like=lambda X, y, w, b, count=count:
                      maths.cost(X, y, w, b) * len(y) / count(X))
              for count in (np.size, lambda X: X.shape[1])),
        ],
    ),
    Exercise(
        "matrix_gradient", LESSON, "X, y, w, b",
        result="the gradient", parts=("dj_dw", "dj_db"),
        reference=maths.gradient, cases=PLANES, draw=_plane, model=sums_model.gradient,
        mistakes=[
            *_of_any_shape(sums_mistakes.GRADIENT),
            *(Mistake("slopes-merged", "The slopes for the columns are merged into one number. "
                      "Each weight needs its own, so divide by m without averaging across them.",
                      like=lambda X, y, w, b, merge=merge:
                      (merge((slopes := maths.gradient(X, y, w, b))[0], len(y)), slopes[1]))
              for merge in (lambda v, m: v.mean() * m, lambda v, m: v.mean(),
                            lambda v, m: v.sum())),
        ],
    ),
    Exercise(
        "matrix_descent", LESSON, "X, y, w, b, alpha, steps, gradient",
        parts=("w", "b"), helpers={"gradient": given.gradient},
        reference=lambda *case: descent_model.run({}, *case)[-1],
        cases=[(*start, steps) for start, steps in zip(STARTS, (2, 3, 1, 4, 5), strict=True)],
        draw=lambda draw: (*_start(draw), draw.whole(3, 7)), sizes=(1, 30),
        model=lambda slips, *case: descent_model.run(slips, *case)[-1],
        mistakes=descent_model.RUN,
    ),
    Exercise(
        "lstsq_fit", LESSON, "X, y",
        result="the best fit", parts=("w", "b"), allows=("lstsq", "pinv"),
        reference=maths.optimum,
        cases=[([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]], [1.0, 3.0, 4.0, 7.0]),
               ([[2, 1, 0], [1, 4, 3], [5, 2, 1], [3, 3, 7], [0, 1, 1]], [4, 1, 3, 6, 9]),
               PLANES[0][:2], PLANES[4][:2]],
        draw=_well_posed, sizes=(7, 30), fewest=6, model=_solved,
        mistakes=[
            Mistake("no-column-of-ones", "The fit has no intercept. The solver finds only "
                    "weights, so b needs a column of its own in which every entry is 1.",
                    forms=(1, 0)),
            Mistake("intercept-from-wrong-end", "The weights are shared out wrongly. b is "
                    "the weight of the column of ones, at whichever end you put it.",
                    forms=(1, -1)),
            Mistake("solver-extras", "`lstsq` returns four things, and only the first of them "
                    "holds the weights. Pick that one out before you split it.", forms=()),
            Mistake("intercept-left-in-w", "w still has b on its end. It should hold one weight "
                    "for each column of X."),
        ],
    ),
    Exercise(
        "minibatch_epoch", LESSON, "X, y, w, b, alpha, batch_size, gradient",
        parts=("w", "b"), helpers={"gradient": given.gradient},
        reference=lambda *case: _epoch({}, *case),
        cases=[(*start, size) for start, size in zip(STARTS, (2, 2, 3, 1, 3), strict=True)],
        draw=lambda draw: (*_start(draw), draw.size // draw.whole(2, 4) + 1), sizes=(1, 30),
        model=_epoch,
        mistakes=[
            Mistake("short-batch-dropped", "The rows left over at the end are never used. They "
                    "make one last, shorter batch."),
            Mistake("whole-data-each-step", "Every step uses all the rows. Give `gradient` only "
                    "this batch's rows of X and y."),
            Mistake("same-batch-each-step", "Every step uses the first batch. The slice has to "
                    "move on with the loop."),
            Mistake("batches-overlap", "A batch starts at every row. Each should start where the "
                    "one before it ended."),
            Mistake("return-inside-loop", ONE_PASS, at="return"),
            *descent_model.STEP,
        ],
    ),
]  # fmt: skip
