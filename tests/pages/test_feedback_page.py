from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pages.helpers import MARKUP, Page, mark, result, results_full_of

from descentlab_course.pages.feedback import feedback_page
from descentlab_course.pages.rendering import LONGEST_TEXT, code_lines
from descentlab_course.pages.report import report_page
from descentlab_course.results import Status


def text_of(result):
    return Page(feedback_page(result, "Cost")).text


def test_a_page_has_the_score_the_code_the_mistake_and_the_comment():
    wrong = mark(
        score=0.0,
        answer="def compute_cost(x, y, w, b):\n    return total / m",
        mistakes=("missing-half",),
        message="It is twice the cost.",
        comment="Nearly there.",
    )
    time = datetime(2026, 3, 2, 17, 5, tzinfo=UTC)
    text = text_of(result(mark("residuals"), wrong, late_penalty=0.8, submitted_at=time))
    assert "3.2 out of 8" in text
    assert "Late penalty −0.8" in text
    assert "2 March 2026, 17:05 UTC" in text
    assert "compute_cost 0 / 4 def compute_cost(x, y, w, b): return total / m" in text
    assert "It is twice the cost. From your marker Nearly there." in text
    assert "final" not in text


def test_unfinished_marking_is_not_passed_off_as_the_final_mark():
    written = mark("written", None, 2.0, manual=True, answer="Because.")
    text = text_of(result(mark(), written, status=Status.AWAITS_MARKING))
    assert "4 out of 6 so far This is not your final mark: work worth 2" in text
    assert "0 / 2" not in text


@pytest.mark.parametrize(
    ("status", "words"),
    [(Status.NEEDS_REVIEW, "the file is empty"), (Status.NOT_GRADED, "not been graded yet")],
)
def test_ungraded_work_shows_no_score(status, words):
    text = text_of(result(mark(score=None), status=status, reason="the file is empty"))
    assert words in text.lower()
    assert "out of" not in text
    assert "/ 4" not in text


def test_an_unknown_late_penalty_holds_back_only_the_total():
    held = result(mark(), status=Status.NEEDS_REVIEW, reason="the late penalty is not known")
    assert "Your total awaits review" in text_of(held)
    assert "compute_cost 4 / 4" in text_of(held)
    assert "out of" not in text_of(held)
    assert "compute_cost 100%" in Page(report_page([held], "Cost", [])).text


def test_lines_keep_the_numbers_that_messages_give_them():
    lines = code_lines('\n\ndef f():\n    """One\n    two."""\n\n    return 1\n')
    assert [Page(line).text for line in lines] == [
        *("", "", "def f():", '"""One', 'two."""', "", "return 1")
    ]


def test_a_huge_answer_is_cut_short():
    page = feedback_page(result(mark(answer="#" * 100 * LONGEST_TEXT)), "Cost")
    assert len(page) < 2 * LONGEST_TEXT
    assert "the rest is left out" in Page(page).text


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([*"<>\"'`&\n x=", "<a ", "<i>", "<!--", "\ud800", "\0"])))
@example([MARKUP])
def test_no_text_adds_a_tag_or_an_attribute_to_either_page(pieces):
    def markup(text):
        results = results_full_of(f"f`x`{text}")
        html = report_page(results, text, []) + "".join(feedback_page(r, text) for r in results)
        page = Page(html.encode().decode())
        return page.tags, page.attributes

    assert markup("".join(pieces)) == markup("plain")
