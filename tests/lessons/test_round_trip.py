"""Every lesson through real nbgrader: with our configuration, and with none at all."""

import shutil

import pytest
from lessons.helpers import LESSONS, ROOT, automatic_points, filled_in, read, run, submit
from nbgrader.api import Gradebook

from descentlab_course.building import regions
from descentlab_course.building.init import init_course
from descentlab_course.building.leaks import check_release
from descentlab_course.gradebook import load_results


@pytest.fixture(scope="module", params=["our config", "default config"])
def graded(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    shutil.copytree(ROOT / "source", root / "source")
    stock = request.param == "default config"
    if not stock:
        shutil.copy(ROOT / "nbgrader_config.py", root)
    run("nbgrader", "generate_assignment", "*", cwd=root, activated=stock)
    for lesson in LESSONS:
        submit(root, "solved", lesson, filled_in(lesson, root))
        submit(root, "untouched", lesson, read("release", lesson, root))
    run("nbgrader", "autograde", "*", cwd=root, activated=stock)
    return root


def scores(root, student, lesson):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        grades = book.find_submission_notebook(lesson, lesson, student).grades
        return {grade.name: grade.auto_score for grade in grades}


@pytest.mark.parametrize("lesson", LESSONS)
def test_solved_work_gets_every_automatic_point(graded, lesson):
    assert scores(graded, "solved", lesson) == automatic_points(lesson) | {"written": None}


@pytest.mark.parametrize("lesson", LESSONS)
def test_an_untouched_release_gets_nothing(graded, lesson):
    expected = dict.fromkeys([*automatic_points(lesson), "written"], 0)
    assert scores(graded, "untouched", lesson) == expected


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_release_hides_solutions_notes_and_hidden_tests(graded, lesson):
    source, release = read("source", lesson), read("release", lesson, graded)
    check_release(source, release)
    for original, cell in zip(source.cells, release.cells, strict=True):
        shown = {line.strip() for line in cell.source.split("\n")}
        for region, line in regions.lines(original.source):
            if region and line.strip():
                assert not shown & {line.strip(), regions.fill(line).strip()}
    if (graded / "nbgrader_config.py").exists():
        assert release == read("release", lesson), "nbgrader and build make the same release"


def test_an_unfinished_exercise_costs_only_its_own_points(tmp_path):
    course = init_course(tmp_path)
    for lesson in LESSONS:
        for name in automatic_points(lesson):
            submit(tmp_path, name, lesson, filled_in(lesson, leave=f"{name}_answer"))
    run("descentlab", "grade", "--trusted", cwd=tmp_path)
    for lesson in LESSONS:
        results = {result.student: result for result in load_results(course, lesson)}
        points = automatic_points(lesson)
        for name in points:
            marks = {mark.name: mark.score for mark in results[name].marks if not mark.manual}
            assert marks == points | {name: 0}
