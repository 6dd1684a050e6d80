import contextlib
from html.parser import HTMLParser

import nbformat
from click.testing import CliRunner

from descentlab_course.cli import main
from descentlab_course.results import Mark, Result, Status

LESSON = "02_cost"
MARKUP = "</pre></title><script>window.ran=1</script><img src=x onerror='window.ran=1'>`<b>`{{7*7}}"


def descentlab(folder, *arguments):
    with contextlib.chdir(folder):
        return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def hand_in(course, student, notebook, lesson=LESSON):
    folder = course.submitted(student, lesson)
    folder.mkdir(parents=True, exist_ok=True)
    text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
    (folder / f"{lesson}.ipynb").write_text(text, encoding="utf-8")
    return folder


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def edit(path, name, change):
    notebook = nbformat.read(path, as_version=4)
    cell(notebook, name).source = change(cell(notebook, name).source)
    nbformat.write(notebook, path)


def mark(name="compute_cost", score=4.0, max_score=4.0, manual=False, **rest):
    return Mark(name, LESSON, max_score, score, manual, **rest)


def result(*marks, student="ada", status=Status.GRADED, **rest):
    return Result(student, LESSON, status, sum(m.max_score for m in marks), marks, **rest)


def results_full_of(text):
    """Results in which everything that a student or a marker writes is `text`."""
    said = {"answer": text, "message": text, "comment": text}
    marks = mark(text, 0.0, mistakes=(text,), **said), mark("written", 1.0, manual=True, **said)
    who = {"student": text, "name": f"{text}.", "given": {"key": text}}
    return [
        result(*marks, repairs=(text,), late_penalty=0.5, **who),
        result(status=Status.NEEDS_REVIEW, reason=text, **who),
    ]


class Page(HTMLParser):
    """A page's visible text with its spaces evened out, and its tags."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.parts = set(), set(), []
        self.feed(html)
        self.text = " ".join("".join(self.parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        if self.lasttag != "style":
            self.parts.append(data)
