"""Reads what students' editors save. Only the cells' kind, text and identity are believed."""

import json
from dataclasses import dataclass, field
from typing import Any

from descentlab_course.grading.submission import NeedsReview

MAX_CELLS = 2000
MAX_TEXT = 2 * 2**20


@dataclass(frozen=True, eq=False)
class Found:
    """A cell of a submitted notebook."""

    kind: str
    source: str
    id: str = ""
    name: str = ""  # the grade id that it claims
    attachments: dict[str, Any] = field(default_factory=dict)


def is_notebook(name: str) -> bool:
    """Browsers and learning platforms sometimes add a second extension."""
    return name.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))


def read_cells(name: str, content: bytes) -> list[Found]:
    if not content.strip():
        raise NeedsReview(f"{name!r} is empty")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        raise NeedsReview(f"{name!r} is cut short or damaged: it is not valid JSON") from None
    cells = _get(notebook, "cells", list)
    for sheet in _get(notebook, "worksheets", list):  # format 3
        cells += _get(sheet, "cells", list)
    if not cells:
        raise NeedsReview(f"{name!r} holds no cells")
    if len(cells) > MAX_CELLS:
        raise NeedsReview(f"{name!r} has more than {MAX_CELLS} cells")
    found = [_read_cell(cell) for cell in cells if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in found) > MAX_TEXT:
        raise NeedsReview(f"{name!r} has more than {MAX_TEXT >> 20} MB of code and text")
    return found


def valid_text(text: str) -> str:
    """Text that can be stored: JSON allows halves of surrogate pairs, and UTF-8 does not."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


def _read_cell(cell: dict[str, Any]) -> Found:
    source = cell.get("source", cell.get("input"))
    lines = source if isinstance(source, list) else [source]
    text = "".join(line for line in lines if isinstance(line, str)).replace("\r\n", "\n")
    kind, metadata = _get(cell, "cell_type", str), _get(cell, "metadata", dict)
    return Found(
        kind if kind in ("code", "raw") else "markdown",
        valid_text(text),
        _get(cell, "id", str) or _get(metadata, "id", str),  # Colab keeps it in the metadata
        _get(metadata.get("nbgrader"), "grade_id", str),
        _get(cell, "attachments", dict),
    )


def _get(parent: Any, key: str, kind: type) -> Any:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
