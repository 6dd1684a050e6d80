"""From a download, through real grading, to the platform's sheet."""

import csv
import io
import os
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.api import Gradebook
from platforms import helpers as h
from platforms.classes import CLASSES, MARKS
from platforms.helpers import LESSON, NEXT, as_csv, download, run, save

from descentlab_course.errors import CourseError
from descentlab_course.grading import grade_course
from descentlab_course.platforms.collect import collect
from descentlab_course.platforms.fill import fill_sheet
from descentlab_course.platforms.table import read_tables

POLICY = [LESSON, "2026-03-05 17:00", "--zone", "Europe/London", "--rate", "10%"]
FORMS = {
    "plain": ("", "utf-8", {"lineterminator": "\n"}),
    "marked and quoted": ("\ufeff", "utf-8", {"quoting": csv.QUOTE_ALL}),
    "Windows": ("", "cp1252", {"delimiter": ";"}),
    "UTF-16": ("\ufeff", "utf-16-le", {"delimiter": "\t"}),
    "big-endian": ("\ufeff", "utf-16-be", {"lineterminator": "\r", "quoting": csv.QUOTE_ALL}),
    "titled": ("Marks, term 2\r\n\r\n", "utf-8", {}),
}


def holds(path, rows):
    return path.read_bytes() == as_csv(rows).encode("utf-8")


@pytest.mark.parametrize("platform", CLASSES)
def test_only_the_marks_change_however_the_sheet_was_saved(graded, platform):
    course, made_up = graded(platform), CLASSES[platform]
    for name, (start, encoding, form) in FORMS.items():
        before, after = (
            (start + as_csv(rows, **form)).encode(encoding)
            for rows in (made_up.sheet, made_up.filled())
        )
        path = course.root / f"{name}.csv"
        path.write_bytes(before)
        output = run(course, "export", LESSON, "--into", path)
        assert path.read_bytes() == after, name
        assert "needs review" in output
        assert "Al Absent" in output
        run(course, "export", LESSON, "--into", path)
        assert path.read_bytes() == after
        assert [p.read_bytes() for p in course.root.glob(f"{name}.original*")] == [before]


@pytest.mark.parametrize("platform", CLASSES)
def test_columns_that_were_moved_and_retyped(graded, platform):
    def changed(rows):
        header = [text.upper() for text in rows[0]]
        return [["", *reversed(row), ""] for row in (header, *rows[1:])]

    course, made_up = graded(platform), CLASSES[platform]
    path = save(course, changed(made_up.sheet))
    fill_sheet(course, LESSON, path)
    assert holds(path, changed(made_up.filled()))


GERMAN = {
    "Moodle": "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar",
    "Blackboard": "Nachname;Vorname;Benutzername;Teilnehmer-ID;Verfügbarkeit;"
    "Summe [Gesamtpunkte: bis zu 15 Punkte] |100;Quiz [Gesamtpunkte: 5 Punkte] |101;"
    "02_cost [Gesamtpunkte: 10 Punkte] |102",
    "Brightspace": "OrgDefinedId;Nachname;Vorname;Quiz Punkte <Numerisch MaxPunkte:5>;"
    "02 Cost Punkte <Numerisch MaxPunkte:10>;Zeilenende",
}


@pytest.mark.parametrize("platform", CLASSES)
def test_headings_in_another_language_and_decimal_commas(graded, platform):
    def translated(rows):
        header = GERMAN[platform].split(";") if platform in GERMAN else rows[0]
        words = {"Participant ": "Teilnehmer/in", "March": "März", ".5": ",5", ".00": ",00"}
        text = as_csv([header, *rows[1:]], delimiter=";")
        for english, german in words.items():
            text = text.replace(english, german)
        return text.encode("utf-8")

    course = graded(platform)
    path = course.root / "noten.csv"
    path.write_bytes(translated(CLASSES[platform].sheet))
    fill_sheet(course, LESSON, path)
    assert path.read_bytes() == translated(CLASSES[platform].filled())


@pytest.mark.parametrize("platform", CLASSES)
def test_a_late_policy_set_after_grading_reaches_the_sheet(graded, platform):
    course, made_up = graded(platform), CLASSES[platform]
    run(course, "due", *POLICY)
    path = save(course, made_up.sheet)
    if platform == "Canvas":
        assert "flags it as LATE" in run(course, "export", LESSON, "--into", path)
        assert holds(path, made_up.filled(["10", None, *MARKS[2:]]))
        run(course, "received", LESSON, "Wei Li", "2026-03-07", "09:05")
    run(course, "export", LESSON, "--into", path)
    assert holds(path, made_up.filled(["10", "5.5", *MARKS[2:]]))
    run(course, "extend", LESSON, "Wei Li", "2", "days")
    run(course, "export", LESSON, "--into", path)
    assert holds(path, made_up.filled())


def test_marks_that_a_person_gave_are_kept(graded):
    course, made_up = graded("Canvas"), CLASSES["Canvas"]
    path = save(course, made_up.filled(["EX", "9.00", "2.50", "", "1", "0"]))
    assert "--overwrite makes it 7.5" in run(course, "export", LESSON, "--into", path)
    assert holds(path, made_up.filled(["EX", "9.00", "2.50", "0", "1", "0"]))
    run(course, "export", LESSON, "--into", path, "--overwrite")
    assert holds(path, made_up.filled(["EX", "7.5", "2.50", "0", "1", "0"]))


