"""Make `nbgrader generate_feedback`, and Formgrader's buttons, write our feedback page."""

from traitlets.config import Config


def configure(c: Config) -> None:
    # nbgrader's own page is the autograded notebook, hidden tests and marking schemes included.
    c.GenerateFeedback.exporter_class = "descentlab_course.pages.exporter.FeedbackExporter"
    c.GenerateFeedback.preprocessors = []
    # It would otherwise skip a student who has a page, though their marks may have changed.
    c.GenerateFeedback.force = True
