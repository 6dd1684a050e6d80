"""A short label that moves. Matplotlib takes too long to lay out its own text at each step."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, BboxTransformTo

_FONT = FontProperties(family="DejaVu Sans", style="normal", weight="normal", size=12)
_HEIGHT = 9  # of a digit
_ACROSS = {"left": 0.0, "center": 0.5, "right": 1.0}
_UP = {"bottom": 0.0, "center": 0.5, "top": 1.0}


class Label(Artist):
    """Text beside a point of the data, kept inside its axes. A pale plate lies behind it."""

    def __init__(self, axes: Axes, colour: str, plate: bool = True) -> None:
        super().__init__()
        axes.add_artist(self)
        self._area, self._colour = axes, to_rgba(colour)
        self._plate = plate
        self.set_zorder(3)
        self.place("", 0, 0)

    def place(self, text: str, x: float, y: float, ha: str = "left", va: str = "center") -> None:
        """Show the text with the named side towards (x, y). An empty text shows nothing."""
        self.text, self._point, self._sides = text, (x, y), np.array([_ACROSS[ha], _UP[va]])
        self.stale = True

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        """Where the letters are, in the figure's pixels."""
        scale = self._area.figure.dpi / 72
        low, high = self._area.bbox.get_points()
        size = np.array([sum(_letter(letter)[1] for letter in self.text), _HEIGHT]) * scale
        corner = self._area.transData.transform(self._point)
        corner += (1 - 2 * self._sides) * 7 * scale - self._sides * size
        corner = np.clip(corner, low + 4 * scale, high - size - 4 * scale)
        return Bbox(np.array([corner, corner + size]))

    def draw(self, renderer: RendererBase) -> None:
        if not self.text or not self.get_visible():
            return
        scale, box = self._area.figure.dpi / 72, self.get_window_extent()
        pen = renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        if self._plate:
            plate = BboxTransformTo(box.padded(3 * scale))
            renderer.draw_path(pen, Path.unit_rectangle(), plate, (1, 1, 1, 0.8))
        placed = Affine2D().scale(scale).translate(*box.min)
        renderer.draw_path(pen, _outline(self.text), placed, self._colour)


@lru_cache(maxsize=256)
def _outline(text: str) -> Path:
    points, codes, start = [], [], 0.0
    for path, advance in map(_letter, text):
        points.append(np.add(path.vertices, (start, 0)))
        codes.append(np.asarray(path.codes))
        start += advance
    return Path(np.concatenate(points), np.concatenate(codes))


@cache
def _letter(letter: str) -> tuple[Path, float]:
    """A letter's outline, and how far along the next one starts."""

    def width(text: str) -> float:
        return text_to_path.get_text_width_height_descent(text, _FONT, ismath=False)[0]

    blank = Path([(0, 0)], [Path.MOVETO])
    outline = blank if letter.isspace() else TextPath((0, 0), letter, prop=_FONT)
    return outline, width(f"|{letter}|") - width("||")
