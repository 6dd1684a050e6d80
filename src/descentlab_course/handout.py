"""`descentlab handout`: one zip that needs no install of ours."""

from pathlib import Path

import nbformat

import descentlab
from descentlab_course.building.leaks import check_release, check_support_files
from descentlab_course.building.start import support_pages
from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading.lesson import Notebook, load_lesson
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
    check_support_files(course.source(lesson), course.layout.ignore)
    loaded = load_lesson(course.source(lesson), course.config, course.root)
    notebooks = {f"{notebook.name}.ipynb": notebook for notebook in loaded.notebooks}
    source = files_in(course.source(lesson), *course.layout.ignore)
    release = files_in(course.release(lesson), *course.layout.ignore)
    wanted = source.keys() & {*notebooks, *loaded.support}
    for name in sorted(wanted | release.keys()):
        try:
            if name not in release:
                raise CourseError("the file is missing.")
            if name not in wanted:
                raise CourseError("the file is not in source/.")
            if not _is_current(source[name], release[name], notebooks.get(name)):
                raise CourseError("the file is not what source/ now gives.")
        except (CourseError, ValueError) as error:
            raise CourseError(
                f"No zip was written. In the release of {lesson}/{name}, {error} "
                f"Run `descentlab build {lesson}` to make it afresh."
            ) from error
    return release


def _is_current(source: bytes, release: bytes, notebook: Notebook | None) -> bool:
    """Compare with the notebook that the grader will expect, or byte by byte if it is none."""
    if notebook is None:
        return source == release
    try:
        released = nbformat.reads(release.decode("utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat has many ways to fail, assertions among them
        raise CourseError("the file is damaged, and is not a notebook's JSON.") from error
    check_release(nbformat.reads(source.decode("utf-8-sig"), as_version=4), released)
    if any(cell.get("outputs") for cell in released.cells):
        return False  # somebody has worked in it, and an output could be an answer
    expected = [(cell.released, cell.attachments) for cell in notebook.cells]
    return expected == [(cell.source, cell.get("attachments", {})) for cell in released.cells]
