"""A figure in layers: a background that is rendered once, and parts that move over it.

The background is a PNG at twice the screen size. Each layer of moving parts is a small SVG,
rendered again only when one of its artists has changed. The browser stacks them, so a slider
step sends a few kilobytes and stays sharp on any screen.
"""

import io
from collections import defaultdict
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.lines import Line2D
from PIL import Image

from descentlab.explore import still, style

A = TypeVar("A", bound=Artist)

SCENERY = 0  # the layer for large parts that seldom change, such as a surface that can be turned
ACTION = 1

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class Scene:
    """Whatever is added to `figure` is background, unless it is passed to `moving`."""

    def __init__(self, height: int, width: int = style.WIDTH) -> None:
        self.figure = style.new_figure(height, width)
        self.width, self.height = width, height
        self.shown_height = height  # lower it to fold away the panels at the bottom
        self.layers: dict[int, list[Artist]] = defaultdict(list)
        self._background: Image.Image | None = None

    def moving(self, artist: A, layer: int = ACTION) -> A:
        """Mark an artist as one that the controls change. Later ones are drawn on top."""
        artist.set_animated(True)
        self.layers[layer].append(artist)
        return artist

    def line(self, axes: Axes, layer: int = ACTION, **looks: Any) -> Line2D:
        """A moving line or set of markers, empty until its `set_data` is called."""
        return self.moving(axes.add_line(Line2D([], [], **looks)), layer)

    def background(self) -> Image.Image:
        """Everything that does not move."""
        if self._background is None:
            self._background = still.render(self.figure)
        return self._background

    def release(self) -> None:
        """Free the background's pixels, once the browser has them."""
        self._background = None

    def changed_layers(self) -> dict[int, bytes]:
        """The SVG of each layer that has changed since it was last asked for."""
        return {
            layer: self._svg(artists)
            for layer, artists in self.layers.items()
            if any(artist.stale for artist in artists)
        }

    def flattened(self) -> Image.Image:
        """The whole picture as it is now."""
        artists = [artist for layer in sorted(self.layers) for artist in self.layers[layer]]
        whole = Image.alpha_composite(self.background(), still.render(self.figure, only=artists))
        return whole.crop((0, 0, whole.width, self.shown_height * still.DENSITY))

    def _svg(self, artists: list[Artist]) -> bytes:
        text = io.StringIO()
        renderer = RendererSVG(self.width, self.height, text, metadata=_NO_METADATA)
        for artist in artists:
            artist.draw(renderer)
            artist.stale = False
        renderer.finalize()
        return text.getvalue().encode("utf-8")
