"""One student, one folder; and never one student's work in another's."""

import glob
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.api import Gradebook
from platforms.helpers import (
    LESSON,
    NEXT,
    blackboard_attempt,
    brightspace_file,
    download,
    moodle_file,
    moodle_sheet,
    run,
    save,
    work,
)

from descentlab_course.errors import CourseError
from descentlab_course.platforms.collect import collect
from descentlab_course.platforms.names import is_safe_folder
from descentlab_course.platforms.records import Sender
from descentlab_course.platforms.roster import Roster

WEI = "Wei Zhang"


def from_moodle(course, lesson, people, sheet=None):
    files = {moodle_file(name, number, "work.ipynb"): str(number) for name, number in people}
    sheet = sheet and save(course, moodle_sheet(sheet))
    return collect(course, lesson, download(course, files), sheet=sheet)


def test_moodle_students_keep_their_folders_when_their_numbers_change(course):
    from_moodle(course, LESSON, [("José García", 1), ("Jose Garcia", 2)])
    decomposed = unicodedata.normalize("NFD", "José García")
    from_moodle(course, NEXT, [("Jose Garcia", 8), (decomposed, 9)])
    assert work(course) == {"jose-garcia": "1", "jose-garcia-2": "2"}
    assert work(course, NEXT) == {"jose-garcia": "9", "jose-garcia-2": "8"}


def test_namesakes_are_left_until_the_instructor_says_who_is_who(course):
    from_moodle(course, LESSON, [(WEI, 1), (WEI, 2)])
    report = from_moodle(course, NEXT, [(WEI, 8), (WEI, 9), ("Ann", 7)])
    assert work(course, NEXT) == {"ann": "7"}
    assert all("descentlab identify" in why for _, why in report.not_placed)
    run(course, "identify", "wei-zhang-2", "8")
    from_moodle(course, NEXT, [(WEI, 8), (WEI, 9)])
    assert work(course, NEXT) == {"ann": "7", "wei-zhang-2": "8", "wei-zhang-1": "9"}


def test_worksheets_tell_namesakes_apart_and_follow_a_change_of_name(course):
    sheet = [(WEI, 1, "a@x.org"), (WEI, 2, "b@x.org"), ("Ann Lee", 3, "c@x.org")]
    from_moodle(course, LESSON, [(WEI, 1), (WEI, 2), ("Ann Lee", 3)], sheet)
    sheet = [(WEI, 8, "B@x.org"), (WEI, 9, "a@x.org"), ("Ann Ray", 7, "c@x.org")]
    from_moodle(course, NEXT, [(WEI, 8), (WEI, 9), ("Ann Ray", 7)], sheet)
    assert work(course, NEXT) == {"wei-zhang-2": "8", "wei-zhang-1": "9", "ann-lee": "7"}


def test_a_namesake_who_sent_nothing_before_is_remembered(course):
    from_moodle(course, LESSON, [(WEI, 1)], [(WEI, 1, "a@x.org"), (WEI, 2, "b@x.org")])
    assert len(from_moodle(course, NEXT, [(WEI, 9)]).not_placed) == 1
    assert work(course, NEXT) == {}


def test_another_assignments_worksheet_is_refused(course):
    from_moodle(course, LESSON, [(WEI, 1)])
    with pytest.raises(CourseError, match="worksheet for 02_cost"):
        from_moodle(course, NEXT, [(WEI, 9)], [(WEI, 1, "a@x.org")])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("leeann_5_1_a.ipynb", "rayann_5_2_a.ipynb"),
        (brightspace_file("A B", 5, file="a.ipynb"), "5-8 - A C - Mar 9, 2026 900 AM - a.ipynb"),
        ("Ann Lee.ipynb", "ann_lee/a.ipynb"),
    ],
)
def test_a_student_keeps_their_folder_when_their_name_changes(course, before, after):
    collect(course, LESSON, download(course, {before: ""}))
    collect(course, NEXT, download(course, {after: ""}))
    assert len(work(course)) == 1
    assert work(course, NEXT).keys() == work(course).keys()


def test_similar_user_names_are_different_people(course):
    collect(
        course, LESSON, download(course, {"j.smith.ipynb": "1", "Al.ipynb": "2", "al.ipynb": "3"})
    )
    collect(course, NEXT, download(course, {"jsmith.ipynb": "4", "al.ipynb": "5"}))
    assert work(course) == {"j.smith": "1", "Al": "2", "al-2": "3"}
    assert work(course, NEXT) == {"jsmith": "4", "al-2": "5"}


def test_one_id_with_two_names_is_left(course):
    files = {"a_2_11_90_x.ipynb": "", "b_2_12_91_x.ipynb": ""}
    assert "more than one name" in run(course, "collect", LESSON, download(course, files), status=1)
    assert work(course) == {}


def test_students_already_in_the_gradebook_keep_their_ids_and_names(course):
    with Gradebook(course.db_url) as gradebook:
        gradebook.add_student("alee", first_name="Ann", last_name="Lee", lms_user_id="5")
        gradebook.add_student("bray", first_name="Bo", last_name="Ray")
    collect(course, LESSON, download(course, {"leeann_5_1_a.ipynb": "a"}))
    collect(course, NEXT, download(course, {"x_bray_attempt_2026-03-05-10-00-00_a.ipynb": "b"}))
    assert (work(course), work(course, NEXT)) == ({"alee": "a"}, {"bray": "b"})
    with Gradebook(course.db_url) as gradebook:
        assert [student.last_name for student in gradebook.students] == ["Lee", "Ray"]


def test_an_emailed_notebook_goes_to_the_student_named(course, tmp_path):
    path = download(course, blackboard_attempt("alee", "broken", name="Ann Lee"))
    collect(course, LESSON, path)
    (tmp_path / "Untitled.ipynb").write_text("mended", encoding="utf-8")
    run(course, "collect", LESSON, tmp_path / "Untitled.ipynb", "--student", "ann lee")
    collect(course, LESSON, path)
    assert work(course) == {"alee": "mended"}


NAMES = st.text(max_size=90) | st.sampled_from(["CON", "nul.txt", "a.", "A", "a", "..", "-a", "=1"])


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(NAMES, max_size=8), st.sampled_from(["Canvas", "Moodle", "Blackboard", "folder"]))
def test_any_names_get_safe_and_distinct_folders(names, platform):
    numbered = platform in ("Canvas", "Moodle")
    senders = {Sender(platform, str(n) if numbered else name, name) for n, name in enumerate(names)}
    roster = Roster({}, LESSON, {})
    roster.place(sorted(senders, key=str))
    folders = list(roster.placed.values())
    assert len({folder.lower() for folder in folders}) == len(senders)
    assert all(is_safe_folder(folder) and not glob.has_magic(folder) for folder in folders)