def test_a_different_total_needs_the_instructors_word(graded):
    course = graded("Canvas")
    made_up = CLASSES["Canvas"]._replace(sheet=h.canvas_sheet([("Li", "Wei", "2")], "1,000.00"))
    path, out = save(course, made_up.sheet), course.root / "out.csv"
    assert "out of 1000, but" in run(course, "export", LESSON, "--into", path, status=1)
    for flag, mark in [("--scale", "750"), ("--no-scale", "7.5")]:
        output = run(course, "export", LESSON, "--into", path, "--out", out, flag)
        assert holds(out, made_up.filled([mark]))
    assert "weili-3 is not in the sheet" in output
    assert holds(path, made_up.sheet)


def test_an_unclear_column_is_asked_for(graded):
    course, made_up = graded("Canvas"), CLASSES["Canvas"]
    header = [text.replace("Lesson 2: Cost", "Homework 2") for text in made_up.sheet[0]]
    made_up = made_up._replace(sheet=[header, *made_up.sheet[1:]])
    path = save(course, made_up.sheet)
    output = run(course, "export", LESSON, "--into", path, status=1)
    assert output.endswith("--column:\n  Quiz (11)\n  Homework 2 (12)\n")
    run(course, "export", LESSON, "--into", path, "--column", "ID", status=1)
    run(course, "export", LESSON, "--into", path, "--column", "homework 2")
    assert holds(path, made_up.filled())


def test_brightspace_namesakes_get_no_mark_until_they_are_told_apart(graded):
    course = graded("Brightspace")
    sheet = h.brightspace_sheet([("Li", "Wei", "A1"), ("Li", "Wei", "A2"), ("Wei", "Li", "A3")])
    made_up, path = CLASSES["Brightspace"]._replace(sheet=sheet), save(course, sheet)
    output = run(course, "export", LESSON, "--into", path)
    assert "wei-li-2 may be Wei Li (A1) or Wei Li (A2)" in output
    assert holds(path, made_up.filled([None, None, "2.5"]))
    run(course, "identify", "wei-li-2", "#A2")
    run(course, "export", LESSON, "--into", path)
    assert holds(path, made_up.filled([None, "7.5", "2.5"]))


def test_a_name_in_the_other_order_is_another_student(graded):
    course = graded("Brightspace")
    report = fill_sheet(course, LESSON, save(course, h.brightspace_sheet([("Li", "Wei", "A1")])))
    assert report.marks == {"wei-li-2": "7.5"}


def test_a_loose_notebook_does_not_go_to_whichever_namesake_is_left(graded):
    course = graded("Canvas")
    collect(course, LESSON, download(course, {"Ann Lee.ipynb": ""}))
    sheet = save(course, h.canvas_sheet([("Lee", "Ann", "1"), ("Lee", "Ann", "99")]))
    assert "may be Ann Lee (1, " in dict(fill_sheet(course, LESSON, sheet).unmatched)["ann-lee"]


def test_a_moodle_number_under_another_name_is_not_trusted(graded):
    course = graded("Moodle")
    report = fill_sheet(course, LESSON, save(course, h.moodle_sheet([("Ann Lee", 2, "a@x.org")])))
    assert report.marks == {}
    assert "has the number of Ann Lee" in dict(report.unmatched)["wei-li"]


def test_work_that_changed_on_moodle_after_the_download_gets_no_mark(course):
    path = download(course, {h.moodle_file("A B", 1): h.small_lesson()})
    os.utime(path, (datetime(2026, 3, 4, tzinfo=UTC).timestamp(),) * 2)
    sheet = save(course, h.moodle_sheet([("A B", 1, "a@x.org", "6 March 2026, 9:05 AM")]))
    run(course, "due", *POLICY)
    collect(course, LESSON, path, sheet=sheet)
    grade_course(course, trusted=True)
    report = fill_sheet(course, LESSON, sheet)
    assert (report.marks, "collect again" in dict(report.held)["a-b"]) == ({}, True)


def test_unfinished_marking_and_ungraded_work_are_never_filled_in(course):
    collect(course, NEXT, download(course, {"u7.ipynb": h.small_lesson(written=True)}))
    path = save(course, h.canvas_sheet([("Lee", "Ann", "7")], "12.00"))

    def outcome():
        report = fill_sheet(course, NEXT, path, column="12")
        return report.marks or dict(report.held)

    assert outcome() == {"u7": "not graded yet"}
    grade_course(course, trusted=True)
    assert outcome() == {"u7": "awaits marking"}
    with Gradebook(course.db_url) as gradebook:
        gradebook.find_grade("written", NEXT, NEXT, "u7").manual_score = 1.25
        gradebook.db.commit()
    assert outcome() == {"u7": "11.25"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a grade sheet"),
        (b"name,mark\nann,1\n", "not a grade sheet"),
        (h.zip_bytes({"xl/workbook.xml": ""}), "as CSV"),
        (b"Student,ID,Section,Cost (1)\nLi, Wei,2,A,3\n", "row 2 has more cells"),
        (b"Student,ID,Section,Cost (1)\nOther,99,A,\n", "Nobody"),
    ],
    ids=["empty", "other", "workbook", "shifted", "another class"],
)
def test_a_sheet_that_cannot_be_used_is_left_alone(graded, content, message):
    course = graded("Canvas")
    (path := course.root / "sheet.csv").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        fill_sheet(course, LESSON, path)
    assert path.read_bytes() == content


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(st.lists(st.lists(st.text('a,;" \r\né'), min_size=2, max_size=2), min_size=1, max_size=4))
def test_a_changed_table_reads_back_as_the_csv_module_expects(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(as_csv(rows).encode("utf-8"))
    table = next(table for table in read_tables(path) if table.separator == ",")
    assert table.with_column(0, {}) == path.read_bytes()
    changed = table.with_column(1, {0: "1,5"}).decode("utf-8")
    assert list(csv.reader(io.StringIO(changed, newline=""))) == [[rows[0][0], "1,5"], *rows[1:]]
