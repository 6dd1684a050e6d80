"""How every picture looks: one colour for one thing, and figures that touch no global state.

Lengths are CSS pixels throughout. A figure has 72 dots to the inch, so a point is a pixel too.
The hues are Okabe and Ito's, which colour-blind readers can tell apart, and nothing is told by
hue alone: each thing also has its own shape, dash or label.
"""

import math
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, MaxNLocator

from descentlab.explore.rounding import shown

WIDTH = 840  # what a notebook has left on a 1280-pixel screen with the file browser open

INK = "#22272e"  # the examples, and text
MODEL = "#d55e00"  # the current w and b: their line, their point, their path
COST = "#0072b2"  # residuals, squares and J
DEEP = "#0b4668"  # writing on the blue of the cost
BEST = "#00795a"  # the least-squares fit
SLOPE = "#8f3b96"  # slopes, tangents and gradients
GUIDE = "#69717a"  # the true result, behind what the learner's code computed
MUTED = "#59626c"  # ticks and notes
RULE = "#c5cbd2"  # axis lines
OTHERS = (INK, "#cc79a7", "#b58900", "#3d9bd1")  # further runs or data, in order
COLOURS = (MODEL, COST, DEEP, BEST, SLOPE, GUIDE, MUTED, RULE, *OTHERS)
DASHES = ((5, 2), (1.5, 1.5), (6, 2, 1.5, 2), (9, 3))  # one for each of OTHERS
HEIGHTS = LinearSegmentedColormap.from_list("J", ["#f1f8fd", "#bcdcf1", "#74b4dd"])  # low to high

# Keyword arguments for things that look the same wherever they appear.
STAR: dict[str, Any] = {
    "marker": "*",
    "ms": 18,
    "color": BEST,
    "mec": "white",
    "mew": 0.7,
    "ls": "",
}
TRUE: dict[str, Any] = {"color": GUIDE, "linewidth": 1.6, "dashes": (3, 2)}
CONTOUR: dict[str, Any] = {"ec": f"{COST}66", "lw": 0.6}

_SETTINGS = {
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,  # a label may hold dollar signs
    "axes.edgecolor": RULE,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlepad": 9,
    "axes.labelpad": 2,
    "axes.titley": 1.0,
    "xtick.major.size": 3,
    "ytick.major.size": 3,
    "ytick.major.pad": 2,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.solid_capstyle": "round",
}


def styled() -> AbstractContextManager[Any]:
    """Build and render figures inside this. The reader's own settings are back afterwards."""
    return matplotlib.style.context(["default", _SETTINGS])


def dot(colour: str = MODEL) -> dict[str, Any]:
    """Keyword arguments for the marker of the current point."""
    return {"marker": "o", "ms": 10, "color": colour, "mec": "white", "mew": 1.4}


def brief(value: float) -> str:
    """A number in few characters, such as 250k."""
    return _tick(value, abs(value), 4)


def new_figure(height: int, width: int = WIDTH) -> Figure:
    """A white figure that pyplot knows nothing about."""
    figure = Figure(figsize=(width / 72, height / 72), dpi=72, facecolor="white")
    FigureCanvasAgg(figure)
    return figure


def new_axes(
    figure: Figure, box: tuple[float, float, float, float], title: str, x: str = "", y: str = ""
) -> Axes:
    """Titled axes at box = (left, top, width, height).

    Leave 66 pixels to the left for ticks and the label, 30 above for the title and 44 below.
    """
    left, top, width, height = box
    across, down = figure.bbox.size
    axes = figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )
    axes.set_title(title)
    axes.set_xlabel(shortened(x, width + 30))
    axes.set_ylabel(shortened(y, height + 50))
    for axis, ticks, room in ((axes.xaxis, width // 36, width), (axes.yaxis, height // 30, None)):
        axis.set_major_locator(_Spaced(int(min(max(ticks, 4), 9)), room))
        axis.set_major_formatter(_Ticks())
    return axes


class _Spaced(MaxNLocator):
    """Round ticks. Along a horizontal axis of `room` pixels, few enough that no labels touch."""

    def __init__(self, most: int, room: float | None) -> None:
        super().__init__(most, steps=[1, 2, 5, 10])
        self._room = room

    def tick_values(self, vmin: float, vmax: float) -> Any:
        ticks = np.asarray(super().tick_values(vmin, vmax))
        if self._room is None:
            return ticks
        needed = 7 * max(map(len, _Ticks().format_ticks(ticks))) + 8
        every = math.ceil(needed / (self._room * abs((ticks[1] - ticks[0]) / (vmax - vmin))))
        overhang = needed / 2 - self._room * (vmax - ticks) / (vmax - vmin)
        return ticks[(np.rint(ticks / (ticks[1] - ticks[0])) % every == 0) & (overhang < 16)]


class _Ticks(Formatter):
    """Short tick labels, such as 250k, with enough digits to differ from their neighbours."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Any) -> list[str]:
        largest = max(map(abs, values), default=0)
        values = [0 if abs(value) < largest * 1e-14 else value for value in values]
        for digits in range(4, 16):
            labels = [_tick(value, largest, digits) for value in values]
            if len(set(labels)) == len(labels):
                break
        return labels


def _tick(value: float, largest: float, digits: int) -> str:
    if largest >= 1e4 and abs(value) < 1e9:
        for size, letter in ((1e6, "M"), (1e3, "k")):
            if abs(value) >= size:
                return shown(value / size, digits) + letter
    return shown(value, digits)


def shortened(label: str, pixels: float) -> str:
    """The label on one line, cut to fit."""
    room = int(pixels / 6.4)
    label = " ".join(label.split())
    return label if len(label) <= room else label[: room - 1] + "…"
