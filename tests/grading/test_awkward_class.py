"""One class of awkward submissions, graded together: so also, no run changes another's marks."""

import json
from types import SimpleNamespace

import nbformat
import pytest
from grading.awkward import CASES, REVIEW
from grading.helpers import Work, autograded, confined, lost, mark, new_course, read, results
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade

from descentlab_course.grading import grade_course
from descentlab_course.results import Status

pytestmark = confined


def snapshot(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    course = new_course(folder, cell_seconds=2, memory_mb=500, disk_mb=20)
    for name, (change, *_) in (CASES | REVIEW).items():
        change(Work(course, name))
    Work(course, "written_elsewhere").delete("written").add("Mine.", "next", "markdown").save()
    blank = Work(course, "blank")
    blank.path.write_text(json.dumps(blank.blank), encoding="utf-8")
    before = snapshot(folder / "submitted")
    [summary] = grade_course(course)
    return SimpleNamespace(course=course, summary=summary, results=results(course), before=before)


@pytest.mark.parametrize("name", CASES)
def test_marks(graded, name):
    _, loses, repaired = CASES[name]
    result = graded.results[name]
    assert lost(result) == loses
    if repaired:
        assert repaired in " ".join(result.repairs)
        assert f"{name}: " in graded.summary.text()


@pytest.mark.parametrize("name", REVIEW)
def test_no_score(graded, name):
    result = graded.results[name]
    assert (result.status, result.score) == (Status.NEEDS_REVIEW, None)
    assert REVIEW[name][1] in result.reason
    assert f"{name}: {result.reason}" in graded.summary.text()
    assert not autograded(graded.course, name).exists()


def test_ordinary_work_needs_no_repair(graded):
    assert graded.results["plain"].repairs == graded.results["wrong"].repairs == ()


def test_submitted_files_are_never_changed(graded):
    assert snapshot(graded.course.root / "submitted") == graded.before


def test_written_answers_wait_for_the_marker_unless_blank(graded):
    for name in ("plain", "metadata_stripped_and_cells_numbered", "saved_by_colab"):
        assert graded.results[name].status is Status.AWAITS_MARKING
        assert mark(graded.results[name], "written").answer == "In my words."
    assert graded.results["written_elsewhere"].status is Status.AWAITS_MARKING
    assert (graded.results["blank"].status, graded.results["blank"].score) == (Status.GRADED, 0)


def test_a_mark_holds_the_students_code_and_its_diagnosis(graded):
    for name in ("wrong", "wrong_retyped"):
        wrong = mark(graded.results[name], "compute_cost")
        assert wrong.mistakes == ("missing-half",)
        assert "np.mean" in wrong.answer
        assert "____" not in wrong.answer
    assert "____" in mark(graded.results["answer_deleted"], "compute_cost").answer
    assert "SyntaxError" in mark(graded.results["syntax_error"], "compute_cost").message
    assert "blank" in mark(graded.results["blank"], "cost_by_hand").message


def test_notebooks_are_valid_small_and_agree_with_the_gradebook(graded):
    for name in CASES:
        path = autograded(graded.course, name)
        assert path.stat().st_size < 5 * 2**20
        assert str(graded.course.root) not in path.read_text(encoding="utf-8")
        notebook = nbformat.read(path, 4)
        nbformat.validate(read(path))
        scores = [determine_grade(node)[0] for node in notebook.cells if is_grade(node)]
        assert scores == [mark.score for mark in graded.results[name].marks]
    MetadataValidator().validate_nb(notebook)


def outputs(graded, name):
    cells = read(autograded(graded.course, name))["cells"]
    return json.dumps([node.get("outputs") for node in cells])


def test_own_plots_stay_and_own_names_keep_their_meaning(graded):
    assert "image/png" in outputs(graded, "plots")
    assert '"error"' not in outputs(graded, "magics") + outputs(graded, "uses_widgets")
    assert '"text": "3\\n"' in outputs(graded, "names_taken")
    assert '"error"' not in outputs(graded, "names_taken")


def test_nothing_hidden_reaches_an_output_or_a_message(graded):
    shown = outputs(graded, "records_its_inputs")
    assert "saw False" in shown
    assert "saw True" not in shown
    assert "drawn(" not in shown
    for name in ("raises_its_inputs", "names_its_inputs"):
        assert "leak" not in outputs(graded, name)
        assert "leak" not in mark(graded.results[name], "compute_cost").message


def test_a_second_run_grades_nothing_and_still_lists_who_needs_review(graded):
    [again] = grade_course(graded.course)
    assert again.graded == []
    assert again.review == graded.summary.review
    assert again.unchanged == len(graded.summary.graded)
