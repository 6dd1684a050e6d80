"""Picks the notebooks and other files to grade from what was submitted."""

import sys
from importlib.machinery import PathFinder
from pathlib import PurePosixPath

from descentlab_course.grading import syntax
from descentlab_course.grading.lesson import Lesson, Notebook, Role
from descentlab_course.grading.matching import Matching, is_answered, match
from descentlab_course.grading.notebooks import Found, is_notebook, read_cells
from descentlab_course.grading.submission import NeedsReview, Submission

MAX_NOTEBOOKS = 50


def choose_notebooks(
    lesson: Lesson, submission: Submission, notes: list[str]
) -> dict[Notebook, list[Found]]:
    """The submitted cells for each of the lesson's notebooks: none, for one that is missing."""
    names = [name for name in submission.files if is_notebook(name)]
    if len(names) > MAX_NOTEBOOKS:
        raise NeedsReview(f"the submission holds more than {MAX_NOTEBOOKS} notebooks")
    readable, broken = {}, {}
    for name in names:
        try:
            readable[name] = read_cells(name, submission.files[name])
        except NeedsReview as problem:
            broken[name] = problem

    candidates: dict[Notebook, list[tuple[int, bool, str]]] = {nb: [] for nb in lesson.notebooks}
    for name, found in readable.items():
        fits = [(nb, m) for nb in lesson.notebooks if _belongs(nb, found, m := match(nb, found))]
        if fits:
            notebook, matching = max(
                fits, key=lambda fit: (len(fit[1].certain), name == f"{fit[0].name}.ipynb")
            )
            work = _work_done(notebook, found, matching) if len(names) > 1 else 0
            candidates[notebook].append((work, name == f"{notebook.name}.ipynb", name))
    if not any(candidates.values()) and not broken:
        raise NeedsReview(
            f"{names[0]!r} is not a notebook of {lesson.name}"
            if names
            else " ".join(["no notebook was submitted.", *submission.notes]).removesuffix(".")
        )

    chosen: dict[Notebook, list[Found]] = {}
    for notebook, choices in candidates.items():
        expected = f"{notebook.name}.ipynb"
        work, _, name = max(choices, default=(0, False, ""))
        if expected in broken or (broken and not work):  # the real work may be in the broken file
            raise broken.get(expected) or next(iter(broken.values()))
        chosen[notebook] = readable.get(name, [])
        if not name:
            notes.append(f"{expected} was not submitted, and scores 0.")
            continue
        names.remove(name)
        if name != expected:
            notes.append(f"{name!r} was graded as {expected}.")
    notes.extend(f"{name!r} was not graded: another notebook fits better." for name in names)
    return chosen


def choose_files(lesson: Lesson, submission: Submission, notes: list[str]) -> dict[str, bytes]:
    """The student's other files, less any that would stand in for one of the instructor's."""
    files, shadows = {}, set()
    support = [PurePosixPath(name.casefold()) for name in lesson.support.keys() - lesson.editable]
    support += [PurePosixPath(f"{nb.name}.ipynb".casefold()) for nb in lesson.notebooks]
    for name, content in submission.files.items():
        if is_notebook(name):
            continue
        path = PurePosixPath(name.casefold())
        if any(path.is_relative_to(other) or other.is_relative_to(path) for other in support):
            continue
        top = name.partition("/")[0]
        is_code = path.suffix in (".py", ".so", ".pyd") and name not in lesson.editable
        if is_code and _shadows(top, lesson):
            shadows.add(top)
        else:
            files[name] = content
    notes.extend(
        f"{top!r} was left out: it hides a module of the course." for top in sorted(shadows)
    )
    return files


def _shadows(entry: str, lesson: Lesson) -> bool:
    module = entry.partition(".")[0]
    if module == "descentlab" or (f"{module}.py" in lesson.support and entry != f"{module}.py"):
        return True
    if any(name.startswith(f"{module}/") for name in lesson.support):
        return entry != module
    cells = (cell for notebook in lesson.notebooks for cell in notebook.cells)
    return any(
        cell.kind == "code" and module in syntax.modules(cell.source) for cell in cells
    ) and (module in sys.stdlib_module_names or PathFinder.find_spec(module) is not None)


def _belongs(notebook: Notebook, found: list[Found], matching: Matching) -> bool:
    """Lessons share cells such as the set-up, so look for this one's own exercises."""
    exercises = {
        index
        for index, cell in enumerate(notebook.cells)
        if cell.kind == "code" and cell.role in (Role.ANSWER, Role.TEST)
    }
    if exercises & matching.certain or (not exercises and matching.places):
        return True
    wanted = {name for i in exercises for name in syntax.functions(notebook.solved[i].source)}
    return 2 * len(matching.certain) > len(notebook.cells) or any(
        cell.kind == "code" and wanted & syntax.functions(cell.source) for cell in found
    )


def _work_done(notebook: Notebook, found: list[Found], matching: Matching) -> int:
    """Answers filled in, in their cells or retyped elsewhere."""
    taken = set(matching.places.values())
    own = [cell for place, cell in enumerate(found) if place not in taken and cell.kind == "code"]
    retyped = {name for cell in own for name in syntax.defined(cell.source)}
    return sum(
        (index in matching.places and is_answered(cell, found[matching.places[index]].source))
        or (cell.kind == "code" and bool(retyped & syntax.defined(notebook.solved[index].source)))
        for index, cell in enumerate(notebook.cells)
        if cell.role is Role.ANSWER
    )
