"""The students' version of a notebook, made by nbgrader's own steps with real blanks added."""

import ast
import copy
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from nbgrader.utils import is_solution
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from descentlab_course.building import leaks, regions
from descentlab_course.errors import CourseError
from descentlab_course.nbgrader_setup import RELEASE_STEPS, SAVE_CELLS

Step = tuple[NotebookNode, dict[str, Any]]


class Blanks(ClearSolutions):
    """Leaves `____` in an exercise's scaffolding, where nbgrader would leave one stub."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        leaks.check_markers(nb)
        resources["source"] = copy.deepcopy(nb)
        nb, resources = super().preprocess(nb, resources)
        return nb, resources

    def preprocess_cell(self, cell: NotebookNode, resources: dict[str, Any], index: int) -> Step:
        if cell.cell_type == "code" and is_solution(cell) and "BEGIN SOLUTION" in cell.source:
            cell.source = regions.blanked(cell.source)
            try:
                ast.parse(TransformerManager().transform_cell(cell.source))
            except SyntaxError as error:
                raise CourseError(
                    f"cell {index + 1} is not valid Python once it has blanks ({error.msg}): "
                    "give each line that opens a block a blank, or move it out of the region."
                ) from None
            return cell, resources
        cell, resources = super().preprocess_cell(cell, resources, index)
        return cell, resources


class RefuseLeaks(NbGraderPreprocessor):
    """The last step: compares the release with the source that Blanks saw."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        leaks.check_release(resources.pop("source"), nb)
        ignore = CourseDirectory(config=self.config).ignore
        leaks.check_support_files(Path(resources["metadata"]["path"]), ignore)
        return nb, resources


def make_release(source: NotebookNode, resources: dict[str, Any], config: Config) -> NotebookNode:
    """What `nbgrader generate_assignment` writes in our course, with no gradebook involved."""
    release = copy.deepcopy(source)
    for name in RELEASE_STEPS:
        if name != SAVE_CELLS:
            release, resources = import_item(name)(config=config).preprocess(release, resources)
    return release
