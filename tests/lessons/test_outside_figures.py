"""The lessons' own solutions against figures that other people have published.

Their data files are not ours to ship. Those tests skip unless the files are in the folder that
DESCENTLAB_REFERENCE_DATA names, or in the default one beside this checkout.
"""

import numpy as np
import pytest
from lessons.helpers import REFERENCE, solutions

from descentlab import maths

LAYOUTS = {
    "Student_Marks.csv": {"delimiter": ",", "skiprows": 1, "usecols": (1, 2)},
    "ex1data2.txt": {"delimiter": ",", "usecols": (0, 2)},
    "nedrich_data.csv": {"delimiter": ","},
    "Norris.dat": {"skiprows": 60, "usecols": (1, 0)},
}
# w, b, least J, largest stable α
PUBLISHED = {
    "Student_Marks.csv": (5.688750421, 1.223858108, 11.39451549, 0.08712835),
    "ex1data2.txt": (134.5252877, 71270.49245, 2058132740, 4.328218e-7),
    "nedrich_data.csv": (1.322431023, 7.991020982, 55.12869173, 8.025929e-4),
    "Norris.dat": (1.00211681802045, -0.262323073774029, 0.3696860907, 6.815874e-6),
}
ours = solutions()


def load(name):
    if not (REFERENCE / name).exists():
        pytest.skip(f"{name} is not ours to ship, and is absent")
    return np.loadtxt(REFERENCE / name, unpack=True, **LAYOUTS[name])


def scaled_descent(x, y):
    z, mean, std = ours.standardize(x)
    history = ours.gradient_descent(z, y, 0, 0, 0.5, 80, ours.compute_gradient)
    return ours.unscale(*history[-1], mean, std)


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("fit", [ours.least_squares, scaled_descent, ours.fit_line])
def test_the_best_line_to_nine_digits(name, fit):
    x, y = load(name)
    w, b = fit(x, y)
    assert (w, b) == pytest.approx(PUBLISHED[name][:2], rel=5e-10, abs=0)
    for cost in (ours.compute_cost, ours.fast_cost):
        assert cost(x, y, w, b) == pytest.approx(PUBLISHED[name][2], rel=5e-10)


@pytest.mark.parametrize("name", PUBLISHED)
def test_descent_diverges_just_above_the_published_limit(name):
    x, y = load(name)
    limit = PUBLISHED[name][3]
    assert maths.stability_limit(x) == pytest.approx(limit, rel=2e-7, abs=0)
    for factor in (0.999, 1.001):
        history = ours.gradient_descent(x, y, 0, 0, factor * limit, 300, ours.fast_gradient)
        assert ours.is_diverging(ours.cost_curve(x, y, history, ours.fast_cost)) == (factor > 1)


def test_student_marks_by_hand():
    assert ours.compute_cost(*load("Student_Marks.csv"), 5, 5) == pytest.approx(13.185224535, 1e-10)


def test_a_portland_house():
    x, y = load("ex1data2.txt")
    z, mean, std = ours.standardize(x)
    w, b = ours.descent_step(z, y, 0, 0, 1, ours.compute_gradient)
    assert ours.predict_scaled(1200, w, b, mean, std) == pytest.approx(232_700.84, abs=0.005)


def test_nedrichs_unconverged_run():
    history = ours.gradient_descent(
        *load("nedrich_data.csv"), 0, 0, 2e-4, 1000, ours.compute_gradient
    )
    assert history[-1] == pytest.approx((1.47774408519, 0.0889365199374), rel=1e-10)


def test_scikit_learns_make_regression():
    # The draws that make_regression makes for one feature, noise=6, bias=30, random_state=200.
    stream = np.random.RandomState(200)
    x = stream.standard_normal(200)
    y = 100 * stream.uniform() * x + 30 + stream.normal(scale=6, size=200)
    assert ours.least_squares(x, y) == pytest.approx((8.579809162, 30.24695023), rel=5e-10)
    history = ours.gradient_descent(x, y, -1, 0, 0.01, 502, ours.compute_gradient)
    assert history[-1] == pytest.approx((8.575976282, 30.06498326), rel=5e-10)
