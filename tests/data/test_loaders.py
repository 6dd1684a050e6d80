import hashlib
import runpy
from pathlib import Path

import numpy as np
import pytest

from descentlab import data, maths

LOADERS = [data.marks, data.houses, data.penguins, data.anscombe, lambda: data.personal(1)]


@pytest.mark.parametrize(
    ("load", "m", "w", "b"),
    [
        (data.marks, 100, 5.659319045, 1.364389536),
        (data.houses, 108, 79.61254229, 26442.13181),
        (data.penguins, 342, 49.68556641, -5780.831358),
    ],
)
def test_the_lines_that_the_lessons_quote(load, m, w, b):
    x, y = load()
    assert x.shape == y.shape == (m,)
    assert np.polyfit(x, y, 1) == pytest.approx([w, b], rel=1e-9)


def test_marks_are_what_the_script_makes():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_data.py"))
    X, y = data.marks(courses=True)
    np.testing.assert_array_equal(np.column_stack([X, y]), script["marks"]()[1])
    np.testing.assert_array_equal(X[:, 0], data.marks()[0])


def test_anscombes_sets_differ_and_share_a_line():
    sets = [data.anscombe(number) for number in (1, 2, 3, 4)]
    assert len({y.tobytes() for _, y in sets}) == 4
    for x, y in sets:
        assert np.polyfit(x, y, 1) == pytest.approx([0.5, 3], abs=0.003)
    with pytest.raises(data.DataError, match="1, 2, 3 and 4"):
        data.anscombe(0)


@pytest.mark.parametrize("load", LOADERS)
def test_each_call_gives_fresh_labelled_floats(load):
    for index, column in enumerate(load()):
        before = column.copy()
        assert column.dtype == float
        assert data.label(column)
        column *= 2
        assert data.label(column) is None
        np.testing.assert_array_equal(load()[index], before)


def test_labels_follow_the_values():
    X, _ = data.marks(courses=True)
    assert data.label(X[:, 1]) == "Number of courses"
    assert data.label(list(data.houses()[0])) == "Living area (ft²)"
    assert [data.label(other) for other in (X, None, "text", [[1], [2, 3]])] == [None] * 4


def test_personal_values_are_pinned():
    x, y = data.personal(12345)
    assert (x[:3].tolist(), y[:3].tolist()) == ([855, 455, 1208], [612.06, 464.02, 714.23])
    digest = hashlib.sha256(repr((x.tolist(), y.tolist())).encode("utf-8")).hexdigest()
    assert digest[:16] == "9d948a27a8ebd27d"


@pytest.mark.parametrize(
    "keys",
    [
        [12345, "12345", " 12345 ", 12345.0, np.int64(12345), "１２３４５"],
        ["Zoë Li", "ZOË  LI", "zoe\u0308\u00a0li\n"],
    ],
)
def test_spellings_of_one_key(keys):
    assert len({data.normal_key(key) for key in keys}) == 1
    assert len({data.personal(key)[1].tobytes() for key in keys}) == 1


@pytest.mark.parametrize("key", ["", " \t", None, True, 1.5, float("nan"), ["a"], ...])
def test_bad_keys_are_refused(key):
    with pytest.raises(data.DataError, match="key"):
        data.personal(key)


def test_a_class_gets_lines_of_their_own_and_one_outlier_each():
    fits = []
    for key in range(20240001, 20240301):
        x, y = data.personal(key)
        w, b = maths.optimum(x, y)
        *_, second, worst = np.sort(np.abs(maths.errors(x, y, w, b)))
        assert len(x) == 80
        assert worst > 2 * second
        assert min(y) > 0
        assert b > 40
        fits.append((w, b))
    fits = np.array(fits)
    for tolerance, most_pairs in [(1e-3, 1), (1e-4, 0)]:  # Of 44,850 pairs.
        alike = np.isclose(fits[:, None], fits, rtol=tolerance).all(axis=2)
        assert np.triu(alike, 1).sum() <= most_pairs
