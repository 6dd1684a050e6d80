"""`descentlab report`: one page on the class, which opens with what to teach again."""

import re
from datetime import tzinfo
from pathlib import Path

from descentlab_course.building import regions
from descentlab_course.course import Course
from descentlab_course.files import write_whole
from descentlab_course.pages import summary
from descentlab_course.pages.rendering import has_marks, lesson_title, render, source_cells
from descentlab_course.platforms.settings import load_settings
from descentlab_course.results import Result, Status

MOST_MISTAKES = 8
KEY = re.compile(r"""(?m)^key = ["'](.*?\S.*?)["']""")


def write_report(course: Course, lesson: str, results: list[Result]) -> Path:
    title, zone = lesson_title(course, lesson), load_settings(course).zone
    page = report_page(results, title, public_keys(course, lesson), zone)
    path = course.root / "reports" / f"{lesson}.html"
    write_whole(path, page.encode())
    return path


def report_page(
    results: list[Result], title: str, public: list[str], zone: tzinfo | None = None
) -> str:
    graded = [result for result in results if has_marks(result)]
    scored = [result for result in results if result.score is not None]
    exercises = summary.exercises(graded)
    mistakes = [mistake for exercise in exercises for mistake in exercise.mistakes]
    return render(
        "report.html",
        zone,
        title=title,
        results=results,
        graded=graded,
        scored=scored,
        exercises=exercises,
        teach_again=summary.teach_again(exercises),
        threshold=summary.TEACH_AGAIN,
        spread=summary.spread(scored) if scored else None,
        mistakes=sorted(mistakes, key=lambda mistake: -mistake.count)[:MOST_MISTAKES],
        shared_keys=summary.shared_keys(results, public),
        having={status: [r for r in results if r.status == status] for status in Status},
        Status=Status,
    )


def public_keys(course: Course, lesson: str) -> list[str]:
    """The project keys in the lesson's solutions, which its walkthrough shows to everybody."""
    return [
        key
        for cell in source_cells(course, lesson)
        if cell.cell_type == "code"
        for key in KEY.findall(regions.fill(cell.source))
    ]
