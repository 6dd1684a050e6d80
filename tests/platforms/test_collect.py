"""Recognising downloads, keeping attempts, and refusing what is unsafe."""

import shutil
import stat
import zipfile
from datetime import datetime

import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.api import Gradebook
from pathvalidate import is_valid_filename
from platforms.helpers import (
    LESSON,
    NOTEBOOK,
    blackboard_attempt,
    blackboard_file,
    brightspace_file,
    download,
    kept,
    moodle_file,
    moodle_sheet,
    run,
    save,
    small_lesson,
    snapshot,
    work,
    zip_bytes,
)

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.platforms import archive
from descentlab_course.platforms.collect import collect
from descentlab_course.platforms.filing import Outcome

LAYOUTS = {
    "Canvas": (
        {"de_la_cruzana_LATE_11_901_02_cost-1.ipynb": "a", "张伟_12_902_1_2_my.ipynb": "b"},
        {"de-la-cruzana-11": "a", "zhangwei-12": "b"},
    ),
    "Canvas, anonymous": (
        {"LATE_anon_aB3xZ_901_02_cost.ipynb": "a", "anon_Q9rT1_902_02_cost.ipynb": "b"},
        {"student-anon_ab3xz": "a", "student-anon_q9rt1": "b"},
    ),
    "Moodle": (
        {moodle_file("José García", 5): "a", "Con_6_assignsubmission_file_/deep/er/x.ipynb": "b"},
        {"jose-garcia": "a", "student-con": "b"},
    ),
    "Moodle, flat": (
        {"Ann Lee_5_assignsubmission_file_Bo_6_assignsubmission_file_x.ipynb": "a"},
        {"ann-lee": "a"},
    ),
    "Moodle, one name": ({moodle_file(". Suharto", 5): "a"}, {"suharto": "a"}),
    "Moodle, anonymous": ({moodle_file("Participant", 5): "a"}, {"student-5": "a"}),
    "Blackboard": (
        blackboard_attempt("s_1", "a") | blackboard_attempt("s_2", "b"),
        {"s_1": "a", "s_2": "b"},
    ),
    "Blackboard, no receipts": (
        {blackboard_file("j_doe"): "a", blackboard_file("kim"): "b"},
        {"j_doe": "a", "kim": "b"},
    ),
    "Brightspace": (
        {
            brightspace_file("Ann Smith - Jones", 31, file="my - copy.ipynb"): "a",
            "32-777 - Иван Петров - 5 mars 2026 1405/02_cost.ipynb": "b",
            "index.html": "",
        },
        {"ann-smith-jones-31": "a", "ivan-petrov-32": "b"},
    ),
    "folder": (
        {"ada.ipynb": "a", "bo_02_cost.ipynb": "b", "Cy/x.ipynb": "c", "di/02_cost/y.ipynb": "d"},
        {"ada": "a", "bo": "b", "Cy": "c", "di": "d"},
    ),
    "folder, of zips": (
        {"ada.zip": zip_bytes({NOTEBOOK: "a"}), "[b]*.zip": zip_bytes({"x/y.ipynb": "b"})},
        {"ada": "a", "b": "b"},
    ),
    "folder, one student": ({"ada/02_cost.ipynb": "a"}, {"ada": "a"}),
    "folder, that looks like Canvas": (
        {"ada/hw_1_2_cost.ipynb": "a", "bo/hw_1_2_cost.ipynb": "b"},
        {"ada": "a", "bo": "b"},
    ),
}


