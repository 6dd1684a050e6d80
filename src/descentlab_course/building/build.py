"""`descentlab build`: make everything in a staging folder, and move it in only if all is well."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbgrader.nbgraderformat import ValidationError

from descentlab_course.building import sample
from descentlab_course.building.release import make_release
from descentlab_course.building.running import check_solutions
from descentlab_course.building.walkthrough import make_walkthrough
from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.gradebook import register_lesson

WALKTHROUGHS = "notebooks"


def build(course: Course, lessons: list[str], with_sample: bool = False) -> None:
    course.private.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=course.private) as folder:
        staging = Path(folder)
        (staging / WALKTHROUGHS).mkdir()
        pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))  # each waits on its own kernel
        try:
            list(pool.map(lambda lesson: _stage(course, lesson, staging), lessons))
        finally:
            pool.shutdown(cancel_futures=True)
        for lesson in lessons:
            register_lesson(course, lesson)
        for lesson in lessons:
            release = course.release(lesson)
            release.parent.mkdir(parents=True, exist_ok=True)
            if release.exists():
                shutil.move(release, staging / f"old-{lesson}")
            shutil.move(staging / "release" / lesson, release)
        shutil.copytree(staging / WALKTHROUGHS, course.root / WALKTHROUGHS, dirs_exist_ok=True)
        if sample.LESSON in lessons and (with_sample or sample.has_sample(course)):
            sample.make_sample(course, staging / "sample")


def _stage(course: Course, lesson: str, staging: Path) -> None:
    folder = course.source(lesson)
    unreleased = shutil.ignore_patterns("*.ipynb", *course.layout.ignore)
    release = shutil.copytree(folder, staging / "release" / lesson, ignore=unreleased)
    for path in course.notebooks(lesson):
        name = path.name if path.stem == lesson else f"{lesson}-{path.name}"
        last = course.root / WALKTHROUGHS / name
        resources = {"metadata": {"path": str(folder)}}
        try:
            source = nbformat.read(path, as_version=4)
            nbformat.write(make_release(source, resources, course.config), release / path.name)
            check_solutions(source, folder)
            before = nbformat.read(last, as_version=4) if last.exists() else None
            nbformat.write(make_walkthrough(source, folder, before), staging / WALKTHROUGHS / name)
        except (CourseError, ValidationError, ValueError, RuntimeError) as error:
            cause = getattr(error, "message", error)
            raise CourseError(f"Nothing was built. In {lesson}/{path.name}, {cause}") from error
