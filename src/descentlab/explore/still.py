"""Still pictures: small, repeatable, and described in words."""

import base64
import io
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from PIL import Image

from descentlab.explore import style

DENSITY = 2  # image pixels to a CSS pixel
_SHIFTS = np.array([16, 8, 0])  # of red, green and blue, in a colour written as one number


def render(figure: Figure, only: Sequence[Artist] | None = None) -> Image.Image:
    """The figure's pixels, or only some of its artists on a clear ground."""
    figure.set_dpi(72 * DENSITY)
    try:
        width, height = np.rint(figure.bbox.size).astype(int)
        renderer = _renderer(width, height)
        renderer.clear()
        for artist in [figure] if only is None else only:
            artist.draw(renderer)
        return Image.fromarray(np.array(renderer.buffer_rgba()))
    finally:
        figure.set_dpi(72)


@lru_cache(maxsize=8)
def _renderer(width: int, height: int) -> RendererAgg:
    """Shared, because every piece of text keeps its last renderer alive, megabytes and all."""
    return RendererAgg(width, height, 72 * DENSITY)


def captioned(picture: Image.Image, lines: Sequence[str]) -> Image.Image:
    """The picture with lines of text beneath it."""
    width = picture.width // DENSITY
    rows = [row for line in lines for row in textwrap.wrap(line, int(width / 6.7))]
    strip = style.new_figure(18 * len(rows) + 10, width)
    for index, row in enumerate(rows):
        strip.text(12 / width, 1 - (16 + 18 * index) / strip.bbox.height, row)
    words = render(strip)
    whole = Image.new("RGBA", (picture.width, picture.height + words.height))
    whole.paste(picture)
    whole.paste(words, (0, picture.height))
    return whole


def png(picture: Image.Image) -> bytes:
    """The picture in few colours, which makes it about a third of the size."""
    picture = picture.convert("RGB")
    # The commonest colours are kept exactly, beside ours and their tints for the edges of things.
    packed, counts = np.unique(np.asarray(picture)[::3, ::3] @ (1 << _SHIFTS), return_counts=True)
    commonest = packed[np.argsort(-counts, kind="stable")[:18], None] >> _SHIFTS & 255
    ours = 255 * to_rgba_array(style.COLOURS)[:, :3]
    tints = [255 - (255 - ours) * strength for strength in (1, 0.7, 0.4)]
    colours: list[Any] = []
    for colour in np.vstack([commonest, *tints]).round().astype(int):
        # Pillow cannot tell near-copies apart, and might paint the whole page with an off-white.
        if all(np.abs(colour - kept).max() > 8 for kept in colours):
            colours.append(colour)
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.ravel(colours).tolist())
    few = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    file = io.BytesIO()
    few.save(file, "png")
    return file.getvalue()


def bundle(picture: Image.Image, description: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A notebook output, as (data, metadata)."""
    data = {"image/png": base64.b64encode(png(picture)).decode("ascii"), "text/plain": description}
    return data, {"image/png": {"width": picture.width // DENSITY, "alt": description}}
