"""`descentlab handout`: one zip that needs no install of ours."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import ValidationError

import descentlab
from descentlab_course.building.leaks import check_release
from descentlab_course.building.release import make_release
from descentlab_course.building.start import support_pages
from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.zips import files_in, under, write_zip

LEARNER_PACKAGE = Path(descentlab.__file__).parent


def write_handout(course: Course, lessons: list[str], path: Path) -> None:
    """Zip the released lessons and the start page, in one folder that is named after the zip.

    A kernel imports from its notebook's folder, so each folder gets the learner's package. A
    lesson then works wherever its folder is moved to.
    """
    package = under("descentlab", files_in(LEARNER_PACKAGE))
    files = dict(package)
    for lesson in lessons:
        files |= under(lesson, released_files(course, lesson) | package)
    for name, text in support_pages(course.release(lesson) for lesson in lessons).items():
        files[name] = text.encode()
    write_zip(path, under(path.stem, files))


def released_files(course: Course, lesson: str) -> dict[str, bytes]:
    """The lesson's release, if it is just what today's source gives and leaks nothing."""
    source = files_in(course.source(lesson), *course.layout.ignore)
    # As in nbgrader, a notebook in a subfolder is not released.
    source = {name: data for name, data in source.items() if not Path(name).match("*/*.ipynb")}
    release = files_in(course.release(lesson), *course.layout.ignore)
    for name in sorted(source.keys() | release.keys()):
        try:
            if name not in release:
                raise CourseError("the file is missing.")
            if name not in source:
                raise CourseError("the file is not in source/.")
            if not _is_current(course, lesson, name, source[name], release[name]):
                raise CourseError("the file is not what source/ now gives.")
        except (CourseError, ValidationError, ValueError) as error:
            raise CourseError(
                f"No zip was written. In the release of {lesson}/{name}, "
                f"{getattr(error, 'message', error)} "
                f"Run `descentlab build {lesson}` to make it afresh."
            ) from error
    return release


def _is_current(course: Course, lesson: str, name: str, source: bytes, release: bytes) -> bool:
    if not name.endswith(".ipynb"):
        return source == release
    original, released = (nbformat.reads(data.decode(), as_version=4) for data in (source, release))
    check_release(original, released)
    resources = {"metadata": {"path": str(course.source(lesson))}}
    return _content(released) == _content(make_release(original, resources, course.config))


def _content(notebook: NotebookNode) -> list[tuple[object, ...]]:
    return [
        (cell.source, cell.metadata.get("nbgrader"), cell.get("outputs"), cell.get("attachments"))
        for cell in notebook.cells
    ]
