"""A course folder: where things are, according to its nbgrader configuration."""

import os
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import Config, PyFileConfigLoader

from descentlab_course.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    """Any nbgrader course. `descentlab init` makes one that holds our lessons."""

    config: Config
    layout: CourseDirectory

    @classmethod
    def open(cls, folder: Path | str = ".") -> "Course":
        folder = Path(folder).resolve()
        config = Config()
        if (folder / CONFIG_FILE).is_file():
            try:
                config = PyFileConfigLoader(CONFIG_FILE, path=str(folder)).load_config()
            except Exception as error:
                raise CourseError(f"{folder / CONFIG_FILE} failed to load: {error}") from error
        config.CourseDirectory.root = str(folder / config.CourseDirectory.get("root", ""))
        course = cls(config, CourseDirectory(config=config))
        if not course.lessons():
            above = next((up for up in folder.parents if (up / CONFIG_FILE).is_file()), None)
            where = above or "your course's folder, or make one with `descentlab init DIR`"
            raise CourseError(
                f"{folder} is not a course, as it has no lessons under source/: go to {where}."
            )
        put_scripts_on_path()
        return course

    @property
    def root(self) -> Path:
        return Path(self.layout.root)

    @property
    def db_url(self) -> str:
        return str(self.layout.db_url)

    @property
    def private(self) -> Path:
        """Where the course keeps its secret, its locks and other state that nobody edits."""
        return self.root / ".descentlab"

    def source(self, lesson: str) -> Path:
        return self._folder(self.layout.source_directory, ".", lesson)

    def release(self, lesson: str) -> Path:
        return self._folder(self.layout.release_directory, ".", lesson)

    def submitted(self, student: str, lesson: str) -> Path:
        return self._folder(self.layout.submitted_directory, student, lesson)

    def autograded(self, student: str, lesson: str) -> Path:
        return self._folder(self.layout.autograded_directory, student, lesson)

    def feedback(self, student: str, lesson: str) -> Path:
        return self._folder(self.layout.feedback_directory, student, lesson)

    def notebooks(self, lesson: str) -> list[Path]:
        """A lesson's source notebooks."""
        return notebooks_in(self.source(lesson))

    def lessons(self, *asked: str | None) -> list[str]:
        """The lessons that were asked for, or all of them when none was."""
        known = sorted({path.parent.name for path in self.source(".").glob("[!.]*/*.ipynb")})
        # A shell completes a lesson's name to its folder, as in source/02_cost/.
        names = [Path(name).name for name in asked if name]
        for name in names:
            if name not in known:
                raise CourseError(f"There is no lesson {name!r}; there are: {', '.join(known)}.")
        return names or known

    def _folder(self, step: str, student: str, lesson: str) -> Path:
        return Path(self.layout.format_path(step, student, lesson))


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def title_of(cells: list[NotebookNode], otherwise: str) -> str:
    """The heading that a notebook opens with."""
    if cells and cells[0].cell_type == "markdown" and cells[0].source.startswith("# "):
        return str(cells[0].source.partition("\n")[0].removeprefix("# "))
    return otherwise


def put_scripts_on_path() -> None:
    """Let an environment work unactivated: nbgrader runs `alembic` from PATH."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = scripts + os.pathsep + path
