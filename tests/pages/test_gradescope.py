"""The zip's own scripts, on a copy of Gradescope's layout. setup.sh needs a package index."""

import json
import os
import shutil
import subprocess
import zipfile

import jsonschema
import pytest
from pages.helpers import LESSON, descentlab, edit

from descentlab_course.gradebook import load_results

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Gradescope's scripts are for Linux")

# Gradescope's specification of results.json, as a schema.
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
VISIBILITY = {"enum": ["hidden", "after_due_date", "after_published", "visible"]}
BOTH = {"score": NUMBER, "output": TEXT, "output_format": FORMAT, "visibility": VISIBILITY}
BOTH["extra_data"] = {"type": "object"}
TEST = {"max_score": NUMBER, "name": TEXT, "status": {"enum": ["passed", "failed"]}}
SPECIFICATION = {
    "required": ["score"],
    "additionalProperties": False,
    "properties": {
        **BOTH,
        "test_output_format": FORMAT,
        "test_name_format": FORMAT,
        "stdout_visibility": VISIBILITY,
        "tests": {"items": {"additionalProperties": False, "properties": BOTH | TEST}},
    },
}


@pytest.fixture(scope="module")
def root(demo, tmp_path_factory):
    root = tmp_path_factory.mktemp("auto grader")
    options = ["--out", root / "upload.zip", "--visibility", "after_due_date"]
    assert "points to 11." in descentlab(demo[0].root, "gradescope", LESSON, *options).output
    zipfile.ZipFile(root / "upload.zip").extractall(root / "source")
    subprocess.run(["bash", root / "source" / "setup.sh"], cwd=root, check=True)
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    (root / "results").mkdir()
    return root


def autograde(root, *files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for path in files:
        shutil.copy(path, root / "submission")
    subprocess.run(["./run_autograder"], cwd=root, env={"PATH": os.defpath}, check=True)
    results = json.loads((root / "results" / "results.json").read_bytes())
    jsonschema.validate(results, SPECIFICATION)
    return results


@pytest.mark.parametrize("student", ["made-up-02", "made-up-16"])
def test_scores_and_diagnoses_are_those_of_grade(demo, root, student):
    course = demo[0]
    [graded] = [result for result in load_results(course, LESSON) if result.student == student]
    marks = [mark for mark in graded.marks if not mark.manual]
    results = autograde(root, *course.submitted(student, LESSON).glob("*.ipynb"))
    assert results["score"] == sum(mark.score for mark in marks)
    assert "worth 2 more, are marked by hand" in results["output"]
    for test, mark in zip(results["tests"], marks, strict=True):
        assert (test["name"], test["score"], test["max_score"]) == (
            mark.name,
            mark.score,
            mark.max_score,
        )
        assert test["extra_data"]["mistakes"] == list(mark.mistakes)
        assert test["output"].endswith(mark.message)
        assert test["visibility"] == "after_due_date"


def test_a_broken_submission_says_at_once_that_it_was_not_graded(demo, root):
    results = autograde(root, *demo[0].submitted("made-up-09", LESSON).glob("*.ipynb"))
    assert results["visibility"] == "visible"
    assert "NOT GRADED" in results["output"]
    assert f"{LESSON}.ipynb" in results["output"]
    assert [test["status"] for test in results["tests"]] == ["failed"]


def test_the_build_fails_when_the_solutions_do(root, tmp_path):
    shutil.copytree(root / "source", tmp_path / "source")
    source = tmp_path / "source/course" / LESSON / f"{LESSON}.ipynb"
    edit(source, "compute_cost_answer", lambda code: code.replace("2 * m", "m"))
    run = [root / "venv/bin/python", "-m", "descentlab_course.gradescope.run", tmp_path]
    done = subprocess.run([*run, "--try-solutions"], capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "The solutions fail 'compute_cost'" in done.stderr


def test_the_zip_takes_grading_settings_and_nothing_private(demo_copy):
    with (demo_copy.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.Grading.memory_mb = 650\nc.Authenticator.token = "hunter2"\n')
    descentlab(demo_copy.root, "gradescope", LESSON)
    archive = zipfile.ZipFile(demo_copy.root / f"gradescope-{LESSON}.zip")
    settings = archive.read("settings.json").decode()
    assert json.loads(settings)["config"]["Grading"]["memory_mb"] == 650
    assert "hunter2" not in settings
    assert str(demo_copy.root) not in settings
    assert b"descentlab" not in archive.read("requirements.txt")
    notebooks = [name for name in archive.namelist() if name.startswith("course/")]
    assert notebooks == [f"course/{LESSON}/{LESSON}.ipynb"]
    assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
