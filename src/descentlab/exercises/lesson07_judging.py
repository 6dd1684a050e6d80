"""The exercises of 07_judging."""

import math
from typing import Any

import numpy as np

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.model import Case, Exercise, Mistake, Slips
from descentlab.exercises import given

LESSON = "07_judging"
SCATTERS = [
    ([1.0, 2.0, 6.0], [2.0, 5.0, 8.0]),
    ([2, 1, 5, 3], [4, 9, 3, 6]),
    ([-1.5, 3.0], [2.0, 5.5]),
    ([0.13, -0.07, 0.0, 0.29, 0.11], [0.004, 0.017, -0.01, 0.02, -0.031]),
]


def spread_out(draw: Draw) -> tuple[Any, Any]:
    """Examples whose targets are not all alike."""
    while True:
        x, y = draw.examples()
        if abs(y[0] - y[1]) > 0.5:
            return x, y


def fitted(slips: Slips, x: Any, y: Any) -> Any:
    w = maths.optimum(x, y)[0]
    w = x @ y / (x @ x) if "not-centred" in slips else w
    w = 1 / w if "fraction-inverted" in slips else w
    w = maths.optimum(y, x)[0] if "x-and-y-swapped" in slips else w
    w = np.sum((y - y.mean()) / (x - x.mean())) if "divided-before-summing" in slips else w
    w *= len(x) / (len(x) - 1) if "mixed-divisors" in slips else 1
    shift = w * x.mean() * (-1 if "intercept-sign" in slips else 1)
    return w, y.mean() - (0 if "intercept-is-mean" in slips else shift)


def explained(slips: Slips, y: Any, y_hat: Any) -> float:
    around = y_hat if "spread-of-predictions" in slips else y
    centre = (
        0
        if "not-centred" in slips
        else (around if slips.get("spread-of-predictions") else y).mean()
    )
    centre = y_hat.mean() if "mean-of-predictions" in slips else centre
    left, whole = (y_hat - y) @ (y_hat - y), (around - centre) @ (around - centre)
    left /= len(y) ** slips.get("mean-over-sum", 0) * (
        2 if "half-kept-in-r-squared" in slips else 1
    )
    share = whole / left if "fraction-inverted" in slips else left / whole
    score = share if "not-subtracted-from-one" in slips else 1 - share
    return float(score**2 if "squared-again" in slips else score)


def typical_miss(slips: Slips, x: Any, y: Any, w: float, b: float) -> float:
    errors = maths.errors(x, y, w, 0 if "missing-bias" in slips else b)
    if "abs-instead-of-square" in slips:
        return float(abs(errors).mean())
    square = float(errors @ errors) / (1 if "missing-mean" in slips else len(y))
    square /= 2 if "extra-half" in slips else 1
    return square if "missing-root" in slips else math.sqrt(square)


def _split(slips: Slips, x: Any, y: Any, order: Any, count: int) -> Any:
    rows = np.arange(len(x)) if "order-ignored" in slips else order
    rows = np.roll(rows, count) if "test-from-the-end" in slips else rows
    held, kept = np.split(rows, [count])
    kept = (
        kept[1:] if "off-by-one-range" in slips else rows if "test-in-training" in slips else kept
    )
    if "sets-swapped" in slips:
        held, kept = kept, held
    if "order-lost" in slips:
        held, kept = np.sort(held) if slips["order-lost"] else held, np.sort(kept)
    parts = tuple(column[part] for part in (kept, held) for column in (x, y))
    return parts[::2] + parts[1::2] if "other-return-order" in slips else parts


def _held_out(slips: Slips, x: Any, y: Any, new_x: Any, new_y: Any) -> float:
    seen = {"": (x, y), "test": (new_x, new_y), "all": (np.append(x, new_x), np.append(y, new_y))}
    line = maths.optimum(*seen[slips.get("fitted-on-test-data", "")])
    return typical_miss(slips, *seen["" if "judged-on-training-data" in slips else "test"], *line)


def _shuffled(draw: Draw) -> Case:
    return *draw.examples(), draw.rng.permutation(draw.size), draw.whole(1, draw.size - 1)


DIVIDED_BY_ZERO = Mistake(
    "square-of-sum/zero", "It divides by 0, or almost 0. Distances from the mean "
    "always add up to 0, so each has to be squared before they are added.", forms=(),
)  # fmt: skip

FIT_MISTAKES = [
    Mistake("not-centred", "The slope forces the line through the origin. Measure x and y from "
            "their means first."),
    Mistake("fraction-inverted", "The fraction for the slope is upside down."),
    Mistake("x-and-y-swapped", "The slope predicts x from y. The bottom of the fraction measures "
            "the spread of x."),
    Mistake("mixed-divisors", "The top of the fraction divides by m − 1, as `np.cov` does, and "
            "the bottom by m. Use the same for both."),
    Mistake("divided-before-summing", "Each term is divided before the adding. The top and the "
            "bottom of the fraction are two separate sums."),
    Mistake("intercept-sign", "b is found by going the wrong way. The line passes through the "
            "point of the two means; put that into y = wx + b and solve for b."),
    Mistake("intercept-is-mean", "b is the mean of y, which is the line's height at the mean of "
            "x. The intercept is its height at x = 0."),
]  # fmt: skip

