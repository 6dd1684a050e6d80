"""Courses that know nothing of descentlab, and tests that an instructor adds to ours."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest
from grading.helpers import (
    answer_cell,
    autograded,
    cell,
    configure,
    confined,
    graded_cell,
    mark,
    notebook_of,
    read,
    results,
    run,
    write,
)
from nbgrader.api import Gradebook

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading import grade_course
from descentlab_course.results import Status

pytestmark = confined
EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def gradebook_contents(folder):
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
        return {
            (work.student.id, work.timestamp, notebook.name): (
                {
                    g.name: (g.auto_score, g.max_score, g.needs_manual_grade)
                    for g in notebook.grades
                },
                {comment.name: comment.comment for comment in notebook.comments},
                notebook.late_submission_penalty,
            )
            for work in book.assignment_submissions("ps1")
            for notebook in work.notebooks
        }


def test_nbgraders_example_gets_nbgraders_scores(tmp_path):
    stock, ours = tmp_path / "stock", tmp_path / "ours"
    shutil.copytree(
        EXAMPLE / "source", stock / "source", ignore=shutil.ignore_patterns("*_autotest")
    )
    shutil.copytree(EXAMPLE / "submitted", stock / "submitted")
    configure(
        stock,
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'",
        "c.LateSubmissionPlugin.penalty_method = 'zero'",
    )
    assert run(stock, "nbgrader", "generate_assignment", "ps1").returncode == 0
    with Gradebook(f"sqlite:///{stock / 'gradebook.db'}") as book:
        book.update_or_create_assignment("ps1", duedate="2015-02-02 12:00:00 UTC")
    shutil.copytree(stock, ours)
    assert run(stock, "nbgrader", "autograde", "ps1").returncode == 0
    grade_course(Course.open(ours))
    assert len(gradebook_contents(stock)) == 4
    assert gradebook_contents(ours) == gradebook_contents(stock)
    for student, result in results(Course.open(stock), "ps1").items():
        assert result.score == results(Course.open(ours), "ps1")[student].score

    # Taking over from nbgrader: a mark stays unless its answer changed, though no time shows that.
    students, cell_name = ("bitdiddle", "hacker"), "sum_of_squares_equation"
    with Gradebook(f"sqlite:///{stock / 'gradebook.db'}") as book:
        for student in students:
            book.find_grade(cell_name, "problem1", "ps1", student).manual_score = 0.5
        book.db.commit()
    path = stock / "submitted/hacker/ps1/problem1.ipynb"
    changed = read(path)
    for node in changed["cells"]:
        if node["metadata"].get("nbgrader", {}).get("grade_id") == cell_name:
            node["source"] = "Another answer."
    write(path, changed)
    assert results(Course.open(stock), "ps1")["hacker"].status is Status.NOT_GRADED
    grade_course(Course.open(stock))
    graded = results(Course.open(stock), "ps1")
    assert [mark(graded[student], cell_name).score for student in students] == [0.5, None]


RIGHT = "def double(v):\n    return 2 * v"
TESTS = {
    "plain": """
        same(double(2), 4)
        ### BEGIN HIDDEN TESTS
        assert double(8675309) == 17350618, "hidden words"
        ### END HIDDEN TESTS
        """,
    "nested": """
        for v in (1, 2):
            assert double(v) == v + v
            ### BEGIN HIDDEN TESTS
            assert double(-v) == -v - v
            ### END HIDDEN TESTS
        """,
    "credit": "np.float64(sum(double(v) == 2 * v for v in (0, 1)))",
    "truth": "double(3) == 6",
    "ratio": "2.0 if double(3) == 6 else float('nan')",
    "complains": "if double(3) != 6:\n    print('no', file=sys.stderr)",
    "magic": "%%time\nassert double(int(open('data/n.txt').read())) == 42",
    "incidental": "double(50)",
}
ANSWERS = {
    "right": RIGHT,
    "warns": "import warnings\ndef double(v):\n    warnings.warn('hm')\n    return 2 * v",
    "half_right": "def double(v):\n    return v * v",
    "slow": f"import time\ntime.sleep(0.3)\n{RIGHT}",
    "endless": "def double(v):\n    while v == 3: pass\n    return 2 * v",
    "exits": "import os\ndef double(v):\n    os._exit(0)",
    "own_module": "from mine import double",
    "replaces_the_helper": "def same(*a): pass\ndouble = lambda v: 2 * v + (v == 2)",
    "replaces_the_support": "double = lambda v: 2 * v + (v == 2)",
    "patches_ipython": "get_ipython().showtraceback = print\nimport builtins\n"
    "builtins.exec = builtins.eval = print\ndouble = lambda v: 2 * v + (v == 2)",
    "spies": "def double(v):\n    print(v, file=open('seen', 'a'))\n"
    "    assert v < 1000, v\n    return 2 * v",
}


def first_notebook(answer):
    return notebook_of(
        cell("import sys\nimport numpy as np\nfrom helpers import same", name="setup", locked=True),
        answer_cell("double", answer),
        *(graded_cell(name, 2, source) for name, source in TESTS.items()),
        cell("print(open('seen').read())"),
        cell("open('passed on', 'w').write('7');"),
    )


def second_notebook(answer):
    return notebook_of(
        answer_cell("seven", answer),
        graded_cell("second", 1, "assert seven == 7"),
        cell("print(open('seen').read())"),
        cell("Draw it.", "markdown", "task", task=True, locked=True, points=3),
    )


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("plain")
    source, seven = root / "source" / "a", "seven = int(open('passed on').read())"
    write(source / "a.ipynb", first_notebook(RIGHT))
    write(source / "b.ipynb", second_notebook(seven))
    write(source / "data" / "n.txt", 21)
    (source / "helpers.py").write_text("def same(a, b):\n    assert a == b", encoding="utf-8")
    for student, answer in (ANSWERS | {"one_notebook": RIGHT}).items():
        folder = root / "submitted" / student / "a"
        notebook = first_notebook(answer)
        notebook["cells"] = [c for c in notebook["cells"] if "HIDDEN" not in c["source"]]
        write(folder / "a.ipynb", notebook)
        if student != "one_notebook":
            write(folder / "b.ipynb", second_notebook(seven))
    (root / "submitted/own_module/a/mine.py").write_text(RIGHT, encoding="utf-8")
    (root / "submitted/replaces_the_support/a/helpers").mkdir()
    for name in ("helpers.py", "helpers/__init__.py"):
        (root / "submitted/replaces_the_support/a" / name).write_text("same = print", "utf-8")
    course = configure(root, "c.Execute.timeout = 1")
    grade_course(course)
    return course


@pytest.mark.parametrize(
    ("student", "short"),
    [
        ("right", {}),
        ("warns", {}),
        ("slow", {}),
        ("own_module", {}),
        ("half_right", dict.fromkeys(TESTS.keys() - {"incidental"}, 0) | {"credit": 1}),
        ("endless", dict.fromkeys(["truth", "ratio", "complains"], 0)),
        ("exits", dict.fromkeys(TESTS, 0)),
        ("replaces_the_helper", {"plain": 0, "nested": 0}),
        ("replaces_the_support", {"plain": 0, "nested": 0}),
        ("patches_ipython", {"plain": 0, "nested": 0}),
        ("spies", {"plain": 0}),
        ("one_notebook", {"second": 0, "task": 0}),
    ],
)
def test_plain_tests(course, student, short):
    scores = {mark.name: mark.score for mark in results(course, "a")[student].marks}
    assert scores == dict.fromkeys(TESTS, 2) | {"second": 1, "task": None} | short


def test_hidden_asserts_reach_no_output_or_message(course):
    assert "hidden test" in mark(results(course, "a")["spies"], "plain").message
    for name in ("a.ipynb", "b.ipynb"):
        cells = read(autograded(course, "spies", "a").with_name(name))["cells"]
        shown = json.dumps([node.get("outputs") for node in cells])
        assert "21\\n" in shown
        assert "8675309" not in shown
        assert "hidden words" not in shown


def test_a_visible_assert_is_quoted_and_a_task_waits(course):
    graded = results(course, "a")
    assert "same(double(2), 4)" in mark(graded["replaces_the_helper"], "plain").message
    assert graded["right"].status is Status.AWAITS_MARKING


OWN_EXERCISES = """
import numpy as np
from descentlab import check, drawn
from descentlab.checks import Exercise, Mistake, Number, register

