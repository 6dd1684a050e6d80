"""Our own CSV, and nbgrader's commands and gradebook agreeing with it."""

import subprocess
import sys
from datetime import datetime, timedelta

import pytest
from nbgrader.api import Gradebook
from platforms import helpers as h
from platforms.classes import CLASSES
from platforms.helpers import LESSON, download, read_csv, run

from descentlab_course.platforms.collect import collect
from descentlab_course.platforms.export import write_csv
from descentlab_course.platforms.late import final_results

DUE = [LESSON, "2026-03-05 17:00", "--zone", "America/New_York"]


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def late_student(course):
    """What Formgrader shows of the student who was two days late, and our score for them."""
    score = next(r.score for r in final_results(course, LESSON) if r.student == "u_2")
    with Gradebook(course.db_url) as gradebook:
        found = gradebook.find_submission(LESSON, "u_2")
        return score, found.late_submission_penalty, found.total_seconds_late > 0


def test_the_export_and_nbgraders_agree_and_have_no_false_zeros(graded):
    course = graded("Blackboard")
    with Gradebook(course.db_url) as gradebook:
        gradebook.add_student("absent")
    run(course, "due", *DUE, "--rate", "10%")
    run(course, "export", LESSON, "--out", "ours.csv")
    ours = read_csv(course.root / "ours.csv")
    assert [[row[c] for c in ("score", "status", "small", "large", "late")] for row in ours] == [
        ["", "not submitted", "", "", ""],
        ["10", "graded", "2.5", "7.5", "no"],
        ["5.5", "graded", "0", "7.5", "2 days"],
        ["2.5", "graded", "2.5", "0", "no"],
        ["0", "graded", "0", "0", "no"],
        ["", "needs review", "", "", "no"],
    ]
    assert ours[2]["submitted_at"] == "2026-03-07T14:05:00+00:00"

    nbgrader(course, "export", "--assignment", LESSON)
    theirs = read_csv(course.root / "grades.csv")
    for column in ("student_id", "score", "max_score", "status"):
        assert [row[column] for row in theirs] == [row[column] for row in ours]
    assert (theirs[1]["first_name"], theirs[4]["last_name"]) == ("Zoë O'Núñez,", "'=1+1")


def test_the_gradebook_follows_each_change_with_no_regrade(graded):
    course = graded("Blackboard")
    run(course, "due", *DUE)
    assert late_student(course) == (7.5, 0, True)
    run(course, "due", "--rate", "10%")
    assert late_student(course) == (5.5, 2, True)
    run(course, "due", "--rate", "50%")
    assert late_student(course) == (0, 7.5, True)
    run(course, "due", "--cap", "30%")
    assert late_student(course) == (4.5, 3, True)
    run(course, "due", "--zone", "Asia/Tokyo")
    stamp = course.layout.get_existing_timestamp(course.submitted("u_2", LESSON))
    assert (stamp, late_student(course)) == (datetime(2026, 3, 7, 0, 5), (4.5, 3, True))
    run(course, "extend", LESSON, "u_2", "2026-03-08 12:00")
    assert late_student(course) == (7.5, 0, False)
    run(course, "extend", LESSON, "u_2", "--clear")
    assert late_student(course) == (4.5, 3, True)
    (course.root / "course.toml").unlink()
    assert late_student(course) == (7.5, 0, False)


def test_a_due_date_and_an_extension_from_formgrader_count(graded):
    course = graded("Blackboard")
    with Gradebook(course.db_url) as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2026-03-05 17:00:00 UTC")
        gradebook.find_submission(LESSON, "u_2").extension = timedelta(days=1)
        gradebook.db.commit()
    run(course, "due", "--zone", "UTC", "--rate", "10%")
    assert late_student(course) == (6.5, 1, True)


def test_nbgrader_autograde_applies_the_policy_and_an_extension_given_ahead(course):
    run(course, "due", *DUE, "--rate", "10%")
    assert "--ahead" in run(course, "extend", LESSON, "Ann Lee", "1 day", status=1)
    run(course, "extend", LESSON, "Ann Lee", "1 day", "--ahead")
    files = h.blackboard_attempt("al", h.small_lesson(), "2026-03-08-09-00-00", "Ann Lee")
    collect(course, LESSON, download(course, files))
    nbgrader(course, "autograde", LESSON)
    with Gradebook(course.db_url) as gradebook:
        assert gradebook.find_submission(LESSON, "al").late_submission_penalty == 2
    assert [result.score for result in final_results(course, LESSON)] == [8]


def test_an_unknown_lateness_is_no_final_mark(graded):
    course = graded("Moodle")
    assert "no final mark yet" in run(course, "due", *DUE, "--rate", "10%")
    run(course, "export", LESSON)
    rows = read_csv(course.root / f"{LESSON}.csv")
    assert {(row["score"], row["status"]) for row in rows} == {("", "needs review")}
    sheet = h.save(course, CLASSES["Moodle"].sheet)
    collect(course, LESSON, download(course, CLASSES["Moodle"].files), sheet=sheet)
    assert {result.score for result in final_results(course, LESSON)} == {10, 5.5, 2.5, 0, None}


def test_a_grade_sheet_is_not_overwritten_by_mistake(course):
    path = h.save(course, CLASSES["Canvas"].sheet)
    assert "--into" in run(course, "export", LESSON, "--out", path, status=1)
    assert "Points Possible" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "written"),
    [("=A1", "'=A1"), (" +1", "' +1"), ("-x", "'-x"), ("a;@b", "a;'@b"), ("a-b, c", "a-b, c")],
)
def test_no_cell_becomes_a_formula(tmp_path, text, written):
    write_csv(tmp_path / "out.csv", [["text", "number"], [text, -0.5]])
    assert read_csv(tmp_path / "out.csv") == [{"text": written, "number": "-0.5"}]
