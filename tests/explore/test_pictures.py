"""The pictures are whole, true and small, on every kind of data."""

import base64
import io
from itertools import combinations

import numpy as np
import pytest
from explore.helpers import SHIPPED, VIEWS, built, stops
from matplotlib.text import Text
from PIL import Image

from descentlab import maths
from descentlab.explore import style
from descentlab.explore.dataset import Dataset
from descentlab.explore.label import Label
from descentlab.explore.panels.data import DataPanel, Residuals
from descentlab.explore.scene import Scene
from descentlab.explore.terrain import Terrain

pytestmark = pytest.mark.filterwarnings("error")

X, Y = SHIPPED["marks"]
DATA = {name: SHIPPED[name] for name in ("marks", "houses", "penguins", "anscombe 4")} | {
    "falling": (-X, Y),
    "two points": ([1, 3], [5, -2]),
    "level": ([1, 2, 3], [4, 4, 4]),
    "tiny": (X * 1e-9, Y * 1e-12),
    "timestamps": (1.7e9 + X * 1e5, Y),
}


def written(figure):
    """Each piece of fixed text that is in view, with where it lies."""
    texts = []
    for axes in figure.axes:
        texts += [t for t in axes.get_children() if isinstance(t, Text)]
        if axes.get_legend():
            texts += axes.get_legend().get_texts()
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            low, high = axis.get_view_interval()
            ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
            seen = [label for at, label in ticks if low <= at <= high]
            assert seen, "an axis has no numbers"
            texts += [axis.label, *seen]
    found = [(text.get_text(), text.get_window_extent()) for text in texts if text.get_text()]
    labels = [label for label in figure.findobj(Label) if label.text and not label.get_animated()]
    return found + [(label.text, label.get_window_extent()) for label in labels]


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("view", VIEWS)
def test_text_is_clear_and_every_control_works_at_both_ends(view, name):
    explorer = built(view, DATA[name])
    figure = explorer.scene.figure
    with style.styled():
        figure.canvas.draw()
        texts = written(figure)
    for text, box in texts:
        assert all(figure.bbox.padded(0.5).contains(*corner) for corner in (box.min, box.max)), text
    for (one, here), (other, there) in combinations(texts, 2):
        assert not here.padded(-1).overlaps(there.padded(-1)), (one, other)

    for end in (0, -1):
        for control in explorer.controls.values():
            control.widget.value = stops(control)[end]
            assert "not a number" not in " ".join(explorer.caption.lines)
    pixels = np.asarray(explorer.scene.flattened(), dtype=int)
    assert (np.abs(pixels - (0xD5, 0x5E, 0, 255)).max(axis=2) < 30).any(), "the model is not shown"


@pytest.mark.parametrize("view", VIEWS)
def test_the_still_is_small_repeatable_and_described(view):
    data, metadata = built(view).output()
    png = base64.b64decode(data["image/png"])
    assert "application/vnd.jupyter.widget-view+json" in data
    assert data["image/png"] == built(view).output()[0]["image/png"]
    assert len(png) < 75_000
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    assert picture.width == 2 * metadata["image/png"]["width"]
    assert picture.getpixel((0, 0)) == (255, 255, 255)
    assert "Marks against Study time (hours)" in metadata["image/png"]["alt"] == data["text/plain"]


def test_squares_are_square_on_the_screen():
    with style.styled():
        panel = DataPanel(Scene(300), (66, 30, 600, 200), Dataset(*SHIPPED["houses"]), "")
    residuals = Residuals(panel)
    residuals.move(50 * residuals.x + 1e4, squares=True)
    corners = panel.axes.transData.transform(residuals.squares.get_path().vertices)
    widths, heights = np.ptp(corners.reshape(-1, 5, 2), axis=1).T
    np.testing.assert_allclose(widths, heights)


def test_a_very_steep_line_crosses_the_panel_in_the_right_place():
    with style.styled():
        panel = DataPanel(Scene(300), (66, 30, 600, 200), Dataset(X, Y), "")
    x, y_hat = panel.ends(1e9, -2e9)
    assert np.interp(0, y_hat, x) == pytest.approx(2)


def test_contours_join_points_of_equal_true_cost():
    data = Dataset(X, Y)
    terrain = Terrain(data, data.window(0, 0))
    for level, (_, _, contour) in zip(terrain.levels, terrain.bands()[1:], strict=True):
        costs = [maths.cost(X, Y, w, b) for w, b in contour.vertices]
        assert costs == pytest.approx([level] * len(costs), rel=0.01)


def test_a_step_redraws_only_the_layer_that_moved():
    explorer = built("cost")
    action, scenery, _ = explorer.widget.children[1].children
    before = action.value, scenery.value
    explorer.controls["w"].widget.value += 1
    assert (action.value != before[0], scenery.value is before[1]) == (True, True)
    explorer.controls["turn"].widget.value += 30
    assert scenery.value != before[1]
