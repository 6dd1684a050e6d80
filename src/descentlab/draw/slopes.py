"""Pictures of a slope: as an angle, and as the limit of secants."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MultipleLocator
from numpy.typing import ArrayLike

from descentlab.draw import given
from descentlab.draw.naming import looks, name, name_line
from descentlab.draw.picture import BOX, HEIGHT, Labels, Picture, equation, graph_paper, short
from descentlab.explore import style
from descentlab.explore.dataset import CannotDraw, Dataset
from descentlab.explore.rounding import exact, round_step, shown
from descentlab.explore.scene import Scene

STRETCH = 3
SIDE = 270  # of the panel with equal axes, in pixels
FOOT, RUN = 1, 2  # where the slope triangle starts, and its width


def slope(w: Any, b: Any, labels: Labels) -> Picture:
    w, b = given.number("w", w), given.number("b", b)
    if max(abs(w), abs(b)) > 1e9:
        raise CannotDraw("For this picture, w and b must each be between −1e9 and 1e9.")
    x_label, y_label = given.labels(labels, ("x", "y"))
    scene = Scene(SIDE + 84)
    tall, level = 5 * max(abs(w), 2), w * (FOOT + RUN / 2) + b
    angles = []
    for left, width, stretch, title in (
        (66, SIDE, 1, "Equal axes"),
        (SIDE + 150, 1.5 * SIDE, STRETCH, f"The same line, with x stretched {STRETCH} times"),
    ):
        axes = style.new_axes(scene.figure, (left, 34, width, SIDE), title, x_label, y_label)
        axes.set(xlim=(0, tall * width / SIDE / stretch), ylim=(level - tall / 2, level + tall / 2))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MultipleLocator(round_step(tall / 4)))
        graph_paper(axes)
        angles.append(_triangle(axes, w, b, stretch))
    return Picture(
        scene,
        f"The line {equation(w, b)} drawn twice, each time with a triangle of run {RUN} and rise "
        f"{shown(w * RUN)}, so with slope {shown(w)}. On equal axes it makes an angle θ of "
        f"{angles[0]} with the horizontal. With x stretched {STRETCH} times, the angle on the "
        f"screen is {angles[1]}.",
    )


def _triangle(axes: Axes, w: float, b: float, stretch: float) -> str:
    """Draw the line, its slope triangle and its angle, and return the angle as text."""
    ends, foot, rise = np.array(axes.get_xlim()), w * FOOT + b, w * RUN
    line = axes.plot(ends, w * ends + b, color=style.MODEL, linewidth=2.4, zorder=3)[0]
    corner = FOOT + RUN
    axes.plot([FOOT, corner, corner], [foot, foot, foot + rise], color=style.SLOPE, linewidth=1.8)
    angle = math.atan(w / stretch)
    turn = np.linspace(0, angle, 21)
    per_pixel = np.ptp(axes.get_ylim()) / SIDE
    radius = 20 * stretch**0.6 * per_pixel
    arc = FOOT + radius * np.cos(turn) / stretch, foot + radius * np.sin(turn)
    axes.fill([FOOT, *arc[0]], [foot, *arc[1]], color=style.COST, alpha=0.2, linewidth=0)
    axes.plot(*arc, color=style.COST, linewidth=1.3)
    degrees = f"{shown(round(math.degrees(angle), 1), 3)}°"
    outside = foot - math.copysign(12 * per_pixel, w)
    axes.text(FOOT + RUN / 2, outside, f"run = {RUN}", color=style.SLOPE, ha="center", va="center")
    if stretch == 1 and abs(angle) > 0.6:  # there is room inside the angle
        inside = FOOT + 1.5 * (arc[0][10] - FOOT), foot + 1.5 * (arc[1][10] - foot)
        axes.text(inside[0], inside[1], "θ", color=style.COST, size=14, ha="center", va="center")
    else:
        name(axes, "θ" if stretch == 1 else degrees, style.COST, arc[0][10:11], arc[1][10:11])
    name(axes, f"rise = {shown(rise)}", style.SLOPE, [corner], [foot + rise / 2])
    name_line(axes, line, equation(w, b))
    verdict = (
        f"θ = {degrees}\ntan θ = {shown(w)}" if stretch == 1 else f"angle on screen = {degrees}"
    )
    text = f"{verdict}\nrise / run = {shown(w)}"
    name(axes, text, style.INK, ends[1:], [axes.get_ylim()[0 if w >= 0 else 1]])
    return degrees


def secants(x: ArrayLike, y: ArrayLike, w: Any, b: Any, gaps: Any, labels: Labels) -> Picture:
    data = Dataset(x, y, labels)
    w, b = given.number("w", w), given.number("b", b)
    nudges = sorted(set(given.numbers("gaps", gaps).tolist()), key=abs, reverse=True)
    if len(nudges) > 4:
        raise CannotDraw(f"One picture holds up to 4 gaps, not {len(nudges):,}.")
    if nudges[-1] == 0 or abs(nudges[0]) < max(1e-9 * abs(w), 1e-30):
        raise CannotDraw("A gap of 0, or one too small to change w, leaves no run to divide by.")
    here, tangent = data.cost(w, b), data.gradient(w, b)[0]
    bend = data.mean**2 + data.std**2  # J is a parabola, so this gives each secant's slope exactly

    scene = Scene(HEIGHT)
    title = f"The cost as w changes, with b held at {shown(b)}"
    axes = style.new_axes(scene.figure, BOX, title, "w", "Cost J")
    widest = nudges[0]
    along = w + np.linspace(min(0, *nudges) - abs(widest) / 4, max(0, *nudges) + abs(widest) / 2)
    curve = data.cost(along, b)
    room = max(np.ptp(curve), 1e-9 * curve.max())
    axes.set(xlim=along[[0, -1]], ylim=(max(curve.min() - room / 3, 0), curve.max() + room / 20))
    parabola = axes.plot(along, curve, color=style.COST, linewidth=2.6)[0]
    straights = []

    def straight(text: str, steepness: float, reach: float, **look: Any) -> None:
        runs = np.array([-np.sign(reach) * abs(widest) / 4, reach])
        straights.append((axes.plot(w + runs, here + steepness * runs, **look)[0], text, steepness))

    for h, look in zip(nudges, looks(), strict=False):
        past = h + math.copysign(0.15 * widest, h)
        straight(f"h = {exact(h)}", tangent + h * bend / 2, past, linewidth=1.6, **look)
        axes.plot(w + h, data.cost(w + h, b), **style.dot(look["color"]))
    straight("tangent", tangent, 0.55 * widest, color=style.SLOPE, linewidth=2.2)
    far, there = w + widest, data.cost(w + widest, b)
    axes.plot([w, far, far], [here, here, there], color=style.GUIDE, linewidth=1, zorder=1)
    axes.plot(w, here, "o", color="white", mec=style.INK, mew=2, ms=9, zorder=5)

    axes.text(1.03, 0.95, "Slopes", weight="bold", transform=axes.transAxes)
    for row, (line, text, steepness) in enumerate(straights):
        name_line(axes, line, text)
        entry = short(f"{text}: {shown(steepness)}")
        axes.text(1.03, 0.88 - 0.065 * row, entry, color=line.get_color(), transform=axes.transAxes)
    name_line(axes, parabola, "J(w)")
    name(axes, f"run = h = {exact(widest)}", style.MUTED, [w + widest / 2], [here])
    name(axes, f"rise = {shown(there - here)}", style.MUTED, [far], [(here + there) / 2])
    name(axes, f"w = {shown(w)}", style.INK, [w], [here])
    words = [f"{shown(steepness)} for {text}" for _, text, steepness in straights[:-1]]
    return Picture(
        scene,
        f"{title}: a parabola, on which J = {shown(here)} at w = {shown(w)}. Straight lines join "
        f"that point to the curve at w + h. Their slopes are {', '.join(words)}. As h shrinks they "
        f"close on the tangent, whose slope is {shown(tangent)}.",
    )
