"""Every exercise: its lesson's solution, its blanks, its drawn cases and its named mistakes."""

# ruff: noqa: E501

import json
import pickle
import re
from collections import Counter

import pytest
from checks.helpers import EXERCISES, answer_cell, define, solution

from descentlab import diagnose, drawn
from descentlab.checks import judge, observe, plan
from descentlab.checks.values import close, from_plain, to_plain
from descentlab_course.building.regions import blanked

E = "e = w * x + b - y; "
G = "p, q = gradient(x, y, w, b); "
STEP = "p, q = gradient(X[s : s + batch_size], y[s : s + batch_size], w, b); "
MOVE = "w, b = w - alpha * p, b - alpha * q"
GRID = "[(p, q) for p in w_values for q in b_values], key=lambda pair: cost(x, y, *pair)"
RACE = (
    f"for alpha in alphas:\n {{}}\n for _ in range(steps): {G}{MOVE}\n c.append(cost(x, y, w, b))\n"
)
UNTIL = (
    f"top = cost(x, y, w, b)\nfor k in range(max_steps):\n {G}\n"
    f" if {{}} < tolerance: return w, b, k, 'flat'\n {MOVE}\n"
    " if cost(x, y, w, b) > top: return w, b, {}, 'diverged'\nreturn w, b, max_steps, 'out of steps'"
)
FIT = "w = b = 0\nfor _ in range({}): e = w * z + b - y; w -= 0.1 * np.mean(e * z); b -= 0.1 * e.mean()\n"
WRONG = [
    ("predict", "missing-times-sign", "return wx + b"),
    ("compute_cost", "undefined-name", "return np.mean((predict(x, w, b) - y) ** 2) / 2"),
    ("compute_cost", "number-indexed", "return sum((w[i] * x[i] + b - y[i]) ** 2 for i in range(len(x)))"),
    ("compute_cost", "total-added-twice", "t = 0\nfor e in w * x + b - y: t += t + e**2\nreturn t / 2 / len(x)"),
    ("grid_search", "function-not-called", "if cost < 1: return 1, 1"),
    ("numerical_gradient", "missing-parentheses", "return cost(x, y, w + h, b) - cost(x, y, w - h, b) / (2 * h), cost(x, y, w, b + h) - cost(x, y, w, b - h) / (2 * h)"),
    ("gradient_descent", "recorded-before-update", f"h = []\nfor _ in range(steps): h.append((w, b)); {G}{MOVE}\nreturn h"),
    ("alpha_limit", "returns-the-curvature", "return np.mean(x**2)"),
    ("search_alpha", "nan-wins", "c = []\n" + RACE.format("w = b = 0") + "return alphas[np.argmin(c)]"),
    ("predict_scaled", "output-unscaled", "return (w * (x_new - mean) / std + b) * std + mean"),
    ("unscale", "divided-by-std-twice", "w = w / std; return w, b - w * mean / std"),
    ("least_squares", "divided-before-summing", "d = x - x.mean(); w = np.sum(d * (y - y.mean()) / d**2); return w, y.mean() - w * x.mean()"),
    ("r_squared", "mean-of-predictions", "return 1 - sum((y - y_hat) ** 2) / sum((y - y_hat.mean()) ** 2)"),
    ("r_squared", "squared-again", "return (1 - np.mean((y - y_hat) ** 2) / y.var()) ** 2"),
    ("lstsq_fit", "columns-not-in-a-list", "return np.column_stack(X, np.ones(len(y)))"),
    ("lstsq_fit", "solver-extras", "t = np.linalg.lstsq(np.c_[X, y * 0 + 1], y, rcond=None); return t[:-1], t[-1]"),
    ("fit_line", "descent-diverged", "z = x; " + FIT.format(99) + "return w, b"),
    ("fit_line", "stopped-early", "z = (x - x.mean()) / x.std(); " + FIT.format(60) + "return w / x.std(), b - w * x.mean() / x.std()"),
    ("slope", "missing-parentheses", "return y2 - y1 / x2 - x1"),
    ("slope", "run-over-rise", "return (x2 - x1) / (y2 - y1)"),
    ("slope", "sign-flipped", "return (y2 - y1) / (x1 - x2)"),
    ("predict", "missing-bias", "return w * x"),
    ("predict", "bias-subtracted", "return w * x - b"),
    ("line_through", "intercept-is-y", "return (y2 - y1) / (x2 - x1), y1"),
    ("line_through", "intercept-sign swapped-return-order", "w = (y2 - y1) / (x2 - x1); return y1 + w * x1, w"),
    ("residuals", "sign-flipped", "return y - (w * x + b)"),
    ("residuals", "absolute-error missing-bias", "return abs(w * x - y)"),
    ("compute_cost", "square-misplaced", "return np.mean(w * x + b - y**2) / 2"),
    ("compute_cost", "target-left-out", "return np.mean((w * x + b) ** 2) / 2"),
    ("compute_cost", "value-used-as-index", "return sum((w * x[i] + b - y[i]) ** 2 for i in x)"),
    ("compute_cost", "number-called", E + "return sum(e**2) / 2 / len(x)(1)"),
    ("compute_cost", "shadowed-name", E + "sum = sum(e**2); return sum / 2 / len(x)"),
    ("grid_search", "comparison-reversed", f"return max({GRID})"),
    ("grid_search", "best-not-updated", "for w in w_values:\n for b in b_values:\n  if cost(x, y, w, b) < np.inf: best = w, b\nreturn best"),
    ("grid_search", "never-chosen", "best = None\nfor w in w_values:\n for b in b_values:\n  if cost(x, y, w, b) < 0: best = w, b\nreturn best"),
    ("grid_search", "wrong-arguments", "return cost(w_values[0], b_values[0])"),
    ("compute_gradient", "extra-x-factor", E + "return np.mean(e * x), np.mean(e * x)"),
    ("compute_gradient", "error-squared", E + "return np.mean(e**2 * x), np.mean(e**2)"),
    ("numerical_gradient", "divided-by-h", "return (cost(x, y, w + h, b) - cost(x, y, w - h, b)) / h, (cost(x, y, w, b + h) - cost(x, y, w, b - h)) / h"),
    ("numerical_gradient", "one-sided-difference", "j = cost(x, y, w, b); return (cost(x, y, w + h, b) - j) / h, (cost(x, y, w, b + h) - j) / h"),
    ("numerical_gradient", "given-function-unused", E + "return np.mean(e * x), np.mean(e)"),
    ("repaired_gradient", "sign-flipped", E + "return -np.mean(e * x), -np.mean(e)"),
    ("repaired_gradient", "missing-mean", E + "return sum(e * x), sum(e)"),
    ("descent_step", "wrong-gradient", G + "return w - alpha * p, b - alpha * p"),
    ("descent_step", "replaced-by-step", G + "w =- alpha * p; b =- alpha * q; return w, b"),
    ("descent_step", "sequential-update step-added", "w += alpha * gradient(x, y, w, b)[0]; b += alpha * gradient(x, y, w, b)[1]; return w, b"),
    ("gradient_descent", "gradient-taken-once", f"h = [(w, b)]; {G}\nfor _ in range(steps): {MOVE}; h.append((w, b))\nreturn h"),
    ("gradient_descent", "start-not-recorded", f"h = []\nfor _ in range(steps): {G}{MOVE}; h.append((w, b))\nreturn h"),
    ("gradient_descent", "off-by-one-range", f"h = [(w, b)]\nfor _ in range(1, steps): {G}{MOVE}; h.append((w, b))\nreturn h"),
    ("gradient_descent", "history-aliased", f"t = [w, b]; h = [t]\nfor _ in range(steps): {G}{MOVE}; t[:] = w, b; h.append(t)\nreturn h"),
    ("cost_curve", "swapped-arguments", "return [cost(x, y, w, b) for b, w in history]"),
    ("cost_curve", "off-by-one-range", "return [cost(x, y, w, b) for w, b in history[1:]]"),
    ("cost_curve", "uses-global", "return [cost(x_train, y_train, w, b) for w, b in history]"),
    ("forecast", "first-pair-used", "w, b = history[0]; return w * x_new + b"),
    ("forecast", "mutates-input", "w, b = history.pop(); return w * x_new + b"),
    ("forecast", "missing-bias", "return history[-1][0] * x_new"),
    ("is_diverging", "nan-overlooked", "return costs[-1] > costs[0]"),
    ("is_diverging", "compared-with-previous", "return not costs[-1] <= costs[-2]"),
    ("is_diverging", "missing-return", "if not costs[-1] <= costs[0]: return True"),
    ("alpha_limit", "square-of-sum", "return 2 / np.mean(x) ** 2"),
    ("alpha_limit", "missing-mean", "return 2 / np.sum(x**2)"),
    ("search_alpha", "not-reset", "c = []; w = b = 0\n" + RACE.format("pass") + "return alphas[np.argmin(np.nan_to_num(c, nan=np.inf))]"),
    ("search_alpha", "index-not-value", "c = []\n" + RACE.format("w = b = 0") + "return np.nanargmin(c)"),
    ("has_settled", "missing-abs", "return previous_cost - current_cost < tolerance"),
    ("has_settled", "comparison-reversed", "return abs(previous_cost - current_cost) > tolerance"),
    ("has_settled", "boundary-included", "return abs(previous_cost - current_cost) <= tolerance"),
    ("descend_until", "steps-miscounted", UNTIL.format("np.hypot(p, q)", "k")),
    ("descend_until", "wrong-length", UNTIL.format("abs(p)", "k + 1")),
    ("standardize", "missing-parentheses", "return x - x.mean() / x.std(), x.mean(), x.std()"),
    ("standardize", "sample-std", "s = x.std(ddof=1); return (x - x.mean()) / s, x.mean(), s"),
    ("predict_scaled", "input-not-scaled", "return w * x_new + b"),
    ("predict_scaled", "missing-parentheses", "return w * (x_new - mean / std) + b"),
    ("predict_scaled", "statistics-recomputed", "return w * (x_new - np.mean(x_new)) / np.std(x_new) + b"),
    ("unscale", "intercept-not-converted", "return w / std, b"),
    ("unscale", "scaled-slope-in-intercept", "return w / std, b - w * mean"),
    ("fast_cost", "divided-twice", E + "return np.mean(e**2) / (2 * len(x))"),
    ("fast_cost", "uses-a-loop", E + "return sum(v**2 for v in e) / (2 * len(x))"),
    ("fast_cost", "uses-a-loop", E + "return sum(map(lambda v: v**2, e)) / (2 * len(x))"),
    ("fast_gradient", "sum-before-multiply", E + "return e.mean() * x.mean(), e.mean()"),
    ("fast_gradient", "uses-a-loop", E + "t = i = 0\nwhile i < len(x): t += e[i] * x[i]; i += 1\nreturn t / i, e.mean()"),
    ("least_squares", "ready-made-answer", "from numpy import polyfit as mine; return mine(x, y, 1)"),
    ("least_squares", "mixed-divisors", "w = np.cov(x, y)[0, 1] / x.var(); return w, y.mean() - w * x.mean()"),
    ("least_squares", "square-of-sum", "d = x - x.mean(); w = d @ y / np.sum(d) ** 2; return w, y.mean() - w * x.mean()"),
    ("r_squared", "not-subtracted-from-one", "return np.mean((y - y_hat) ** 2) / y.var()"),
    ("r_squared", "spread-of-predictions", "return 1 - sum((y - y_hat) ** 2) / sum((y_hat - y.mean()) ** 2)"),
    ("split_data", "order-ignored", "return x[n_test:], y[n_test:], x[:n_test], y[:n_test]"),
    ("split_data", "sets-swapped", "p, q = order[:n_test], order[n_test:]; return x[p], y[p], x[q], y[q]"),
    ("held_out_rmse", "extra-half", "w, b = fit(x_train, y_train); return np.mean((w * x_test + b - y_test) ** 2 / 2) ** 0.5"),
    ("held_out_rmse", "fitted-on-test-data missing-root", "w, b = fit(x_test, y_test); return np.mean((w * x_test + b - y_test) ** 2)"),
    ("make_features", "features-as-rows", "return np.array([time, time**2, courses])"),
    ("make_features", "columns-out-of-order", "return np.c_[time, courses, time**2]"),
    ("matrix_cost", "table-meets-row", "return np.mean((X * w + b - y) ** 2) / 2"),
    ("matrix_cost", "missing-half", "return np.mean((X @ w + b - y) ** 2)"),
    ("matrix_cost", "wrong-count", "return np.sum((X @ w + b - y) ** 2) / (2 * X.size)"),
    ("matrix_gradient", "slopes-merged", "e = X @ w + b - y; return np.mean(X.T @ e), e.mean()"),
    ("matrix_gradient", "one-gradient-not-averaged", "e = X @ w + b - y; return X.T @ e, e.mean()"),
    ("matrix_gradient", "shapes-do-not-match", "e = X @ w + b - y; return X @ e / len(y), e.mean()"),
    ("matrix_descent", "mutates-input", "for _ in range(steps): p, q = gradient(X, y, w, b); w -= alpha * p; b -= alpha * q\nreturn w, b"),
    ("matrix_descent", "update-after-loop", f"for _ in range(steps): p, q = gradient(X, y, w, b)\n{MOVE}\nreturn w, b"),
    ("lstsq_fit", "no-column-of-ones", "t = np.linalg.lstsq(X, y, rcond=None)[0]; return t[:-1], t[-1]"),
    ("lstsq_fit", "intercept-from-wrong-end", "t = np.linalg.lstsq(np.c_[y * 0 + 1, X], y, rcond=None)[0]; return t[:-1], t[-1]"),
    ("minibatch_epoch", "short-batch-dropped", f"for k in range(len(y) // batch_size): s = k * batch_size; {STEP}{MOVE}\nreturn w, b"),
    ("minibatch_epoch", "batches-overlap", f"for s in range(len(y)): {STEP}{MOVE}\nreturn w, b"),
    ("fit_line", "left-in-z-scores", "z = (x - x.mean()) / x.std(); return np.mean(z * y), y.mean()"),
    ("fit_line", "ready-made-answer", "from descentlab import maths; return maths.optimum(x, y)"),
    ("judge_line", "extra-half", E + "return np.mean(e**2 / 2) ** 0.5, 1 - np.mean(e**2) / y.var()"),
    ("judge_line", "swapped-return-order", E + "return 1 - np.mean(e**2) / y.var(), np.mean(e**2) ** 0.5"),
    ("worst_example", "missing-abs", E + "return np.argmax(e)"),
    ("worst_example", "value-not-index", E + "return abs(e).max()"),
]  # fmt: skip


