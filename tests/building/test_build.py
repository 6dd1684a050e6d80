"""`descentlab build` and `init`, through the command line."""

import zlib

import nbformat
import pytest
from click.testing import CliRunner
from lessons.helpers import read, run
from nbgrader.api import Gradebook

from descentlab_course.building.init import init_course
from descentlab_course.cli import main

LESSON = "01_line"


@pytest.fixture
def course(tmp_path):
    return init_course(tmp_path / "my course", [LESSON]).root


def edit(root, old, new):
    path = root / "source" / LESSON / f"{LESSON}.ipynb"
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def generated(root):
    files = [*root.glob("release/**/*.*"), *root.glob("notebooks/*")]
    return {path: path.read_bytes() for path in files}


def test_an_edit_reaches_the_release_and_the_walkthrough_and_a_rebuild_changes_nothing(course):
    edit(course, "A friend plans", "A cousin plans")
    (course / "source" / LESSON / "extra.csv").write_text("1,2\n", encoding="utf-8")
    run("descentlab", "build", cwd=course)
    for step in ("release", "notebooks"):
        assert "A cousin plans" in read(step, LESSON, course).cells[0].source
    first = generated(course)
    assert course / "release" / LESSON / "extra.csv" in first
    run("descentlab", "build", f"source/{LESSON}/", cwd=course)
    assert generated(course) == first


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" HIDDEN TESTS", " HIDDEN TEST", "misspelt BEGIN HIDDEN TESTS"),
        ("(( rise / run ))", "(( run / rise ))", "fails with the solutions in place"),
        ("check(slope, cases=drawn())", "assert slope(0, 0, 1, 1) == 2", "AssertionError"),
        ("check(slope, cases=drawn())", "np.log(0); pass", "a warning in a test scores 0"),
        ("Turn the formula", "y_hat[i] = w * x[i] + b. Turn", "would give away"),
        ('"cells": [', '"cells": [[', "does not appear to be JSON"),
    ],
)
def test_a_bad_source_is_refused_and_the_last_release_stays(course, old, new, cause):
    before = generated(course)
    edit(course, old, new)
    done = run("descentlab", "build", cwd=course, check=False)
    assert done.returncode == 1
    assert cause in done.stderr and f"{LESSON}.ipynb" in done.stderr
    assert "Traceback" not in done.stderr
    assert generated(course) == before


@pytest.mark.parametrize("ending", [".ipynb.bak", ".html", ".py", ".pdf"])
def test_an_export_left_beside_the_source_is_never_released(course, ending, monkeypatch):
    source = course / "source" / LESSON / f"{LESSON}.ipynb"
    content = zlib.compress(source.read_bytes()) if ending == ".pdf" else source.read_bytes()
    source.with_name(LESSON + ending).write_bytes(content)
    before = generated(course)
    monkeypatch.chdir(course)
    for command in ("build", "handout"):
        result = CliRunner().invoke(main, [command], catch_exceptions=False)
        assert result.exit_code == 1 and f"{ending} looks like a copy" in result.output
    assert generated(course) == before and not list(course.glob("*.zip"))


def test_nbgraders_own_release_refuses_a_misspelt_marker_too(course):
    edit(course, " HIDDEN TESTS", " HIDDEN TEST")
    done = run("nbgrader", "generate_assignment", LESSON, "--force", cwd=course, check=False)
    assert done.returncode == 1 and "misspelt" in done.stderr
    assert not any(b"cases=" in text for text in generated(course).values())


def test_init_makes_a_course_and_never_overwrites_one(tmp_path):
    run("descentlab", "init", "new", cwd=tmp_path)
    with Gradebook(f"sqlite:///{tmp_path / 'new/gradebook.db'}") as book:
        assert len(book.assignments) == 9
        assert book.find_assignment("02_cost").max_score == 13
    edit(tmp_path / "new", "A friend plans", "A cousin plans")
    done = run("descentlab", "init", "new", cwd=tmp_path, check=False)
    assert done.returncode == 1 and "already exists" in done.stderr
    assert "A cousin" in read("source", LESSON, tmp_path / "new").cells[0].source


def test_the_exchange_carries_a_lesson_out_and_back(course):
    for command in ("release_assignment", "fetch_assignment"):
        run("nbgrader", command, LESSON, cwd=course)
    fetched = course / LESSON / f"{LESSON}.ipynb"
    assert nbformat.read(fetched, as_version=4) == read("release", LESSON)
    for command in ("submit", "collect"):
        run("nbgrader", command, LESSON, cwd=course)
    (collected,) = course.glob(f"submitted/*/{LESSON}/*.ipynb")
    assert collected.read_bytes() == fetched.read_bytes()
