"""Every number that the lessons' prose states is true, to the digits that it shows."""

import re
from functools import cache

import numpy as np
import pytest
from lessons.helpers import LESSONS, read, solutions

from descentlab import data
from descentlab.maths import cost, curvature, descend, errors, gradient, optimum, stability_limit

NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
ours = solutions()
marks, houses, penguins = data.marks(), data.houses(), data.penguins()
small = [1, 2, 3, 4], [1, 3, 2, 6]
cafe = data.personal("made-up learner")
clean = [np.delete(column, ours.worst_example(*cafe, *optimum(*cafe))) for column in cafe]


def least(x, y):
    return cost(x, y, *optimum(x, y))


def settled():
    history = descend(*marks, 0, 20, 0.005, 1000)
    costs = ours.cost_curve(*marks, history, cost)
    return history[np.argmax(np.abs(np.diff(costs)) < 0.01) + 1]


def rmse(x, y):
    return np.sqrt(2 * least(x, y))


gentle, steep = np.linalg.eigvalsh(curvature(marks[0]))
# For each lesson: a number as the prose writes it, and its true value.
FACTS = {
    "01_line": {"20": 35 - 15, "30": ours.predict([5], 5, 5)[0]},
    "02_cost": {
        "14": 8 * cost(*small, 0, 3),
        "3.5": 2 * cost(*small, 0, 3),
        "1.75": cost(*small, 0, 3),
        "0.75": cost(*small, 1, 0),
        "1.25": cost(*small, 2, -1),
        "10": 8 * cost(*small, 2, -1),
        "11.39": least(*marks),
        "100": 10**2,
    },
    "03_gradient": {"43.2": -gradient(*marks, 3, 5)[0], "7.1": -gradient(*marks, 3, 5)[1]},
    "04_descent": {
        "5.659": optimum(*marks)[0],
        "1.364": optimum(*marks)[1],
        "1.4": optimum(*marks)[1],
    },
    "05_learning_rate": {
        "3,600": 60**2,
        "0.8": 1 - 0.01 * 20,
        "0.64": 0.8**2,
        "22.5": steep,
        "0.24": gentle,
        "1.4": np.hypot(*gradient(*marks, *settled())),
    },
    "06_scaling": {
        "108": len(houses[0]),
        "1.2": stability_limit(houses[0]) * 1e6,
        "122,000": ours.predict([1200], *optimum(*houses))[0],
    },
    "07_judging": {
        "342": len(penguins[0]),
        "400": rmse(*penguins),
        "0.76": ours.judge_line(*penguins, *optimum(*penguins))[1],
        "76": 100 * ours.judge_line(*penguins, *optimum(*penguins))[1],
        "172": penguins[0].min(),
        "231": penguins[0].max(),
    },
    "08_many_features": {"11.39": least(*marks)},
    "09_project": {
        "80": len(cafe[0]),
        "51": 100 * optimum(*clean)[0],
        "1,310": ours.predict([1500], *optimum(*clean))[0],
        "40": rmse(*clean),
        "2,400": cafe[0].max(),
    },
}
# Numbers that the prose chooses rather than finds: inputs, examples, and a date.
CHOSEN = {
    "01_line": "15 35 18 60",
    "02_cost": "500",
    "04_descent": "20 200",
    "05_learning_rate": "0.01 0.1 20 60 0.005 10 500 0.05",
    "06_scaling": "06 1,200 0.01 10 10,000",
    "07_judging": "1973 100 10 50",
    "08_many_features": "0.5 1.7 0.67 10 40 100 50",
    "09_project": "1,500 0.5 300 100 10,000",
}


@cache
def prose(lesson):
    texts = [
        cell.source if cell.cell_type == "markdown" else "\n".join(re.findall("#>.*", cell.source))
        for cell in read("source", lesson).cells
    ]
    return re.sub(r"About \d+ minutes|\*\*Next:.*", "", "\n".join(texts))


def printed(lesson, cell_id):
    (cell,) = (cell for cell in read("notebooks", lesson).cells if cell.id == cell_id)
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_number_is_accounted_for(lesson):
    stated = {number for number in NUMBER.findall(prose(lesson)) if len(number) > 1}
    assert stated == {*FACTS[lesson], *CHOSEN.get(lesson, "").split()}


@pytest.mark.parametrize(("lesson", "shown"), [(a, b) for a in FACTS for b in FACTS[a]])
def test_a_stated_number_is_true(lesson, shown):
    figures = len(re.sub(r"\D", "", shown).strip("0"))
    assert float(f"{FACTS[lesson][shown]:.{figures}g}") == float(shown.replace(",", ""))


@pytest.mark.parametrize(
    ("lesson", "words", "value", "expected"),
    [
        ("01_line", "a hundred other students", len(marks[0]), 100),
        ("02_cost", "errors are 0, 0, 3 and 1", errors(*small, 2, -1), [0, 0, 3, 1]),
        ("02_cost", "4 + 0 + 1 + 9", errors(*small, 0, 3) ** 2, [4, 0, 1, 9]),
        ("02_cost", "B's SSE is 6", 8 * cost(*small, 1, 0), 6),
        ("04_descent", "Both slopes are negative", np.sign(gradient(*marks, 0, 20)), [-1, -1]),
        ("04_descent", "is still about 3", descend(*marks, 0, 20, 0.05, 200)[-1][1], 3),
        ("05_learning_rate", "about five times", settled()[1] / optimum(*marks)[1], 5),
        ("07_judging", "a negative mass", np.sign(ours.predict([100], *optimum(*penguins))), [-1]),
    ],
)
def test_a_number_in_words_is_true(lesson, words, value, expected):
    assert words in prose(lesson)
    assert np.round(value).tolist() == expected


def test_every_fit_that_is_called_converged_is():
    assert "1000 steps: w = {:.3f}, b = {:6.3f}".format(*optimum(*marks)) in printed(
        "04_descent", "run"
    )
    assert "{:.2f}, b = {:5.2f}".format(*optimum(*marks)) in next(
        line for line in printed("05_learning_rate", "three_reasons").split("\n") if "flat" in line
    )
    assert "{:.2f} × area + {:,.0f}".format(*optimum(*houses)) in printed("06_scaling", "the_price")
    for lesson, cell in [("07_judging", "compare"), ("08_many_features", "second_opinion")]:
        descent, exact = (line[line.index("w =") :] for line in printed(lesson, cell).splitlines())
        assert descent == exact


def test_the_rates_that_lesson_8_calls_unsafe_and_safe():
    features = ours.make_features(*data.marks(courses=True)[0].T)
    assert 1 / 3 < stability_limit((features - features.mean(0)) / features.std(0)) < 1


def test_descent_comes_close_to_the_recipe_of_the_marks():
    table, y = data.marks(courses=True)
    w, b = ours.lstsq_fit(ours.make_features(*table.T), y)
    assert w[1:] == pytest.approx([0.67, 1.7], rel=0.05)
    assert (w[0], b) == pytest.approx((0, 0.5), abs=0.4)
