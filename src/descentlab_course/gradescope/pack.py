"""`descentlab gradescope`: the zip, with our code, one lesson's source and its settings."""

import json
import sys
from importlib.metadata import requires
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader import preprocessors

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading.lesson import Role, load_lesson
from descentlab_course.handout import LEARNER_PACKAGE
from descentlab_course.shipped import PACKAGE
from descentlab_course.zips import files_in, under, write_zip

# What bears on grading. The rest of a configuration may hold this machine's paths, or a password.
SECTIONS = {"Grading", "Autograde", "GenerateAssignment", "ExecutePreprocessor", "Blanks"}
MEMORY_MB = 500  # of the 768 that Gradescope gives by default


class Points(NamedTuple):
    automatic: float
    manual: float


def write_autograder(course: Course, lesson: str, path: Path, visibility: str) -> Points:
    source = load_lesson(course.source(lesson), course.config, course.root)
    config = _config(course)
    files = under(lesson, files_in(course.source(lesson), *course.layout.ignore))
    for part in ("header", "footer"):
        if notebook := config.get("IncludeHeaderFooter", {}).get(part):
            files[f"{part}.ipynb"] = (course.root / notebook).read_bytes()
            config["IncludeHeaderFooter"][part] = f"{part}.ipynb"
    settings = {"lesson": lesson, "visibility": visibility, "config": config}
    needs = [need for need in requires("descentlab") or [] if "extra ==" not in need]
    texts = {
        "settings.json": json.dumps(settings, indent=2),
        "requirements.txt": "\n".join(needs) + "\n",
        "python-version": "{}.{}\n".format(*sys.version_info),
    }
    for script in ("setup.sh", "run_autograder"):
        # Read as text, so that a Windows checkout's line ends do not reach bash.
        texts[script] = Path(__file__).with_name(script).read_text(encoding="utf-8")
    write_zip(
        path,
        {name: text.encode() for name, text in texts.items()}
        | under("code/descentlab", files_in(LEARNER_PACKAGE))
        | under("code/descentlab_course", files_in(PACKAGE, "lessons", "demo"))
        | under("course", files),
    )
    cells = [cell for notebook in source.notebooks for cell in notebook.cells]
    return Points(
        sum(cell.points or 0 for cell in cells if cell.role is Role.TEST),
        sum(cell.points or 0 for cell in cells if cell.role is not Role.TEST),
    )


def _config(course: Course) -> dict[str, dict[str, Any]]:
    config = {
        section: dict(values)
        for section, values in course.config.items()
        if section in SECTIONS or section in preprocessors.__all__
    }
    config.setdefault("Grading", {}).setdefault("memory_mb", MEMORY_MB)
    for section, values in config.items():
        for name, value in values.items():
            try:
                json.dumps(value)
            except TypeError:
                raise CourseError(
                    f"The setting c.{section}.{name} cannot go into the zip: "
                    "give it as plain text, numbers or lists, and name a class by its dotted path."
                ) from None
    return config