@pytest.mark.parametrize("form", ["zip", "wrapped", "unzipped"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_recognised_and_a_second_collect_changes_nothing(course, layout, form):
    files, expected = LAYOUTS[layout]
    files = files | {"__MACOSX/._x.ipynb": "", ".DS_Store": ""}
    path = download(
        course, {f"week 2/{n}": v for n, v in files.items()} if form != "zip" else files
    )
    if form == "unzipped":
        with zipfile.ZipFile(path) as zipped:
            zipped.extractall(path := path.with_suffix(""))
    report = collect(course, LESSON, path)
    assert (report.platform, report.not_placed) == (layout.split(",")[0], [])
    assert work(course) == expected
    with Gradebook(course.db_url) as gradebook:
        assert {student.id for student in gradebook.students} == set(expected)
    before = snapshot(course)
    assert set(collect(course, LESSON, path).outcomes.values()) == {Outcome.UNCHANGED}
    assert snapshot(course) == before


def test_names_in_a_zip_that_does_not_say_it_is_utf8(course):
    path = download(course, {moodle_file("Zo@@ Ng", 5): "a"})
    path.write_bytes(path.read_bytes().replace(b"@@", "ë".encode()))
    collect(course, LESSON, path)
    with Gradebook(course.db_url) as gradebook:
        assert gradebook.find_student("zoe-ng").first_name == "Zoë"


def test_every_file_that_is_not_placed_is_listed(course):
    files = {f"a_{n}_9{n}_02_cost.ipynb": "a" for n in (1, 2)}
    output = run(
        course, "collect", LESSON, download(course, files | {"x\x1b[2J.ipynb": "", "y": ""})
    )
    assert "x?[2J.ipynb: not recognised" in output
    assert "  y: not recognised" in output


OLD_AND_NEW = {
    "Canvas": ("a_1_900_02_cost.ipynb", "a_LATE_1_1000_02_cost-1.ipynb"),
    "Moodle": (moodle_file("A", 1), moodle_file("A", 1)),
    "Blackboard": (blackboard_file("a"), blackboard_file("a", "2026-03-06-01-00-00")),
    "Brightspace": (
        brightspace_file("A", 1, "Mar 5, 2026 1205 AM"),
        brightspace_file("A", 1, "Mar 5, 2026 105 AM"),
    ),
    "folder": ("a.ipynb", "a.ipynb"),
}


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
@pytest.mark.parametrize("platform", OLD_AND_NEW)
def test_an_older_download_never_replaces_newer_work(course, platform, order):
    old, new = OLD_AND_NEW[platform]
    paths = download(course, {old: "old"}, day=7), download(course, {new: "new"}, day=8)
    for which in order:
        collect(course, LESSON, paths[which])
    assert list(work(course).values()) == ["new"]
    assert [p.read_bytes() for p in course.root.glob("attempts/**/*.ipynb")] == [b"old"]
    run(course, "collect", LESSON, paths[0], "--replace")
    assert list(work(course).values()) == ["old"]
    assert b"new" in kept(course)


def test_the_latest_attempt_with_a_notebook_counts_with_its_own_time(course):
    run(course, "due", "--zone", "America/Los_Angeles")
    files = blackboard_attempt("a", "second", "2026-03-05-10-30-10")
    files |= blackboard_attempt("a", "first", "2026-03-04-23-00-00")
    files[blackboard_file("a", "2026-03-07-00-00-00", "sorry.pdf")] = "pdf"
    assert "a: without a notebook" in run(course, "collect", LESSON, download(course, files))
    assert work(course) == {"a": "second"}
    assert {b"first", b"pdf"} < kept(course)
    as_nbgrader_reads_it = course.layout.get_existing_timestamp(course.submitted("a", LESSON))
    assert as_nbgrader_reads_it == datetime(2026, 3, 5, 18, 30, 10)


def test_attempts_that_cannot_be_ordered_are_left(course):
    files = {brightspace_file("A", 1, time): time for time in ("3-4-2026 900", "4-3-2026 900")}
    report = collect(course, LESSON, download(course, files))
    assert (work(course), len(report.not_placed)) == ({}, 2)


def test_a_fresh_worksheet_does_not_make_an_old_zip_new(course):
    old, new = (download(course, {moodle_file("A", 1): f"{day}"}, day) for day in (7, 8))
    sheet = save(course, moodle_sheet([("A", 1, "a@example.org")]))
    collect(course, LESSON, new, sheet=sheet)
    sheet = save(course, moodle_sheet([("A", 1, "a@example.org", "9 March 2026, 10:00")]))
    collect(course, LESSON, old, sheet=sheet)
    assert work(course) == {"a": "8"}


def test_work_that_came_another_way_is_not_replaced_unasked(course):
    course.submitted("ada", LESSON).mkdir(parents=True)
    (course.submitted("ada", LESSON) / NOTEBOOK).write_text("by hand", encoding="utf-8")
    output = run(course, "collect", LESSON, download(course, {"ada.ipynb": "zip"}))
    assert ("--replace" in output, work(course)) == (True, {"ada": "by hand"})


def test_a_students_own_zip_of_the_whole_handout(course):
    own = zip_bytes(
        {
            "handout/02_cost/02_cost.ipynb": "mine",
            "handout/02_cost/data/a.csv": "1",
            "handout/02_cost/DATA/A.csv": "2",
            "handout/02_cost/aux.txt": "3",
            "handout/02_cost/timestamp.txt": "2020-01-01 00:00:00 UTC",
            "handout/02_cost/.collected.json": "{}",
            "handout/02_cost/.ipynb_checkpoints/02_cost-checkpoint.ipynb": "stale",
            "handout/03_gradient/03_gradient.ipynb": "next",
        }
    )
    report = collect(course, LESSON, download(course, {"a_1_2_work.zip": own}))
    folder = course.submitted("a-1", LESSON)
    found = {p.relative_to(folder).as_posix() for p in folder.rglob("*.*") if p.name[0] != "."}
    assert found == {NOTEBOOK, "data/a.csv", "DATA/A (2).csv", "aux_.txt"}
    listed = [name.rpartition("/")[2] for name, _ in report.not_placed]
    assert listed == ["timestamp.txt", "03_gradient.ipynb"]
    assert own in kept(course)


@pytest.mark.parametrize(
    "own",
    [b"cut short", zip_bytes({"../x.ipynb": ""}), zip_bytes({f"{n}": "" for n in range(2001)})],
    ids=["damaged", "escaping", "too many files"],
)
def test_one_students_bad_zip_does_not_stop_the_class(course, own):
    report = collect(course, LESSON, download(course, {"a_1_2_w.zip": own, "b_3_4_x.ipynb": "b"}))
    assert work(course) == {"b-3": "b"}
    assert (course.submitted("a-1", LESSON) / "w.zip").read_bytes() == own
    assert "not unzipped" in dict(report.not_placed)["a_1_2_w.zip"]


def test_a_timestamp_is_believed_only_from_an_nbgrader_layout(course):
    stamp = "2026-03-05 10:00:00 UTC"
    files = {"a/02_cost/x.ipynb": "", "a/02_cost/timestamp.txt": stamp}
    collect(course, LESSON, download(course, files | {"b/x.ipynb": "", "b/timestamp.txt": stamp}))
    assert [path.parts[-3] for path in course.root.glob("submitted/*/*/timestamp.txt")] == ["a"]


def refused(course, path, message):
    with pytest.raises(CourseError, match=message):
        collect(course, LESSON, path)
    assert snapshot(course) == {}
    with Gradebook(course.db_url) as gradebook:
        assert gradebook.students == []


@pytest.mark.parametrize("name", ["../x.ipynb", "a/../../x", "/x.ipynb", "..\\x", "C:\\x.ipynb"])
def test_a_path_that_escapes_is_refused(course, name):
    refused(course, download(course, {"ada.ipynb": "a", name: ""}), "leads out")


def test_links_are_refused(course, tmp_path):
    path, link = download(course, {"ada.ipynb": "a"}), zipfile.ZipInfo("bo.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(path, "a") as zipped:
        zipped.writestr(link, "ada.ipynb")
    refused(course, path, "link")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "bo").symlink_to(course.source(LESSON))
    refused(course, tmp_path / "in", "link")


def stated_size(path, size):
    content = bytearray(path.read_bytes())
    field = content.rindex(b"PK\x01\x02") + 24
    content[field : field + 4] = size.to_bytes(4, "little")
    path.write_bytes(content)
    return path


def test_sizes_are_judged_before_anything_is_unpacked(course):
    files = {"ada.ipynb": "a", "bo.ipynb": "b" * 100}
    refused(course, stated_size(download(course, files), archive.DOWNLOAD.size), "4,000 MB")
    refused(course, stated_size(download(course, files), 5), "damaged")
    report = collect(course, LESSON, stated_size(download(course, files), archive.ATTEMPT.size + 1))
    assert work(course) == {"ada": "a"}
    assert "100 MB" in dict(report.not_placed)["bo.ipynb"]


def test_too_many_files_are_refused(course):
    refused(course, download(course, {f"{n}": "" for n in range(50_001)}), "50,000 files")


def test_mistaken_downloads_are_refused(course):
    refused(course, download(course, {"a_1_2_03_gradient.ipynb": ""}), "those of 03_gradient")
    refused(course, download(course, {NOTEBOOK: ""}), "--student")
    refused(course, course.root / "nbgrader_config.py", "not a zip")
    refused(course, course.root / "missing.zip", "no zip or folder")
    refused(course, course.root, "own work")


def test_another_lessons_work_is_known_by_its_cells_whatever_it_is_called(course):
    theirs = small_lesson(written=True)
    names = ["a_1_2_mine.ipynb", "b_3_4_final.ipynb", f"c_5_6_{NOTEBOOK}"]
    refused(course, download(course, dict.fromkeys(names, theirs)), "those of 03_gradient")


def test_the_handout_is_not_taken_for_a_student(course):
    names = ["start.ipynb", "descentlab/__init__.py", f"{LESSON}/{NOTEBOOK}"]
    refused(course, download(course, {f"handout/{name}": "" for name in names}), "the handout")


def test_a_misspelt_student_is_not_enrolled(course, tmp_path):
    (tmp_path / NOTEBOOK).write_text("first", encoding="utf-8")
    run(course, "collect", LESSON, tmp_path / NOTEBOOK, "--student", "ivy-made-up", "--new")
    said = run(course, "collect", LESSON, tmp_path / NOTEBOOK, "--student", "ivy-mad-up", status=1)
    assert "Do you mean ivy-made-up?" in said
    assert work(course) == {"ivy-made-up": "first"}


def test_a_late_flag_before_the_due_date_is_pointed_out(course):
    run(course, "due", LESSON, "2999-03-05 17:00", "--zone", "UTC", "--rate", "10%")
    said = run(course, "collect", LESSON, download(course, {f"a_LATE_1_2_{NOTEBOOK}": "a"}))
    assert "still to come" in said


def test_two_collects_cannot_run_at_once(course):
    course.private.mkdir(exist_ok=True)
    with FileLock(course.private / "collect.lock"):
        refused(course, download(course, {"ada.ipynb": ""}), "Another")


PART = st.text('aA.é́ :*"\t', min_size=1, max_size=3).filter(lambda part: part != "..")
PATH = st.lists(PART | st.sampled_from(["CON", NOTEBOOK, "x" * 300]), min_size=1, max_size=3)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(PATH, min_size=1, max_size=6, unique_by=tuple))
def test_whatever_files_are_called_each_is_kept_or_listed(empty_course, tmp_path_factory, paths):
    course = Course.open(shutil.copytree(empty_course, tmp_path_factory.mktemp("any") / "course"))
    files = {moodle_file("A", 1, "/".join(path)): str(n) for n, path in enumerate(paths)}
    files = {name: text for name, text in files.items() if "." not in name.split("/")}
    report = collect(course, LESSON, download(course, files | {moodle_file("B", 2): "b"}))
    on_disk = {content.decode() for content, _ in snapshot(course).values()}
    missing = [name for name, text in files.items() if text not in on_disk]
    assert len(missing) == len(report.clutter)
    assert all(is_valid_filename(path.name, platform="universal") for path in snapshot(course))
    assert len({str(path).lower() for path in snapshot(course)}) == len(snapshot(course))
