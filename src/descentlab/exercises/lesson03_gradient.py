"""The exercises of 03_gradient."""

from dataclasses import replace
from typing import Any

import numpy as np

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.model import Exercise, Mistake, Slips
from descentlab.exercises import given, sums_mistakes, sums_model
from descentlab.exercises.lesson02_cost import LINES, PROBES

LESSON = "03_gradient"

COMPUTE_GRADIENT = Exercise(
    "compute_gradient", LESSON, "x, y, w, b",
    result="the gradient", parts=("dj_dw", "dj_db"),
    reference=maths.gradient, cases=PROBES, draw=Draw.line,
    model=sums_model.gradient, mistakes=sums_mistakes.GRADIENT,
)  # fmt: skip


def _measured(slips: Slips, x: Any, y: Any, w: float, b: float, h: float) -> tuple[Any, ...]:
    ahead, behind = slips.get("one-sided-difference", (1, 1))
    width = h if "divided-by-h" in slips else (ahead + behind) * h
    width = 2 / h if slips.get("missing-parentheses") == "below" else width
    width = 1 if "not-divided" in slips else -width if "sign-flipped" in slips else width
    nudges = np.ones((2, 2)) if "both-nudged" in slips else np.eye(2)
    if "same-parameter-twice" in slips:
        nudges[1] = nudges[0]
    rises = (
        maths.cost(x, y, *((w, b) + ahead * nudge)) - maths.cost(x, y, *((w, b) - behind * nudge))
        for nudge in h * nudges
    )
    return tuple(rise / width for rise in rises)


EXERCISES = [
    COMPUTE_GRADIENT,
    Exercise(
        "numerical_gradient", LESSON, "x, y, w, b, h, cost",
        result="the gradient", parts=("dj_dw", "dj_db"),
        helpers={"cost": given.cost}, must_call=["cost"],
        # J is quadratic, so its central differences are exact.
        reference=lambda x, y, w, b, h: maths.gradient(x, y, w, b),
        cases=[(*line, h) for line, h in zip(LINES, (0.1, 0.25, 0.4, 2.0, 0.001), strict=True)],
        draw=lambda draw: (*draw.line(), draw.between(0.01, 0.4)),
        model=_measured,
        mistakes=[
            Mistake("divided-by-h", "It divides by h alone. One point is h ahead and the other "
                    "h behind: how far apart are they?"),
            Mistake("one-sided-difference", "It nudges in one direction only, which "
                    "leans to one side. Nudge both ways.", forms=((1, 0), (0, 1))),
            Mistake("missing-parentheses", "The change is multiplied by h where it should be "
                    "divided. Whatever you divide by{line} needs brackets round it.",
                    forms=("below",), at="divides"),
            Mistake("missing-parentheses", "Only the second cost is divided{line}. Put brackets "
                    "round the whole difference.", at="divides",
                    like=lambda x, y, w, b, h: tuple(
                        maths.cost(x, y, w + p, b + q) - maths.cost(x, y, w - p, b - q) / (2 * h)
                        for p, q in h * np.eye(2))),
            Mistake("not-divided", "It stops at the change in cost. A slope is that change divided "
                    "by the distance between the two points."),
            Mistake("sign-flipped", "Both signs are the opposite. Subtract the cost behind from "
                    "the cost ahead."),
            Mistake("both-nudged", "w and b are nudged together. A partial derivative moves one "
                    "and holds the other still."),
            Mistake("same-parameter-twice", "Both slopes come from nudging w. The second should "
                    "nudge b."),
        ],
    ),
    replace(
        COMPUTE_GRADIENT, name="repaired_gradient",
        mistakes=[
            Mistake("sign-flipped", "A slope still has the wrong sign. Compare the loop's `miss` "
                    "with the error that the formulas use.", forms=("", "w", "b")),
            *(mistake for mistake in sums_mistakes.GRADIENT if mistake.id != "sign-flipped"),
        ],
    ),
]  # fmt: skip
