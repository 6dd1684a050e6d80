"""Each still picture shows what the lessons say that it does."""

import base64
import math
import os
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from draw.helpers import CANDIDATES, SMALL, X, Y, built, costs_of, misplaced, texts
from hypothesis import example, given, settings
from hypothesis import strategies as st

from descentlab import data, draw, maths
from descentlab.draw import candidates, costs, maps, scatter, slopes

pytestmark = pytest.mark.filterwarnings("error")

HISTORY = maths.descend(X, Y, 0, 20, 0.05, 200)
PENGUINS = data.penguins()
CALLS = {
    "points": lambda: draw.points(X, Y),
    "lines": lambda: draw.lines(*SMALL, CANDIDATES, squares=True),
    "slope": lambda: draw.slope(2, 1),
    "grid": lambda: draw.grid(X, Y, range(1, 11), range(-8, 11, 2), (6, 0)),
    "secants": lambda: draw.secants(X, Y, 3, 5, gaps=[2, 1]),
    "paths": lambda: draw.paths(X, Y, {"run": HISTORY}),
    "run": lambda: draw.run(X, Y, HISTORY),
    "curves": lambda: draw.curves({f"α = {a}": costs_of(a, 60) for a in (0.001, 0.085, 0.09)}),
    "residuals": lambda: draw.residuals(X, Y, 5 * X + 5),
    "fits": lambda: draw.fits({f"set {n}": data.anscombe(n) for n in (1, 2, 3, 4)}),
}


def test_every_picture_is_tried():
    assert {*CALLS, "CannotDraw"} == set(draw.__all__)


@pytest.mark.parametrize("name", CALLS)
def test_a_picture_is_small_repeatable_described_and_leaves_no_trace(name, outputs):
    assert CALLS[name]() is None
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red"}):
        before = matplotlib.rcParams.copy()
        CALLS[name]()
        assert matplotlib.rcParams.copy() == before
    (first, metadata), (second, _) = outputs
    assert first == second
    assert len(base64.b64decode(first["image/png"])) < 50_000
    assert metadata["image/png"]["alt"] == first["text/plain"]
    assert any(letter.isdigit() for letter in first["text/plain"])


def test_grading_draws_nothing_and_loads_no_matplotlib():
    code = (
        "import sys; from descentlab import draw, explore\n"
        "draw.points([1, 2], [1, 2]); draw.lines(None, None, None); draw.curves({})\n"
        "for show in explore.outlier, explore.degree, explore.batches: show([1, 2], [1, 2])\n"
        "print([name for name in ('matplotlib', 'ipywidgets') if name in sys.modules])"
    )
    env = os.environ | {"NBGRADER_EXECUTION": "autograde"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "[]\n"


def test_axes_take_the_data_s_labels_unless_others_are_given():
    for labels, wanted in ((None, ("Study time (hours)", "Marks")), (("$a$", "b"), ("$a$", "b"))):
        (axes,) = built(scatter.points, X, Y, labels).scene.figure.axes
        assert (axes.get_xlabel(), axes.get_ylabel()) == wanted


@pytest.mark.parametrize("squares", [False, True])
def test_lines_can_be_read_off_and_give_no_cost_away(squares):
    picture = built(candidates.lines, *SMALL, CANDIDATES, squares, None, None)
    said = " ".join([picture.description, *texts(picture)])
    assert "ŷ = 2x − 1" in said
    assert not any(secret in said for secret in ("1.25", "0.75", "1.75", "J"))
    for axes in picture.scene.figure.axes:
        assert set(np.diff(axes.get_xticks())) == set(np.diff(axes.get_yticks())) == {1}
    assert not misplaced(picture)


@pytest.mark.parametrize(
    ("x", "y", "lines"),
    [
        (*SMALL, CANDIDATES),
        (*PENGUINS, {"flat": (0, 4000)}),
        (*data.houses(), {"up": (80, 26000), "down": (-30, 200000)}),
    ],
)
def test_squares_are_square_whole_and_on_one_scale(x, y, lines):
    panels = built(candidates.lines, x, y, lines, True, None, None).scene.figure.axes
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in panels}) == 1
    for axes, (w, b) in zip(panels, lines.values(), strict=True):
        corners = axes.patches[0].get_path().vertices
        pixels = axes.transData.transform(corners)
        across, up = np.ptp(pixels.reshape(len(x), 5, 2), axis=1).T
        assert across == pytest.approx(up)
        sides = np.ptp(corners[:, 1].reshape(len(x), 5), axis=1)
        assert sides == pytest.approx(np.abs(w * np.array(x) + b - y))
        assert all(axes.bbox.contains(*pixel) for pixel in pixels)


def test_a_span_shows_the_negative_mass_of_a_chick():
    w, b = maths.optimum(*PENGUINS)
    picture = built(candidates.lines, *PENGUINS, {"best": (w, b)}, False, (80, 250), None)
    (axes,) = picture.scene.figure.axes
    assert axes.get_xlim() == (80, 250)
    assert axes.get_ylim()[0] < w * 80 + b < 0
    assert "zero" in texts(picture)
    assert not misplaced(picture)


