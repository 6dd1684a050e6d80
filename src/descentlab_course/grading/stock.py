"""Work that nbgrader's own steps graded. Only its autograded notebooks say what was graded."""

import json
from pathlib import Path

from descentlab_course.grading.database import cell_key
from descentlab_course.grading.submission import Submission


def changed_answers(autograded: Path, submission: Submission) -> set[str]:
    """The keys of the answer cells that differ in what is submitted now."""
    changed = set()
    for path in autograded.glob("*.ipynb"):
        now = _answers(submission.files.get(path.name, b""))
        before = _answers(path.read_bytes())
        changed |= {cell_key(path.stem, name) for name in before if before[name] != now.get(name)}
    return changed


def _answers(content: bytes) -> dict[str, str]:
    try:
        return {
            cell["metadata"]["nbgrader"]["grade_id"]: "".join(cell["source"]).strip()
            for cell in json.loads(content)["cells"]
            if cell["metadata"].get("nbgrader", {}).get("solution")
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
