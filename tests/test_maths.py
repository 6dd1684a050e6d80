"""The shared maths against independent references."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import maths

problems = given(st.integers(0, 10**6), st.sampled_from([(), (1,), (3,)]))
quick = settings(derandomize=True, deadline=None, max_examples=30)


def problem(seed, shape):
    rng = np.random.default_rng(seed)
    return rng.normal(2, 3, (12, *shape)), rng.normal(5, 9, 12), rng.normal(size=shape), 1.5


def test_a_worked_example():
    assert maths.cost([1, 2, 4], [2, 2, 7], 2, 1) == pytest.approx(14 / 6)
    assert maths.gradient([1, 2, 4], [2, 2, 7], 2, 1) == pytest.approx((5, 2))


@quick
@problems
def test_the_optimum_is_flat(seed, shape):
    x, y, _, _ = problem(seed, shape)
    assert np.append(*maths.gradient(x, y, *maths.optimum(x, y))) == pytest.approx(0, abs=1e-9)


@quick
@problems
def test_descend_takes_the_steps_of_a_plain_loop(seed, shape):
    x, y, w, b = problem(seed, shape)
    for step_w, step_b in maths.descend(x, y, w, b, 0.01, 20):
        assert np.append(step_w, step_b) == pytest.approx(np.append(w, b))
        dj_dw, dj_db = maths.gradient(x, y, w, b)
        w, b = w - 0.01 * dj_dw, b - 0.01 * dj_db


@quick
@problems
def test_the_stability_limit_is_the_edge(seed, shape):
    x, y, w, b = problem(seed, shape)
    for factor in (0.98, 1.02):
        end = maths.descend(x, y, w, b, factor * maths.stability_limit(x), 600)[-1]
        assert (maths.cost(x, y, *end) > maths.cost(x, y, w, b)) == (factor > 1)
