import os
import subprocess
import sysconfig
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from random import Random

import nbformat
import pytest
from nbgrader.apps.api import NbGraderAPI
from packaging.requirements import Requirement
from pages.helpers import LESSON, cell, descentlab, edit

from descentlab_course.building import regions
from descentlab_course.building.init import init_course
from descentlab_course.course import Course
from descentlab_course.demo.answers import made_up_submission

NOTEBOOK = f"{LESSON}.ipynb"
# nbclient and ipykernel are what any Jupyter runs a notebook with.
BARE = ["nbclient", "ipykernel", "numpy", "matplotlib", "ipywidgets"]
RUN = """
import importlib.util, os, sys, nbclient, nbformat
for name in ("descentlab", "descentlab_course", "nbgrader", "click"):
    assert importlib.util.find_spec(name) is None, name
for path in sys.argv[1:]:
    notebook = nbformat.read(path, as_version=4)
    nbformat.write(nbclient.execute(notebook, cwd=os.path.dirname(path), timeout=120), path)
"""


@pytest.fixture
def course(tmp_path):
    return init_course(tmp_path / "course", [LESSON])


def bare_python(folder):
    """A new environment, into which only BARE and what it requires are linked."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    wanted = list(BARE)
    for name in wanted:
        found = distribution(name)
        for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(found.locate_file(top))
        for need in map(Requirement, found.requires or []):
            if need.name not in wanted and (not need.marker or need.marker.evaluate({"extra": ""})):
                wanted.append(need.name)
    return folder / "bin" / "python"


@pytest.mark.skipif(os.name == "nt", reason="the bare environment is made of links")
def test_a_lesson_passes_with_only_jupyter_numpy_matplotlib_and_ipywidgets(course, tmp_path):
    descentlab(course.root, "handout")
    zipfile.ZipFile(course.root / "handout.zip").extractall(tmp_path / "home")
    start, lesson = tmp_path / "home/handout/start.ipynb", tmp_path / "home/handout" / LESSON
    moved = lesson.rename(tmp_path / "elsewhere") / NOTEBOOK
    nbformat.write(made_up_submission(course, LESSON, Random(1), wrong=False), moved)

    python = bare_python(tmp_path / "bare")
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment = kept | {"PATH": str(python.parent)}
    subprocess.run([python, "-I", "-c", RUN, start, moved], env=environment, check=True)

    for path in (start, moved):
        outputs = [o for c in nbformat.read(path, as_version=4).cells for o in c.get("outputs", [])]
        assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
        assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


def test_the_zip_holds_the_releases_and_the_learners_package_and_no_secret(tmp_path):
    course = init_course(tmp_path)
    (course.release(LESSON) / ".ipynb_checkpoints").mkdir()
    (course.release(LESSON) / ".ipynb_checkpoints" / NOTEBOOK).write_bytes(b"solved")
    assert descentlab(course.root, "handout").exit_code == 0
    archive = zipfile.ZipFile(course.root / "handout.zip")
    files = {name.removeprefix("handout/"): archive.read(name) for name in archive.namelist()}

    notebooks = {f"{lesson}/{lesson}.ipynb" for lesson in course.lessons()}
    others = {name for name in files if "descentlab" not in name.split("/")[:2]}
    assert others == notebooks | {"start.ipynb", "notation.md", "glossary.md"}
    for name in notebooks:
        assert files[name] == (course.root / "release" / name).read_bytes()

    texts = ["".join(data.decode().split()) for data in set(files.values())]
    assert not any("importdescentlab_course" in t or "fromdescentlab_course" in t for t in texts)
    for name in notebooks:
        for node in nbformat.read(course.root / "source" / name, as_version=4).cells:
            hidden = [line for kind, line in regions.lines(node.source) if kind == "HIDDEN TESTS"]
            if "def " in node.source and "BEGIN SOLUTION" in node.source:
                hidden = [regions.solved(node.source)]
            secret = "".join("".join(hidden).split())
            assert not secret or not any(secret in text for text in texts)


def test_some_lessons_with_their_support_files(tmp_path):
    course = init_course(tmp_path, ["01_line", LESSON])
    for folder in (course.source(LESSON), course.release(LESSON)):
        (folder / "extra.csv").write_bytes(b"x,y\n")
    descentlab(course.root, "handout", LESSON)
    names = zipfile.ZipFile(course.root / "handout-02_cost.zip").namelist()
    assert "handout-02_cost/02_cost/extra.csv" in names
    assert not any("/01_line" in name for name in names)


def solved_in_place(course):
    solved = made_up_submission(course, LESSON, Random(0), wrong=False)
    nbformat.write(solved, course.release(LESSON) / NOTEBOOK)


def changed_source(course):
    edit(course.source(LESSON) / NOTEBOOK, "setup", lambda code: f"{code}\nimport math")


def saved_with_output(course):
    notebook = nbformat.read(course.release(LESSON) / NOTEBOOK, as_version=4)
    cell(notebook, "cost_by_hand").outputs = [nbformat.v4.new_output("stream", text="1.25")]
    nbformat.write(notebook, course.release(LESSON) / NOTEBOOK)


def misspelt_marker(course):
    edit(course.source(LESSON) / NOTEBOOK, "compute_cost", lambda c: c.replace("HIDDEN", "HIDEN"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (solved_in_place, "would give away"),
        (changed_source, "not what source/ now gives"),
        (saved_with_output, "not what source/ now gives"),
        (misspelt_marker, "misspelt"),
        (lambda c: (c.release(LESSON) / "answers.py").touch(), "not in source/"),
        (lambda c: (c.release(LESSON) / NOTEBOOK).unlink(), "missing"),
        (lambda c: (c.release(LESSON) / NOTEBOOK).write_bytes(b"{"), "damaged"),
        (lambda c: (c.release(LESSON) / NOTEBOOK).write_bytes(b'{"nbformat": 4.0}'), "damaged"),
    ],
)
def test_a_leaking_or_stale_release_is_refused(course, spoil, cause):
    spoil(course)
    run = descentlab(course.root, "handout")
    assert run.exit_code == 1
    assert cause in run.output
    assert LESSON in run.output
    assert not list(course.root.glob("*.zip"))


def test_a_release_made_by_nbgraders_default_steps_is_current_too(course):
    (course.root / "nbgrader_config.py").write_bytes(b"")
    plain = Course.open(course.root)
    assert NbGraderAPI(plain.layout, config=plain.config).generate_assignment(LESSON)["success"]
    assert b"YOUR CODE HERE" in (course.release(LESSON) / NOTEBOOK).read_bytes()
    assert descentlab(course.root, "handout").exit_code == 0


def test_only_a_zip_is_overwritten(course):
    before = (course.root / "gradebook.db").read_bytes()
    assert descentlab(course.root, "handout", "--out", "gradebook.db").exit_code == 1
    assert (course.root / "gradebook.db").read_bytes() == before
