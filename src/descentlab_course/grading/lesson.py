"""The instructor's side of grading: a lesson's cells, tests and support files, from source/."""

import contextlib
import copy
import hashlib
import json
from dataclasses import dataclass, field
from enum import Enum, auto
from fnmatch import fnmatch
from itertools import combinations
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, SaveCells
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from descentlab_course.errors import CourseError

COPY_SHARE = 0.7  # of the text, for two notebooks with the same exercises


class Role(Enum):
    ANSWER = auto()  # the student fills it in
    TEST = auto()  # graded by running it
    LOCKED = auto()  # always the instructor's text: set-up and task cells
    FREE = auto()  # the instructor's, but the student may change it
    OWN = auto()  # added by the student


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str  # code, markdown or raw
    source: str
    role: Role
    released: str = ""  # as students were given it
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    edited: bool = False  # whether the student wrote or changed it

    @property
    def name(self) -> str:
        """The grade id, if there is one."""
        return str(self.metadata.get("nbgrader", {}).get("grade_id", ""))

    @property
    def points(self) -> float | None:
        """None unless the cell carries marks."""
        if self.flag("grade") or self.flag("task"):
            return float(self.metadata["nbgrader"]["points"])
        return None

    def flag(self, name: str) -> bool:
        return bool(self.metadata.get("nbgrader", {}).get(name))


@dataclass(frozen=True, eq=False)
class Notebook:
    name: str
    cells: tuple[Cell, ...]  # with hidden tests, and with stubs for answers
    solved: tuple[Cell, ...]  # the same cells with the instructor's answers
    metadata: dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    name: str
    notebooks: tuple[Notebook, ...]
    support: dict[str, Path]  # other files, by their path within the lesson's folder
    editable: frozenset[str]  # support files of which the student's version counts
    ignore: tuple[str, ...]
    digest: str  # changes whenever grading could


def load_lesson(folder: Path, config: Config, root: Path) -> Lesson:
    """Read a lesson's source folder through the course's own release steps."""
    notebooks = []
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            with contextlib.chdir(root):  # nbgrader finds headers and test templates from there
                notebooks.append(_load_notebook(path, config))
        except Exception as error:
            raise CourseError(f"{path} cannot be used: {error}") from error
    if not notebooks:
        raise CourseError(f"{folder} holds no notebook.")
    _refuse_copies(notebooks, folder)
    ignore = tuple(CourseDirectory(config=config).ignore)
    support = _support_files(folder, ignore)
    editable = sorted(config.Autograde.get("exclude_overwriting", {}).get(folder.name, []))
    cells = [(nb.name, [(c.source, c.metadata) for c in nb.cells]) for nb in notebooks]
    digest = hashlib.sha256(json.dumps([cells, editable, list(support)], sort_keys=True).encode())
    for path in support.values():
        digest.update(path.read_bytes())
    return Lesson(
        folder.name, tuple(notebooks), support, frozenset(editable), ignore, digest.hexdigest()
    )


def tests_digest(folder: Path, ignore: tuple[str, ...]) -> str | None:
    """Changes with the tests, points, set-up cells and support files, and not with the prose.

    It reads the files as they are, which is quick. None if the source is missing or damaged.
    """
    facts = []
    try:
        for path in sorted(folder.glob("[!.]*.ipynb")):
            for cell in json.loads(path.read_bytes())["cells"]:
                meta = cell["metadata"].get("nbgrader", {})
                fixed = (meta.get("grade") or meta.get("locked")) and not meta.get("solution")
                code = "".join(cell["source"]) if fixed and cell["cell_type"] == "code" else ""
                if code or meta.get("grade") or meta.get("task"):
                    facts.append([path.stem, meta["grade_id"], float(meta.get("points", 0)), code])
    except (ValueError, KeyError, TypeError):
        return None
    digest = hashlib.sha256(json.dumps(facts).encode())
    for path in _support_files(folder, ignore).values():
        digest.update(path.read_bytes())
    return digest.hexdigest() if facts else None


def _support_files(folder: Path, ignore: tuple[str, ...]) -> dict[str, Path]:
    return {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.suffix != ".ipynb"
        and not any(is_ignored(part, ignore) for part in path.relative_to(folder).parts)
    }


def _refuse_copies(notebooks: list[Notebook], folder: Path) -> None:
    """Jupyter's Duplicate leaves a copy, which would count as a notebook that nobody handed in."""
    for original, other in combinations(sorted(notebooks, key=lambda nb: len(nb.name)), 2):
        names = [{c.name for c in nb.cells if c.points is not None} for nb in (original, other)]
        texts = [{c.source for c in nb.solved} for nb in (original, other)]
        shared = sum(map(len, texts[0] & texts[1]))
        alike = shared >= COPY_SHARE * min(sum(map(len, text)) for text in texts)
        if alike and 2 * len(names[0] & names[1]) > max(map(len, names)):
            raise CourseError(
                f"{folder / other.name}.ipynb is a copy of {original.name}.ipynb, and students "
                "would be marked on both. Move it out of that folder."
            )


def is_ignored(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _load_notebook(path: Path, config: Config) -> Notebook:
    text = path.read_text(encoding="utf-8-sig")
    notebook = nbformat.reads(text, as_version=4)
    solutions = {_grade_id(cell): cell.source for cell in notebook.cells}
    resources: dict[str, Any] = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem},
        "metadata": {"path": str(path.parent)},
    }
    # Up to SaveCells, the release steps make exactly what nbgrader keeps in its gradebook.
    for step in GenerateAssignment(config=config).preprocessors:
        step = import_item(step) if isinstance(step, str) else step
        if issubclass(step, SaveCells):
            break
        notebook, resources = step(config=config)(notebook, resources)
    release = copy.deepcopy(notebook)
    for step in (ClearHiddenTests, ClearMarkScheme):
        release, resources = step(config=config)(release, resources)

    cells, solved = [], []
    for index, (node, given) in enumerate(zip(notebook.cells, release.cells, strict=True)):
        # nbformat makes up random ids where a file has none, and those would not repeat.
        cell_id = node.id if json.dumps(node.get("id", 0)) in text and "id" in node else None
        role = _role(node)
        source = solutions.get(_grade_id(node), node.source) if role is Role.ANSWER else node.source
        rest = (role, given.source, node.metadata, node.get("attachments", {}))
        cells.append(Cell(cell_id or f"cell-{index}", node.cell_type, node.source, *rest))
        solved.append(Cell(cell_id or f"cell-{index}", node.cell_type, source, *rest))
    return Notebook(path.stem, tuple(cells), tuple(solved), notebook.metadata)


def _grade_id(node: nbformat.NotebookNode) -> str | None:
    name: str | None = node.metadata.get("nbgrader", {}).get("grade_id")
    return name


def _role(node: nbformat.NotebookNode) -> Role:
    if utils.is_solution(node):
        return Role.ANSWER
    if utils.is_grade(node) and node.cell_type == "code":
        return Role.TEST
    return Role.LOCKED if utils.is_locked(node) or utils.is_task(node) else Role.FREE
