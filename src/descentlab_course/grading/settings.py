"""Limits on students' code. Set them in nbgrader_config.py, as `c.Grading.memory_mb = 4096`."""

from traitlets import Bool, Float, Int, List, TraitError, Unicode
from traitlets.config import Config, Configurable

from descentlab_course.errors import CourseError

NO_TIMEOUT = 3600.0


class Grading(Configurable):
    trusted = Bool(False, help="Run students' code unconfined.").tag(config=True)
    cell_seconds = Float(None, allow_none=True, min=0.1, help="Time for a cell.").tag(config=True)
    notebook_seconds = Float(600, min=1, help="Time for one run of a notebook.").tag(config=True)
    memory_mb = Int(2048, min=128, help="Memory for a student's process.").tag(config=True)
    disk_mb = Int(200, min=1, help="What a process may write to files.").tag(config=True)
    readable = List(Unicode(), help="More folders that students' code may read.").tag(config=True)

    def seconds_for_a_cell(self, uses_checks: bool) -> float:
        """Our lessons are quick. Any other course keeps the timeout that nbgrader gives it."""
        if self.cell_seconds is not None:
            return float(self.cell_seconds)
        inherited = self.config.ExecutePreprocessor.get("timeout", 10 if uses_checks else 30)
        timeout = self.config.Execute.get("timeout", inherited)
        return float(timeout) if timeout and timeout > 0 else NO_TIMEOUT


def load_settings(config: Config) -> Grading:
    known = sorted(Grading.class_trait_names(config=True))
    if unknown := sorted(set(config.Grading) - set(known)):
        raise CourseError(f"There is no setting Grading.{unknown[0]}: use {', '.join(known)}.")
    try:
        return Grading(config=config)
    except TraitError as error:
        raise CourseError(f"A grading setting is wrong. {error}") from error
