"""Learners' functions, right and wrong, and ways to work an explorer without a browser."""

import re
from importlib import import_module

from descentlab import data
from descentlab.explore import style
from descentlab.explore.dataset import Dataset

SHIPPED = {
    "marks": data.marks(),
    "houses": data.houses(),
    "penguins": data.penguins(),
    **{f"anscombe {number}": data.anscombe(number) for number in (1, 2, 3, 4)},
    "personal": data.personal("made-up key"),
}
VIEWS = ("line", "cost", "descent", "scaling")


def built(view, examples=SHIPPED["marks"], labels=None, **options):
    with style.styled():
        module = import_module(f"descentlab.explore.views.{view}")
        return module.build(Dataset(*examples, labels), **options)


def words(explorer):
    return "\n".join(explorer.caption.lines)


def stops(control):
    """Every value that the control can take."""
    widget = control.widget
    if hasattr(widget, "options"):
        return [value for _, value in widget.options]
    if isinstance(widget.value, bool):
        return [False, True]
    count = round((widget.max - widget.min) / widget.step)
    return [control.clean(widget.min + k * widget.step) for k in range(count + 1)]


def said(explorer, name):
    """The last number that the caption gives for a name, such as J."""
    text = re.findall(rf"{name} = ([−\d,.e]*\d)", explorer.caption.values)[-1]
    return float(text.replace("−", "-").replace(",", ""))


def predict(x, w, b):
    return [w * value + b for value in x]


def compute_cost(x, y, w, b):
    total = 0
    for i in range(len(x)):
        total += (w * x[i] + b - y[i]) ** 2
    return total / (2 * len(x))


def compute_gradient(x, y, w, b):
    dj_dw = dj_db = 0
    for i in range(len(x)):
        error = w * x[i] + b - y[i]
        dj_dw += error * x[i]
        dj_db += error
    return dj_dw / len(x), dj_db / len(x)


def wrong_sign(x, y, w, b):
    dj_dw, dj_db = compute_gradient(x, y, w, b)
    return -dj_dw, -dj_db


def descent_step(x, y, w, b, alpha, gradient):
    dj_dw, dj_db = gradient(x, y, w, b)
    return w - alpha * dj_dw, b - alpha * dj_db


def gradient_descent(x, y, w, b, alpha, steps, gradient):
    history = [(w, b)]
    for _ in range(steps):
        history.append(descent_step(x, y, *history[-1], alpha, gradient))
    return history
