"""Second runs: what changed, what is kept, and what happens when a run is cut short."""

import copy
import csv
import signal
import subprocess
import sys
import time

import psutil
import pytest
from grading.helpers import (
    LESSON,
    WRONG_COST,
    Work,
    autograded,
    confined,
    graded_cell,
    lost,
    mark,
    new_course,
    read,
    results,
    run,
    write,
)
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.plugins import CsvExportPlugin

from descentlab_course.errors import CourseError
from descentlab_course.gradebook import register_lesson
from descentlab_course.grading import grade_course
from descentlab_course.results import Status

pytestmark = confined


@pytest.fixture
def course(tmp_path):
    """Ada is right and Bob is wrong. Ada's written answer has been marked, and she was late."""
    course = new_course(tmp_path)
    Work(course, "ada")
    Work(course, "bob").set("compute_cost_answer", WRONG_COST).save()
    grade_course(course)
    with Gradebook(course.db_url) as book:
        book.find_grade("written", LESSON, LESSON, "ada").manual_score = 1.5
        book.find_comment("written", LESSON, LESSON, "ada").manual_comment = "Nearly."
        book.find_comment("residuals_answer", LESSON, LESSON, "ada").manual_comment = "Neat."
        book.find_submission_notebook(LESSON, LESSON, "ada").late_submission_penalty = 1.0
        book.db.commit()
    return course


def assert_marked(course, score=11.5):
    ada = results(course)["ada"]
    assert (ada.status, ada.score, ada.late_penalty) == (Status.GRADED, score, 1.0)
    assert (mark(ada, "written").comment, mark(ada, "residuals").comment) == ("Nearly.", "Neat.")


def test_only_a_changed_submission_is_graded_and_notebooks_repeat(course):
    assert_marked(course)
    Work(course, "bob")
    (course.submitted("ada", LESSON) / "timestamp.txt").write_text("2026-01-01 10:00 UTC", "utf-8")
    (course.root / "autograded" / "made-up-sample" / LESSON).mkdir(parents=True)
    assert results(course)["bob"].status is Status.NOT_GRADED
    [summary] = grade_course(course)
    assert (summary.graded, summary.unchanged, summary.moved) == (["bob"], 1, {"bob": (7, 11)})
    assert list(results(course)) == ["ada", "bob"]
    assert autograded(course, "ada").read_bytes() == autograded(course, "bob").read_bytes()


def test_adding_and_removing_cells_keeps_manual_marks(course):
    path = course.source(LESSON) / f"{LESSON}.ipynb"
    original, changed = read(path), read(path)
    test = "assert compute_cost(np.ones(1), np.zeros(1), 2, 0) == 2"
    changed["cells"].append(graded_cell("extra", 2, test) | {"id": "extra"})
    write(path, changed)
    course.layout.assignment_id = LESSON
    GenerateAssignment(course.layout, config=course.config, force=True).start()
    assert "extra" in (course.release(LESSON) / path.name).read_text(encoding="utf-8")
    assert results(course)["ada"].status is Status.NOT_GRADED
    [summary] = grade_course(course)
    assert summary.moved == {"ada": (12.5, 14.5)}
    assert "ada: 12.5 -> 14.5" in summary.text()
    assert_marked(course, 13.5)

    changed["cells"] = [node for node in original["cells"] if node["id"] != "written"]
    write(path, changed)
    register_lesson(course, LESSON)
    write(path, original)
    grade_course(course)
    assert_marked(course)


def test_marks_are_withheld_once_a_test_or_its_points_change_but_not_the_prose(course):
    path = course.source(LESSON) / f"{LESSON}.ipynb"
    original = read(path)
    for cell_id, change, status in [
        ("title", lambda node: node.update(source="# New title"), Status.GRADED),
        ("residuals", lambda node: node.update(source="assert True"), Status.NOT_GRADED),
        ("written", lambda node: node["metadata"]["nbgrader"].update(points=5), Status.NOT_GRADED),
    ]:
        notebook = copy.deepcopy(original)
        change(next(node for node in notebook["cells"] if node["id"] == cell_id))
        write(path, notebook)
        assert results(course)["ada"].status is status


def test_a_duplicate_of_the_source_is_refused(tmp_path):
    course = new_course(tmp_path)
    Work(course, "ada")
    notebook = read(course.source(LESSON) / f"{LESSON}.ipynb")
    notebook["cells"][0]["source"] = "# An experiment"
    write(course.source(LESSON) / f"{LESSON}-Copy1.ipynb", notebook)
    with pytest.raises(CourseError, match=r"02_cost-Copy1\.ipynb is a copy of 02_cost\.ipynb"):
        grade_course(course)


