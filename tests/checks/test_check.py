"""What a learner, an instructor and a grader see of a check."""

import re
import subprocess
import sys

import numpy as np
import pytest
from checks.helpers import HERE, define, solution
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab import check, diagnose, drawn, maths, progress
from descentlab.checks import (
    CheckFailed,
    Choice,
    Number,
    judge,
    mistake_title,
    notebook,
    observe,
    plan,
    register,
    registry,
)

STOPS_EARLY = """\
def compute_cost(x, y, w, b):
    total = 0
    for i in range(len(x)):
        total += (w * x[i] + b - y[i]) ** 2
        return total / (2 * len(x))
"""


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch):
    monkeypatch.setattr(notebook, "_passed", {})
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    known = dict(registry.entries())
    yield
    registry.entries().clear()
    registry.entries().update(known)


def cost(body):
    return define(f"def compute_cost(x, y, w, b):\n    {body}", "compute_cost")


def test_a_failure_gives_the_example_the_cause_and_the_line(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(STOPS_EARLY, encoding="utf-8")
    assert diagnose(define(compile(STOPS_EARLY, path, "exec"), "compute_cost")).message == (
        "compute_cost is not right yet.\n\n"
        "For x = [1, 2, 4], y = [2, 2, 7], w = 2, b = 1 it returned 0.1667; the cost is 2.333.\n"
        "Only the first example counts. The function stops after one pass of the "
        "loop. Look at how far the `return` on line 5 is indented.\n"
        "    5 |         return total / (2 * len(x))"
    )


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        ("return 3 * np.mean((w * x + b - y) ** 2) / 2", "3 times the right value"),
        ("return np.mean((w * x + b**3 * 5 - y) ** 2) / 2", "only when b = 0"),
        ("return np.max((w * x + b - y) ** 2) / 2", "only when there is one example"),
        ("return str(np.mean((w * x + b - y) ** 2) / 2)", "but it is text"),
        (
            "return type('Any', (), {'__eq__': lambda *_: True, 'of': (x, y, w, b)})()",
            "should be a single value",
        ),
        ("return float(np.sum(x * y * w * b) * np.nan)", "not always a finite number"),
    ],
)
def test_an_unknown_mistake_is_described_and_not_named(body, seen):
    verdict = diagnose(cost(body))
    assert (verdict.passed, verdict.mistakes) == (False, [])
    assert seen in verdict.message


def test_an_object_that_equals_everything_fails():
    assert not diagnose(cost("return type('Any', (), {'__eq__': lambda *_: True})()")).passed


def test_drawn_inputs_cannot_leak_through_the_message():
    leaky = cost("raise type('Error' + str(x), (Exception,), {})(str(x))")
    assert not re.search(r"\d", diagnose(leaky, cases=drawn()).message)


def test_drawn_inputs_follow_the_seed_and_are_fresh_without_one():
    first, again, fresh, other = (repr(plan("predict", drawn(), s)) for s in (1, 1, None, None))
    assert first == again and fresh != other


@pytest.mark.parametrize("bad", [{"sizes": []}, {"sizes": [0]}, {"sizes": 3}, {"kinds": [str]}])
def test_bad_descriptions_of_cases_are_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        drawn(**bad)


def test_a_check_leaves_its_own_cases_alone():
    before = repr(plan("compute_cost"))
    assert "mutates-input" in diagnose(cost("x[:] = 0; y[:] = 0; return 1")).mistakes
    assert repr(plan("compute_cost")) == before


def test_the_courses_own_maths_is_not_an_answer():
    assert diagnose(maths.predict).mistakes == ["ready-made-answer"]


def test_a_loop_in_the_learners_helper_breaks_the_no_loops_rule():
    code = solution("compute_cost") + "\ndef fast_cost(*args): return compute_cost(*args)"
    assert diagnose(define(code, "fast_cost")).mistakes == ["uses-a-loop"]


def test_np_empty_cannot_pass_on_what_an_earlier_answer_left_in_memory():
    code = "def predict(x, w, b):\n f = np.empty(len(x))\n for i in range({}, len(x)):\n"
    code += "  f[i] = w * x[i] + b\n return f"
    assert diagnose(define(code.format(0), "predict")).passed
    assert diagnose(define(code.format(1), "predict")).mistakes == ["off-by-one-range"]


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["value", "error", "float", "signs", "object"]), inner)
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(JSON, JSON)
def test_malformed_evidence_fails_and_never_raises(run, clues):
    for name in ("forecast", "without_the_half"):
        for runs in (run, [run] * 5, [{"value": run}] * 5, []):
            assert not judge(plan(name), {"runs": runs, "broke": None, "clues": clues}).passed
        assert not judge(plan(name), run).passed


