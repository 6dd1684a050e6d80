"""Model-written, model-labelled answers to the three core exercises."""

import json

import pytest
from checks.helpers import HERE, define, second_answers

from descentlab import diagnose, drawn

ANSWERS = [*json.loads((HERE / "answers.json").read_text(encoding="utf-8")), *second_answers()]


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: "-".join([a["exercise"], *a["mistakes"]]))
def test_verdict_and_mistakes(answer):
    function = define(answer["code"], answer["exercise"])
    verdict = diagnose(function)
    expected = set(answer["mistakes"]) - {"?"}
    if "caret-for-power" in expected:
        expected = {"caret-for-power"}  # code that raises has no values to show a second mistake
    assert verdict.passed == (not answer["mistakes"])
    assert set(verdict.mistakes) == expected, verdict.message
    assert "{" not in verdict.message
    if verdict.passed:
        assert diagnose(function, cases=drawn()).passed
