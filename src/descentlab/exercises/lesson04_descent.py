"""The exercises of 04_descent."""

from typing import Any

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.diagnosis import ONE_PASS
from descentlab.checks.model import AsList, Case, Exercise, Mistake, Slips
from descentlab.exercises import descent_model, given
from descentlab.exercises.lesson02_cost import LINES

LESSON = "04_descent"
STARTS = [(*line, alpha) for line, alpha in zip(LINES, (0.1, 0.05, 0.125, 0.2, 0.7), strict=True)]
HISTORIES = [
    AsList([(0.0, 0.0), (1.0, 2.0), (2.0, 1.0)]),
    AsList([(3, -1), (0.5, 1.25)]),
    AsList([(-1.0, 2.0)]),
    AsList([(1.0, 1.0), (2.5, 0.5), (2.0, -3.0), (3.0, 0.0)]),
    AsList([(0.2, 0.01), (1 / 3, -0.002)]),
]


def _start(draw: Draw) -> Case:
    x, y, w, b = draw.line()
    return x, y, w, b, descent_model.safe_alpha(draw, x)


def _pairs(draw: Draw) -> AsList:
    return AsList((draw.number(), draw.number()) for _ in range(draw.whole(2, 6)))


def _history(slips: Slips, *case: Any) -> Any:
    pairs = descent_model.run(slips, *case)
    if "pairs-reversed" in slips:
        pairs = [pair[::-1] for pair in pairs]
    if "history-aliased" in slips:
        pairs = pairs[: slips["history-aliased"]] + pairs[-1:] * (
            len(pairs) - slips["history-aliased"]
        )
    if "recorded-before-update" in slips:
        pairs = pairs[: slips["recorded-before-update"]] + pairs[:-1]
    if "recorded-after-loop" in slips:
        pairs = [pairs[0], pairs[-1]]
    if "start-not-recorded" in slips:
        pairs = pairs[1:]
    return pairs[-1] if "returns-last-pair" in slips else pairs


def _costs(x: Any, y: Any, history: Any) -> list[float]:
    return [maths.cost(x, y, *pair) for pair in history]


def _at(pair: Any, x_new: float) -> float:
    return float(maths.predict(x_new, *pair))


EXERCISES = [
    Exercise(
        "descent_step", LESSON, "x, y, w, b, alpha, gradient",
        result="the next pair", parts=("w", "b"), helpers={"gradient": given.gradient},
        reference=lambda *case: descent_model.step({}, *case),
        cases=STARTS, draw=_start, model=descent_model.step, mistakes=descent_model.STEP,
    ),
    Exercise(
        "gradient_descent", LESSON, "x, y, w, b, alpha, steps, gradient",
        result="the history", helpers={"gradient": given.gradient},
        reference=lambda *case: descent_model.run({}, *case),
        cases=[(*start, steps) for start, steps in zip(STARTS, (2, 3, 1, 4, 5), strict=True)],
        draw=lambda draw: (*_start(draw), draw.whole(3, 7)), sizes=(1, 30),
        model=_history,
        mistakes=[
            *descent_model.RUN,
            Mistake("start-not-recorded", "The starting pair is missing. The history begins with "
                    "it, and so has one more entry than there are steps."),
            Mistake("recorded-before-update", "Each pair is recorded before its step is taken, so "
                    "the last one is lost. Record after the update.", forms=(1,)),
            Mistake("recorded-before-update", "The pair after the last step is missing, because "
                    "each is recorded before its step.", forms=(0,), needs="empty-list"),
            Mistake("recorded-after-loop", "Only the last pair joins the start. Record a pair on "
                    "every pass, inside the loop{line}.", at="loop"),
            Mistake("restarts-each-step", "Every step starts from the first pair again. The new "
                    "w and b have to replace the old ones for the next pass."),
            Mistake("history-aliased", "The entries are all one object, which keeps changing. "
                    "Record a new pair each time.", forms=(0, 1)),
            Mistake("pairs-reversed", "Each pair is (b, w). Here the order is (w, b)."),
            Mistake("returns-last-pair", "It gives only where the run ended. Return every pair."),
        ],
    ),
    Exercise(
        "cost_curve", LESSON, "x, y, history, cost",
        result="the curve", helpers={"cost": given.cost},
        reference=_costs,
        cases=[(x, y, pairs) for (x, y, *_), pairs in zip(LINES, HISTORIES, strict=True)],
        draw=lambda draw: (*draw.examples(), _pairs(draw)), sizes=(1, 30),
        mistakes=[
            Mistake("swapped-arguments", "`cost` is given b where w belongs. Each pair is (w, b).",
                    like=lambda x, y, pairs: _costs(x, y, [pair[::-1] for pair in pairs])),
            Mistake("return-inside-loop", ONE_PASS, like=lambda x, y, p: _costs(x, y, p[:1]),
                    at="return"),
            *(Mistake("off-by-one-range", f"The {which} pair's cost is missing. Look at the "
                      "loop's limits{line}.", at="loop",
                      like=lambda x, y, pairs, part=part: _costs(x, y, pairs[part]))
              for which, part in (("first", slice(1, None)), ("last", slice(-1)))),
            *(Mistake("overwrite-instead-of-accumulate", "Only the last cost is left. Add each "
                      "one to a list inside the loop, and make the list before it.",
                      like=lambda x, y, pairs, part=part: _costs(x, y, pairs)[part])
              for part in (-1, slice(-1, None))),
        ],
    ),
    Exercise(
        "forecast", LESSON, "history, x_new",
        result="the prediction",
        reference=lambda history, x_new: _at(history[-1], x_new),
        cases=list(zip(HISTORIES, (4.0, 3, 0.5, -2.0, 0.013), strict=True)),
        draw=lambda draw: (_pairs(draw), draw.kind(draw.number())), sizes=[1], repeats=2,
        mistakes=[
            Mistake("first-pair-used", "It uses the starting line, from before any "
                    "learning. The run ends at the last pair.", like=lambda h, x: _at(h[0], x)),
            *(Mistake("wrong-pair-used", "It uses a pair from along the way. The run "
                      "ends at the last one.", like=lambda h, x, k=k: _at(h[k], x))
              for k in (1, -2)),
            Mistake("swapped-arguments", "w and b are in each other's places. Each pair is (w, b).",
                    like=lambda h, x: _at(h[-1][::-1], x)),
            Mistake("missing-bias", "b is left out of the prediction.",
                    like=lambda h, x: _at((h[-1][0], 0), x)),
            Mistake("bias-inside-parentheses", "b is multiplied by w too. Look at your brackets.",
                    like=lambda h, x: _at((h[-1][0], 0), x + h[-1][1])),
        ],
    ),
]  # fmt: skip