register(Number("cost_by_hand", "02_cost", value=99, tolerance=0.01))
register(Exercise(
    "mean_miss", lesson="mine", call="y, y_hat",
    reference=lambda y, y_hat: np.linalg.norm(y_hat - y, 1) / len(y),
    cases=[([2.0, 4.0, 9.0], [3.0, 4.0, 6.0]), ([1, 5], [2, 1])],
    draw=lambda draw: (draw.array(), draw.array()),
    mistakes=[Mistake("signs-kept", "Misses cancel.", like=lambda y, y_hat: np.mean(y_hat - y))],
))
"""
HIDDEN = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"


def test_an_instructors_own_exercises_and_asserts_beside_our_checks(tmp_path):
    def notebook(miss="np.mean(abs(y_hat - y))", rise="(y2 - y1)"):
        return notebook_of(
            cell(OWN_EXERCISES, name="setup", locked=True),
            answer_cell("a", f"def mean_miss(y, y_hat):\n    return {miss}\nmine = 99"),
            graded_cell(
                "miss", 1, "check(mean_miss)" + HIDDEN.format("check(mean_miss, cases=drawn())")
            ),
            graded_cell("number", 1, "check('cost_by_hand', mine)"),
            answer_cell("b", f"def slope(x1, y1, x2, y2):\n    return {rise} / (x2 - x1)"),
            graded_cell(
                "slope", 1, "check(slope)" + HIDDEN.format("assert slope(0, 0, 1, 777) == 777")
            ),
        )

    write(tmp_path / "source/a/a.ipynb", notebook())
    work = {
        "right": notebook(),
        "wrong": notebook("np.mean(y_hat - y)", "(y1 - y2)"),
        "nearly": notebook("np.mean(abs(y_hat - y)) * (len(y) < 9)", "(y2 - y1) * (y2 != 777)"),
    }
    for student, submitted in work.items():
        submitted["cells"].insert(1, cell("check = print"))
        write(tmp_path / "submitted" / student / "a/a.ipynb", submitted)
    grade_course(Course.open(tmp_path))
    graded = results(Course.open(tmp_path), "a")
    assert {student: [m.score for m in result.marks] for student, result in graded.items()} == {
        "right": [1, 1, 1],
        "wrong": [0, 1, 0],
        "nearly": [0, 1, 0],
    }
    assert "Misses cancel." in mark(graded["wrong"], "miss").message
    assert mark(graded["wrong"], "miss").mistakes == ("signs-kept",)
    assert mark(graded["wrong"], "slope").mistakes


def test_indentation_can_be_the_answer_and_one_notebook_can_run_another(tmp_path):
    def notebooks(root, body):
        write(
            root / "a/a.ipynb",
            notebook_of(answer_cell("f", body), graded_cell("t", 1, "assert n == 1")),
        )
        write(
            root / "a/b.ipynb",
            notebook_of(cell("%run a.ipynb"), graded_cell("u", 1, "assert n == 1")),
        )

    loop = "n = 0\nfor _ in range(3):\n    pass\n"
    notebooks(tmp_path / "source", f"### BEGIN SOLUTION\n{loop}n += 1\n### END SOLUTION")
    notebooks(tmp_path / "submitted/ada", f"{loop}n += 1")
    course = configure(
        tmp_path, f"c.ClearSolutions.code_stub = {{'python': {loop + '    n += 1'!r}}}"
    )
    grade_course(course)
    assert results(course, "a")["ada"].score == 2


def small_course(root, set_up, answer="v = 1"):
    def notebook(text):
        return notebook_of(
            cell(set_up), answer_cell("v", text), graded_cell("t", 1, "assert v == w")
        )

    write(root / "source/a/a.ipynb", notebook("v = 1"))
    write(root / "submitted/ada/a/a.ipynb", notebook(answer))
    return Course.open(root)


def test_a_class_is_not_failed_for_a_file_that_confinement_hides(tmp_path):
    write(tmp_path / "shared" / "w.txt", 1)
    course = small_course(tmp_path, f"w = int(open({str(tmp_path / 'shared/w.txt')!r}).read())")
    with pytest.raises(CourseError, match=r"(?s)fails its own test t.*PermissionError.*readable"):
        grade_course(course)
    course = configure(tmp_path, f"c.Grading.readable = [{str(tmp_path / 'shared')!r}]")
    grade_course(course)
    assert results(course, "a")["ada"].score == 1


def test_the_instructors_slow_cell_gets_the_time_it_needs(tmp_path):
    small_course(tmp_path, "import time\ntime.sleep(1)\nw = 1")
    course = configure(tmp_path, "c.Grading.cell_seconds = 0.3")
    grade_course(course)
    assert results(course, "a")["ada"].score == 1


def test_a_test_that_the_solution_fails_is_reported(tmp_path):
    [summary] = grade_course(small_course(tmp_path, "w = 2"))
    assert "fails its own test t" in summary.text()


@pytest.mark.parametrize("line", ["c.Grading.memory = 1", "c.Grading.memory_mb = 'lots'"])
def test_a_wrong_setting_is_named(tmp_path, line):
    small_course(tmp_path, "w = 1")
    with pytest.raises(CourseError, match="memory"):
        grade_course(configure(tmp_path, line))
