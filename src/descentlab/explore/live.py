"""The one mechanism behind every explorer: controls move a scene, and a caption says what it shows.

A slider cannot build a backlog. The browser sends one value at a time and keeps only the newest
while the kernel is busy, and each value is drawn before the kernel reports that it is idle.
"""

import asyncio
import html
import io
import threading
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from descentlab.explore import reopened, still, style
from descentlab.explore.controls import Control
from descentlab.explore.scene import Scene
from descentlab.surroundings import in_jupyterlab

_CSS = files(__package__).joinpath("live.css").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Caption:
    """The picture in words."""

    values: str
    verdicts: Sequence[str] = ()  # up to the first full stop or colon is set in bold
    problems: Sequence[str] = ()
    credit: str = ""  # whose code is drawn
    unfinished: bool = False  # draw again soon, because slow code has more to compute

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.values, *self.verdicts, *self.problems, self.credit) if line]

    def html(self) -> str:
        parts = [f'<p class="dl-values">{html.escape(self.values)}</p>']
        for verdict in self.verdicts:
            head, stop, rest = html.escape(verdict).partition(". ")
            parts.append(f"<p><b>{head}{stop}</b>{rest}</p>")
        parts += [f'<p class="dl-problem">{html.escape(text)}</p>' for text in self.problems]
        parts.append(f'<p class="dl-credit">{html.escape(self.credit)}</p>')
        return "".join(parts)


class Explorer:
    """A scene, its controls, and `draw(**values)`, which moves the scene and gives its caption.

    Make the scene and the explorer inside `style.styled()`. `about` describes the panels for a
    reader who cannot see them.
    """

    def __init__(
        self, scene: Scene, controls: dict[str, Control], draw: Callable[..., Caption], about: str
    ) -> None:
        self.scene, self.controls, self.about, self._draw = scene, controls, about, draw
        self._drawing = threading.RLock()  # some front ends send slider events on another thread
        self._resuming = False
        self._words = widgets.HTML().add_class("dl-caption")
        self._fold = widgets.Layout()
        self._layers = {
            layer: widgets.Image(format="url", layout=self._fold) for layer in sorted(scene.layers)
        }
        scene.background()
        self.refresh()
        self.widget = self._laid_out()
        for control in controls.values():
            control.widget.observe(lambda _: self.refresh(), "value")

    def refresh(self) -> None:
        """Draw the controls' present values."""
        with self._drawing, np.errstate(all="ignore"):
            self.caption = self._draw(**{name: c.value for name, c in self.controls.items()})
            for layer, svg in self.scene.changed_layers().items():
                # As an address, because raw bytes take a detour through another browser process.
                self._layers[layer].value = b"data:image/svg+xml;base64," + b64encode(svg)
            folded = (self.scene.shown_height - self.scene.height) / self.scene.width
            self._fold.margin = f"0 0 {folded:.2%} 0"
            self._words.value = self.caption.html()
            if self.caption.unfinished and not self._resuming:
                with suppress(RuntimeError):  # outside a kernel there is no event loop
                    asyncio.get_running_loop().call_later(0.02, self._resume)
                    self._resuming = True

    def _resume(self) -> None:
        self._resuming = False
        self.refresh()

    def output(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget, its still picture and its description as one output: (data, metadata)."""
        with style.styled():
            picture = still.captioned(self.scene.flattened(), self.caption.lines)
        data, metadata = still.bundle(picture, "\n".join([self.about, *self.caption.lines]))
        return self.widget._repr_mimebundle_() | data, metadata

    def show(self) -> None:
        """Put the explorer in the notebook."""
        data, metadata = self.output()
        self.scene.release()
        display(data, metadata=metadata, raw=True)
        if in_jupyterlab():
            display(reopened.companion(f"dl-{self.widget.model_id}", data), raw=True)

    def _laid_out(self) -> Any:
        file = io.BytesIO()
        self.scene.background().convert("RGB").save(file, "png", compress_level=1)
        # The moving parts come first in the page, and the style sheet puts them on top.
        background = widgets.Image(value=file.getvalue(), layout=self._fold)
        images = [*reversed(self._layers.values()), background]
        picture = widgets.Box(images).add_class("dl-picture")
        picture.layout.max_width = f"{self.scene.width}px"
        boxes = [control.box or control.widget for control in self.controls.values()]
        controls = widgets.Box(boxes, layout={"flex_flow": "row wrap"})
        about = widgets.HTML(f"<style>{_CSS}</style>{html.escape(self.about)}")
        about.add_class("dl-about")
        return widgets.VBox([controls, picture, about, self._words]).add_class("dl-explorer")
