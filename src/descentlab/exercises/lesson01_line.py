"""The exercises of 01_line."""

from typing import Any

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.model import Case, Exercise, Mistake, Slips
from descentlab.exercises import sums_mistakes, sums_model

LESSON = "01_line"
POINTS = [
    (2, 3, 6, 13),
    (1.5, 4.0, -1.0, 5.25),
    (0, 2, 3, 2),
    (7, -1, 4, 0),
    (0.3, 0.007, 1.0, 0.01),
]


def _two_points(draw: Draw) -> Case:
    x1, y1, run, rise = (draw.kind(draw.number()) for _ in range(4))
    return x1, y1, x1 + run, y1 + rise


def _through(slips: Slips, x1: float, y1: float, x2: float, y2: float) -> tuple[Any, Any]:
    dx, dy = x2 - x1, y2 - y1
    w = {
        "all": lambda: y2 - y1 / x2 - x1,
        "top": lambda: y2 - y1 / dx,
        "bottom": lambda: dy / x2 - x1,
        "right": lambda: dx / dy if "run-over-rise" in slips else dy / dx,
    }[slips.get("missing-parentheses", "right")]()
    w = -w if "sign-flipped" in slips else abs(w) if "absolute-slope" in slips else w
    if "intercept-is-y" in slips:
        return w, (y1, y2)[slips["intercept-is-y"]]
    x, y = ((x1, y1), (x2, y2))[slips.get("intercept-sign", 0)]
    if "points-mixed" in slips:
        x, y = ((x2, y1), (x1, y2))[slips["points-mixed"]]
    return w, y + w * x * (1 if "intercept-sign" in slips else -1)


SLOPE_MISTAKES = [
    Mistake("run-over-rise", "The fraction is upside down. A slope says how much y changes for "
            "each step in x."),
    Mistake("sign-flipped", "The slope has the wrong sign. Take both differences in the same "
            "direction, from the first point to the second."),
    Mistake("missing-parentheses", "Python divides before it subtracts, so only part of a "
            "difference takes part in the division{line}. Put brackets round each difference.",
            forms=("all", "top", "bottom"), at="divides"),
    Mistake("absolute-slope", "The sign has been removed. A falling line has a negative slope."),
]  # fmt: skip

EXERCISES = [
    Exercise(
        "slope", LESSON, "x1, y1, x2, y2",
        result="the slope",
        reference=lambda *points: _through({}, *points)[0],
        cases=POINTS, draw=_two_points, sizes=[2], repeats=2,
        model=lambda slips, *points: _through(slips, *points)[0],
        mistakes=SLOPE_MISTAKES,
    ),
    Exercise(
        "predict", LESSON, "x, w, b",
        result="the right result",
        reference=maths.predict,
        cases=[
            ([1.0, 2.0, 4.0], 3.0, 2.0),
            ([1, 2, 5, 3], 0.5, 1.25),
            ([2.5], -2.0, 0.5),
            ([-1.5, 3.0], 4.0, 0.0),
            ([2], -1.5, 0.0),
            ([0.013, -0.007, 0.0, 0.029, 0.011], 1 / 3, -0.002),
        ],
        draw=lambda draw: (draw.array(), draw.number(), draw.number()),
        model=sums_model.predictions,
        mistakes=sums_mistakes.PREDICTIONS,
    ),
    Exercise(
        "line_through", LESSON, "x1, y1, x2, y2",
        result="the line", parts=("w", "b"),
        reference=lambda *points: _through({}, *points),
        cases=POINTS, draw=_two_points, sizes=[2], repeats=2,
        model=_through,
        mistakes=[
            *SLOPE_MISTAKES,
            Mistake("intercept-is-y", "b is the height of one of the points. The intercept is the "
                    "height at x = 0, so follow the line back to there.", forms=(0, 1)),
            Mistake("intercept-sign", "b is found by going the wrong way along the line. Put one "
                    "point into y = wx + b, and solve for b.", forms=(0, 1)),
            Mistake("points-mixed", "b is worked out from the x of one point and the y of the "
                    "other. Take both from the same point.", forms=(0, 1)),
        ],
    ),
]  # fmt: skip
