"""What a course's nbgrader_config.py switches on, for nbgrader's own commands and pages."""

import os
from pathlib import Path

from traitlets.config import Config

from descentlab_course.course import put_scripts_on_path
from descentlab_course.grading import hooks as grading_hooks
from descentlab_course.pages import hooks as page_hooks
from descentlab_course.platforms import hooks as platform_hooks

SAVE_CELLS = "descentlab_course.grading.adapter.RegisterCells"
# nbgrader's list, with our own ClearSolutions and SaveCells, and the leak check at the end.
RELEASE_STEPS = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.InstantiateTests",
    "nbgrader.preprocessors.LockCells",
    "descentlab_course.building.release.Blanks",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    SAVE_CELLS,
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
    "descentlab_course.building.release.RefuseLeaks",
]
SHARED_EXCHANGE = Path("/usr/local/share/nbgrader/exchange")  # nbgrader's default


def configure(c: Config, root: Path) -> None:
    """Set up the course whose folder is `root`."""
    put_scripts_on_path()
    root = root.resolve()
    c.CourseDirectory.root = str(root)
    c.GenerateAssignment.preprocessors = RELEASE_STEPS
    if "JUPYTERHUB_USER" not in os.environ and not SHARED_EXCHANGE.exists():
        # With no hub, a folder of the course lets an instructor try the Assignment List.
        (root / "exchange").mkdir(exist_ok=True)
        c.Exchange.root = str(root / "exchange")
    for hooks in (grading_hooks, platform_hooks, page_hooks):
        hooks.configure(c)
