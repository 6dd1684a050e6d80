"""The `descentlab` command. Each command imports its work when it runs, so --help is quick."""

import atexit
import gc
import sys
from typing import Any

import click

from descentlab_course.cli import grading, lessons, pages, platforms
from descentlab_course.errors import CourseError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use, not of the alphabet

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    commands=[*lessons.COMMANDS, *grading.COMMANDS, *platforms.COMMANDS, *pages.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="descentlab")
def main() -> None:
    """Learn linear regression from scratch in JupyterLab, or teach and grade it.

    To learn, run `descentlab start`. To teach, make a course with `descentlab init DIR`, and run
    the other commands in that folder.
    """
    # If it can, jsonschema imports this grammar, which takes over a second, to check a format
    # that no notebook uses. None makes that optional import fail at once.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Importing nbgrader makes many objects and no garbage, so look for garbage less often,
    # and not at all on the way out.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
