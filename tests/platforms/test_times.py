"""Settings, clocks and the arithmetic of lateness, with no grading."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.utils import parse_utc
from platforms.helpers import LESSON, NEXT, run

from descentlab_course.errors import CourseError
from descentlab_course.platforms.lateness import assess
from descentlab_course.platforms.records import Record, Sender, write_record
from descentlab_course.platforms.settings import Policy, Terms, load_settings
from descentlab_course.platforms.times import moment, nbgrader_stamp, platform_time

LONDON = ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    "text",
    [
        "Thursday, 5 March 2026, 3:05 PM",
        "Thursday, March 5, 2026, 3:05\u202fPM",
        "Donnerstag, 5. März 2026, 15:05",
        "jueves, 5 de marzo de 2026, 15:05",
        "2026年 03月 5日(木曜日) 15:05",
        "четверг, 5 марта 2026, 15:05",
        "Mar 5, 2026 305 PM",
        "5 mars 2026 1505",
        "2026-03-05 1505",
    ],
)
def test_platform_times_in_many_languages(text):
    assert platform_time(text) == datetime(2026, 3, 5, 15, 5)


@pytest.mark.parametrize("text", ["", "-", "05/03/2026 15:05", "5 March 2026", "March 5, 15:05"])
def test_a_doubtful_platform_time_is_not_read(text):
    assert platform_time(text) is None


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)))
def test_nbgrader_reads_our_timestamps_as_we_do(time):
    stamp = nbgrader_stamp(time.replace(tzinfo=UTC))
    assert parse_utc(stamp) == moment(stamp, None).replace(tzinfo=None) == time


def lateness(folder, due, *, wall="", flagged=None, seen="2027-01-01 00:00", until=None, **policy):
    downloaded = moment(seen, LONDON).isoformat()
    write_record(folder, Record(Sender("", "a"), "", downloaded, "", wall, 0, flagged), LONDON)
    due, until = (text and moment(text, LONDON, end_of_minute=True) for text in (due, until))
    terms = Terms(Policy(**{"rate": 10, "cap": 30} | policy), due, {"a": until} if until else {})
    return assess(folder, "a", terms, LONDON).share


@pytest.mark.parametrize(
    ("due", "wall", "policy", "share"),
    [
        ("2026-03-05 17:00", "2026-03-05 17:00:59", {}, 0),
        ("2026-03-05 17:00:00", "2026-03-05 17:00:01", {}, 0.1),
        ("2026-03-05 17:00", "2026-03-05 17:01:00", {}, 0.1),
        ("2026-03-05 17:00", "2026-03-05 17:15:59", {"grace": timedelta(minutes=15)}, 0),
        ("2026-03-05 17:00", "2026-03-05 17:16:00", {"grace": timedelta(minutes=15)}, 0.1),
        ("2026-03-05 17:00", "2026-03-06 17:00:00", {}, 0.1),
        ("2026-03-05 17:00", "2026-03-06 17:01:00", {}, 0.2),
        ("2026-03-05 17:00", "2026-04-06 17:01:00", {}, 0.3),
        ("2026-03-05 17:00", "2026-03-08 18:00:00", {"until": "2026-03-08 17:00"}, 0.1),
        ("2026-03-05 17:00 -08:00", "2026-03-06 00:30:00", {}, 0),
        # A day of 25 hours is one day, and 01:30 comes twice in it.
        ("2026-10-24 17:00", "2026-10-25 16:30:00", {}, 0.1),
        ("2026-10-24 17:00", "2026-10-25 01:30:00", {}, 0.1),
        ("2026-10-25 01:45 +01:00", "2026-10-25 01:30:00", {}, None),
    ],
)
def test_the_cost_of_a_known_time(tmp_path, due, wall, policy, share):
    assert lateness(tmp_path, due, wall=wall, **policy) == share


@pytest.mark.parametrize(
    ("known", "share"),
    [
        ({}, None),
        ({"rate": None}, 0),
        ({"seen": "2026-03-05 16:00"}, 0),
        ({"flagged": False}, 0),
        ({"flagged": True}, None),
        ({"flagged": True, "seen": "2026-03-06 09:00"}, 0.1),
        ({"flagged": True, "seen": "2026-03-06 09:00", "grace": timedelta(hours=1)}, None),
        ({"flagged": True, "cap": 10}, 0.1),
        ({"flagged": True, "flagged_days": 2}, 0.2),
        ({"flagged": True, "flagged_days": 2, "until": "2026-03-07 17:00"}, 0),
        ({"flagged": True, "seen": "2026-03-07 09:00", "until": "2026-03-08 17:00"}, 0),
    ],
)
def test_without_a_time_the_cost_is_known_only_if_every_possible_time_agrees(
    tmp_path, known, share
):
    assert lateness(tmp_path, "2026-03-05 17:00", **known) == share


def test_the_late_flag_counts_with_no_due_date(tmp_path):
    assert lateness(tmp_path, None, flagged=True) is None
    assert lateness(tmp_path, None, flagged=True, flagged_days=1) == 0.1
    assert lateness(tmp_path, None) == 0


@pytest.mark.parametrize(
    ("stamp", "share"),
    [("2026-03-05 10:00:00 -0800", 0.1), ("2026-03-05 10:00:00 PST", None), ("2026-03-05", None)],
)
def test_a_timestamp_from_elsewhere_is_never_guessed_at(tmp_path, stamp, share):
    (tmp_path / "timestamp.txt").write_text(stamp, encoding="utf-8")
    assert lateness(tmp_path, "2026-03-05 17:00") == share


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([LESSON, "2026-03-05 17:00"], "`timezone`"),
        (["--zone", "EST"], "`timezone` is unknown"),
        (["--zone", "Europe/Narnia"], "`timezone` is unknown"),
        ([LESSON, "2026-03-05", "--zone", "UTC"], "24-hour time"),
        ([LESSON, "05/03/2026 17:00", "--zone", "UTC"], "24-hour time"),
        ([LESSON, "2026-03-05 5:00 PM", "--zone", "UTC"], "not a usable time"),
        ([LESSON, "2026-02-30 17:00", "--zone", "UTC"], "not a usable time"),
        ([LESSON, "2026-03-29 01:30", "--zone", "Europe/London"], "clocks change"),
        ([LESSON, "2026-10-25 01:30", "--zone", "Europe/London"], "clocks change"),
        (["--rate", "0.1"], "0.1% or 10%"),
        (["--cap", "150%"], "`late.cap`"),
        (["--grace", "15"], "needs a unit"),
    ],
)
def test_a_bad_setting_is_named_and_not_saved(course, arguments, message):
    assert message in run(course, "due", *arguments, status=1)
    assert not (course.root / "course.toml").exists()


def test_commands_and_an_editor_share_the_file(course):
    path = course.root / "course.toml"
    text = '# Ours\ntimezone = "Europe/London"\n[lessons.02_cost]\ndue = 2026-03-27T17:00:00\n'
    path.write_text(text, encoding="utf-8-sig")
    run(course, "due", "--rate", "10%", "--grace", "15m")
    run(course, "due", NEXT, "--rate", "5")
    assert "Mon 2026-03-30 17:00:00 BST" in run(
        course, "extend", LESSON, "a.b", "3 days", "--ahead"
    )
    found = load_settings(course)
    assert [found.terms(lesson).policy.rate for lesson in (LESSON, NEXT)] == [10, 5]
    assert found.terms(NEXT).policy.grace == timedelta(minutes=15)
    assert path.read_text(encoding="utf-8").startswith("# Ours\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[late]\nrte = "10%"', "`late.rte` is not a setting"),
        ("[lessons.cost]", "`lessons.cost` is not one of"),
        ("late = 3", "must be a table"),
        ("timezone = Europe/London", "line 1"),
        ('[students]\n5 = "../x"', "folder name"),
    ],
)
def test_a_slip_in_the_file_is_named(course, text, message):
    (course.root / "course.toml").write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=message):
        load_settings(course)
