"""nbgrader's late-penalty and export hooks, answered by our own rules."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin, LateSubmissionPlugin
from traitlets.config import Config

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.platforms.export import write_csv
from descentlab_course.platforms.late import final_results, terms_in_force
from descentlab_course.platforms.lateness import assess
from descentlab_course.platforms.settings import load_settings

NBGRADER_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]


class LatePolicy(LateSubmissionPlugin):
    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        step, course = self.parent, _course(self.config)
        lesson, settings = step.assignment_id, load_settings(course)
        terms = terms_in_force(course, lesson, settings)
        if terms.policy.rate is None:
            stock: float | None = super().late_submission_penalty(
                student_id, score, total_seconds_late
            )
            return stock
        lateness = assess(course.submitted(student_id, lesson), student_id, terms, settings.zone)
        points = float(step.gradebook.find_notebook(step.notebook_id, lesson).max_score)
        return round(lateness.share * points, 6) if lateness.share else None


class Export(ExportPlugin):
    """nbgrader's columns and a status, quoted, with no score where there is no grade."""

    def export(self, gradebook: Gradebook) -> None:
        try:
            rows = self._rows(gradebook)
            write_csv(Path(self.to or "grades.csv"), [[*NBGRADER_COLUMNS, "status"], *rows])
        except CourseError as error:
            self.parent.fail("%s", error)
        self.log.info("Exported %d rows to %s", len(rows), self.to or "grades.csv")

    def _rows(self, gradebook: Gradebook) -> list[list[object]]:
        course, rows = _course(self.config), []
        students = {s.id: [s.last_name, s.first_name, s.email] for s in gradebook.students}
        lessons = {a.name for a in gradebook.assignments} | set(course.lessons())
        gradebook.db.commit()  # let go of the database, as final_results writes to it
        wanted = set(map(str, self.student))
        for lesson in sorted(lessons & set(map(str, self.assignment or lessons))):
            results = final_results(course, lesson)
            due = gradebook.find_assignment(lesson).duedate
            gradebook.db.commit()
            for result in results:
                if wanted and result.student not in wanted:
                    continue
                time = result.submitted_at and result.submitted_at.replace(tzinfo=None)
                raw = sum(mark.score or 0.0 for mark in result.marks)
                scores = [raw, result.late_penalty, result.score]
                row: list[object] = [lesson, due, time, result.student]
                row += students.get(result.student, [None] * 3)
                row += scores if result.score is not None else [None] * 3
                rows.append([*row, result.max_score, result.status])
        return rows


def _course(config: Config) -> Course:
    return Course(config, CourseDirectory(config=config))