def written(name, body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return define(f"def {name}({EXERCISES[name].call}):\n{lines}", name)


@pytest.mark.parametrize(("name", "ids", "body"), WRONG, ids=[f"{n}-{i}" for n, i, _ in WRONG])
def test_mistake_is_named(name, ids, body):
    verdict = diagnose(written(name, body))
    assert (verdict.passed, set(verdict.mistakes)) == (False, set(ids.split())), verdict.message


def test_an_honest_floor_division_is_not_blamed():
    body = f"for s in range(len(y) // batch_size): {STEP}{MOVE}\nreturn w, b"
    verdict = diagnose(written("minibatch_epoch", body))
    assert (verdict.passed, verdict.mistakes) == (False, [])
    assert "only when" not in verdict.message


def test_no_advice_makes_a_claim_about_the_value_shown():
    """A sentence such as "That is twice the cost" is untrue beside a second mistake."""
    for exercise in EXERCISES.values():
        for mistake in exercise.mistakes:
            assert not re.search(r"\b(That|Those) |values are right", mistake.why), mistake.why


def test_each_exercise_has_two_named_mistakes_under_test():
    counts = Counter(name for name, _ in {(name, ids) for name, ids, _ in WRONG})
    assert min(counts[name] for name in EXERCISES) >= 2


@pytest.mark.parametrize("name", EXERCISES)
def test_solution_passes_on_any_seed_across_a_process_boundary(name):
    function = define(solution(name), name)
    trials = [plan(name), plan(name, drawn(sizes=[1, 2, 200]), 0)]
    for trial in trials + [plan(name, drawn(), seed) for seed in range(12)]:
        evidence = observe(pickle.loads(pickle.dumps(trial)), function)
        verdict = judge(trial, json.loads(json.dumps(evidence, allow_nan=False)))
        assert verdict.passed, verdict.message


@pytest.mark.parametrize("name", EXERCISES)
def test_released_cell_is_called_unfinished(name):
    verdict = diagnose(define(blanked(answer_cell(name)), name))
    assert verdict.mistakes == ["unfilled-blank"]
    assert "blank to fill in on line" in verdict.message


@pytest.mark.parametrize("name", EXERCISES)
def test_remembering_the_visible_answers_fails_drawn_cases(name):
    exercise = EXERCISES[name]
    answers = exercise.answers(plan(name))
    table = dict(zip(map(repr, plan(name).cases), answers, strict=True))

    def remembered(*args):
        return table.get(repr(args), answers[0])

    for seed in range(5):
        trial = plan(name, drawn(), seed)
        evidence = {"runs": [{"value": to_plain(remembered(*c))} for c in trial.cases]}
        assert not judge(trial, evidence | {"broke": None}).passed


@pytest.mark.parametrize("name", [name for name, e in EXERCISES.items() if e.model])
def test_a_model_with_no_mistake_is_the_reference(name):
    exercise = EXERCISES[name]
    for case in plan(name).cases:
        got = from_plain(to_plain(exercise.model({}, *case)))
        assert close(got, exercise.reference(*case), 1e-9)
