"""The outlier, degree and batches explorers."""

import numpy as np
import pytest
from draw.helpers import X, Y, explorer, slide

from descentlab import data, maths
from descentlab.explore import CannotDraw
from descentlab.explore.dataset import Dataset
from descentlab.explore.rounding import shown
from descentlab.explore.views import batches, degree, outlier

pytestmark = pytest.mark.filterwarnings("error")

FLIPPER, MASS = (column[::18] for column in data.penguins())
MANY = np.random.default_rng(0).normal(size=(2, 20_000))
AWKWARD = {
    "houses": data.houses(),
    "one x apart": data.anscombe(4),
    "exact and falling": ([1, 2, 3, 4, 5], [9, 7, 5, 3, 1]),
    "constant y": ([1, 2, 3, 4], [5, 5, 5, 5]),
    "years and millionths": (2000 + X, Y * 1e-6),
    "many": MANY,
}


def stops(widget):
    if hasattr(widget, "options"):
        return [widget.options[0][1], widget.options[-1][1]]
    return [widget.min, widget.max]


@pytest.mark.parametrize("view", [outlier, degree, batches])
@pytest.mark.parametrize("name", AWKWARD)
def test_every_slider_works_to_both_ends(view, name):
    live = explorer(view, *AWKWARD[name])
    for slider, control in live.controls.items():
        ends = [slide(live, **{slider: end}) for end in reversed(stops(control.widget))]
        assert ends[0] != ends[1]
        assert not any(word in " ".join(ends) for word in ("not a number", "∞"))


def test_an_outlier_lifts_the_line_in_the_middle_and_turns_it_at_the_edge():
    live = explorer(outlier, FLIPPER, MASS)
    assert list(live.controls) == ["y", "x"]
    assert "It lifts the line." in slide(live)
    edge = live.controls["x"].widget.max
    assert edge > FLIPPER.max() + np.ptp(FLIPPER) / 2
    said = slide(live, x=edge, y=2000)
    w, b = np.polyfit([*FLIPPER, edge], [*MASS, 2000], 1)
    assert "It turns the line." in said
    assert f"With it, w = {shown(w)} and b = {shown(b)}." in said


def test_the_learner_s_fit_is_what_is_drawn():
    def least_squares(x, y):
        x *= 0  # must not reach the explorer's own examples
        return 0, y.mean()

    live = explorer(outlier, FLIPPER, MASS, least_squares)
    said = slide(live, y=2000)
    assert f"With it, w = 0 and b = {shown(np.mean([*MASS, 2000]))}." in said
    assert "your least_squares. The true result is different" in said
    assert "agrees" in slide(explorer(outlier, FLIPPER, MASS, maths.optimum))


def endless(x, y):
    while True:
        pass


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda x, y: None, "returned None"),
        (lambda x, y: (np.nan, 0), "NaN"),
        (lambda x, y: 1 / 0, "ZeroDivisionError"),
        (endless, "does not seem to end"),
    ],
)
def test_a_broken_fit_gets_a_message_and_the_sliders_still_work(fit, message):
    said = slide(explorer(outlier, FLIPPER, MASS, fit), y=2000)
    assert message in said
    assert f"Without it, w = {shown(np.polyfit(FLIPPER, MASS, 1)[0])}" in said
    assert "y = 2,000" in said


def test_on_the_marks_degree_two_is_best_and_high_degrees_overfit():
    live = explorer(degree, X, Y)
    train = degree.training_set(Dataset(X, Y))
    assert train.sum() == 12
    seen, unseen = (line.get_ydata() for line in live.scene.figure.axes[1].lines[:2])
    assert (np.diff(seen) <= 0).all()
    assert seen[-1] == 0
    assert unseen[8:].min() > 3 * unseen[2]
    for k, verdict in ((1, "Too simple"), (2, "The best degree"), (6, "Overfits")):
        misses = np.polyval(np.polyfit(X[train], Y[train], k), X[~train]) - Y[~train]
        assert unseen[k] == pytest.approx(np.sqrt(np.mean(misses**2)))
        assert verdict in slide(live, degree=k)


def test_polynomials_keep_their_digits_far_from_zero():
    near, far = (slide(explorer(degree, X + shift, Y), degree=10) for shift in (0, 1e6))
    assert near == far


def test_too_few_examples_to_hold_any_out():
    with pytest.raises(CannotDraw, match="at least 4"):
        explorer(degree, [1, 2, 3], [1, 2, 4])


@pytest.mark.parametrize("size", [1, 8, 100])
def test_each_step_follows_the_gradient_of_its_batch(size):
    z = (X - X.mean()) / X.std()
    drawn = batches.Batches(Dataset(z, Y))
    path = drawn.path(size, 0.1, 1.0, 2.0)
    for rows, before, after in zip(drawn.rows[:, :size], path[:-1], path[1:], strict=True):
        assert len(set(rows)) == size
        assert after == pytest.approx(
            before - 0.1 * np.array(maths.gradient(z[rows], Y[rows], *before))
        )


def test_the_jitter_is_plain_to_see_and_calms_with_alpha_or_size():
    live = explorer(batches, X, Y)
    close_up = live.scene.figure.axes[1]
    (trail,) = (
        line for line in close_up.lines if len(line.get_xdata()) > 100 and not line.is_dashed()
    )

    def jitter(**values):
        slide(live, **values)
        return np.ptp(close_up.transData.transform(trail.get_xydata()[-30:]), axis=0).max()

    assert "Jitters" in slide(live)
    assert jitter() > 60  # pixels
    assert jitter(alpha=0.3) > 2.5 * jitter(alpha=0.06)
    assert jitter(alpha=0.3, size=100) < 0.01
    assert "Comes to rest" in slide(live)
