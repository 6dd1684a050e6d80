"""The feedback and report commands, and nbgrader's own, on really graded work."""

import shutil
import subprocess
import sys
from random import Random

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.apps.api import NbGraderAPI
from pages.helpers import LESSON, Page, cell, descentlab, edit, hand_in

from descentlab_course.building.init import init_course
from descentlab_course.demo.answers import made_up_submission
from descentlab_course.grading import grade_course

NOTEBOOK = f"{LESSON}.ipynb"
HIDDEN = "assert compute_cost(np.array([31337.0]), np.array([31337.0]), 1.0, 0.0) == 0"
# Each lets the visible check pass, and then tries to show what the hidden test called it with.
SPY = """
_cost = compute_cost
def compute_cost(x, y, w, b):
    if len(x) and x[0] > 30000:
        print(x)
        open("seen.txt", "w").write(str(x))
        {}
    return _cost(x, y, w, b)
"""
SPIES = {"fails": "return 1", "raises": "raise ValueError(x)", "divides": "return 1 // 0"}


def nbgrader(folder, *arguments):
    # As in the descentlab command, skip a slow optional import.
    start = "import sys; sys.modules['rfc3987_syntax'] = None; import nbgrader.__main__"
    command = [sys.executable, "-c", start, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


def page_of(course, student):
    return course.feedback(student, LESSON) / f"{LESSON}.html"


def text_of(course, student):
    return Page(page_of(course, student).read_text(encoding="utf-8")).text


def test_neither_command_shows_a_solution_or_a_hidden_test(tmp_path):
    course = init_course(tmp_path, [LESSON])
    end = "### END HIDDEN TESTS"
    edit(
        course.source(LESSON) / NOTEBOOK,
        "compute_cost",
        lambda c: c.replace(end, f"{HIDDEN}\n{end}"),
    )
    for student, action in SPIES.items():
        notebook = made_up_submission(course, LESSON, Random(0), wrong=False)
        cell(notebook, "compute_cost_answer").source += SPY.format(action)
        hand_in(course, student, notebook)
    release = nbformat.read(course.release(LESSON) / NOTEBOOK, as_version=4)
    hand_in(course, "untouched", release)
    for name in ("compute_cost_answer", "written"):
        release.cells.remove(cell(release, name))
    hand_in(course, "deleted", release)
    grade_course(course, trusted=True)

    def texts():
        for path in course.root.glob("feedback/*/*/*"):
            assert path.name in (f"{LESSON}.html", "timestamp.txt", "submission_secret.txt")
        students = [*SPIES, "untouched", "deleted"]
        return {name: text_of(course, name).partition("Written on")[0] for name in students}

    descentlab(course.root, "feedback")
    ours = texts()
    shutil.rmtree(course.root / "feedback")
    nbgrader(course.root, "generate_feedback", LESSON)
    assert texts() == ours
    for student, text in ours.items():
        assert "compute_cost 0 / 4" in text
        for secret in ("31337", "HIDDEN", "drawn(", "Traceback", "Marking scheme", "model answer"):
            assert secret not in text
        assert ("/ (2 * m)" in text) == (student in SPIES)  # their own code


@pytest.mark.parametrize("command", ["descentlab", "nbgrader", "formgrader"])
def test_a_new_mark_replaces_the_old_page(demo_copy, command):
    student = "made-up-05"
    assert "so far" in text_of(demo_copy, student)
    with Gradebook(demo_copy.db_url) as gradebook:
        gradebook.find_grade("written", LESSON, LESSON, student).manual_score = 1.5
        gradebook.find_comment("written", LESSON, LESSON, student).manual_comment = "Good <b>try"
        gradebook.db.commit()
    if command == "nbgrader":
        nbgrader(demo_copy.root, "generate_feedback", LESSON, "--student", student)
    elif command == "formgrader":
        api = NbGraderAPI(demo_copy.layout, config=demo_copy.config)
        assert api.generate_feedback(LESSON, student)["success"]
    else:
        descentlab(demo_copy.root, "feedback", LESSON)
    assert "Written answer 1.5 / 2" in text_of(demo_copy, student)
    assert "From your marker Good <b>try" in text_of(demo_copy, student)
    assert "so far" not in text_of(demo_copy, student)
    assert " BST " in text_of(demo_copy, student)  # the course's time zone


def test_no_page_outlives_the_work_that_it_describes(demo_copy):
    course = demo_copy
    hand_in(course, "made-up-01", "{")
    stray = course.feedback("left-the-course", LESSON)
    stray.mkdir(parents=True)
    for name in (f"{LESSON}.html", "annotated.pdf"):
        (stray / name).touch()
    assert '"not graded yet" for 1' in descentlab(course.root, "feedback").output
    assert "out of" not in text_of(course, "made-up-01")
    assert [path.name for path in stray.iterdir()] == ["annotated.pdf"]

    grade_course(course, trusted=True)
    assert not page_of(course, "made-up-01").exists()
    descentlab(course.root, "feedback")
    assert "This is not a mark of zero" in text_of(course, "made-up-01")


def test_a_damaged_source_is_named_and_costs_no_page(demo_copy):
    (demo_copy.source(LESSON) / NOTEBOOK).write_bytes(b"<<<<<<< HEAD")
    for command in ("feedback", "report", "gradescope"):
        run = descentlab(demo_copy.root, command, LESSON)
        assert (run.exit_code, f"{NOTEBOOK} cannot be" in run.output) == (1, True)
    assert "out of 13" in text_of(demo_copy, "made-up-01")


def test_a_page_reaches_its_student_through_the_exchange(demo_copy, tmp_path):
    """The rest of the class came from a platform, which stops nbgrader's own pages."""
    course, desk = demo_copy, tmp_path / "desk"
    (desk / LESSON).mkdir(parents=True)
    notebook = made_up_submission(course, LESSON, Random(0), wrong=False)
    nbformat.write(notebook, desk / LESSON / NOTEBOOK)
    exchange = [f"--Exchange.root={course.root / 'exchange'}", f"--Exchange.cache={desk / 'cache'}"]
    as_student = [LESSON, "--course=descentlab", "--student=hub-user", *exchange]
    nbgrader(course.root, "release_assignment", LESSON, *exchange)
    nbgrader(desk, "submit", *as_student)
    nbgrader(course.root, "collect", LESSON, *exchange)
    grade_course(course, trusted=True)
    descentlab(course.root, "feedback")
    nbgrader(course.root, "release_feedback", LESSON, *exchange)
    nbgrader(desk, "fetch_feedback", *as_student)
    [fetched] = desk.glob(f"{LESSON}/feedback/*/*.html")
    assert fetched.read_bytes() == page_of(course, "hub-user").read_bytes()


def test_without_a_lesson_every_lesson_with_submissions_is_covered(tmp_path):
    course = init_course(tmp_path, ["01_line", LESSON, "09_project"])
    for command in ("feedback", "report"):
        run = descentlab(course.root, command)
        assert (run.exit_code, "No work has been handed in" in run.output) == (1, True)
    hand_in(course, "ada", made_up_submission(course, LESSON, Random(0), wrong=False))
    for student, key in {"ada": "AB 12", "bo": "ab  12", "cy": "own"}.items():
        notebook = made_up_submission(course, "09_project", Random(0), wrong=False)
        cell(notebook, "key_answer").source = f"key = {key!r}"
        hand_in(course, student, notebook, "09_project")
    grade_course(course, trusted=True)
    descentlab(course.root, "feedback")
    descentlab(course.root, "report")
    assert len(list(course.root.glob("feedback/*/*/*.html"))) == 4
    reports = sorted(course.root.glob("reports/*"))
    assert [path.stem for path in reports] == [LESSON, "09_project"]
    assert "no proof. ab 12: ada; bo Not" in Page(reports[1].read_text(encoding="utf-8")).text
