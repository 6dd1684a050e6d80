"""The steps that need no process: times, repair and markup."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from traitlets.config import Config

from descentlab_course import shipped
from descentlab_course.grading.lesson import Role, load_lesson
from descentlab_course.grading.markup import safe_markdown, safe_outputs
from descentlab_course.grading.notebooks import Found, read_cells
from descentlab_course.grading.repair import repair
from descentlab_course.grading.submission import NeedsReview, parse_timestamp
from descentlab_course.grading.summary import Summary

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "stream", "display_data", "<b>"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["source", "cell_type", "metadata", "nbgrader", "output_type", "data"]),
            inner,
        )
    ),
)


@pytest.fixture(scope="module")
def notebook():
    folder = shipped.folder("source") / "02_cost"
    return load_lesson(folder, Config(), folder).notebooks[0]


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2026-03-01 10:30:00.000000 UTC", 10),
        ("2026-03-01 10:30:00", 10),
        ("2026-03-01T10:30:00Z", 10),
        ("2026-03-01 10:30:00 -0800", 18),
        ("2026-03-01T10:30:00+02:00", 8),
        ("2026-03-01 10:30:00 America/Los_Angeles", 18),
        ("2026-03-01 10:30:00 PST", None),
        ("2026-03-01 10-30-10", None),
        ("2026-03-01 10:30:00 ../../etc/passwd", None),
        ("2026-13-01 10:30:00", None),
    ],
)
def test_a_time_is_never_guessed(text, hour):
    assert parse_timestamp(text) == (hour and datetime(2026, 3, 1, hour, 30, tzinfo=UTC))


@quick
@given(st.data())
def test_repair_restores_the_instructors_cells_and_loses_no_answer(notebook, data):
    cells = [
        Found(c.kind, f"mine_{c.name} = 1" if c.role is Role.ANSWER else c.released, c.id, c.name)
        for c in notebook.cells
    ]
    stripped = [Found(cell.kind, cell.source) for cell in cells]
    found = data.draw(st.lists(st.sampled_from(cells + stripped), max_size=50))
    repaired = repair(notebook, [Found(c.kind, c.source, c.id, c.name) for c in found]).cells
    assert [c.id for c in repaired if c.role is not Role.OWN] == [c.id for c in notebook.cells]
    assert len({cell.id for cell in repaired}) == len(repaired)
    locked = (Role.TEST, Role.LOCKED)
    assert [c for c in repaired if c.role in locked] == [
        c for c in notebook.cells if c.role in locked
    ]
    assert {c.source for c in found if c.source.startswith("mine_")} <= {c.source for c in repaired}


@quick
@given(st.lists(json_values, max_size=4))
def test_any_json_gives_cells_or_a_reason_and_known_outputs(values):
    try:
        cells = read_cells("a.ipynb", json.dumps({"cells": values}).encode())
    except NeedsReview:
        assert not values
    else:
        assert all(isinstance(cell.source, str) for cell in cells)
    assert all(output["output_type"] == "display_data" for output in safe_outputs(values, 1))


@pytest.mark.parametrize(
    "text",
    [
        "If $a<b$ and w < 3, then `x<y`.",
        "A <b>bold</b> claim<br>and a [link](https://example.org).",
        "# Title\n\n| a | b |\n|:-|-:|\n| [1] | 2 |\n\n```python\nif a<b: print('<script>')\n```",
    ],
)
def test_ordinary_markdown_is_left_alone(text):
    assert safe_markdown(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "<script>go()</script>",
        "<img src=x onerror=go()>",
        '<img src="x" onerror="go()">',
        '<a href="javascript:go()">x</a>',
        "```\n```\n<svg onload=go()>\n````",
        '<input id="written" value="2">',
        "<!-- the rest of the page",
    ],
)
def test_other_markup_becomes_text(text):
    fence, _, rest = safe_markdown(text).partition("\n")
    assert rest == f"{text}\n{fence}"
    assert set(fence) == {"`"}
    assert fence not in text


def test_the_summary_names_everyone_and_keeps_names_from_steering_the_terminal():
    crowd = [f"s{number:02}" for number in range(20)]
    summary = Summary("a", repairs={name: ["Same."] for name in crowd}, review={"\x1b[2J": "empty"})
    assert summary.text().splitlines()[1:] == [
        "  Repaired:",
        f"    {', '.join(crowd)}: Same.",
        "  Needs review, with no score:",
        "    ?[2J: empty",
    ]
