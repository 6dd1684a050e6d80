"""What the explorers accept, what they refuse, and what they leave alone."""

import os
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from explore.helpers import SHIPPED, built, stops
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import explore, maths
from descentlab.explore.dataset import Dataset
from descentlab.explore.rounding import round_step, shown

X, Y = SHIPPED["marks"]


@pytest.mark.parametrize("explorer", [explore.line, explore.cost, explore.descent])
@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([], [], "x is empty"),
        ([1, 2, 3], [1, 2], "x has 3 values and y has 2"),
        ([1, 2, 3], [1, np.nan, 2], r"y\[1\] is NaN"),
        ([1, None], [1, 2], r"x\[1\] is NaN"),
        (np.ma.masked_equal([1, 2, -9], -9), [1, 2, 3], r"x\[2\] is NaN"),
        ([1, np.inf], [1, 2], r"x\[1\] is inf"),
        ([0.1] * 7, range(7), "Every x is 0.1"),
        ([4], [2], "two different values of x"),
        (["a", "b"], [1, 2], "x must be a list or array of numbers"),
        ([1j, 2], [1, 2], "complex"),
        (np.ones((3, 2)), [1, 2, 3], r"shape is \(3, 2\)"),
    ],
)
def test_bad_data_gets_its_reason(explorer, x, y, reason):
    with pytest.raises(explore.CannotDraw, match=reason):
        explorer(x, y)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"alpha": 0}, "above 0"),
        ({"alpha": "0.1"}, "alpha must be one number"),
        ({"w": np.nan}, "w must be one number"),
        ({"steps": 0}, "steps must be a whole number"),
        ({"steps": 10**9}, "from 1 to 100,000"),
        ({"gradient": (1.0, 2.0)}, "needs the function itself"),
        ({"compare": 0.1}, "list of learning rates"),
        ({"compare": [0.1, -1]}, "above 0"),
        ({"compare": range(1, 8)}, "At most 5"),
        ({"compare": [0.1], "standardized": True}, "a picture of their own"),
        ({"labels": "xy"}, "labels must be a pair"),
    ],
)
def test_bad_options_get_their_reason(options, reason):
    with pytest.raises(explore.CannotDraw, match=reason):
        explore.descent(X, Y, **options)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 999), st.integers(2, 60), st.integers(-6, 6), st.floats(-50, 50))
def test_the_summary_and_the_stand_ins_give_the_true_cost_and_gradient(seed, m, power, offset):
    rng = np.random.default_rng(seed)
    x, y = (rng.normal(size=m) + offset) * 10.0**power, rng.normal(3, 2, m)
    data, w, b = Dataset(x, y), rng.normal() / 10.0**power, rng.normal()
    for examples in ((x, y), data.stand_ins(4), data.stand_ins(100)):
        assert data.cost(w, b) == pytest.approx(maths.cost(*examples, w, b), rel=1e-7)
        assert data.gradient(w, b) == pytest.approx(maths.gradient(*examples, w, b), rel=1e-6)


@pytest.mark.parametrize(("w", "b"), [(5, 5), (5.688750421, -1 / 3), (-400, 0), (0, 1e-9)])
def test_given_values_are_shown_exactly_and_can_be_reached_again(w, b):
    explorer = built("line", w=w, b=b)
    for name, value in (("w", w), ("b", b)):
        values = stops(explorer.controls[name])
        assert explorer.controls[name].value == value
        assert 0.1 < values.index(value) / len(values) < 0.9


@pytest.mark.parametrize("name", ["marks", "houses"])
def test_alpha_runs_from_crawling_to_diverging_in_near_equal_ratios(name):
    alpha = built("descent", SHIPPED[name]).controls["alpha"]
    values, limit = np.array(stops(alpha)), maths.stability_limit(SHIPPED[name][0])
    assert values[0] < limit / 500 < 3 * limit < values[-1]
    assert (values[1:] / values[:-1]).max() < 1.2
    assert 0.3 < values.tolist().index(alpha.value) / len(values) < 0.8


def test_numbers_read_as_written():
    values = (5.0, -0.0, -0.25, 124_849, 4.3e-7, 2e12, np.inf)
    assert [*map(shown, values)] == ["5", "0", "−0.25", "124,800", "4.3e−7", "2e12", "∞"]
    assert [*map(round_step, (0.07, 1, 19.9, 3e-9))] == [0.05, 1, 10, 2e-9]


def test_the_readers_matplotlib_settings_neither_change_nor_matter():
    usual = built("cost").output()[0]["image/png"]
    theirs = {"font.size": 30, "axes.facecolor": "black", "figure.dpi": 300, "text.usetex": True}
    with matplotlib.rc_context(theirs):
        before = dict(dict.items(matplotlib.rcParams))
        assert built("cost").output()[0]["image/png"] == usual
        explore.descent(X, Y)
        assert dict(dict.items(matplotlib.rcParams)) == before


@pytest.mark.parametrize(
    ("grading", "loaded"), [("autograde", "[]"), ("", "['matplotlib', 'ipywidgets']")]
)
def test_grading_loads_no_drawing_library_and_nothing_loads_pyplot(grading, loaded):
    code = (
        "import sys; from descentlab import data, explore\n"
        "for show in explore.line, explore.cost, explore.descent:\n"
        "    assert show(*data.marks()) is None\n"
        "print([m for m in ('matplotlib', 'ipywidgets', 'matplotlib.pyplot') if m in sys.modules])"
    )
    environment = os.environ | {"NBGRADER_EXECUTION": grading, "PYTHONIOENCODING": "utf-8"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert printed.decode("utf-8").splitlines()[-1] == loaded


def test_play_takes_the_first_steps_singly_and_follows_the_slider_to_the_very_end():
    slider, play = built("descent", steps=2503).controls["step"].box.children
    visited = []
    for frame in range(play.max + 1):
        play.value = frame
        visited.append(slider.value)
    assert (visited[:4], visited[-1]) == ([0, 1, 2, 3], 2503)
    slider.value = 1234
    assert visited[play.value - 1] < slider.value == 1234 <= visited[play.value]
    slider.value = 2503
    assert play.value == play.max
