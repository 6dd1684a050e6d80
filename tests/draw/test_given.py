"""Whatever a learner passes gives a picture, or a message that names the cause."""

from fractions import Fraction

import numpy as np
import pytest
from draw.helpers import SMALL, X, Y
from hypothesis import example, given, settings
from hypothesis import strategies as st

from descentlab import draw
from descentlab.draw import candidates, costs, maps, scatter, slopes
from descentlab.explore import style

pytestmark = pytest.mark.filterwarnings("error")

NAN = float("nan")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: draw.points([], []), "x is empty"),
        (lambda: draw.points([1, 2, 3], [1, 2]), "x has 3 values and y has 2"),
        (lambda: draw.points([1, 2], [1, NAN]), r"y\[1\] is NaN"),
        (lambda: draw.points([2, 2], [1, 3]), "Every x is 2"),
        (lambda: draw.lines(X, Y, {"mine": None}), '"mine" must be a pair.*without a `return`'),
        (lambda: draw.lines(X, Y, {"mine": (1, None)}), r"it is \(1, None\)"),
        (lambda: draw.lines(X, Y, {"mine": (NAN, 1)}), '"mine" holds nan'),
        (lambda: draw.lines(X, Y, {"mine": (1e200, 1)}), "1e200, which is too large"),
        (lambda: draw.lines(X, Y, {"mine": (10**400, 1)}), "too large"),
        (lambda: draw.lines(X, Y, {"mine": ("1", "2")}), "must be a pair of numbers"),
        (lambda: draw.lines(X, Y, {"mine": (X, 1)}), "must be a pair of numbers"),
        (lambda: draw.lines(X, Y, (5, 1)), "a dictionary such as"),
        (lambda: draw.lines(X, Y, {1: (1, 1), "1": (2, 2)}), "a name of its own"),
        (lambda: draw.lines(X, Y, dict.fromkeys(range(9), (1, 1))), "up to 8"),
        (lambda: draw.lines(X, Y, {"a": (1, 1)}, span=80), "span must be a pair"),
        (lambda: draw.lines(X, Y, {"a": (1, 1)}, squares=True, span=(0, 9)), "either"),
        (lambda: draw.slope(None, 1), "w must be one number"),
        (lambda: draw.slope(1, 1e20), "between"),
        (lambda: draw.slope(1, 1, labels="xy"), "labels must be a pair"),
        (lambda: draw.grid(X, Y, [], [1], (1, 1)), "w_values must be a list"),
        (lambda: draw.grid(X, Y, [1], [1], (None, None)), "chosen"),
        (lambda: draw.grid(X, Y, range(999), [1], (1, 1)), "up to 200"),
        (lambda: draw.secants(X, Y, 3, 5, gaps=[1, 0]), "no run to divide by"),
        (lambda: draw.secants(X, Y, 3, 5, gaps=range(1, 9)), "up to 4"),
        (lambda: draw.paths(X, Y, {"run": [(0, 0), None]}), "list of pairs.*`return`"),
        (lambda: draw.run(X, Y, (1, 2)), "list of pairs"),
        (lambda: draw.run(X, Y, [(NAN, 0)]), "very start"),
        (lambda: draw.curves({"run": [3, None]}), "list of costs"),
        (lambda: draw.curves({"run": [3, -1]}), "−1 at step 1"),
        (lambda: draw.residuals(X, Y, Y[1:]), "y_hat has 99"),
        (lambda: draw.residuals(X, Y, None), "y_hat must be"),
        (lambda: draw.fits({"one": X}), '"one" must be a pair'),
        (lambda: draw.fits({"one": ([1, 1], [1, 2])}), 'In "one": Every x'),
    ],
)
def test_the_message_names_the_cause(call, message, outputs):
    with pytest.raises(draw.CannotDraw, match=message):
        call()
    assert not outputs


def test_any_kind_of_number_gives_the_same_picture(outputs):
    for pair in ((2, -1), [np.int8(2), np.float32(-1)], np.array([2, -1]), (Fraction(2), -1.0)):
        draw.lines(*SMALL, {"C": pair})
    assert outputs == [outputs[0]] * 4


SIZES = st.sampled_from([0, 1, -1, 1e-25, -3e-7, 0.5, 7, -4e4, 1e12, 1e29])


@settings(max_examples=25, derandomize=True, deadline=None)
@example(6, [0, 1, 2, 3, 4, 5, 1e29, 1e29, 1e29])
@given(st.integers(0, 8), st.lists(SIZES, min_size=9, max_size=9))
def test_numbers_of_any_size_give_a_picture_or_a_message(which, numbers):
    x, y, (w, b, h) = [*numbers[:2], 2], numbers[3:6], numbers[6:]
    history = [(w, b), (b, h), (h, h)]
    builder, *arguments = [
        (candidates.lines, x, y, {"a": (w, b)}, False, None),
        (candidates.lines, x, y, {"a": (w, b)}, False, (h, b)),
        (candidates.lines, x, y, {"a": (w, b)}, True, None),
        (slopes.secants, x, y, w, b, [h]),
        (maps.grid, x, y, [w], [b, h], (w, b)),
        (maps.paths, x, y, {"a": history}),
        (costs.run, x, y, history),
        (costs.curves, {"a": np.abs(numbers[:3])}),
        (scatter.residuals, x, y, [w, b, h]),
    ][which]
    with style.styled():
        try:
            picture = builder(*arguments, None)
        except draw.CannotDraw as problem:
            assert str(problem).endswith(".")
        else:
            assert len(picture.scene.flattened().convert("L").getcolors()) > 10
            assert "not a number" not in picture.description
