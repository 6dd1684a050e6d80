"""Reading times without guessing. A wall time is what a clock showed: it has no zone."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

WRITTEN = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)[ T]+(?P<minute>\d\d?:\d\d)(?P<second>:\d\d(\.\d+)?)? *(?P<zone>\S*)"
)


def zone_named(name: str) -> tzinfo:
    """UTC or a place. An abbreviation such as EST or IST means different things to people."""
    if name.upper() in ("UTC", "Z"):
        return UTC
    if "/" in name:
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            for known in available_timezones():
                if known.lower() == name.lower():
                    return ZoneInfo(known)
    raise ValueError(f"{name!r} is not a zone's full name, such as Europe/London, or UTC")


def readings(wall: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    """The first and last moment that a wall time can mean. They differ when the clocks change."""
    first, last = sorted(wall.replace(tzinfo=zone, fold=n).astimezone(UTC) for n in (0, 1))
    return first, last


def moment(text: str, zone: tzinfo | None, *, end_of_minute: bool = False) -> datetime:
    """A time that a person or nbgrader wrote, in UTC. Its own zone, if any, overrides `zone`."""
    match = WRITTEN.fullmatch(text.strip())
    if not match:
        raise ValueError(f"{text!r} is not a date and a 24-hour time, such as '2027-03-05 17:00'")
    second = match["second"] or (":59" if end_of_minute else ":00")
    written = f"{match['day']} {match['minute']:0>5}{second}"
    try:
        if match["zone"].startswith(("+", "-")):
            return datetime.fromisoformat(written + match["zone"]).astimezone(UTC)
        zone = zone_named(match["zone"]) if match["zone"] else zone
        if zone is None:
            raise ValueError("it has no time zone")
        first, last = readings(datetime.fromisoformat(written), zone)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text!r} is not a usable time: {error}") from error
    if first != last:
        raise ValueError(
            f"{text!r} happens twice or never in {zone}, as the clocks change then: "
            "add the offset from UTC that you mean, such as +01:00"
        )
    return first


def nbgrader_stamp(time: datetime) -> str:
    """The form of timestamp.txt that nbgrader itself writes, and so reads correctly."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


@cache
def platform_time(text: str) -> datetime | None:
    """A wall time as a platform writes it, in any language. None if it is open to doubt."""
    # File names cannot hold a colon, so Brightspace writes 12:05 PM as 1205 PM.
    text = re.sub(r"(\b\d{4}\b.*\s)(\d\d?)(\d\d)(\s*\D{0,6})$", r"\1\2:\3\4", text.strip())
    has_year_and_time = re.search(r"\d{4}.*\d[:.h時时]\s?\d\d", text)
    day_or_month = re.search(r"(?<!\d)(\d\d?)[./-](\d\d?)[./-]\d{4}", text)
    if not has_year_and_time:
        return None
    if day_or_month and day_or_month[1] != day_or_month[2]:
        numbers = int(day_or_month[1]), int(day_or_month[2])
        if max(numbers) <= 12:
            return None
    if re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?$", text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return None
    found: datetime | None = _date_parser().get_date_data(text).date_obj
    return found if found and found.tzinfo is None else None


@cache
def _date_parser() -> Any:
    from dateparser.date import DateDataParser  # slow to import, and most commands read no date

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
