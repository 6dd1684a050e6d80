"""Switches the pipeline on for `nbgrader autograde` and Formgrader."""

from traitlets.config import Config

ADAPTER = "descentlab_course.grading.adapter"


def configure(c: Config) -> None:
    """Call this from the nbgrader_config.py of any course."""
    c.Autograde.exporter_class = f"{ADAPTER}.PipelineExporter"
    c.HTMLExporter.preprocessors = [f"{ADAPTER}.EscapeNames"]
