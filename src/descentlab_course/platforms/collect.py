"""`descentlab collect`: from a platform's download to submitted/<student>/<lesson>/."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading.submission import TIMESTAMP
from descentlab_course.platforms import downloads
from descentlab_course.platforms.archive import ATTEMPT, Entry, is_clutter, open_download, within
from descentlab_course.platforms.downloads import FOLDER, Attempt, Attempts, Upload
from descentlab_course.platforms.filing import Outcome, Shelf
from descentlab_course.platforms.layouts import read_sheet
from descentlab_course.platforms.matching import refuse_other_lesson
from descentlab_course.platforms.mistaken import refuse_handout, refuse_other_lessons_work
from descentlab_course.platforms.records import Record, Sender
from descentlab_course.platforms.roster import Roster, enrol, load_people
from descentlab_course.platforms.settings import load_settings
from descentlab_course.platforms.unpack import digest, unpack
from descentlab_course.platforms.worksheet import add_to_download


@dataclass
class Collected:
    platform: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # of each student's last attempt
    not_placed: list[tuple[str, str]] = field(default_factory=list)  # each file, and why
    clutter: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)  # whose notebook got the lesson's name back
    earlier: int = 0  # attempts in the download before each student's last

    def leave(self, attempts: list[Attempt], why: str) -> None:
        self.not_placed += [(str(u.entry.path), why) for a in attempts for u in a.uploads]


def collect(
    course: Course,
    lesson: str,
    download: Path | str,
    *,
    sheet: Path | None = None,
    platform: str | None = None,
    student: str | None = None,
    force: bool = False,
) -> Collected:
    """With `student`, the whole download is that student's. With `force`, it counts even if old."""
    (lesson,), download = course.lessons(lesson), Path(download)
    if course.submitted("student", lesson).is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds this course's own work: give the platform's download.")
    settings, class_list = load_settings(course), read_sheet(sheet) if sheet else None
    ours = [path.name for path in course.notebooks(lesson)]
    others = {path.name for name in course.lessons() for path in course.notebooks(name)} - set(ours)

    with open_download(download) as entries, _only_one(course):
        if not student:
            refuse_handout(entries)
        report, attempts = _sort(course, lesson, entries, FOLDER if student else platform, student)
        _drop_unusable(attempts, report)
        if not force:
            refuse_other_lessons_work(course, lesson, attempts)
        downloaded = datetime.now(UTC)
        if download.is_file() and report.platform != FOLDER:
            downloaded = min(downloaded, datetime.fromtimestamp(download.stat().st_mtime, UTC))
        people = load_people(course)
        if class_list:
            refuse_other_lesson(class_list, people, lesson)
            attempts = add_to_download(attempts, class_list, downloaded, settings.zone)
        roster = Roster(people, lesson, settings.students)
        roster.place(list(attempts))
        for sender, doubt in roster.doubts.items():
            report.leave(attempts[sender], doubt)

        # Every refusal is behind us: only now is anything written.
        folders = {folder: sender for sender, folder in roster.placed.items()}
        enrol(course, folders)
        for folder, sender in sorted(folders.items()):
            shelf = Shelf(course, folder, lesson, settings.zone)
            for attempt in attempts[sender]:
                stamp = _take_timestamp(attempt, lesson)
                contents = unpack(attempt, ours, others)
                record = _record(sender, attempt, digest(contents.files), downloaded)
                insist = (force or bool(student)) and attempt is attempts[sender][-1]
                outcome = shelf.file(record, contents, force=insist, stamp=stamp)
                if (
                    report.outcomes.get(folder) is not Outcome.NEW
                    or outcome is not Outcome.REPLACED
                ):
                    report.outcomes[folder] = outcome
                report.not_placed += contents.left_out
            report.earlier += len(attempts[sender]) - 1
            report.renamed += [folder] * contents.renamed
    return report


@contextmanager
def _only_one(course: Course) -> Iterator[None]:
    course.private.mkdir(exist_ok=True)
    try:
        with FileLock(course.private / "collect.lock", timeout=0):
            yield
    except Timeout as error:
        raise CourseError("Another `descentlab collect` is running in this course.") from error


def _sort(
    course: Course, lesson: str, entries: list[Entry], platform: str | None, student: str | None
) -> tuple[Collected, Attempts]:
    files = [entry for entry in entries if not is_clutter(entry.path)]
    report = Collected(platform or downloads.recognise(files))
    report.clutter = [str(entry.path) for entry in entries if is_clutter(entry.path)]
    if student:
        uploads = [Upload(entry, Sender(FOLDER, student), str(entry.path)) for entry in files]
    elif report.platform == FOLDER:
        uploads = list(downloads.plain_folder(files, lesson, course.lessons()))
    else:
        uploads = list(downloads.PLATFORMS[report.platform](files))
    if not uploads or (report.platform == FOLDER and not any(map(_is_work, uploads))):
        raise CourseError(
            "No student's work was recognised. Give the zip as the platform made it, or a folder "
            "with a notebook or a folder named after each student, or say whose with --student."
        )
    if report.platform == FOLDER:  # a folder with no work in it, such as images/, is no student
        students = {upload.sender for upload in uploads if _is_work(upload)}
        uploads = [upload for upload in uploads if upload.sender in students]
    recognised = {id(upload.entry) for upload in uploads}
    for entry in files:
        if id(entry) in recognised:
            continue
        if report.platform == "Brightspace" and entry.path.name == "index.html":
            report.clutter.append(str(entry.path))
        else:
            report.not_placed.append((str(entry.path), f"not recognised as a student's {lesson}"))
    return report, downloads.attempts_by_sender(uploads)


def _is_work(upload: Upload) -> bool:
    return downloads.is_work(upload.name)


def _drop_unusable(attempts: Attempts, report: Collected) -> None:
    """One student's oversized work is left out. A damaged download is refused whole."""
    for sender, found in list(attempts.items()):
        try:
            for attempt in found:
                within(ATTEMPT, (upload.entry for upload in attempt.uploads), "an attempt")
            if sender.platform != "Canvas" and found[1:] and not all(a.wall for a in found):
                raise CourseError("the dates of this student's attempts cannot be put in order")
        except CourseError as error:
            report.leave(attempts.pop(sender), str(error).rstrip("."))
            continue
        for attempt in found:
            for upload in attempt.uploads:
                upload.entry.read()


def _take_timestamp(attempt: Attempt, lesson: str) -> str:
    """timestamp.txt is believed only where nbgrader puts it, in <student>/<lesson>/."""
    for upload in attempt.uploads:
        in_place = upload.entry.path.parts[-2:] == (lesson, TIMESTAMP) and upload.name == TIMESTAMP
        if upload.sender.platform == FOLDER and in_place:
            attempt.uploads.remove(upload)
            return upload.entry.read().decode("utf-8-sig", "replace").strip()
    return ""


def _record(sender: Sender, attempt: Attempt, files: str, downloaded: datetime) -> Record:
    return Record(
        sender,
        files,
        downloaded.isoformat(timespec="seconds"),
        max(upload.entry.date for upload in attempt.uploads),
        str(attempt.wall or ""),
        max(upload.serial for upload in attempt.uploads),
        attempt.uploads[0].flagged,
    )
