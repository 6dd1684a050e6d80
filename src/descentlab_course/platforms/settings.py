"""course.toml: the time zone, due dates, extensions, the late policy and who is who."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from typing import Any

import tomlkit

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.files import write_whole
from descentlab_course.platforms.names import is_safe_folder
from descentlab_course.platforms.times import moment, zone_named

FILE = "course.toml"
HEADING = "# Set by `descentlab due`, `extend` and `identify`. You can edit it too.\n"
UNITS = {
    "minutes": ("m", "min", "mins", "minute", "minutes"),
    "hours": ("h", "hour", "hours"),
    "days": ("d", "day", "days"),
}


@dataclass(frozen=True)
class Policy:
    grace: timedelta = timedelta(0)
    rate: float | None = None  # per cent of the lesson's points for each day begun
    cap: float = 100.0  # per cent of the lesson's points
    flagged_days: int | None = None  # how late to count work that Canvas only flags as late


@dataclass(frozen=True)
class Terms:
    """When one lesson is due, in UTC, and what lateness costs."""

    policy: Policy
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    zone: tzinfo | None
    policy: Policy
    lessons: dict[str, Terms]
    students: dict[str, str]  # an id on the platform -> the student's folder

    def terms(self, lesson: str) -> Terms:
        return self.lessons.get(lesson, Terms(self.policy))


def load_settings(course: Course) -> Settings:
    try:
        return _checked(tomllib.loads(_text(course)), course)
    except ValueError as error:
        raise CourseError(f"In {FILE}, {error}.") from error


def change_settings(course: Course, changes: Mapping[tuple[str, ...], object]) -> Settings:
    """Set each key, or remove it if its value is None. Nothing is saved unless all is valid."""
    try:
        document = tomlkit.parse(_text(course) or HEADING)
        for (*tables, key), value in changes.items():
            table: Any = document
            for name in tables:
                table = table.setdefault(name, {}) if value is not None else table.get(name, {})
                _table(table, name)
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        text = tomlkit.dumps(document)
        settings = _checked(tomllib.loads(text), course)
    except ValueError as error:
        raise CourseError(f"{FILE} was not changed: {error}.") from error
    write_whole(course.root / FILE, text.encode("utf-8"))
    return settings


def _text(course: Course) -> str:
    path = course.root / FILE
    return path.read_text(encoding="utf-8-sig") if path.exists() else ""


def _checked(raw: dict[str, Any], course: Course) -> Settings:
    _table(raw, "", "timezone", "late", "lessons", "students")
    try:
        zone = zone_named(str(raw["timezone"])) if "timezone" in raw else None
    except ValueError as error:
        raise ValueError(f"`timezone` is unknown: {error}") from error
    late = _table(raw.get("late", {}), "late")
    lessons = {}
    for lesson, table in _table(raw.get("lessons", {}), "lessons").items():
        if lesson not in course.lessons():
            raise ValueError(f"`lessons.{lesson}` is not one of {', '.join(course.lessons())}")
        lessons[lesson] = _terms(table, f"lessons.{lesson}", late, zone)
    students = _table(raw.get("students", {}), "students")
    for known_as, folder in students.items():
        if not isinstance(folder, str) or not is_safe_folder(folder):
            raise ValueError(f"`students.{known_as}` must be a student's folder name")
    return Settings(zone, _policy(late, "late"), lessons, students)


def _terms(raw: object, where: str, late: dict[str, Any], zone: tzinfo | None) -> Terms:
    table = _table(raw, where, "due", "late", "extensions")
    _policy(late, "late")  # so that a fault in the course's policy is not laid at the lesson's door
    policy = _policy(late | _table(table.get("late", {}), f"{where}.late"), f"{where}.late")
    extensions = _table(table.get("extensions", {}), f"{where}.extensions")
    if "due" not in table:
        if extensions:
            raise ValueError(f"an extension needs a due date, `{where}.due`: see `descentlab due`")
        return Terms(policy)
    if zone is None:
        raise ValueError(
            "a due date needs the `timezone` setting: give `descentlab due` the zone in which "
            "your platform shows times, such as --zone Europe/London"
        )
    due = _deadline(table["due"], f"{where}.due", zone)
    extended = {}
    for student, value in extensions.items():
        if (extra := _duration(value)) is not None:
            # Added on the wall clock, so that 17:00 stays 17:00 when the clocks change.
            value = (due.astimezone(zone) + extra).isoformat()
        extended[student] = _deadline(value, f"{where}.extensions.{student}", zone)
    return Terms(policy, due, extended)


def _deadline(value: object, where: str, zone: tzinfo) -> datetime:
    try:
        return moment(str(value), zone, end_of_minute=True)
    except ValueError as error:
        raise ValueError(f"`{where}`: {error}") from error


def _policy(raw: dict[str, Any], where: str) -> Policy:
    _table(raw, where, "grace", "rate", "cap", "flagged_days")
    grace = _duration(raw.get("grace", 0))
    if grace is None:
        raise ValueError(f"`{where}.grace` needs a unit, as in '15 minutes', '2 hours' or '1 day'")
    days = raw.get("flagged_days")
    if days is not None and (type(days) is not int or not 0 <= days <= 365):
        raise ValueError(f"`{where}.flagged_days` must be a whole number from 0 to 365")
    rate = _percent(raw["rate"], f"{where}.rate") if "rate" in raw else None
    return Policy(grace, rate, _percent(raw.get("cap", 100), f"{where}.cap"), days)


def _percent(value: object, where: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(%?)", str(value).strip())
    if not match or float(match[1]) > 100:
        raise ValueError(f"`{where}` must be from 0% to 100%, not {value!r}")
    if not match[2] and 0 < float(match[1]) < 1:
        raise ValueError(f"`{where}` could mean {value}% or {float(match[1]):.0%}: add the % sign")
    return float(match[1])


def _duration(value: object) -> timedelta | None:
    if str(value) == "0":
        return timedelta(0)
    if match := re.fullmatch(r"\+?(\d{1,4}(?:\.\d+)?) *([a-z]+)", str(value).strip().lower()):
        for unit, spellings in UNITS.items():
            if match[2] in spellings:
                return timedelta(**{unit: float(match[1])})
    return None


def _table(value: Any, where: str, *allowed: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"`{where}` must be a table, [{where}]")
    for key in value:
        if allowed and key not in allowed:
            name = f"{where}.{key}".lstrip(".")
            raise ValueError(f"`{name}` is not a setting; there are {', '.join(allowed)}")
    return value
