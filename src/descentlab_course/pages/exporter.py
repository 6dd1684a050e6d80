"""The feedback page as an nbconvert exporter, which is nbgrader's hook for it."""

import shutil
from typing import Any

from nbconvert.exporters import Exporter
from traitlets import default

from descentlab_course.course import Course
from descentlab_course.pages.feedback import feedback_page, prepare_folder
from descentlab_course.pages.rendering import lesson_title
from descentlab_course.pages.withdraw import page_names
from descentlab_course.platforms.late import final_results
from descentlab_course.platforms.settings import load_settings
from descentlab_course.results import Result


class FeedbackExporter(Exporter):
    """Renders a student's result. The autograded notebook is never opened."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.course = Course(self.config, kwargs["parent"].coursedir)
        self.zone = load_settings(self.course).zone
        self.lessons: dict[str, tuple[str, dict[str, Result]]] = {}

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        if lesson not in self.lessons:
            results = {result.student: result for result in final_results(self.course, lesson)}
            self.lessons[lesson] = lesson_title(self.course, lesson), results
        title, results = self.lessons[lesson]
        self._remove_copies(student, lesson)
        prepare_folder(self.course, student, lesson)
        page = feedback_page(results[student], title, self.zone)
        return page, {**resources, "output_extension": ".html"}

    def _remove_copies(self, student: str, lesson: str) -> None:
        """nbgrader has just copied in the files beside the autograded notebook: the marker's."""
        pages = page_names(self.course, lesson)
        for original in self.course.autograded(student, lesson).iterdir():
            copy = self.course.feedback(student, lesson) / original.name
            if copy.is_dir():
                shutil.rmtree(copy)
            elif copy.name not in pages:
                copy.unlink(missing_ok=True)