def test_a_mark_stands_only_for_the_answer_that_it_was_given_to(course):
    Work(course, "ada").set("written", "Second thoughts.").save()
    [summary] = grade_course(course)
    ada = results(course)["ada"]
    assert (ada.status, mark(ada, "written").score) == (Status.AWAITS_MARKING, None)
    assert (mark(ada, "written").comment, mark(ada, "residuals").comment) == ("", "Neat.")
    assert "1.5" in " ".join(ada.repairs)
    assert "Nearly." in " ".join(ada.repairs)
    assert summary.set_aside == {"ada": [f"{LESSON}/written"]}
    Work(course, "ada")
    grade_course(course)
    assert_marked(course)


def test_a_broken_resubmission_shows_no_old_score(course, tmp_path):
    Work(course, "ada").path.write_bytes(b'{"cells": [')
    grade_course(course)
    ada = results(course)["ada"]
    assert (ada.status, ada.score) == (Status.NEEDS_REVIEW, None)
    assert not autograded(course, "ada").exists()
    with Gradebook(course.db_url) as book:
        CsvExportPlugin(to=str(tmp_path / "stock.csv")).export(book)
    with (tmp_path / "stock.csv").open(encoding="utf-8") as file:
        assert {r["student_id"]: r["raw_score"] for r in csv.DictReader(file)}["ada"] == "0.0"
    Work(course, "ada")
    grade_course(course)
    assert_marked(course)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_excludes_a_second_and_resumes_after_it_is_ended(tmp_path, how):
    course = new_course(tmp_path, cell_seconds=600)
    Work(course, "a-quick")
    Work(course, "b-stuck").add("import time\ntime.sleep(600)").save()
    command = [sys.executable, "-m", "descentlab_course", "grade"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as first:
        try:
            while results(course)["a-quick"].score is None:
                assert first.poll() is None
                time.sleep(0.1)
            with pytest.raises(CourseError, match="Another run"):
                grade_course(course)
            started = psutil.Process(first.pid).children(recursive=True)
        finally:
            first.send_signal(how)
    _, alive = psutil.wait_procs(started, timeout=1)
    deadline = time.monotonic() + 20
    while alive and time.monotonic() < deadline:
        alive = [p for p in psutil.wait_procs(alive, 0.1)[1] if p.status() != psutil.STATUS_ZOMBIE]
    assert alive == []
    assert results(course)["b-stuck"].status is Status.NOT_GRADED
    Work(course, "b-stuck")
    [summary] = grade_course(course)
    assert (summary.graded, summary.unchanged) == (["b-stuck"], 1)


def test_nbgrader_autograde_uses_the_same_pipeline(tmp_path):
    course = new_course(tmp_path)
    (tmp_path / "gradebook.db").unlink()
    Work(course, "broken").path.write_bytes(b"{")
    Work(course, "renamed").delete("setup").save().path.rename(
        course.submitted("renamed", LESSON) / "mine.ipynb"
    )
    peek = f"open({str(tmp_path / 'gradebook.db')!r}, 'ab')\ncost_of_c = 1.25"
    Work(course, "wrong").set("compute_cost_answer", WRONG_COST).set(
        "cost_by_hand_answer", peek
    ).save()
    done = run(tmp_path, "nbgrader", "autograde", LESSON)
    assert done.returncode == 1
    assert "broken: '02_cost.ipynb' is cut short" in done.stderr
    graded = results(course)
    assert graded["broken"].status is Status.NEEDS_REVIEW
    assert lost(graded["renamed"]) == set()
    assert lost(graded["wrong"]) == {"compute_cost", "cost_by_hand"}
    assert mark(graded["wrong"], "compute_cost").mistakes
    assert grade_course(course)[0].unchanged == 2
    grade_course(course, force=True)  # over nbgrader's read-only files
    assert results(course) == graded


def test_the_project_is_judged_on_the_students_own_key(tmp_path):
    course = new_course(tmp_path, "09_project")
    Work(course, "copied", "09_project").set("key_answer", "key = 12345").save()
    work = Work(course, "ada", "09_project").add("data = [1]")
    work.set("key_answer", "key = 12345").set("project_forecast_answer", "my_forecast = 0")
    # The lesson's own cell fits the line, more slowly than such a cell is first allowed.
    work.add("quick = fit_line\nfit_line = lambda *a: time.sleep(1.5) or quick(*a)", "fit_line")
    work.add("import time").add("fit_line = quick", "your_fit")
    work.set("project_line_answer", "my_w, my_b = w, b").save()
    grade_course(course)
    ada, copied = results(course, "09_project").values()
    assert (lost(ada), ada.given) == ({"project_forecast"}, {"key": "12345"})
    assert lost(copied) == {"project_line", "project_forecast"}


def test_an_unknown_student_is_named(tmp_path):
    with pytest.raises(CourseError, match="no submission from 'eve'"):
        grade_course(new_course(tmp_path), students=["eve"])
