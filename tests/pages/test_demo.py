import csv
import re
from collections import Counter
from pathlib import Path
from random import Random

import nbformat
import pytest
from nbgrader.utils import is_grade, is_solution
from pages.helpers import LESSON, Page, descentlab

from descentlab_course import shipped
from descentlab_course.building.init import init_course
from descentlab_course.demo import answers, slips
from descentlab_course.demo.answers import made_up_submission


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_the_demo_takes_30_students_from_download_to_grade_sheet(demo):
    course, _ = demo
    marks = {row["student_id"]: row for row in rows(course.root / "marks.csv")}
    statuses = Counter(row["status"] for row in marks.values())
    assert statuses == {"graded": 23, "awaits marking": 3, "needs review": 2, "not submitted": 2}
    for row in rows(course.root / "sheet.csv"):
        ours, uploaded = marks[row["Username"]], list(row.values())[-1]
        if ours["status"] == "graded":
            page = course.feedback(row["Username"], LESSON) / f"{LESSON}.html"
            assert float(uploaded) == float(ours["score"])
            assert f"{float(uploaded):g} out of" in Page(page.read_text(encoding="utf-8")).text
        else:
            assert uploaded == ""
    assert len(list(course.root.glob("feedback/*/*/*.html"))) == 28


def test_the_demo_ends_with_what_to_open_and_has_something_to_teach(demo):
    paths = [Path(p) for p in re.findall(r"\S {3,}(.+)", demo[1].partition("Open these:")[2])]
    assert [path.is_file() for path in paths] == [True] * 3
    assert "Teach again compute_cost:" in Page(paths[0].read_text(encoding="utf-8")).text


def test_the_demo_leaves_a_folder_that_is_in_use_alone(tmp_path):
    (tmp_path / "sheet.csv").write_bytes(b"real marks")
    assert "is not empty" in descentlab(tmp_path, "demo", ".").output
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"real marks"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return init_course(tmp_path_factory.mktemp("course"))


def failed_tests(notebook):
    """Run the set-up, the answers and the visible checks."""
    names, failed = {}, []
    for cell in notebook.cells:
        if cell.cell_type == "code" and (cell.id == "setup" or is_solution(cell) or is_grade(cell)):
            try:
                exec(cell.source, names)
            except Exception:
                failed += [cell.id] * is_grade(cell)
    return failed


@pytest.mark.parametrize("lesson", shipped.lessons())
def test_made_up_work_is_right_or_wrong_as_asked(course, lesson):
    rng = Random(0)
    for wrong in (False, False, True, True, True):
        notebook = made_up_submission(course, lesson, rng, wrong)
        nbformat.validate(notebook)
        assert bool(failed_tests(notebook)) == wrong
    made = {nbformat.writes(made_up_submission(course, lesson, rng, False)) for _ in range(5)}
    assert len(made) == 5
    assert not any("(( " in text or "BEGIN SOLUTION" in text for text in made)


def test_every_slip_fits_some_lesson(course):
    solutions = [
        answer.right
        for lesson in course.lessons()
        for answer in answers._answers(
            course.source(lesson) / f"{lesson}.ipynb",
            (course.release(lesson) / f"{lesson}.ipynb").read_text(encoding="utf-8"),
        )[1]
    ]
    assert [s for s in slips.SLIPS if not any(re.search(s.pattern, c) for c in solutions)] == []
