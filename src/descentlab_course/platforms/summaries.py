"""What the commands say when they have finished."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import groupby
from pathlib import Path

from descentlab_course.course import Course
from descentlab_course.grading.submission import students_of
from descentlab_course.platforms.collect import Collected
from descentlab_course.platforms.downloads import FOLDER
from descentlab_course.platforms.filing import ATTEMPTS, Outcome
from descentlab_course.platforms.fill import Filled
from descentlab_course.platforms.late import terms_in_force
from descentlab_course.platforms.lateness import assess
from descentlab_course.platforms.records import read_record
from descentlab_course.platforms.settings import Policy, Settings, load_settings
from descentlab_course.results import Result, Status

IN_PLACE = (Outcome.NEW, Outcome.REPLACED, Outcome.UNCHANGED)
SETTLE = "Give a time with `descentlab received LESSON STUDENT TIME`"


def collected(report: Collected, lesson: str) -> Iterator[str]:
    counts = Counter(o if o in IN_PLACE else "set aside" for o in report.outcomes.values())
    source = "a plain folder" if report.platform == FOLDER else f"a {report.platform} download"
    yield f"{lesson}, from {source}: {_tally(counts) or 'nothing collected'}."
    if report.earlier or counts[Outcome.REPLACED]:
        yield f"Earlier attempts are kept under {ATTEMPTS}/."
    if report.renamed:
        yield f"Notebook given the lesson's file name: {', '.join(report.renamed)}."
    yield from _list(
        f"Kept under {ATTEMPTS}/ and not graded (--replace would make them count)",
        [f"{student}: {o}" for student, o in report.outcomes.items() if o not in IN_PLACE],
    )
    yield from _list("Not placed", list(_not_placed(report.not_placed)))
    if report.clutter:
        kinds = Counter(map(_kind_of_clutter, report.clutter))
        yield f"Clutter left out: {_tally(kinds)}."


def unsettled(course: Course, lessons: Iterable[str]) -> Iterator[str]:
    settings = load_settings(course)
    for lesson in lessons:
        terms, doubts = terms_in_force(course, lesson, settings), dict[str, list[str]]()
        for student in students_of(course, lesson) if terms.policy.rate else []:
            lateness = assess(course.submitted(student, lesson), student, terms, settings.zone)
            if lateness.share is None:
                doubts.setdefault(lateness.doubt, []).append(student)
        if terms.due and terms.due > datetime.now(UTC) and _any_flagged(course, lesson):
            yield f"{lesson}: Canvas flags work as LATE, but the due date here is still to come."
        for student in terms.extensions:
            if not course.submitted(student, lesson).exists():
                yield f"{lesson}: {student!r} has an extension, and no work so far."
        for doubt, students in doubts.items():
            yield f"{lesson}: no final mark yet for {', '.join(students)}: {doubt}."
            if "Moodle" in doubt:
                yield "  `export --into` or `collect --sheet` reads them from the worksheet."
            elif "Canvas" in doubt:
                yield f"  {SETTLE}, or a rule with `descentlab due --flagged-days 1`."
            else:
                yield f"  {SETTLE}."


def terms(course: Course, settings: Settings, lessons: Iterable[str]) -> Iterator[str]:
    zone = f"Time zone: {settings.zone or 'not set'}. Late work, unless a lesson says otherwise: "
    yield f"{zone}{_policy(settings.policy)}."
    for lesson in lessons:
        found = terms_in_force(course, lesson, settings)
        own = (
            f"; its own policy: {_policy(found.policy)}" if found.policy != settings.policy else ""
        )
        if found.due or own:
            due = f"due {local(found.due, settings.zone)}" if found.due else "no due date"
            yield f"{lesson}: {due}{own}."
        for student, until in found.extensions.items():
            yield f"  {student} has until {local(until, settings.zone)}."


def exported(results: list[Result], path: Path) -> Iterator[str]:
    counts = Counter(result.status for result in results).most_common()
    yield f"Wrote {path}: {', '.join(f'{status} ({n})' for status, n in counts) or 'no students'}."
    review = [f"{r.student}: {r.reason}" for r in results if r.status is Status.NEEDS_REVIEW]
    yield from _list("No score, as they need review", review)


def filled(report: Filled) -> Iterator[str]:
    scaled = f", each multiplied by {report.factor:.4g}" if report.factor != 1 else ""
    marks = "1 mark" if len(report.marks) == 1 else f"{len(report.marks)} marks"
    yield f"{report.path} ({report.platform}) has {marks} under {report.heading!r}{scaled}."
    if report.original:
        yield f"The sheet as it was is kept as {report.original}."
    yield from _list("Not filled in", [f"{student}: {why}" for student, why in report.held])
    yield from _list(
        "Not matched (say who is who with `descentlab identify STUDENT ID`)",
        [f"{student} {why}" for student, why in report.unmatched],
    )
    yield from _list("Rows with no work matched to them, left as they were", report.without_work)


def local(time: datetime, zone: tzinfo | None) -> str:
    return f"{time.astimezone(zone or UTC):%a %Y-%m-%d %H:%M:%S %Z}"


def _any_flagged(course: Course, lesson: str) -> bool:
    records = (read_record(course.submitted(who, lesson)) for who in students_of(course, lesson))
    return any(record and record.flagged for record in records)


def _policy(policy: Policy) -> str:
    if not policy.rate:
        return "no penalty"
    parts = [f"{policy.rate:g}% of the points for each day begun", f"at most {policy.cap:g}%"]
    if policy.grace:
        parts.append(f"{policy.grace / timedelta(minutes=1):g} minutes' grace")
    if policy.flagged_days is not None:
        parts.append(f"Canvas's LATE counts as day {policy.flagged_days}")
    return ", ".join(parts)


def _not_placed(files: list[tuple[str, str]]) -> Iterator[str]:
    """A student who zips a whole handout sends many spare files: they take one line."""
    for (archive, why), group in groupby(files, lambda file: (file[0].split(".zip/")[0], file[1])):
        names = [name for name, _ in group]
        if len(names) > 3:
            yield f"{len(names)} files in {archive}.zip: {why}"
        else:
            yield from (f"{name}: {why}" for name in names)


def _kind_of_clutter(path: str) -> str:
    parts = path.split("/")
    return next((part for part in parts if part.startswith((".", "__"))), parts[-1])


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in counts.most_common())


def _list(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        yield f"{heading}:"
        yield from (f"  {item}" for item in items)
