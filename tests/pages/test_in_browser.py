import pytest
from browser.lab import chromium
from pages.helpers import LESSON, MARKUP, results_full_of

from descentlab_course.pages.feedback import feedback_page
from descentlab_course.pages.report import report_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page(viewport={"width": 360, "height": 700})

    def show(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    page.close()


def pages_full_of(text):
    results = results_full_of(text)
    return [report_page(results, text, []), *(feedback_page(result, text) for result in results)]


def test_markup_is_shown_and_does_not_run(show):
    for html in pages_full_of(MARKUP):
        page = show(html)
        assert page.evaluate("window.ran") is None
        assert page.locator("script, img, b").count() == 0
        assert MARKUP in page.inner_text("body")


def test_the_policy_would_stop_markup_that_slipped_through(show):
    html = pages_full_of("plain")[1].replace("<main>", f"<main>{MARKUP}")
    page = show(html)
    assert page.evaluate("window.ran") is None
    assert page.evaluate("getComputedStyle(document.body).maxWidth") == "864px"  # our style applies
    assert show(html.replace("Content-Security-Policy", "None")).evaluate("window.ran") == 1


def test_pages_fit_a_phone(show, demo):
    root = demo[0].root
    real = [root / "reports" / f"{LESSON}.html", *root.glob("feedback/made-up-0[29]/*/*.html")]
    for html in [path.read_text(encoding="utf-8") for path in real] + pages_full_of("W" * 300):
        assert show(html).evaluate("document.documentElement.scrollWidth") == 360
