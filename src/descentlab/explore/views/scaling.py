"""The same descent on raw x and on standardized x, side by side."""

from typing import Any

from descentlab.explore import learner, style
from descentlab.explore.dataset import Dataset, number
from descentlab.explore.journey import Journey, Track, problems
from descentlab.explore.learner import Formula, Function
from descentlab.explore.live import Caption, Explorer
from descentlab.explore.panels.contours import ContourMap, Point
from descentlab.explore.panels.curves import CostCurves, CurvePoint
from descentlab.explore.panels.data import DataPanel, FitLine
from descentlab.explore.rounding import exact
from descentlab.explore.runs import Pair, Walker
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain
from descentlab.explore.views import descent

NAMES = ("raw x", "standardized x")
BOXES = ((66, 28, 206, 206), (344, 28, 206, 206), (622, 28, 206, 206))
LOOKS: tuple[dict[str, Any], ...] = (
    {"color": style.OTHERS[0], "dashes": style.DASHES[0]},
    {"color": style.MODEL},
)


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
) -> Explorer:
    scaled = Dataset((data.x - data.mean) / data.std, data.y, data.labels)
    w, b = number("w", w, 0.0), number("b", b, 0.0)
    alpha = descent.learning_rate(0.2 if alpha is None else alpha, scaled)
    steps = descent.run_length(steps, scaled)

    def starts(w: float, b: float) -> tuple[Pair, Pair]:
        """One line, in the units of each side."""
        return (w, b), (w * data.std, b + w * data.mean)

    sets = (data, scaled)
    costs = [Formula.cost(cost, each) for each in sets]
    walkers = [Walker(each, gradient, step, descend) for each in sets]
    terrains = [
        Terrain(d, d.window(*s), c) for d, s, c in zip(sets, starts(w, b), costs, strict=True)
    ]
    journeys = [Journey(*parts, steps) for parts in zip(sets, walkers, costs, strict=True)]

    scene = Scene(descent.HEIGHT)
    panel = DataPanel(scene, BOXES[2], data, "The two lines")
    panel.best_line()
    highest = descent.headroom(terrains[0], w, b)
    curves = CostCurves(scene, descent.CURVES, steps, data.least, highest, "The cost at each step")
    sides = []
    for name, box, terrain, looks in zip(NAMES, BOXES, terrains, LOOKS, strict=False):
        contours, colour = ContourMap(scene, box, terrain, f"With {name}"), str(looks["color"])
        track = Track(contours, curves, None, True, linewidth=1.7, label=name, **looks)
        line = FitLine(panel, name=f"{name} line", **looks)
        guide = Track(contours, curves, **style.TRUE)
        sides.append((track, guide, line, Point(contours, colour), CurvePoint(curves, colour)))
    curves.key()

    def draw(alpha: float, step: int, w: float, b: float) -> Caption:
        verdicts = []
        for name, journey, start, side in zip(NAMES, journeys, starts(w, b), sides, strict=True):
            track, guide, line, point, curve_point = side
            journey.follow(alpha, start)
            now = journey.at(step)
            track.move(journey, step)
            guide.move_truly(journey, step)
            point.follow(journey.path[: step + 1])
            curve_point.move(now.step, now.cost)
            if name == NAMES[0]:
                line.move(now.w, now.b)
            else:
                line.move(now.w / data.std, now.b - now.w * data.mean / data.std)
            verdicts.append(f"With {name}: {journey.verdict} {now}.")
        differs = any(j.differs or t.differs for j, t in zip(journeys, terrains, strict=True))
        codes = [*walkers[1].codes, costs[1]]
        return Caption(
            f"α = {exact(alpha)} on both sides, from the line w = {exact(w)}, b = {exact(b)}.",
            verdicts,
            problems(journeys, *costs),
            learner.credit(codes, differs),
            unfinished=not all(journey.run.finished for journey in journeys),
        )

    knobs = descent.run_controls(alpha, [data.limit, scaled.limit], steps, terrains[0], w, b)
    about = (
        "Two contour maps of the cost, each with a path of gradient descent: a valley for raw x "
        f"and a round bowl for standardized x. {data.described}, with the line that each run has "
        "reached. Below, the cost at each step of both runs."
    )
    return Explorer(scene, knobs, draw, about)
