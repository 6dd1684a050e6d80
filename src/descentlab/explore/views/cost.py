"""One (w, b), seen as a line, as a point on the map and as a point on the surface."""

import numpy as np

from descentlab.explore import controls, learner, style
from descentlab.explore.dataset import Dataset
from descentlab.explore.learner import Formula, Function
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels import TOP_ROW, TOP_ROW_HEIGHT
from descentlab.explore.panels.contours import Arrow, ContourMap, Point
from descentlab.explore.panels.curves import Slice
from descentlab.explore.panels.data import DataPanel, FitLine, Residuals
from descentlab.explore.panels.surface import Surface, SurfacePoint, SurfaceTrail
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain
from descentlab.explore.views.line import cost_in_words, first_guess, line_sliders


def build(
    data: Dataset,
    w: float | None = None,
    b: float | None = None,
    cost: Function | None = None,
    gradient: Function | None = None,
    tangent: bool = False,
    arrow: bool = False,
) -> Explorer:
    w, b = first_guess(data, w, b)
    arrow = arrow or (gradient is not None and not tangent)  # or nothing would show the gradient
    their_cost, their_gradient = Formula.cost(cost, data), Formula.gradient(gradient, data)
    terrain = Terrain(data, data.window(w, b, one_scale=arrow), their_cost)

    scene = Scene(height=TOP_ROW_HEIGHT + 196)
    panel = DataPanel(scene, TOP_ROW[0], data, "The line")
    residuals, fit = Residuals(panel), FitLine(panel)
    contours = ContourMap(scene, TOP_ROW[1], terrain, "Its cost, from above", b)
    cut = scene.line(contours.axes, color=style.COST, linewidth=1.6)
    true_arrow = Arrow(contours, **style.TRUE)
    downhill = Arrow(contours, color=style.SLOPE, linewidth=2.2)
    point = Point(contours)
    surface = Surface(scene, TOP_ROW[2], terrain, "Its cost, as a surface")
    surface_cut = SurfaceTrail(surface, color=style.COST, linewidth=1.8)
    surface_point = SurfacePoint(surface)
    section = Slice(scene, (66, TOP_ROW_HEIGHT + 26, 508, 128), terrain)
    slope_scale = data.spread * np.array([np.hypot(data.mean, data.std), 1])

    safe_step = np.full(2, -data.limit / 2)  # times the gradient, this never overshoots
    one_scale = abs(terrain.window.half[0] / terrain.window.half[1] - 1) < 0.05

    def draw(w: float, b: float, turn: int, tangent: bool, arrow: bool) -> Caption:
        j, true_j = their_cost.at(w, b), data.cost(w, b)
        their_cost.problem = their_cost.problem or terrain.problem
        slopes, true_slopes = their_gradient.at(w, b), data.gradient(w, b)
        right_j = learner.agree(j, true_j, data.spread**2)
        right_slopes = learner.agree(slopes, true_slopes, slope_scale)
        flat = learner.agree(slopes, 0, slope_scale / 1000)

        fit.move(w, b)
        residuals.move(w * residuals.x + b)
        point.move(w, b)
        downhill.move(w, b, safe_step * slopes if arrow and not flat else None)
        true_arrow.move(w, b, safe_step * true_slopes if arrow and not right_slopes else None)
        surface.turn(turn)
        surface_point.move(w, b)
        across = np.column_stack([terrain.w, np.full_like(terrain.w, b)])[::4]
        cut.set_data(*across[[0, -1] if tangent else []].T)
        surface_cut.move(across if tangent else across[:0])
        scene.shown_height = scene.height if tangent else TOP_ROW_HEIGHT
        section.show(tangent)
        if tangent:
            section.move(w, b, j, slopes[0], None if right_slopes else true_slopes[0])

        values = cost_in_words(data, w, b, j)
        sloped = tangent or arrow
        if sloped:
            values += f" ∂J/∂w = {shown(slopes[0])} and ∂J/∂b = {shown(slopes[1])}"
            truly = " and ".join(map(shown, true_slopes))
            values += "." if right_slopes else f" by your code, but truly {truly}."
        if arrow and not one_scale:
            values += (
                " The map's axes have different scales, so the arrow looks slanted to the rings."
            )
        codes = [their_cost, their_gradient] if sloped else [their_cost]
        differs = terrain.differs or not right_j or (sloped and not right_slopes)
        return Caption(
            values,
            problems=learner.problems(their_cost, their_gradient),
            credit=learner.credit(codes, differs),
        )

    knobs = line_sliders(data, terrain.window, w, b) | {
        "turn": controls.counter("turn (°)", surface.first_angle, -180, 180, 5),
        "tangent": controls.toggle("slice and tangent", tangent),
        "arrow": controls.toggle("downhill arrow", arrow),
    }
    about = (
        f"{data.described}, with a line. Beside it, the cost J(w, b) as a contour map and as a "
        "surface, with that line as one point on each. A star marks the lowest point, at "
        f"w = {shown(data.best[0])}, b = {shown(data.best[1])}."
    )
    return Explorer(scene, knobs, draw, about)
