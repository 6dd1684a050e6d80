"""Gradient descent: the line, the path on the map and the surface, and the cost curve."""

from collections.abc import Iterable, Sequence

import numpy as np

from descentlab.explore import controls, learner, style
from descentlab.explore.dataset import CannotDraw, Dataset, number
from descentlab.explore.journey import Journey, Track, problems
from descentlab.explore.learner import Formula, Function
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels import TOP_ROW, TOP_ROW_HEIGHT
from descentlab.explore.panels.contours import ContourMap, Point
from descentlab.explore.panels.curves import CostCurves, CurvePoint
from descentlab.explore.panels.data import DataPanel, FitLine
from descentlab.explore.panels.surface import Surface, SurfacePoint
from descentlab.explore.rounding import exact, round_step, shown, significant
from descentlab.explore.runs import Walker
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain
from descentlab.explore.verdicts import valley

MOST_STEPS = 100_000
CURVES = (66, TOP_ROW_HEIGHT + 24, 620, 96)
HEIGHT = TOP_ROW_HEIGHT + 160


def build(
    data: Dataset,
    alpha: float | None = None,
    w: float | None = None,
    b: float | None = None,
    steps: int | None = None,
    gradient: Function | None = None,
    cost: Function | None = None,
    step: Function | None = None,
    descend: Function | None = None,
    compare: Iterable[float] | None = None,
) -> Explorer:
    w, b, steps = number("w", w, 0.0), number("b", b, 0.0), run_length(steps, data)
    rates = _compared(compare)
    alpha = learning_rate(rates[0] if rates and alpha is None else alpha, data)
    rates = [rate for rate in rates if rate != alpha]
    if len(rates) > len(style.OTHERS):
        raise CannotDraw(f"At most {len(style.OTHERS) + 1} learning rates fit in one picture.")
    their_cost, walker = Formula.cost(cost, data), Walker(data, gradient, step, descend)
    terrain = Terrain(data, data.window(w, b), their_cost)

    scene = Scene(HEIGHT)
    panel = DataPanel(scene, TOP_ROW[0], data, "The line")
    panel.best_line()
    contours = ContourMap(scene, TOP_ROW[1], terrain, "The path, from above", b)
    surface = Surface(scene, TOP_ROW[2], terrain, "The path, on the surface")
    highest = headroom(terrain, w, b)
    curves = CostCurves(scene, CURVES, steps, data.least, highest, "The cost at each step")
    others = [
        Track(
            contours, curves, None, color=colour, dashes=dashes, lw=1.5, label=f"α = {exact(rate)}"
        )
        for rate, colour, dashes in zip(rates, style.OTHERS, style.DASHES, strict=False)
    ]
    ends = [Point(contours, colour) for colour in style.OTHERS[: len(rates)]]
    name = "slider's α" if rates else "this run"
    guide = Track(contours, curves, surface, **style.TRUE)
    track = Track(contours, curves, surface, beads=True, color=style.MODEL, lw=1.8, label=name)
    true_line = scene.line(panel.axes, **style.TRUE)
    fit, point, surface_point = FitLine(panel), Point(contours), SurfacePoint(surface)
    curve_point = CurvePoint(curves)
    curves.key()
    journey = Journey(data, walker, their_cost, steps)
    rivals = [Journey(data, walker, their_cost, steps) for _ in rates]

    def draw(alpha: float, step: int, w: float, b: float, turn: int) -> Caption:
        surface.turn(turn)
        for rival, other, end, rate in zip(rivals, others, ends, rates, strict=True):
            rival.follow(rate, (w, b))
            other.move(rival, step)
            end.follow(rival.path[: step + 1])
        journey.follow(alpha, (w, b))
        track.move(journey, step)
        guide.move_truly(journey, step)
        now = journey.at(step)
        fit.move(now.w, now.b)
        true_line.set_data(*panel.ends(*journey.truly_at(step)))
        true_line.set_visible(journey.strays)
        point.follow(journey.path[: step + 1])
        surface_point.move(now.w, now.b)
        curve_point.move(now.step, now.cost)

        their_cost.problem = their_cost.problem or terrain.problem
        everyone, codes = [journey, *rivals], [*walker.codes, their_cost]
        return Caption(
            f"α = {exact(alpha)}, from w = {exact(w)}, b = {exact(b)}. {now}. "
            f"The least J is {shown(data.least)}.",
            [f"α = {exact(j.run.alpha)}: " * bool(rivals) + j.verdict for j in everyone],
            problems(everyone, their_cost),
            learner.credit(codes, journey.differs or terrain.differs),
            unfinished=not all(j.run.finished for j in everyone),
        )

    knobs = run_controls(alpha, [data.limit], steps, terrain, w, b)
    knobs["turn"] = controls.counter("turn (°)", surface.first_angle, -180, 180, 5)
    controls.three_to_a_row(knobs["w"], knobs["b"], knobs["turn"])
    about = (
        f"{data.described}, with the line that gradient descent has reached. Beside it, the path "
        "of descent on a contour map and on a surface of the cost. Below, the cost at each step."
    )
    return Explorer(scene, knobs, draw, about)


def run_controls(
    alpha: float, limits: Sequence[float], steps: int, terrain: Terrain, w: float, b: float
) -> dict[str, controls.Control]:
    """α, the step and the start. α has extra stops just below each limit, where runs zigzag."""
    span = (min(min(limits) / 30, max(limits) / 1000, alpha / 10), max(4 * max(limits), 4 * alpha))
    near = [significant(limit * share, 3) for limit in limits for share in (0.9, 0.95, 0.98, 0.993)]
    return {
        "alpha": controls.log_slider("α", alpha, span, near),
        "step": controls.player("step", steps),
        "w": controls.slider("start w", w, terrain.window.w),
        "b": controls.slider("start b", b, terrain.window.b),
    }


def headroom(terrain: Terrain, w: float, b: float) -> float:
    """The top of the cost curves: a few times the cost at the start."""
    data = terrain.data
    start = max(data.cost(w, b), float(terrain.height(np.array([w]), np.array([b]))[0]))
    return 4 * max(start, data.spread**2 / 2)


def learning_rate(alpha: float | None, data: Dataset) -> float:
    """The given α, or a safe and unhurried one."""
    return round_step(0.45 * data.limit) if alpha is None else _positive(alpha)


def run_length(steps: int | None, data: Dataset) -> int:
    """The given number of steps, or enough for a well-chosen α where a few hundred will do."""
    if steps is None:
        along, across = valley(data)[0]
        return next((n for n in (50, 100, 200) if n * along >= 4 * across), 400)
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= MOST_STEPS:
        raise CannotDraw(
            f"steps must be a whole number from 1 to {MOST_STEPS:,}, not {steps!r:.60}."
        )
    return int(steps)


def _compared(compare: Iterable[float] | None) -> list[float]:
    if compare is None:
        return []
    if not isinstance(compare, Iterable):
        raise CannotDraw("compare must be a list of learning rates, such as compare=[0.01, 0.05].")
    return list(dict.fromkeys(_positive(rate) for rate in compare))


def _positive(alpha: float) -> float:
    alpha = number("alpha", alpha, 0.0)
    if alpha < 1e-100:
        raise CannotDraw(f"A learning rate must be above 0 (1e-100 at the least), not {alpha:g}.")
    return alpha
