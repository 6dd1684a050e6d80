"""Working an explorer's sliders, and seeing what the screen shows meanwhile."""

import base64
import io
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import Locator, Page

from descentlab.explore import style


def sliders(output: Locator) -> dict[str, Locator]:
    """The handle of each slider, by its label."""
    rows = output.locator(".widget-slider").all()
    return {row.locator("label").inner_text(): row.get_by_role("slider") for row in rows}


def sweep(output: Locator, seconds: float) -> None:
    """Drag the first slider to and fro across most of its range, as fast as the page allows."""
    mouse = output.page.mouse
    output.get_by_role("slider").first.hover()
    track = output.locator(".noUi-base").first.bounding_box()
    assert track is not None
    mouse.down()
    end, move = time.monotonic() + seconds, 0
    while move % 10 or time.monotonic() < end:
        move += 1
        share = 0.05 + 0.9 * abs(move % 20 - 10) / 10 if move % 10 else 0.3 + move % 20 / 25
        mouse.move(track["x"] + share * track["width"], track["y"])
    mouse.up()


@contextmanager
def filmed(page: Page) -> Iterator[list[bytes]]:
    """The frames that Chromium puts on the screen, as PNG, one pixel to a CSS pixel."""
    frames: list[bytes] = []
    session = page.context.new_cdp_session(page)

    def keep(frame: dict[str, Any]) -> None:
        frames.append(base64.b64decode(frame["data"]))
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    session.on("Page.screencastFrame", keep)
    session.send("Page.startScreencast", {"maxWidth": page.evaluate("innerWidth")})
    try:
        yield frames
    finally:
        session.remove_listener("Page.screencastFrame", keep)
        session.send("Page.stopScreencast")


def shows_model(png: bytes, box: Any = None) -> bool:
    """Whether the current line or point, which is in the moving layer, can be seen in the box."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    if box:
        left, top = box["x"], box["y"]
        picture = picture.crop((left, top, left + box["width"], top + box["height"]))
    apart = np.abs(np.asarray(picture, dtype=int) - ImageColor.getrgb(style.MODEL)).max(axis=2)
    return bool((apart < 30).sum() >= 10)
