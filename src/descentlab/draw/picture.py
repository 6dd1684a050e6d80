"""What each picture's builder returns, and the pieces that several builders use."""

import html
import math
from dataclasses import dataclass

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.ticker import MultipleLocator

from descentlab.explore import still, style
from descentlab.explore.dataset import Dataset
from descentlab.explore.panels.data import MOST_DOTS, Box
from descentlab.explore.rounding import shown
from descentlab.explore.scene import Scene
from descentlab.maths import Array

Labels = tuple[str, str] | None
Span = tuple[float, float]

FEW = 12  # examples that can be read off one by one

# A lone panel, with room on its right for labels.
BOX: Box = (70, 34, 560, 300)
HEIGHT = 384
MARGIN = style.WIDTH - 636


_IN_WORDS = (
    '<details class="tex2jax_ignore mathjax_ignore">'
    '<summary style="opacity: 0.7">The picture in words</summary>{}</details>'
)


@dataclass(frozen=True)
class Picture:
    """A finished scene, and what it shows in words."""

    scene: Scene
    description: str

    def show(self) -> None:
        """Put the picture in the notebook. Call this inside `style.styled()`."""
        data, metadata = still.bundle(self.scene.flattened(), self.description)
        display(data, metadata=metadata, raw=True)
        # JupyterLab drops an image's alt text, so a screen reader needs the words on the page.
        words = html.escape(self.description).replace("\n", "<br>")
        display({"text/html": _IN_WORDS.format(words)}, metadata={}, raw=True)


def small_multiples(count: int) -> tuple[Scene, list[Box]]:
    """A scene with that many square boxes, in rows of up to four."""
    rows = math.ceil(count / 4)
    columns = math.ceil(count / rows)
    side = min((style.WIDTH - 84 + 26) // columns - 26, 300)
    places = [divmod(index, columns) for index in range(count)]
    boxes: list[Box] = [(70 + (side + 26) * c, 50 + (side + 98) * r, side, side) for r, c in places]
    return Scene((side + 98) * rows), boxes


def head_multiple(axes: Axes, box: Box, title: str, note: str) -> None:
    """Give a small multiple a two-line heading. Only the first in a row keeps its y labels."""
    axes.set_title(style.shortened(title, 0.75 * box[2]), pad=25)
    axes.text(
        0,
        1 + 8 / box[3],
        style.shortened(note, box[2] + 14),
        transform=axes.transAxes,
        color=style.MUTED,
        size=11,
    )
    if box[0] > 70:
        axes.set_ylabel("")
        axes.tick_params(labelleft=False)


def graph_paper(axes: Axes) -> None:
    """A light grid, at every whole number if there is room, so that values can be read off."""
    for axis, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
        if 2 <= high - low <= 14 and max(abs(low), abs(high)) < 100:
            axis.set_major_locator(MultipleLocator(1))
    axes.grid(color=style.RULE, linewidth=0.6, alpha=0.55)
    axes.set_axisbelow(True)


def equation(w: float, b: float, digits: int = 4) -> str:
    """A line as one would write it: ŷ = 2x − 1, ŷ = x, ŷ = 3."""
    if w == 0:
        return f"ŷ = {shown(b, digits)}"
    slope = {"1": "", "−1": "−"}.get(shown(w, digits), shown(w, digits))
    return f"ŷ = {slope}x" + f" {'+' if b > 0 else '−'} {shown(abs(b), digits)}" * (b != 0)


def short(name: str) -> str:
    """A name, cut to fit the margin."""
    return style.shortened(name, MARGIN - 50)


def mark_run(axes: Axes, x: Array, y: Array, colour: str) -> None:
    """Mark a run's start, its end, and its first steps for as long as they can be told apart."""
    gaps = np.hypot(*np.diff(axes.transData.transform(np.column_stack([x, y])), axis=0).T)
    apart = 1 + int(np.append(gaps < 5, True).argmax())
    axes.plot(x[:apart], y[:apart], "o", color=colour, markersize=5, markeredgewidth=0)
    axes.plot(x[0], y[0], "o", color="white", mec=style.INK, mew=1.8, markersize=8, zorder=4)
    axes.plot(x[-1], y[-1], **style.dot(colour))[0].set_zorder(5)


def ending(steps: int, blown: bool) -> str:
    """How long a run is."""
    return f"{steps:,} step{'s' * (steps != 1)}" + " (the last before its numbers blow up)" * blown


def counted(data: Dataset) -> str:
    """How many examples a scatter plot shows."""
    return f"{MOST_DOTS:,} of the " * (data.m > MOST_DOTS) + f"{data.m:,} examples"


def scatter_words(data: Dataset) -> str:
    """A scatter plot in words. A few examples are given in full."""
    opening = f"{data.labels[1]} against {data.labels[0]}, for {counted(data)}"
    if data.m <= FEW:
        points = ", ".join(f"({shown(x)}, {shown(y)})" for x, y in zip(data.x, data.y, strict=True))
        return f"{opening}: {points}."
    x, y = (f"from {shown(np.min(v))} to {shown(np.max(v))}" for v in (data.x, data.y))
    return f"{opening}. x runs {x}, and y {y}."
