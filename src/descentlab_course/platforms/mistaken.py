"""Downloads that were given by mistake: another lesson's, or the handout itself."""

import re
from collections import Counter
from itertools import islice

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.platforms.archive import Entry
from descentlab_course.platforms.downloads import Attempts, Upload, is_work

GRADE_ID = re.compile(rb'"grade_id": ?"([^"]+)"')
SAMPLE = 50  # files are enough to tell


def refuse_handout(entries: list[Entry]) -> None:
    inside = {entry.path.parts[1:] for entry in entries}
    one_folder = len({entry.path.parts[0] for entry in entries}) == 1
    if one_folder and {("start.ipynb",), ("descentlab", "__init__.py")} <= inside:
        raise CourseError(
            "This is the handout, not a download of the class's work. "
            "If it is one student's copy, say whose with --student."
        )


def refuse_other_lessons_work(course: Course, lesson: str, attempts: Attempts) -> None:
    """A notebook is known by the cells that only one lesson has, or failing that by its name."""
    notebooks = {name: course.notebooks(name) for name in course.lessons()}
    cells = {
        name: {found for path in paths for found in GRADE_ID.findall(path.read_bytes())}
        for name, paths in notebooks.items()
    }
    uses = Counter(found for ids in cells.values() for found in ids)

    def lessons_of(upload: Upload) -> list[str]:
        own = {found for found in GRADE_ID.findall(upload.entry.read()) if uses[found] == 1}
        return [name for name, ids in cells.items() if own & ids] or [
            name for name, paths in notebooks.items() if any(p.stem in upload.name for p in paths)
        ]

    latest = (upload for found in attempts.values() for upload in found[-1].uploads)
    sample = list(islice((upload for upload in latest if is_work(upload.name)), SAMPLE))
    votes = Counter(name for upload in sample for name in lessons_of(upload))
    for other, count in votes.most_common(1):
        if count > 2 * votes[lesson] and 2 * count > len(sample):
            raise CourseError(
                f"The notebooks in this download are those of {other}, not {lesson}. "
                "If you do mean it, add --replace."
            )
