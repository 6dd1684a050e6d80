"""Inside Gradescope's container: grade the submission, and write results.json."""

import json
from pathlib import Path
from typing import Any

import click
from traitlets.config import Config

from descentlab.checks import mistake_title
from descentlab_course.grading import grade_folder
from descentlab_course.results import Mark, Result


def gradescope_results(result: Result, visibility: str) -> dict[str, Any]:
    """A result in the format of Gradescope's autograder specification."""
    tests = [mark for mark in result.marks if not mark.manual]
    common = {
        "output_format": "text",  # so that a student's markup is not rendered
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
    }
    if result.score is None:
        # The format has no way to leave a score empty, so say at once that this is no mark.
        notice = (
            f"Your work was NOT GRADED: {result.reason.rstrip('.')}.\n\nThe 0 shown here is not "
            "a mark. Check that your notebook opens in Jupyter, and hand it in again. If that "
            "does not help, tell your instructor."
        )
        failed = {"name": "Needs review: not graded", "status": "failed", "output": notice}
        return common | {
            "score": 0.0,
            "output": notice,
            "visibility": "visible",
            "extra_data": {"status": result.status},
            "tests": [failed],
        }
    notes = list(result.repairs)
    if by_hand := sum(mark.max_score for mark in result.marks if mark.manual):
        notes.append(f"Written answers, worth {by_hand:g} more, are marked by hand.")
    return common | {
        "score": sum((mark.score or 0.0 for mark in tests), 0.0),
        "output": "\n".join(notes),
        "visibility": visibility,
        "extra_data": {"status": result.status},
        "tests": [_test(mark, visibility) for mark in tests],
    }


def _test(mark: Mark, visibility: str) -> dict[str, Any]:
    score = mark.score or 0.0
    return {
        "name": mark.name,
        "score": score,
        "max_score": mark.max_score,
        "status": "passed" if score >= mark.max_score else "failed",
        "output": "\n\n".join([*map(mistake_title, mark.mistakes), mark.message]),
        "visibility": visibility,
        "extra_data": {"mistakes": list(mark.mistakes)},
    }


@click.command()
@click.argument("root", type=click.Path(exists=True, path_type=Path))
@click.option("--try-solutions", is_flag=True, help="Grade the lesson's source, and write nothing.")
def main(root: Path, try_solutions: bool) -> None:
    """ROOT is /autograder, or a copy of its layout."""
    settings = json.loads((root / "source" / "settings.json").read_text(encoding="utf-8"))
    source = root / "source" / "course" / settings["lesson"]
    path = root / "results" / "results.json"
    if not try_solutions:
        path.unlink(missing_ok=True)  # if we crash, Gradescope must report that, and no score
    result = grade_folder(
        source,
        source if try_solutions else root / "submission",
        config=Config(settings["config"]),
        hide=(root / "source", root / "results"),
    )
    results = gradescope_results(result, settings["visibility"])
    if not try_solutions:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(results, indent=2), encoding="utf-8")
    elif failed := [test for test in results["tests"] if test["status"] == "failed"]:
        raise click.ClickException(
            f"The solutions fail {failed[0]['name']!r}: {failed[0]['output']}"
        )
    else:
        click.echo(f"The solutions get all {results['score']:g} automatic points.")


if __name__ == "__main__":
    main()
