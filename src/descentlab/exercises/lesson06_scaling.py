"""The exercises of 06_scaling."""

import math
from dataclasses import replace
from typing import Any

from descentlab.checks.cases import Draw
from descentlab.checks.model import Case, Exercise, Mistake, Slips
from descentlab.exercises.lesson02_cost import COMPUTE_COST, LINES
from descentlab.exercises.lesson03_gradient import COMPUTE_GRADIENT

LESSON = "06_scaling"
# Enough examples that a loop in disguise shows in the number of lines run.
LONG_LINE = ([k / 8 for k in range(64)], [float(k % 5) for k in range(64)], 0.5, 1.0)
SCALED_LINES = [
    (6.0, 20.0, 10.0, 4.0),
    (5, -2, 3, 2),
    (-0.7, 1.5, -2.0, 0.3),
    (0.01, 0.002, 0.1, 7),
]


def _scores(slips: Slips, x: Any) -> Any:
    centre = x.mean()
    spread = x.std(ddof="sample-std" in slips) ** (2 if "variance-for-std" in slips else 1)
    spread *= len(x) ** 0.5 if "missing-mean" in slips else 1
    shift = 0 if "not-centred" in slips else centre
    z = x / spread - shift / spread
    z = x - shift / spread if "missing-parentheses" in slips else z
    z = x - shift if "not-divided" in slips else z
    return (z, spread, centre) if "swapped-statistics" in slips else (z, centre, spread)


def _scaled_line(draw: Draw) -> Case:
    w, b, centre = (draw.kind(draw.number()) for _ in range(3))
    return w, b, centre, draw.between(1.5, 40)


def _from_raw(slips: Slips, x: float, w: float, b: float, centre: float, spread: float) -> float:
    centre = 0 if "not-centred" in slips else centre
    spread = 1 if "not-divided" in slips else spread
    z = x if "input-not-scaled" in slips else x / spread - centre / spread
    z = x - centre / spread if "missing-parentheses" in slips else z
    z = x * spread + centre if "scaling-reversed" in slips else z
    y_hat = z * w + (0 if "missing-bias" in slips else b)
    return y_hat * spread + centre if "output-unscaled" in slips else y_hat


def _real_units(slips: Slips, w: float, b: float, centre: float, spread: float) -> Any:
    slope = w * spread ** (1 if "scaling-reversed" in slips else -1)
    shift = centre * (w if "scaled-slope-in-intercept" in slips else slope)
    shift /= spread if "divided-by-std-twice" in slips else 1
    shift *= 0 if "intercept-not-converted" in slips else -1 if "intercept-sign" in slips else 1
    return w if "slope-not-converted" in slips else slope, b - shift


_SCORE_MISTAKES = [
    Mistake("missing-parentheses", "Only the mean is divided{line}, because Python divides before "
            "it subtracts. Put brackets round the difference.", at="divides"),
    Mistake("not-centred", "The mean is never subtracted. A z-score measures from the mean."),
    Mistake("not-divided", "The distance from the mean is never divided by the spread."),
]  # fmt: skip

EXERCISES = [
    Exercise(
        "standardize", LESSON, "x",
        parts=("z", "mean", "std"),
        reference=lambda x: _scores({}, x),
        cases=[([1.0, 7.0],), ([2, 1, 5, 3],), ([900.0, 1500.0, 1100.0],), ([-0.5, 0.3, 0.03],)],
        draw=lambda draw: (draw.array(),), fewest=2, model=_scores,
        mistakes=[
            *_SCORE_MISTAKES,
            Mistake("sample-std", "The standard deviation divides by m − 1, as statistics "
                    "courses often do. Ours divides by m."),
            Mistake("variance-for-std", "The spread is left as the mean squared distance. The "
                    "standard deviation is its square root."),
            Mistake("missing-mean", "The squared distances are added up but not averaged."),
            Mistake("swapped-statistics", "The last two values are the other way round: return "
                    "the mean before the standard deviation."),
        ],
    ),
    Exercise(
        "predict_scaled", LESSON, "x_new, w, b, mean, std",
        result="the prediction",
        reference=lambda *case: _from_raw({}, *case),
        cases=[(x, *line) for x, line in zip((18.0, 4, 0.5, 0.3), SCALED_LINES, strict=True)],
        draw=lambda draw: (draw.between(7, 60), *_scaled_line(draw)), sizes=[1], repeats=2,
        model=_from_raw,
        mistakes=[
            Mistake("input-not-scaled", "The raw value goes straight into the line. The line was "
                    "fitted to z-scores, so the new value has to become one first."),
            *_SCORE_MISTAKES,
            *(Mistake("statistics-recomputed", "The mean or spread is worked out from the new "
                      "value itself. Use the ones that the line was fitted with.", like=like)
              for like in (lambda *case: math.nan, lambda x, w, b, centre, spread: b)),
            Mistake("scaling-reversed", "It turns a z-score into a raw value. Go the other way."),
            Mistake("output-unscaled", "The prediction is converted as if it were a z-score. Only "
                    "x was scaled, so the line already gives real units of y."),
            Mistake("missing-bias", "b is left out of the prediction."),
        ],
    ),
    Exercise(
        "unscale", LESSON, "w, b, mean, std",
        result="the line in real units", parts=("w", "b"),
        reference=lambda *case: _real_units({}, *case),
        cases=SCALED_LINES, draw=_scaled_line, sizes=[1], repeats=2, model=_real_units,
        mistakes=[
            Mistake("intercept-not-converted", "b is unchanged. The scaled b is the height at the "
                    "mean of x; the real one is the height at x = 0."),
            Mistake("slope-not-converted", "w is unchanged. It is the rise for one standard "
                    "deviation; the real slope is the rise for one unit."),
            Mistake("scaling-reversed", "The slope is scaled the wrong way. The rise for one "
                    "standard deviation is shared out over that many units."),
            Mistake("scaled-slope-in-intercept", "b is moved using the scaled slope. The mean is "
                    "in real units, so it needs the real slope."),
            Mistake("divided-by-std-twice", "b is moved using a slope that was divided by std "
                    "twice. If you replaced w on an earlier line, it is in real units already."),
            Mistake("intercept-sign", "b is moved the wrong way. From the mean, x = 0 lies "
                    "backwards along the line."),
        ],
    ),
    replace(COMPUTE_COST, name="fast_cost", lesson=LESSON, loops=False, cases=[*LINES, LONG_LINE]),
    replace(
        COMPUTE_GRADIENT, name="fast_gradient", lesson=LESSON, loops=False,
        cases=[*LINES, LONG_LINE],
    ),
]  # fmt: skip