R_SQUARED_MISTAKES = [
    Mistake("not-subtracted-from-one", "R² is taken as the share of the error that is left. It "
            "should be the share that is removed."),
    Mistake("fraction-inverted", "The fraction in R² is upside down. The error of always guessing "
            "the mean goes underneath."),
    Mistake("spread-of-predictions", "The bottom of R² uses the predictions. It measures how far "
            "the targets are from their own mean.", forms=(0, 1)),
    Mistake("mean-of-predictions", "The bottom of R² uses the mean of the predictions. It should "
            "use the mean of the targets."),
    Mistake("squared-again", "R² is squared again. The ² is only part of its name."),
    Mistake("not-centred", "The bottom of R² measures the targets from 0, not from their mean."),
    Mistake("mean-over-sum", "One part of the fraction in R² is a mean and the other a sum. Make "
            "them alike.", forms=(1, -1)),
    Mistake("half-kept-in-r-squared", "The top of R² has the ½ from J, and the bottom does not.",
            title="The ½ from J kept in R²"),
]  # fmt: skip

RMSE_MISTAKES = [
    Mistake("extra-half", "It keeps the ½ from J. The RMSE is the root of the plain mean."),
    Mistake("missing-root", "It stops at the mean squared error. Its root is in the units of y."),
    Mistake("missing-mean", "The squared errors are added up but not averaged."),
    Mistake("abs-instead-of-square", "It averages the sizes of the errors. For the RMSE, square "
            "them, average, and take the root last."),
    Mistake("missing-bias", "b is left out of the predictions."),
]  # fmt: skip

EXERCISES = [
    Exercise(
        "least_squares", LESSON, "x, y",
        result="the best line", parts=("w", "b"),
        reference=maths.optimum, cases=SCATTERS, draw=Draw.examples, fewest=2, model=fitted,
        mistakes=[*FIT_MISTAKES, DIVIDED_BY_ZERO],
    ),
    Exercise(
        "r_squared", LESSON, "y, y_hat",
        result="R²",
        reference=lambda *case: explained({}, *case),
        cases=[([2.0, 4.0, 9.0], [3.0, 4.0, 7.0]), ([4, 9, 3, 6], [5.5, 7.0, 3.25, 6.0]),
               ([1.0, 2.0], [5.0, -1.0]), ([0.013, -0.007, 0.029], [0.004, 0.017, 0.02]),
               ([1, 5, 2], [2, 3, 2])],
        draw=lambda draw: (y := spread_out(draw)[1], y + draw.rng.uniform(-3, 3, draw.size)),
        fewest=2, model=explained, mistakes=[*R_SQUARED_MISTAKES, DIVIDED_BY_ZERO],
    ),
    Exercise(
        "split_data", LESSON, "x, y, order, n_test",
        parts=("x_train", "y_train", "x_test", "y_test"),
        reference=lambda *case: _split({}, *case),
        cases=[([1.0, 2.0, 3.0, 4.0], [10.0, 20.0, 30.0, 40.0], [2, 0, 3, 1], 1),
               ([2, 1, 5, 3, 8], [4, 9, 3, 6, 7], [4, 1, 3, 0, 2], 3),
               ([0.5, -1 / 3], [2.25, 7.0], [1, 0], 1),
               ([7.0, 7.0, 2.0, 2.0], [1.0, 3.0, 3.0, 5.0], [3, 1, 2, 0], 2)],
        draw=_shuffled, fewest=2, model=_split,
        mistakes=[
            Mistake("order-ignored", "The data are cut where they lie, with no shuffle. Cut "
                    "`order`, and use its parts as positions."),
            Mistake("sets-swapped", "The training and test sets are in each other's places."),
            Mistake("test-from-the-end", "The test set comes from the end of `order`. Take it "
                    "from the start."),
            Mistake("test-in-training", "The test examples are in the training set too, so they "
                    "are not held out."),
            Mistake("off-by-one-range", "One example is in neither set. A slice stops just before "
                    "its end, so the next one can start there."),
            Mistake("order-lost", "The examples in a set are not in the sequence "
                    "that `order` gives.", forms=(0, 1)),
            Mistake("other-return-order", "Both x arrays come first, as some libraries "
                    "have them. Here both training arrays come first."),
        ],
    ),
    Exercise(
        "held_out_rmse", LESSON, "x_train, y_train, x_test, y_test, fit",
        result="the RMSE", helpers={"fit": given.fit},
        reference=lambda *case: _held_out({}, *case),
        cases=[([0.0, 2.0], [1.0, 5.0], [3.0, 4.0], [8.0, 2.0]), (*SCATTERS[1], [4], [1]),
               (*SCATTERS[0], *SCATTERS[1]), (*SCATTERS[3], [0.1, 0.2, 0.3], [0.0, 0.01, -0.02])],
        draw=lambda draw: (*draw.examples(), *draw.examples()), sizes=(2, 30), fewest=2,
        model=_held_out,
        mistakes=[
            *RMSE_MISTAKES,
            Mistake("judged-on-training-data", "It measures the error on the training set, "
                    "which the line has already seen. Measure it on the test set."),
            Mistake("fitted-on-test-data", "The line is fitted with the test set, so that set is "
                    "no longer unseen. Fit to the training set alone.", forms=("test", "all")),
        ],
    ),
]  # fmt: skip
