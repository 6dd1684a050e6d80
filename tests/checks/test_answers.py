"""Model-written, model-labelled answers to the three core exercises."""

import json

import pytest
from checks.helpers import HERE, define, second_answers

from descentlab import diagnose, drawn

FILES = [HERE / "answers.json", HERE / "third_answers.json"]
ANSWERS = [answer for file in FILES for answer in json.loads(file.read_text(encoding="utf-8"))]
ANSWERS += second_answers()


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: "-".join([a["exercise"], *a["mistakes"]]))
def test_verdict_and_mistakes(answer):
    function = define(answer["code"], answer["exercise"])
    verdict = diagnose(function)
    expected = set(answer["mistakes"]) - {"?"}
    # Code that always raises has no values in which a second mistake could show.
    expected = expected & {"caret-for-power", "uninitialised-accumulator"} or expected
    assert verdict.passed == (not answer["mistakes"])
    assert set(verdict.mistakes) == expected, verdict.message
    assert "{" not in verdict.message
    if verdict.passed:
        assert diagnose(function, cases=drawn()).passed
