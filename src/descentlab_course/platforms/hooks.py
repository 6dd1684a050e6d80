"""Make nbgrader's own commands follow our late policy and export rules."""

from traitlets.config import Config


def configure(c: Config) -> None:
    c.AssignLatePenalties.plugin_class = "descentlab_course.platforms.plugins.LatePolicy"
    c.ExportApp.plugin_class = "descentlab_course.platforms.plugins.Export"
