"""Gradient descent with a switch for each mistake in it, and what a learner is told about each."""

from typing import Any

import numpy as np

from descentlab import maths
from descentlab.checks.cases import Draw
from descentlab.checks.diagnosis import ONE_PASS
from descentlab.checks.model import Mistake, Slips


def _moved(slips: Slips, part: str, value: Any, slope: Any, alpha: float) -> Any:
    on = {mistake for mistake, form in slips.items() if form in ("", part)}
    change = slope if "missing-alpha" in on else alpha * slope
    if "not-updated" in on:
        return value
    if "update-parentheses" in on:
        return (value - alpha) * slope
    return (0 if "replaced-by-step" in on else value) + (change if "step-added" in on else -change)


def step(slips: Slips, x: Any, y: Any, w: Any, b: Any, alpha: float, slopes: Any = None) -> Any:
    for_w, for_b = slopes or maths.gradient(x, y, w, b)
    if "gradients-swapped" in slips:
        for_w, for_b = for_b, for_w
    if "wrong-gradient" in slips:
        for_w = for_b = for_w if slips["wrong-gradient"] == "dj_dw" else for_b
    if slips.get("sequential-update") == "b first":
        for_w = maths.gradient(x, y, w, _moved(slips, "b", b, for_b, alpha))[0]
    w = _moved(slips, "w", w, for_w, alpha)
    if slips.get("sequential-update") == "w first":
        for_b = maths.gradient(x, y, w, b)[1]
    return w, _moved(slips, "b", b, for_b, alpha)


def run(slips: Slips, x: Any, y: Any, w: Any, b: Any, alpha: float, steps: int) -> list[Any]:
    """The start, and the pair after each step."""
    steps = max(0, steps + slips.get("off-by-one-range", 0))
    if "return-inside-loop" in slips or "update-after-loop" in slips:
        steps = 1
    stale = maths.gradient(x, y, w, b) if "gradient-taken-once" in slips else None
    pairs = [(w, b)]
    while len(pairs) <= steps:
        origin = pairs[0 if "restarts-each-step" in slips else -1]
        pairs.append(step(slips, x, y, *origin, alpha, stale))
    return pairs


def safe_alpha(draw: Draw, x: Any) -> float:
    """A rate well below the limit, which is at least 2 over the curvature's trace."""
    return draw.between(0.2, 0.9) / float(np.vdot(x, x) / len(x) + 1)


_EITHER = ("", "w", "b")

STEP = [
    Mistake("step-added", "The step is added, and so goes uphill. The gradient points the way "
            "in which the cost rises, so move against it.", forms=_EITHER),
    Mistake("missing-alpha", "The step is the whole gradient. The learning rate should scale it, "
            "for both parameters.", forms=_EITHER),
    Mistake("replaced-by-step", "The old value is replaced by the step, not moved by it. Start "
            "from the old value, and take the step away from it.", forms=_EITHER),
    Mistake("wrong-gradient", "w and b are both moved by the same slope. Each has its own; look "
            "for a line that was copied and not fully changed.", forms=("dj_dw", "dj_db")),
    Mistake("gradients-swapped", "w is moved by b's slope, and b by w's. `gradient` returns "
            "`dj_dw` first."),
    Mistake("sequential-update", "One parameter moves, and the gradient is then taken again for "
            "the other. Take both slopes at the same point, before either moves.",
            forms=("w first", "b first")),
    Mistake("update-parentheses", "The learning rate is subtracted before the multiplication. "
            "Look at your brackets.", forms=_EITHER),
    Mistake("not-updated", "A parameter comes back where it started. Check that the new value is "
            "stored, and that it is the one you return.", forms=_EITHER),
]  # fmt: skip

RUN = [
    *STEP,
    Mistake("gradient-taken-once", "Every step uses the gradient at the start, so the run goes "
            "in a straight line. Take it afresh inside the loop{line}.", at="loop"),
    Mistake("off-by-one-range", "The run takes one step too few. Look at the loop's limits{line}.",
            forms=(-1,), needs="!empty-list", at="loop"),
    Mistake("off-by-one-range", "The run takes one step too many. Look at the loop's limits{line}.",
            forms=(1,), at="loop"),
    Mistake("return-inside-loop", ONE_PASS, needs="one-pass", at="return"),
    Mistake("update-after-loop", "Only one step is taken. Check that the update is inside the "
            "loop{line}, and that the next pass starts from its result.", needs="!one-pass",
            at="loop"),
]  # fmt: skip
