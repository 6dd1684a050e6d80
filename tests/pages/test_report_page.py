import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages.helpers import Page, mark, result

from descentlab.checks import mistake_title
from descentlab_course.building.init import init_course
from descentlab_course.pages import summary
from descentlab_course.pages.report import public_keys, report_page
from descentlab_course.results import Status


def text_of(results, public=()):
    return Page(report_page(results, "Cost", list(public))).text


def wrong(name, *mistakes, answer="code"):
    return mark(name, 0.0, mistakes=mistakes, answer=answer)


CLASS = [
    result(mark("easy"), wrong("hard", "missing-half", "missing-square", answer="both")),
    result(mark("easy"), wrong("hard", "missing-half", answer="total / m")),
    result(mark("easy"), wrong("hard", "missing-half", answer="a longer total / m")),
    result(wrong("easy"), mark("hard")),
    *[result(mark("easy"), mark("hard"))] * 2,
    result(mark("easy", None), student="bo", status=Status.NEEDS_REVIEW, reason="it is empty"),
    result(mark("easy", None), student="cy", name="Cy Young", status=Status.NOT_SUBMITTED),
]


def test_the_page_opens_with_the_hardest_exercise_and_its_commonest_mistake():
    top = text_of(CLASS).partition("Teach again")[2].partition("Spread of marks")[0]
    assert top.strip().startswith(f"hard: 3 of 6 got it wrong. {mistake_title('missing-half')} (3)")
    assert "easy" not in top


@pytest.mark.parametrize(("failed", "words"), [(3, "3 of 15 got it"), (2, "Nothing stands out")])
def test_a_fifth_of_the_class_is_enough_to_teach_again(failed, words):
    assert words in text_of([result(wrong("a"))] * failed + [result(mark("a"))] * (15 - failed))


def test_a_pass_rate_is_not_rounded_up_to_everybody():
    assert "a 99%" in text_of([result(wrong("a"))] + [result(mark("a"))] * 999)


def test_work_with_no_mark_is_listed_and_never_counted_as_zero():
    text = text_of(CLASS)
    assert "Median 4 and mean 5.3, out of 8" in text
    assert "easy 83% hard 50%" in text
    assert "bo: it is empty" in text.partition("Needs review")[2].partition("Not submitted")[0]
    assert "Cy Young (cy)" in text.partition("Not submitted")[2]


def test_the_example_of_a_mistake_is_the_plainest():
    assert "3 students total / m" in text_of(CLASS)


def test_half_marked_work_is_compared_on_its_automatic_marks():
    marked = result(mark(), mark("written", 2.0, 2.0, manual=True))
    waiting = result(mark(), mark("written", None, 2.0, manual=True), status=Status.AWAITS_MARKING)
    assert summary.spread([marked, waiting]) == summary.Spread(False, [4.0, 4.0], 4.0)
    assert summary.spread([marked]) == summary.Spread(True, [6.0], 6.0)
    assert "written mean 2 of 2, with 1 marked" in text_of([marked, waiting])


@pytest.mark.parametrize(
    ("results", "words"),
    [([], "Nobody's work has been graded"), ([result(mark())], "Nothing stands out")],
)
def test_a_class_with_nothing_to_teach_again(results, words):
    assert words in text_of(results)


def test_keys_are_compared_as_the_data_compares_them(tmp_path):
    [public] = public_keys(init_course(tmp_path, ["09_project"]), "09_project")
    keys = {"a": "AB 12", "b": " ab  １２", "c": "own", "d": public.upper(), "e": "", "f": " "}
    results = [result(mark(), student=name, given={"key": key}) for name, key in keys.items()]
    listed = text_of(results, [public]).partition("no proof.")[2].partition("Not graded")[0]
    assert listed.strip() == f"ab 12: a; b {public}, the walkthrough's public key: d"


def test_a_large_class_adds_only_folded_lists():
    small, large = (report_page(CLASS * times, "Cost", []) for times in (1, 375))
    assert large.count('class="card') == small.count('class="card')
    assert "<details open>" in small
    assert "<details open>" not in large


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 300), min_size=1), st.floats(0, 200))
def test_every_score_falls_in_one_bar(scores, out_of):
    bars = summary.Spread(True, scores, out_of).bars
    assert sum(count for _, count in bars) == len(scores)
    assert len(bars) <= summary.MOST_BARS + 1
