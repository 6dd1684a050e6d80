import nbformat.v4 as v4
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab_course.building import regions
from descentlab_course.building.leaks import check_markers, check_release
from descentlab_course.errors import CourseError

CELL = """\
def total(values):
    result = 0
    for value in values:
        ### BEGIN SOLUTION
        # a comment that gives it away
        doubled = value + value
        halved = doubled / 2
        result += (( abs(halved) )) * (( 1 ))  # add it on
        #> **Why.** It adds.
        ### END SOLUTION
    return result"""


def notebook(*sources):
    return v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])


def test_the_release_keeps_only_lines_with_blanks():
    assert regions.blanked(CELL).split("\n")[3:] == [
        "        ____  # your code, in as many lines as you need",
        "        result += ____ * ____  # add it on",
        "    return result",
    ]


def test_the_solved_cell_has_no_marks_left():
    assert "        result += abs(halved) * 1  # add it on\n    return" in regions.solved(CELL)
    assert regions.notes(CELL) == "**Why.** It adds."


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["{}", "a = (( {} ))", "# {}", "#> {}", "(({}))", "(( {}))", ""])))
def test_nothing_secret_survives_blanking(lines):
    body = [line.format("secret") for line in lines]
    source = "\n".join(["before", "### BEGIN SOLUTION", *body, "### END SOLUTION", "after"])
    shown = regions.blanked(source)
    assert "secret" not in shown
    assert shown.startswith("before\n") and shown.endswith("\nafter")


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TEST"),
        ("### BEGIN HIDEN TESTS", "### END HIDEN TESTS"),
        ("# begin hidden tests", "# end hidden tests"),
        ("### START HIDDEN TESTS", "### STOP HIDDEN TESTS"),
        ("### BEGIN_HIDDEN_TESTS", "### END_HIDDEN_TESTS"),
        ("### BEGIN  SOLUTION", "### END  SOLUTION"),
        ("### Begin Solution", "### End Solution"),
        ("### BEGIN SOLUTON", "### END SOLUTION"),
        ("### BEGIN HIDDEN TESTS", "### END SOLUTION"),
        ("### BEGIN HIDDEN TESTS", ""),
        ("", "### END HIDDEN TESTS"),
        ("a = (( 1 ))", ""),
        ("#> a note", ""),
    ],
)
def test_bad_markers_are_refused(begin, end):
    with pytest.raises(CourseError, match="cell 2"):
        check_markers(notebook("fine = 1", f"{begin}\nassert True\n{end}"))


def test_ordinary_comments_are_not_taken_for_markers():
    source = notebook("# The solution\n# hidden tests use larger inputs than this\nend = ((1, 2))")
    assert check_markers(source) is None


def test_a_stray_copy_of_a_solution_is_refused():
    source = notebook(CELL, regions.solved(CELL))
    with pytest.raises(CourseError, match="cell 2 would give away what cell 1 hides"):
        check_release(source, notebook(regions.blanked(CELL), regions.solved(CELL)))
