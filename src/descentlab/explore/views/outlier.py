"""One extra point that can be moved, and the best line with it and without it."""

import numpy as np

from descentlab import maths
from descentlab.explore import controls, learner, style
from descentlab.explore.dataset import Dataset
from descentlab.explore.learner import Code, Function
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels.data import DataPanel, FitLine, padded
from descentlab.explore.panels.margin import EndLabels
from descentlab.explore.rounding import exact, shown, snapped
from descentlab.explore.scene import Scene
from descentlab.maths import Array

Pair = tuple[float, float]

MOST_EXAMPLES = 400  # among more, one point could do too little to be seen


def build(whole: Dataset, fit: Function | None = None) -> Explorer:
    data, their_fit = _thinned(whole), Code("fit", fit)
    x_reach = padded([data.x.min(), data.x.max()], 0.7, data.std)
    heights = [data.y.min(), data.y.max(), *maths.predict(x_reach, *data.best)]
    y_reach = padded(heights, 0.2, data.spread)

    scene = Scene(height=380)
    panel = DataPanel(scene, (66, 30, 680, 304), data, "The best line, and one extra point ◆")
    panel.frame(padded(list(x_reach), 0.03, 0), padded(list(y_reach), 0.05, 0))
    guides = [scene.line(panel.axes, **style.TRUE) for _ in range(2)]
    line_without = scene.line(panel.axes, color=style.BEST, dashes=(4, 2.5), linewidth=1.8)
    stick = scene.line(panel.axes, color=style.COST, linewidth=1.2)
    line_with = FitLine(panel)
    point = scene.line(panel.axes, **style.dot(style.MODEL))
    point.set(marker="D", markersize=11)
    end_labels = EndLabels(scene, panel.axes, (style.MODEL, style.BEST))

    def fitted(x: Array, y: Array) -> Array:
        assert fit is not None
        return learner.numbers(fit(x.copy(), y.copy()), (2,), "a pair of numbers, (w, b)")

    def draw(y: float, x: float) -> Caption:
        xs, ys = np.append(data.x, x), np.append(data.y, y)
        true = np.array([maths.optimum(xs, ys), data.best])
        theirs = their_fit.attempt(lambda: np.array([fitted(xs, ys), fitted(data.x, data.y)]))
        lines = true if theirs is None else theirs
        (w, b), (plain_w, plain_b) = lines.tolist()
        ends, true_ends = (np.array([panel.ends(*p)[1] for p in both]) for both in (lines, true))
        differs = not learner.agree(ends, true_ends, data.spread)

        for guide, true_end in zip(guides, true_ends, strict=True):
            guide.set_data(*((panel.x_span, true_end) if differs else ([], [])))
        line_without.set_data(panel.x_span, ends[1])
        line_with.move(w, b)
        stick.set_data([x, x], panel.near(np.array([y, w * x + b])))
        point.set_data([x], [y])
        end_labels.move(["with it", "without it"], ends[:, 1].tolist())

        values = (
            f"The extra point is at x = {exact(x)}, y = {exact(y)}. With it, w = {shown(w)} and "
            f"b = {shown(b)}. Without it, w = {shown(plain_w)} and b = {shown(plain_b)}."
        )
        if data is not whole:
            values += f" The lines are fitted to {data.m} of the {whole.m:,} examples."
        return Caption(
            values,
            [effect(data, (w, b), (plain_w, plain_b))],
            learner.problems(their_fit),
            learner.credit([their_fit], differs),
        )

    # It starts in the middle of the data, well above the line.
    first_x = snapped(data.mean, controls.step_for(x_reach))
    first_y = snapped(0.4 * float(data.y.mean()) + 0.6 * y_reach[1], controls.step_for(y_reach))
    knobs = {
        "y": controls.slider("its y", first_y, y_reach),
        "x": controls.slider("its x", first_x, x_reach),
    }
    about = (
        f"{data.described}, and one extra point. One line is fitted with that point, and a dashed "
        "one without it."
    )
    return Explorer(scene, knobs, draw, about)


def effect(data: Dataset, with_it: Pair, without: Pair) -> str:
    """What the extra point does to the line, in words."""
    turn = with_it[0] - without[0]
    lift = turn * data.mean + with_it[1] - without[1]
    if np.hypot(turn * data.std, lift) < 0.002 * data.spread:
        return "It hardly moves the line."
    turn, lift = (
        0.0 if abs(v) * k < 1e-9 * data.spread else v for v, k in ((turn, data.std), (lift, 1))
    )
    head = "turns" if abs(turn) * data.std > 0.3 * abs(lift) else "lifts" if lift > 0 else "lowers"
    return (
        f"It {head} the line. The slope changes by {shown(turn, 2)}, and in the middle of the data "
        f"the line moves by {shown(lift, 2)}."
    )


def _thinned(data: Dataset) -> Dataset:
    """The examples, or some of them taken evenly from the lowest x to the highest."""
    if data.m <= MOST_EXAMPLES:
        return data
    some = np.argsort(data.x, kind="stable")[np.linspace(0, data.m - 1, MOST_EXAMPLES).astype(int)]
    return Dataset(data.x[some], data.y[some], data.labels)
