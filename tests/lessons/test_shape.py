"""Every lesson has the same bones, and every walkthrough reads without a kernel."""

import json
import re

import pytest
from lessons.helpers import LESSONS, ROOT, automatic_points, read
from nbgrader.utils import is_solution

from descentlab.checks import Choice, lookup
from descentlab_course.building import regions

each_lesson = pytest.mark.parametrize("lesson", LESSONS)


def coded(lesson):
    return [c for c in read("source", lesson).cells if is_solution(c) and c.source[:4] == "def "]


def test_the_series_is_whole():
    assert len(LESSONS) == 9
    assert sum(len(coded(lesson)) for lesson in LESSONS) >= 30


@each_lesson
def test_the_bones(lesson):
    assert [path.name for path in (ROOT / "source" / lesson).glob("[!.]*")] == [f"{lesson}.ipynb"]
    cells = {cell.id: cell for cell in read("source", lesson).cells}
    assert 30 <= int(re.search(r"About (\d+) minutes", cells["title"].source)[1]) <= 60
    assert re.search("## Recap.*## Stretch", cells["recap"].source, re.DOTALL)
    assert "Marking scheme" in cells["written"].source
    assert cells["progress"].source == f'progress("{lesson}")'
    assert not any(cell.get("outputs") for cell in cells.values())
    for following in LESSONS[LESSONS.index(lesson) + 1 :][:1]:
        assert f"(../{following}/{following}.ipynb)" in cells["next"].source
    checked = [lookup(name) for name in automatic_points(lesson)]
    assert {each.lesson for each in checked} == {lesson}
    assert any(isinstance(each, Choice) for each in checked)


@each_lesson
def test_each_exercise_has_blanks_hints_a_hidden_test_and_a_note(lesson):
    source = {cell.id: cell.source for cell in read("source", lesson).cells}
    release = {cell.id: cell.source for cell in read("release", lesson).cells}
    assert len(coded(lesson)) >= 3
    for cell in coded(lesson):
        name = cell.id.removesuffix("_answer")
        assert "____" in release[cell.id]
        assert release[f"{name}_hints"].count("<details>") >= 2
        assert "cases=drawn(" in source[name]
        assert release[name] == f"check({name})"
        assert re.search("Why it works.*The usual slip", regions.notes(cell.source), re.DOTALL)


@each_lesson
def test_the_walkthrough_reads_on_its_own(lesson):
    walkthrough = read("notebooks", lesson)
    assert (ROOT / "notebooks" / f"{lesson}.ipynb").stat().st_size < 1_000_000
    text = json.dumps(walkthrough)
    for word in ("nbgrader", "BEGIN ", "drawn(", "#>", "____", "widget-view", '"stderr"', "](../"):
        assert word not in text
    for cell in walkthrough.cells:
        pictures = [o for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
        if cell.cell_type == "code" and re.search(r"^(draw|explore)\.", cell.source, re.MULTILINE):
            assert pictures, cell.id
        for picture in pictures:
            assert len(picture.metadata["image/png"]["alt"].split()) >= 8, cell.id
