"""Late penalties from an nbgrader plugin."""

from nbformat.v4 import new_notebook
from nbgrader.preprocessors import AssignLatePenalties

from descentlab_course.course import Course


def has_own_late_plugin(course: Course) -> bool:
    """Our own policy needs no step in grading: it is applied whenever marks are read."""
    plugin = course.config.AssignLatePenalties.get("plugin_class")
    return "descentlab_course" not in str(plugin) and bool(
        plugin or course.config.LateSubmissionPlugin
    )


def apply_late_plugin(course: Course, lesson: str, students: list[str]) -> None:
    step = AssignLatePenalties(config=course.config)
    for path in course.source(lesson).glob("[!.]*.ipynb"):
        for student in students:
            ids = {"student": student, "assignment": lesson, "notebook": path.stem}
            step.preprocess(new_notebook(), {"nbgrader": ids | {"db_url": course.db_url}})