def test_a_line_that_is_out_of_view_says_where_it_went():
    picture = built(candidates.lines, X, Y, {"hi": (0, 1e9), "lo": (0, -1e9)}, False, None, None)
    assert [text[:4] for text in texts(picture)] == ["↑ hi", "↓ lo"]


@settings(max_examples=12, derandomize=True, deadline=None)
@example([(0, 0), (2e-313, 0)])
@given(st.lists(st.tuples(st.floats(-20, 20), st.floats(-50, 100)), min_size=2, max_size=8))
def test_the_labels_of_any_lines_keep_apart(pairs):
    lines = {f"line number {k}": pair for k, pair in enumerate(pairs)}
    picture = built(candidates.lines, X, Y, lines, False, None, None)
    assert len(texts(picture)) == len(lines)
    assert not misplaced(picture)


@pytest.mark.parametrize("w", [2, -0.5])
def test_the_stated_angles_are_those_on_the_screen(w):
    picture = built(slopes.slope, w, 1, None)
    angles = []
    for axes in picture.scene.figure.axes:
        run, rise = np.diff(axes.transData.transform(axes.lines[0].get_xydata()), axis=0)[0]
        angles.append(math.degrees(math.atan2(rise, run)))
        assert f"{angles[-1]:.1f}°".replace("-", "−") in picture.description
    assert math.tan(math.radians(angles[0])) == pytest.approx(w)
    assert abs(angles[0] - angles[1]) > 15
    assert not misplaced(picture)


def test_secants_have_the_slopes_that_nudging_gives():
    picture = built(slopes.secants, X, Y, 3, 5, [2, 1], None)
    for h in (2, 1):
        slope = (maths.cost(X, Y, 3 + h, 5) - maths.cost(X, Y, 3, 5)) / h
        assert f"h = {h}: −{-slope:.2f}" in texts(picture)
    assert "tangent: −43.2" in texts(picture)
    assert not misplaced(picture)


def test_the_grid_names_its_choice_and_the_bottom():
    picture = built(maps.grid, X, Y, range(1, 11), range(-8, 11, 2), (6, 0), None)
    assert {"the bottom: J = 11.39", f"chosen: J = {maths.cost(X, Y, 6, 0):.2f}"} < {
        *texts(picture)
    }
    assert not misplaced(picture)


@pytest.mark.parametrize(("x", "y"), [(X, Y), data.houses(), ([0, 1, 2], [3, 4, 8])])
def test_a_map_is_framed_closely_round_its_path_and_the_bottom(x, y):
    history = maths.descend(x, y, 0, 0, maths.stability_limit(x) / 4, 50)
    picture = built(maps.paths, x, y, {"run": history}, None)
    (axes,) = picture.scene.figure.axes
    pixels = axes.transData.transform([*history, maths.optimum(x, y)])
    assert all(axes.bbox.contains(*pixel) for pixel in pixels)
    assert np.ptp(pixels[:, 0]) > axes.bbox.width / 2
    assert not misplaced(picture)


def test_a_run_plots_the_same_costs_against_the_step_w_and_b():
    picture = built(costs.run, X, Y, HISTORY, None)
    true = [maths.cost(X, Y, w, b) for w, b in HISTORY]
    sides = (range(201), *zip(*HISTORY, strict=True))
    for axes, across in zip(picture.scene.figure.axes, sides, strict=True):
        assert axes.lines[1].get_xydata() == pytest.approx(np.column_stack([across, true]))
    assert not misplaced(picture)


def test_a_run_that_blows_up_is_drawn_and_said_to(outputs):
    history = maths.descend(X, Y, 0, 20, 0.2, 1000)
    assert math.isnan(history[-1][0])
    draw.run(X, Y, history)
    draw.paths(X, Y, {"too fast": history})
    draw.curves({"too fast": costs_of(0.2, 1000), "exact": [4, 1, 0, 0]})
    assert ["blow up" in data["text/plain"] for data, _ in outputs] == [True] * 3


def test_a_soaring_curve_does_not_flatten_the_others():
    runs = {"fast": costs_of(0.2, 60), "slow": costs_of(0.02, 60)}
    (axes,) = built(costs.curves, runs, None).scene.figure.axes
    assert axes.get_yscale() == "log"
    assert axes.get_ylim()[0] < min(runs["slow"]) < axes.get_ylim()[1] < 1e6


def test_errors_are_prediction_minus_target_and_a_sample_keeps_the_worst():
    x = np.arange(50_000.0)
    y_hat = np.sin(x)
    y_hat[123] = 9
    picture = built(scatter.residuals, x, np.zeros_like(x), y_hat, None)
    assert [123, 9] in picture.scene.figure.axes[0].lines[1].get_xydata().tolist()
    assert "2,000 of the 50,000" in picture.description


def test_anscombe_s_sets_share_their_scales_and_their_line():
    picture = built(scatter.fits, {n: data.anscombe(n) for n in (1, 2, 3, 4)}, None)
    assert len({(a.get_xlim(), a.get_ylim()) for a in picture.scene.figure.axes}) == 1
    assert texts(picture) == ["ŷ = 0.5x + 3"] * 4
