"""The words about a run are true."""

import re

import numpy as np
import pytest
from explore.helpers import SHIPPED, compute_gradient, wrong_sign
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import maths
from descentlab.explore.dataset import Dataset
from descentlab.explore.journey import Journey
from descentlab.explore.learner import Formula
from descentlab.explore.runs import Walker

MARKS = Dataset(*SHIPPED["marks"])
ROUND = Dataset((MARKS.x - MARKS.mean) / MARKS.std, MARKS.y)
HOUSES = Dataset(*SHIPPED["houses"])


def journey(data, alpha, steps, start=(0.0, 20.0), **functions):
    made = Journey(data, Walker(data, **functions), Formula.cost(None, data), steps)
    made.follow(alpha, start)
    while not made.run.finished:
        made.follow(alpha, start)
    return made


@pytest.mark.parametrize(
    ("data", "alpha", "steps", "headline"),
    [
        (MARKS, 0.02, 2500, "Converged"),
        (MARKS, 0.02, 1000, "Still descending"),
        (MARKS, 0.001, 400, "Crawling"),
        (MARKS, 0.08, 400, "Zigzags, then converges"),
        (MARKS, 0.08, 100, "Zigzags, then crawls"),
        (MARKS, 0.995 * MARKS.limit, 100, "Zigzags"),
        (MARKS, 1.0001 * MARKS.limit, 10, "Diverges"),  # though its cost is still falling
        (MARKS, 1e30, 400, "Diverges"),
        (ROUND, 1, 5, "Converged"),
        (ROUND, 2, 30, "Zigzags for ever"),
        (HOUSES, HOUSES.limit / 3, 5000, "Crawling"),  # though its cost no longer changes
    ],
)
def test_headlines(data, alpha, steps, headline):
    assert journey(data, alpha, steps).verdict.startswith(f"{headline}. ")


def scaled(dw, db):
    return lambda *args: np.multiply(compute_gradient(*args), (dw, db))


@pytest.mark.parametrize(
    ("gradient", "headline"),
    [
        (wrong_sign, "Walks uphill"),
        (scaled(1, 0), "Settles in the wrong place"),
        (lambda x, y, w, b: compute_gradient(x, y + 10, w, b), "Settles in the wrong place"),
        (scaled(0, 0), "Never moves"),
        (scaled(1e-6, 1e-6), "Barely moves"),
        (scaled(100, 100), "Moves away"),
        (scaled(2, 2), "Converged"),
    ],
)
def test_headlines_for_wrong_gradients(gradient, headline):
    made = journey(MARKS, 0.02, 2500, gradient=gradient)
    assert made.verdict.startswith(f"{headline}. ")
    assert made.differs


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.integers(0, 999), st.floats(-3, 3), st.floats(0.01, 1.3), st.integers(1, 300))
def test_converged_means_at_the_optimum_and_the_forecast_comes_true(seed, offset, share, steps):
    rng = np.random.default_rng(seed)
    x = rng.normal(offset, 1, 12)
    y = rng.normal(3 * x + 5)
    data = Dataset(x, y)
    alpha, start = share * data.limit, tuple(rng.normal(0, 9, 2).tolist())
    made = journey(data, alpha, steps, start)

    def miss(steps):
        w, b = maths.descend(x, y, *start, alpha, steps)[-1]
        return np.sqrt(np.mean((w * x + b - np.polyval(np.polyfit(x, y, 1), x)) ** 2)) / y.std()

    assert made.verdict.startswith("Diverges") == (share > 1)
    assert ("reaches the best line" in made.verdict) == (share < 1 and miss(steps) <= 1e-3)
    for more in re.findall(r"about ([\d,]{1,5}) more", made.verdict):
        assert miss(steps + round(1.3 * int(more.replace(",", ""))) + 1) < 1.5e-3