def test_evidence_for_only_some_cases_fails():
    trial = plan("predict")
    evidence = observe(trial, define(solution("predict"), "predict"))
    assert not judge(trial, evidence | {"runs": evidence["runs"][:-1]}).passed


def test_check_prints_a_pass_and_raises_a_failure_and_progress_keeps_the_latest(capsys):
    assert check(define(solution("residuals"), "residuals")) is None
    check(define(solution("compute_cost"), "compute_cost"))
    assert capsys.readouterr().out.startswith("✓ residuals is right")
    with pytest.raises(CheckFailed, match="is not right yet"):
        check(define(STOPS_EARLY, "compute_cost"))
    progress("02_cost")
    summary = " ".join(capsys.readouterr().out.split())
    assert summary.startswith("02_cost: 1 of ")
    assert "✓ residuals passed ✗ compute_cost not right yet · grid_search not checked" in summary
    with pytest.raises(ValueError, match="The lessons are 01_line"):
        progress("2_cost")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("slope = 2.5\nverdict = diagnose(slope)", "A variable of the same name"),
        ("def computecost(): pass\nverdict = diagnose(computecost)", "mean `compute_cost`?"),
        ("verdict = diagnose(np.ones(2))", "no brackets"),
        ("def predict(x): return x\nverdict = diagnose(predict)", "`predict(x, w, b)`"),
    ],
)
def test_a_check_that_is_given_the_wrong_thing_says_so(code, advice):
    verdict = define(f"from descentlab import diagnose\n{code}", "verdict")
    assert not verdict.passed and advice in verdict.message


def test_choices():
    register(Choice("pick", "10_more", right="b", explanations={"a": "Not a.", "b": "Yes."}))
    assert all(diagnose("pick", typed).passed for typed in ("b", " B ", "(b)"))
    wrong = diagnose("pick", "a")
    assert wrong.message.endswith("Not a.") and mistake_title(wrong.mistakes[0]) == "Chose a"
    assert not any(diagnose("pick", typed).passed for typed in ("ab", "", None, 1, ["b"]))
    with pytest.raises(ValueError, match="taken by lesson 10_more"):
        register(Choice("pick", "11_other", right="a", explanations={"a": ""}))


def test_numbers():
    register(Number("much", "10_more", 12.5, 0.01, slips={25: "Halve it."}))
    register(Number("mine", "10_more", lambda key: (len(key), 0.125), 1e-3))
    assert diagnose("much", np.float64(12.55)).passed
    assert diagnose("much", 25).message.endswith("Halve it.")
    for answer in (13, "12.5", [12.5], np.nan, True, None):
        verdict = diagnose("much", answer)
        assert not verdict.passed and ("12.5" in verdict.message) == ("12.5" in str(answer))
    assert diagnose("mine", (3, 0.125), key="abc").passed
    assert not diagnose("mine", (3, 0.125), key="abcd").passed
    register(Number("mine", "10_more", lambda key: 8, 1e-3, slips=lambda key: {len(key): "Count."}))
    assert diagnose("mine", 3, key="abc").message.endswith("Count.")
    assert ["digits" in diagnose("much", n).message for n in (12.7, 99)] == [True, False]
    assert "decimal point" in diagnose("much", (12, 5)).message
    assert "key" in diagnose("mine", (3, 0.125)).message


def test_the_documented_way_to_add_an_exercise():
    page = (HERE.parent.parent / "docs" / "exercises.md").read_text(encoding="utf-8")
    example = re.search(r"## Add an exercise.*?```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example, {})

    def verdict(body, **how):
        return diagnose(define(f"def mean_miss(y, y_hat): return {body}", "mean_miss"), **how)

    assert verdict("sum(abs(p - q) for p, q in zip(y, y_hat)) / len(y)", cases=drawn()).passed
    assert verdict("np.mean(y_hat - y)").mistakes == ["signs-kept"]
    assert verdict("round(abs(y - y_hat).mean(), 2)").mistakes == ["rounded-result"]
    assert verdict("____").mistakes == ["unfilled-blank"]


def test_importing_the_package_loads_no_heavy_library():
    code = (
        "import descentlab, sys; print({'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
