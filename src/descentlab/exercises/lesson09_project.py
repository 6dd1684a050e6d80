"""The exercises of 09_project."""

from typing import Any

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.model import Case, Exercise, Mistake, Slips
from descentlab.exercises import lesson07_judging as judging
from descentlab.exercises import sums_mistakes, sums_model
from descentlab.exercises.lesson02_cost import LINES

LESSON = "09_project"


def _any_scale(draw: Draw) -> Case:
    """Data on a line whose w and b are both well away from 0, within the visible cases' scales."""
    while True:
        x, y = draw.examples()
        w, b = maths.optimum(x, y)
        if abs(w) > 1 and abs(b) > 1:
            scale = 10 ** draw.whole(0, 3) if draw.kind is int else 10 ** draw.between(-2, 3)
            return x * scale, y * 10 ** draw.whole(0, 3)


def _scores(slips: Slips, x: Any, y: Any, w: float, b: float) -> tuple[float, float]:
    y_hat = maths.predict(x, w, 0 if "missing-bias" in slips else b)
    return judging.typical_miss(slips, x, y, w, b), judging.explained(slips, y, y_hat)


def _worst(slips: Slips, x: Any, y: Any, w: float, b: float) -> Any:
    errors = sums_model.residuals(slips, x, y, w, b)
    sizes = errors * slips["missing-abs"] if "missing-abs" in slips else abs(errors)
    place = sizes.argmin() if "comparison-reversed" in slips else sizes.argmax()
    return sizes[place] if "value-not-index" in slips else place + ("counted-from-one" in slips)


def _one_worst(draw: Draw) -> Case:
    while True:
        case = draw.line()
        sizes = sorted(abs(maths.errors(*case)))
        if draw.size == 1 or sizes[-1] > sizes[-2] + 1e-3:
            return case


EXERCISES = [
    Exercise(
        "fit_line", LESSON, "x, y",
        result="the best line", parts=("w", "b"), tolerance=1e-5,
        reference=maths.optimum,
        cases=[
            *judging.SCATTERS[:3],
            ([900, 1500, 1100, 9000], [61000, 98000, 90000, 480000]),
            ([0.002, 0.011, 0.007], [30.0, 12.0, 25.0]),
            # As long as the drawn cases, so that slow work which passes here passes there.
            ([1990.0 + k for k in range(12)], [k * k / 50 + 3 for k in range(12)]),
        ],
        draw=_any_scale, sizes=(3, 12), fewest=2, model=judging.fitted,
        mistakes=[
            Mistake("left-in-z-scores", "The line is still the one for z-scores. Turn w and b back "
                    "into the units of x before you return them.",
                    like=lambda x, y: (maths.optimum(x, y)[0] * x.std(), y.mean())),
            Mistake("stopped-early", "It comes very close, but the descent stopped before it "
                    "arrived. Take more steps or larger ones, or stop on a smaller tolerance.",
                    forms=()),
            Mistake("descent-diverged", "The descent blew up on this example, so its learning "
                    "rate is too large for these x. No one rate suits raw data of every scale; "
                    "one does suit z-scores.", forms=()),
            *judging.FIT_MISTAKES,
        ],
    ),
    Exercise(
        "judge_line", LESSON, "x, y, w, b",
        parts=("rmse", "r_squared"),
        reference=lambda *case: _scores({}, *case),
        cases=[line for line in LINES if len(line[0]) > 1],
        draw=lambda draw: (*judging.spread_out(draw), draw.number(), draw.number()), fewest=2,
        model=_scores, mistakes=[*judging.RMSE_MISTAKES, *judging.R_SQUARED_MISTAKES],
    ),
    Exercise(
        "worst_example", LESSON, "x, y, w, b",
        result="the index",
        reference=lambda *case: _worst({}, *case),
        cases=[
            LINES[0],
            ([1.0, 2.0, 3.0, 4.0], [4.0, 5.0, 16.0, 7.0], 2.0, 1.0),
            ([2, 1, 5, 3], [1, 7, 8, 9], 0.5, 6.25),
            LINES[2],
            ([1.0, 2.0, 6.0], [-4.0, -9.0, 1.0], 3.0, -12.0),
            ([0.1, 0.2, 0.3, 0.9, 0.5], [0.0, 0.1, -0.2, -0.8, -0.9], -1.0, 0.2),
            ([5.0, 1.0, 3.0], [9.0, 1.5, 7.0], 2.0, 2.0),
        ],
        draw=_one_worst, sizes=(7, 30), repeats=2, model=_worst,
        mistakes=[
            Mistake("missing-abs", "Only misses on one side of the line are noticed. A point far "
                    "above counts as much as one far below, so compare sizes.", forms=(1, -1)),
            Mistake("comparison-reversed", "It picks the example that the line fits best."),
            Mistake("value-not-index", "It gives the size of the miss. Return its position."),
            Mistake("counted-from-one", "It counts the examples from 1. They start at 0."),
            *sums_mistakes.LINE[:1],
        ],
    ),
]  # fmt: skip
