"""The lessons' concept questions and numbers, with a reply to every wrong choice."""

import numpy as np

from descentlab import data, maths
from descentlab.checks import Choice, Number


def _every_day(key: str) -> tuple[float, float]:
    """The café's best line."""
    return maths.optimum(*data.personal(key))


def _ordinary_days(key: str) -> tuple[float, float]:
    """The café's best line without the day that misses by most."""
    x, y = data.personal(key)
    ordinary = np.argsort(np.abs(maths.errors(x, y, *_every_day(key))))[:-1]
    return maths.optimum(x[ordinary], y[ordinary])


def _takings(w: float, b: float) -> float:
    return float(maths.predict(1500, w, b))


QUESTIONS: list[Choice | Number] = [
    Choice(
        "extra_hours",
        "01_line",
        right="c",
        explanations={
            "a": "20 is the whole prediction for three hours. Ben's prediction includes the "
            "intercept too, so what happens to it when you subtract?",
            "b": "6 is what the line adds for one more hour. Ada studied for three more.",
            "c": "The slope is marks per hour, and the intercept cancels in a difference.",
            "d": "On a curve it would. Try Ben at 1 hour and then at 4, and compare the gaps.",
        },
    ),
    Number(
        "cost_by_hand",
        "02_cost",
        value=maths.cost([1, 2, 3, 4], [1, 3, 2, 6], 2, -1),
        tolerance=1e-3,
        slips={
            10: "That is the sum of the squared errors. Two more steps turn it into J.",
            5: "That is half the sum of the squares. It has not been divided by m.",
            2.5: "That is the mean squared error. One more step turns it into J.",
            0.5: "That comes from the errors themselves. Square each one first.",
            2: "That squares the total of the errors. Square each one, and then add.",
            0.75: "That is line B's cost. The question asks for C's.",
            1.75: "That is line A's cost. The question asks for C's.",
        },
    ),
    Choice(
        "without_the_half",
        "02_cost",
        right="b",
        explanations={
            "a": "The half multiplies the score, not the line. Rank A, B and C by their MSE, "
            "and see whether the winner changes.",
            "b": "Doubling every score leaves the lowest one lowest.",
            "c": "Look at line A in the table: its MSE and its J are different numbers.",
            "d": "Squaring is what favours large errors, and both courses square. The half "
            "treats every error alike.",
        },
    ),
    Choice(
        "positive_slope",
        "03_gradient",
        right="d",
        explanations={
            "a": "A positive slope means that the cost rises as w grows.",
            "b": "A slope says how steep the ground is here, not how far away the bottom is.",
            "c": "The cost is the curve's height, and the slope is its tilt. Either can be "
            "large while the other is small.",
            "d": "Downhill is always against the sign of the slope.",
        },
    ),
    Choice(
        "shorter_steps",
        "04_descent",
        right="a",
        explanations={
            "a": "A step is α times the gradient, so it shrinks when the gradient does.",
            "b": "Look at your loop: nothing in it changes alpha. What else is in a step?",
            "c": "The cost levels off well above zero, and it does not appear in the update.",
            "d": "The update never looks at the counter: a longer run begins with the very "
            "same steps.",
        },
    ),
    Choice(
        "limit_in_minutes",
        "05_learning_rate",
        right="c",
        explanations={
            "a": "They are the same students, but the limit is worked out from the numbers in "
            "x, and those have changed.",
            "b": "The direction is right. Now look at what the curvature does with each x.",
            "c": "The curvature goes with x², and 60² is 3,600.",
            "d": "A larger x makes the bowl steeper along w. Does a steeper bowl allow a larger α?",
        },
    ),
    Choice(
        "scaling_new_input",
        "06_scaling",
        right="b",
        explanations={
            "a": "The line has only ever seen z-scores, so it would read 1,200 as that many "
            "standard deviations above the average.",
            "b": "A new house must be measured on the scale that the line learned from.",
            "c": "One house is its own mean, and has a standard deviation of 0. Every house "
            "would look the same.",
            "d": "Those are in dollars, and the size is in square feet.",
        },
    ),
    Choice(
        "residual_arch",
        "07_judging",
        right="b",
        explanations={
            "a": "This line is the exact optimum, so more steps would change nothing.",
            "b": "A shape in the residuals is a pattern that the model cannot follow.",
            "c": "It is a bend, but which way? A negative error means that the true mark lies "
            "above the line. Sketch the line, and put the marks above it at both ends.",
            "d": "R² says how much error is left, not whether it has a pattern. Think of "
            "Anscombe's second set.",
        },
    ),
    Choice(
        "best_degree",
        "08_many_features",
        right="b",
        explanations={
            "a": "Simple is good, but this one is too stiff: another model does better on "
            "both sets.",
            "b": "It does best on students that it has never seen.",
            "c": "It gains on the training set and loses on the others. Which of the two are "
            "next year's students like?",
            "d": "A training error of 0 means that it has memorised those students, luck and "
            "all. Look at the other column.",
        },
    ),
    Number(
        "project_line",
        "09_project",
        value=_every_day,
        tolerance=1e-4,
        slips=lambda key: {
            _every_day(key)[::-1]: "The two are swapped: w is the slope.",
            _ordinary_days(key): "That line leaves out the odd day. This result uses every day.",
        },
    ),
    Number(
        "project_forecast",
        "09_project",
        value=lambda key: _takings(*_ordinary_days(key)),
        tolerance=1e-4,
        slips=lambda key: {
            _takings(*_every_day(key)): "That comes from the line with the faulty day still in.",
            _takings(_ordinary_days(key)[0], 0): "That leaves out the intercept.",
        },
    ),
    Choice(
        "hired_crowd",
        "09_project",
        right="d",
        explanations={
            "a": "R² says how well the line fits the days that she recorded. Were any of them "
            "like the day that she is planning?",
            "b": "The count would be in range, but the people would be different. Why do "
            "ordinary passers-by bring in money?",
            "c": "More days of data would make the line as exact as you like. Would hired "
            "walkers buy coffee then?",
            "d": "Going together is not the same as causing.",
        },
    ),
]
