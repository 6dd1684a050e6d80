"""Run an author's notebook in a fresh kernel."""

import copy
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbgrader.utils import determine_grade, is_grade, is_solution

from descentlab_course.errors import CourseError

CELL_SECONDS = 120


def run(notebook: NotebookNode, folder: Path, **environment: str) -> NotebookNode:
    """The notebook with its outputs. It runs in a copy of `folder`, so source/ stays clean."""
    with tempfile.TemporaryDirectory() as scratch:
        client = NotebookClient(
            copy.deepcopy(notebook),
            timeout=CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": shutil.copytree(folder, Path(scratch, folder.name))}},
        )
        try:
            return client.execute(env=os.environ | environment, stderr=subprocess.DEVNULL)
        except CellExecutionError as error:
            cause = f"{error.ename}: {error.evalue}"
        except (CellTimeoutError, DeadKernelError) as error:
            cause = str(error).splitlines()[0]
    ran = [n for n, cell in enumerate(client.nb.cells, start=1) if cell.get("execution_count")]
    raise CourseError(f"cell {max(ran, default=1)} fails with the solutions in place. {cause}")


def check_solutions(source: NotebookNode, folder: Path) -> None:
    """Refuse a notebook whose own solutions would not get every automatic point."""
    source = copy.deepcopy(source)
    for cell in source.cells:
        if cell.cell_type == "code":
            cell.execution_count = None
    for cell in run(source, folder, NBGRADER_EXECUTION="validate").cells:
        if is_grade(cell) and not is_solution(cell):
            score, points = determine_grade(cell)
            if score != points:
                raise CourseError(
                    f"the solutions get {score:g} of {points:g} points in the test "
                    f"{cell.metadata.nbgrader.grade_id!r}; a warning in a test scores 0."
                )
