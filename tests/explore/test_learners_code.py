"""The pictures draw what the learner's functions compute, and survive whatever they do."""

import numpy as np
import pytest
from explore.helpers import (
    SHIPPED,
    built,
    compute_cost,
    compute_gradient,
    descent_step,
    gradient_descent,
    predict,
    said,
    words,
    wrong_sign,
)

from descentlab import maths
from descentlab.explore import journey
from descentlab.explore.dataset import Dataset
from descentlab.explore.learner import Formula
from descentlab.explore.terrain import Terrain

X, Y = SHIPPED["marks"]
ROLES = [
    ("line", "predict", predict),
    ("line", "cost", compute_cost),
    ("cost", "cost", compute_cost),
    ("cost", "gradient", compute_gradient),
    ("descent", "cost", compute_cost),
    ("descent", "gradient", compute_gradient),
    ("descent", "step", descent_step),
    ("descent", "descend", gradient_descent),
    ("scaling", "gradient", compute_gradient),
]


def nudge(explorer):
    """Move the first slider one stop, and say whether the values shown changed."""
    before, widget = explorer.caption.values, next(iter(explorer.controls.values())).widget
    if hasattr(widget, "index"):
        widget.index += 1
    else:
        widget.value += widget.step
    return explorer.caption.values != before


def unfinished(*args):
    return ____  # noqa: F821


def endless(*args):
    while True:
        print("again")


@pytest.mark.parametrize(("view", "role", "function"), ROLES)
def test_right_code_is_credited(view, role, function):
    assert f"Drawn by your {function.__name__}. It agrees" in words(built(view, **{role: function}))


@pytest.mark.parametrize(("view", "role"), [role[:2] for role in ROLES])
def test_a_blank_gets_a_message_and_the_sliders_still_work(view, role):
    explorer = built(view, **{role: unfinished})
    assert nudge(explorer)
    assert "still a blank" in words(explorer)
    assert explorer.caption.credit == "Drawn by the built-in maths."


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda *args: None, "returned None"),
        (lambda *args: "12", "a value of type str"),
        (lambda *args: np.zeros((3, 3)), "an array of shape (3, 3)"),
        (lambda *args: [[1], 2], "a list of length 2"),
        (lambda *args: (np.nan, np.nan), "NaN"),
        (lambda *args: 1 / 0, "ZeroDivisionError"),
        (lambda *args: input(), "input()"),
    ],
)
def test_nonsense_gets_a_message(function, message):
    explorer = built("descent", gradient=function)
    assert nudge(explorer)
    assert message in words(explorer)


def test_an_endless_function_is_stopped_once_and_then_left_alone(capsys):
    calls = []
    explorer = built("descent", gradient=lambda *args: calls.append(1) or endless())
    assert nudge(explorer)
    assert "does not seem to end" in words(explorer)
    assert (calls, capsys.readouterr().out) == ([1], "")


def test_a_function_that_fails_only_sometimes_is_drawn_again_when_it_works():
    explorer = built("line", w=3, b=5, cost=lambda x, y, w, b: 1 / (w - 3))
    assert "ZeroDivisionError" in words(explorer)
    explorer.controls["w"].widget.value = 4
    assert (said(explorer, "J"), explorer.caption.problems) == (1, [])


def test_what_the_learners_code_says_stays_text():
    def shouting(*args):
        raise ValueError("<img src=x> & $5 $6")

    explorer = built("line", cost=shouting, labels=("<b>$a$", r"$\nonsense$"))
    assert "&lt;img src=x&gt; &amp;" in explorer.caption.html()
    assert r"$\nonsense$ against <b>$a$" in explorer.output()[0]["text/plain"]


def test_a_wrong_sign_walks_the_wrong_way():
    explorer = built("descent", gradient=wrong_sign, alpha=0.01, steps=3)
    assert said(explorer, "w") < 0 < maths.optimum(X, Y)[0]
    assert "shown in grey" in words(explorer)


def test_a_mistake_that_depends_on_the_number_of_examples_is_drawn_on_the_real_ones():
    def skips_one(x, y, w, b):
        return compute_cost(x[1:], y[1:], w, b)

    explorer = built("cost", w=3, b=5, cost=skips_one)
    assert said(explorer, "J") == pytest.approx(skips_one(X, Y, 3, 5), rel=1e-3)
    assert said(explorer, "J") != pytest.approx(maths.cost(X, Y, 3, 5), rel=1e-3)


def test_the_surface_is_the_learners_own():
    data = Dataset(X, Y)
    doubled = Formula.cost(lambda *args: 2 * compute_cost(*args), data)
    terrain = Terrain(data, data.window(0, 0), doubled)
    assert terrain.differs
    np.testing.assert_allclose(terrain.heights, 2 * terrain.true)


@pytest.mark.parametrize("cost", [lambda *args: 0, lambda *args: -compute_cost(*args)])
@pytest.mark.parametrize("view", ["line", "cost", "descent"])
def test_a_flat_or_upside_down_cost_can_be_drawn(view, cost):
    assert "shown in grey" in built(view, cost=cost).output()[0]["text/plain"]


def test_code_that_changes_its_arguments_spoils_nothing():
    def greedy(x, y, w, b):
        x *= w
        return np.mean((x + b - y) ** 2) / 2

    explorer = built("cost", cost=greedy)
    assert nudge(explorer)
    assert "It agrees" in words(explorer)


def test_a_plain_loop_never_sees_a_hundred_thousand_examples():
    rng, sizes = np.random.default_rng(0), set()
    x = rng.uniform(0, 8, 100_000)
    examples = x, rng.normal(5 * x)

    def gradient(x, y, w, b):
        sizes.add(len(x))
        return compute_gradient(x, y, w, b)

    explorer = built("descent", examples, gradient=gradient, alpha=0.01, steps=20)
    assert max(sizes) == 100
    assert "stand-in examples" in words(explorer)
    w, b = maths.descend(*examples, 0, 0, 0.01, 20)[-1]
    assert (said(explorer, "w"), said(explorer, "b")) == pytest.approx((w, b), rel=1e-3)


@pytest.mark.parametrize("functions", [{"step": descent_step}, {"descend": gradient_descent}])
def test_a_run_with_no_time_says_so_and_is_finished_later(functions, monkeypatch):
    monkeypatch.setattr(journey, "FIRST_SECONDS", 0)
    explorer = built("descent", alpha=0.02, b=20, steps=2500, **functions)
    assert "Still computing" in words(explorer)
    while explorer.caption.unfinished:
        explorer.refresh()
    assert explorer.caption.verdicts == ["Converged. It reaches the best line at step 1,347."]
