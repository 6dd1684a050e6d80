"""How late one piece of work is, and what that costs.

Platforms often give no exact time, so we work with the earliest and the latest that it can be.
If both cost the same, the penalty is known. If not, a person has to settle it.
"""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from descentlab_course.grading.submission import TIMESTAMP
from descentlab_course.platforms.records import read_record, read_stamp
from descentlab_course.platforms.settings import Policy, Terms
from descentlab_course.platforms.times import moment, readings

DAY = timedelta(days=1)
LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)


@dataclass(frozen=True)
class Lateness:
    share: float | None  # of the lesson's points that it costs; None if that is not known
    time: datetime | None = None  # when the work was handed in, if known
    late: str = ""  # for the export: "no", "2 days", "yes" or "unknown"; "" if nothing is due
    doubt: str = ""  # why the share is not known


def assess(folder: Path, student: str, terms: Terms, zone: tzinfo | None) -> Lateness:
    """The lateness of the submission in `folder`."""
    record, stamp, policy = read_record(folder), read_stamp(folder), terms.policy
    time: datetime | None = None
    flagged = False
    earliest = LONG_AGO
    latest = datetime.fromisoformat(record.downloaded) if record else datetime.now(UTC)
    if stamp and not (record and stamp == record.stamp):
        try:
            time = earliest = latest = moment(stamp, None)
            doubt = ""
        except ValueError as error:
            doubt = f"in {TIMESTAMP}, {error}"
    elif record and record.wall and zone:
        time, latest = readings(datetime.fromisoformat(record.wall), zone)
        earliest, doubt = time, f"the clocks changed at {record.wall}, when it was handed in"
    elif record and record.wall:
        doubt = "the platform's times need the `timezone` setting"
    elif record and record.flagged is False:
        return Lateness(0.0, late="no")
    elif record and record.flagged:
        flagged, doubt = True, "Canvas flags it as LATE but gives no time"
    elif record and record.sender.platform == "Moodle":
        doubt = "Moodle gives times only in its grading worksheet"
    else:
        doubt = "it came with no time"

    if terms.due is None and not flagged:
        return Lateness(0.0, time)
    if terms.due is None:
        fewest, most = (0 if policy.grace else 1), 10**6
        if policy.flagged_days is not None:
            fewest = most = policy.flagged_days
    else:
        if flagged and policy.flagged_days is not None:
            wall = terms.due.astimezone(zone or UTC) + policy.flagged_days * DAY
            earliest = latest = min(latest, wall.astimezone(UTC))
        elif flagged:
            earliest = min(latest, terms.due + timedelta(seconds=1))
        deadline = terms.extensions.get(student, terms.due)
        fewest, most = (days_late(t, deadline, policy, zone or UTC) for t in (earliest, latest))

    if fewest == most:
        late = "no" if not most else "1 day" if most == 1 else f"{most} days"
    else:
        late = "yes" if flagged or fewest else "unknown"
    if share(fewest, policy) != share(most, policy):
        return Lateness(None, time, late, doubt)
    return Lateness(share(most, policy), time, late)


def days_late(time: datetime, deadline: datetime, policy: Policy, zone: tzinfo) -> int:
    """Days begun since the deadline, by the wall clock; 0 within the grace period."""
    if time.replace(microsecond=0) - deadline <= policy.grace:
        return 0
    # Python subtracts two times in one zone as wall times.
    on_the_wall = time.replace(microsecond=0).astimezone(zone) - deadline.astimezone(zone)
    return max(1, math.ceil(on_the_wall / DAY))


def share(days: int, policy: Policy) -> float:
    return min(policy.cap, days * (policy.rate or 0.0)) / 100
