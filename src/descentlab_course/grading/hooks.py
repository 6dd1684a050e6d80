"""Switches the pipeline on for `nbgrader autograde` and Formgrader."""

from traitlets.config import Config


def configure(c: Config) -> None:
    """Call this from nbgrader_config.py."""
