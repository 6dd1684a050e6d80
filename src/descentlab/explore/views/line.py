"""Fit a line by hand."""

import numpy as np

from descentlab.explore import controls, learner, style
from descentlab.explore.dataset import Dataset, Window, number
from descentlab.explore.learner import Code, Formula, Function
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels.bars import CostBars
from descentlab.explore.panels.data import DataPanel, FitLine, Residuals, SlopeTriangle
from descentlab.explore.rounding import exact, round_step, shown, snapped
from descentlab.explore.scene import Scene
from descentlab.maths import Array


def first_guess(data: Dataset, w: float | None, b: float | None) -> tuple[float, float]:
    """The given w and b. Any left out are round numbers for a line that is in view but too flat."""
    window = data.window(*data.best)
    best_w, best_b = data.best
    tilt = -float(np.copysign(0.5 * data.spread / data.std, best_w))
    w = number("w", w, snapped(best_w + tilt, round_step(np.ptp(window.w) / 12)))
    level = best_b - (w - best_w) * data.mean - 0.5 * data.spread
    b_step = max(round_step(data.spread / 3), controls.step_for(data.window(w, level).b))
    return w, number("b", b, snapped(level, b_step))


def line_sliders(data: Dataset, window: Window, w: float, b: float) -> dict[str, controls.Control]:
    """Sliders for w and b, each fine enough that one step moves the line only a little."""
    reach = data.spread / 8
    w_step = min(controls.step_for(window.w), round_step(reach / np.hypot(data.mean, data.std)))
    b_step = min(controls.step_for(window.b), round_step(reach))
    return {
        "w": controls.slider("w", w, window.w, max(w_step, round_step(np.ptp(window.w) / 1000))),
        "b": controls.slider("b", b, window.b, max(b_step, round_step(np.ptp(window.b) / 1000))),
    }


def cost_in_words(data: Dataset, w: float, b: float, cost: float) -> str:
    """The line and its cost, with the true cost too if that is different."""
    true = data.cost(w, b)
    right = learner.agree(cost, true, data.spread**2)
    truly = "" if right else f" by your code, but truly {shown(true)}"
    return (
        f"w = {exact(w)}, b = {exact(b)}: J = {shown(cost)}{truly}. "
        f"The best possible is {shown(data.least)}."
    )


def build(
    data: Dataset,
    w: float | None = None,
    b: float | None = None,
    predict: Function | None = None,
    cost: Function | None = None,
    squares: bool = False,
) -> Explorer:
    w, b = first_guess(data, w, b)
    their_predict, their_cost = Code("predict", predict), Formula.cost(cost, data)

    scene = Scene(height=370)
    panel = DataPanel(scene, (66, 30, 540, 294), data, "The line ŷ = wx + b", origin=True)
    residuals = Residuals(panel)
    guide = scene.line(panel.axes, **style.TRUE)
    fit, triangle = FitLine(panel), SlopeTriangle(panel)
    bars = CostBars(scene, (678, 30, 150, 294), data, data.cost(w, b))
    along = np.linspace(*panel.x_span, 25)
    asked = np.concatenate([along, residuals.x])

    def predictions(w: float, b: float) -> Array:
        assert predict is not None
        return learner.numbers(predict(asked.copy(), w, b), asked.shape, "a prediction for each x")

    def draw(w: float, b: float, squares: bool) -> Caption:
        true_y, true_j = w * asked + b, data.cost(w, b)
        y_hat = their_predict.attempt(lambda: predictions(w, b))
        y_hat = true_y if y_hat is None else y_hat
        j = their_cost.at(w, b)
        right_y = learner.agree(y_hat, true_y, data.spread)
        right_j = learner.agree(j, true_j, data.spread**2)

        fit.trace(along, y_hat[: len(along)])
        residuals.move(y_hat[len(along) :], squares)
        guide.set_data(*panel.ends(w, b))
        guide.set_visible(not right_y)
        triangle.move(w, b)
        bars.move(j, None if right_j else true_j)

        values = cost_in_words(data, w, b, j)
        if len(residuals.x) < data.m:
            values += f" Residuals are drawn for {len(residuals.x)} of the {data.m:,} examples."
        return Caption(
            values,
            problems=learner.problems(their_predict, their_cost),
            credit=learner.credit([their_predict, their_cost], not (right_y and right_j)),
        )

    knobs = line_sliders(data, data.window(w, b), w, b) | {
        "squares": controls.toggle("residuals as squares", squares)
    }
    about = (
        f"{data.described}, with a line, its slope triangle and its residuals. "
        "Two bars compare the line's cost with the best possible."
    )
    return Explorer(scene, knobs, draw, about)
