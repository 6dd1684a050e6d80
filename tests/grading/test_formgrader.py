"""Marking in the real Formgrader, after `descentlab grade`."""

import csv

from browser.lab import Lab, chromium
from grading.helpers import LESSON, Work, confined, lost, new_course, results, run
from nbgrader.api import Gradebook

RUN = "window.ran = true"
IMAGE = f'<img src=x onerror="{RUN}">'
OUTPUTS = f"""
from IPython.display import HTML, SVG, Javascript, Latex, Markdown
import matplotlib.pyplot as plt
display(HTML('<b>bold stays</b>{IMAGE}<script>{RUN}</script>'), Markdown('{IMAGE}'))
display(Javascript('{RUN}'), Latex('{IMAGE}'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"/>'))
print('{IMAGE}')
plt.plot(x, y)
raise ValueError('{IMAGE}')
"""
STUDENT = f"ada\"><img src=x onerror='{RUN}'>"


@confined
def test_a_written_answer_is_marked_and_exported_and_no_markup_runs(tmp_path):
    course = new_course(tmp_path)
    work = Work(course, STUDENT).set("written", f"My answer. <script>{RUN}</script>")
    work.add(OUTPUTS).add(IMAGE, kind="raw").add(f"[link](javascript:{RUN})", kind="markdown")
    work.add("![lost](attachment:none.png)", kind="markdown").set("recap", IMAGE).save()
    graded = run(tmp_path, "descentlab_course", "grade")
    assert graded.returncode == 0, graded.stderr
    assert "02_cost: 1 graded" in graded.stdout
    with Gradebook(course.db_url) as book:
        book.update_or_create_student(
            STUDENT, first_name=IMAGE, last_name=f"<script>{RUN}</script>"
        )
        submission = book.find_submission_notebook(LESSON, LESSON, STUDENT).id
    Work(course, "bob")

    with chromium() as browser, Lab.start(tmp_path) as lab:
        login = {"Authorization": f"token {lab.token}"}
        page = lab.page(browser, "formgrader/manage_submissions/02_cost", extra_http_headers=login)
        page.set_default_timeout(30_000)
        with page.expect_response(lambda response: response.url.endswith("/bob/autograde")):
            page.locator("tr", has_text="bob").locator("td.autograde a").click()
        assert lost(results(course)["bob"]) == set()

        page.goto(f"{lab.url}formgrader/submissions/{submission}/")
        page.wait_for_function("() => formgrader.grades?.loaded && formgrader.comments?.loaded")
        assert f"My answer. <script>{RUN}</script>" in page.inner_text("#notebook")
        assert page.locator(".output_png img").count() == 1
        assert page.locator("b", has_text="bold stays").count() == 1
        assert page.locator("[onerror], [onload], #notebook a[href^=javascript]").count() == 0
        for field, text in (("input#written", "1.5"), ("#written-comment", "Nearly.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

    assert run(tmp_path, "descentlab_course", "export", LESSON, "--out", "m.csv").returncode == 0
    with (tmp_path / "m.csv").open(encoding="utf-8-sig", newline="") as file:
        row = {row["student_id"]: row for row in csv.DictReader(file)}[STUDENT]
    assert (float(row["written"]), float(row["score"]), row["status"]) == (1.5, 12.5, "graded")
