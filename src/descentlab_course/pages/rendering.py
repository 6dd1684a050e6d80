"""What both pages share. Every value is escaped, and the browser is told to run nothing."""

import base64
import hashlib
import re
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from descentlab.checks import mistake_title
from descentlab_course.course import Course, title_of
from descentlab_course.errors import CourseError
from descentlab_course.results import Result

TEMPLATES = Path(__file__).with_name("templates")
LONGEST_TEXT = 20_000  # characters of one answer or message
LEXER = PythonLexer(stripnl=False)  # a message may name a line, so blank ones must stay
FORMATTER = HtmlFormatter(nowrap=True)


def render(template: str, zone: tzinfo | None, **values: Any) -> str:
    """`zone` is the course's time zone, if it has one."""

    def moment(time: datetime) -> str:
        local = time.astimezone(zone or UTC)
        return f"{local.day} {local:%B %Y, %H:%M %Z}"

    now = datetime.now(UTC)
    page = _environment().get_template(template).render(moment=moment, written=now, **values)
    # A notebook's JSON can hold half of a surrogate pair, which no file can.
    return page.encode("utf-8", "replace").decode("utf-8")


def source_cells(course: Course, lesson: str) -> list[nbformat.NotebookNode]:
    cells = []
    for path in course.notebooks(lesson):
        try:
            cells += nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells
        except (ValueError, nbformat.ValidationError) as error:
            raise CourseError(f"{path} cannot be read: {error}") from error
    return cells


def lesson_title(course: Course, lesson: str) -> str:
    return title_of(source_cells(course, lesson), lesson)


def has_marks(result: Result) -> bool:
    """True even of work that has no total, because its late penalty is not known."""
    return any(mark.score is not None for mark in result.marks)


def points(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def percent(share: float) -> str:
    """0% and 100% are kept for nobody and everybody, however large the class."""
    return f"{min(max(float(share), 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def clipped(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}\n[the rest is left out]"


def with_code(text: str) -> Markup:
    """The text, escaped, with quoted lines (`  8 | ...`) and what is in backticks set as code."""
    code = r"(?m)^( +\d+ \| .*)|`([^`\n]+)`"
    return Markup(re.sub(code, r"<code>\1\2</code>", str(escape(text))))


@lru_cache(maxsize=1024)
def code_lines(code: str) -> list[Markup]:
    """Each line as coloured HTML. Pygments escapes the text, and closes its tags line by line."""
    html = highlight(clipped(code).rstrip(), LEXER, FORMATTER)
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = (TEMPLATES / "style.css").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    environment.globals.update(style=Markup(style), style_digest=digest)
    environment.filters.update(
        clipped=clipped,
        code_lines=code_lines,
        has_marks=has_marks,
        mistake_title=mistake_title,
        percent=percent,
        points=points,
        with_code=with_code,
    )
    return environment
