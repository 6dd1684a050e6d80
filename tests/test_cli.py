"""What every command has in common."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from descentlab_course.building.init import init_course
from descentlab_course.cli import main

WITHOUT_A_LESSON = {"start", "init", "demo", "identify"}
WITH_A_LESSON = {
    "build": [],
    "handout": [],
    "collect": ["."],
    "due": [],
    "extend": ["someone", "2030-01-01 12:00"],
    "received": ["someone", "2030-01-01 12:00"],
    "grade": [],
    "feedback": [],
    "report": [],
    "export": ["--out", "marks.csv"],
    "gradescope": [],
}


def refusal(name, lesson):
    result = CliRunner().invoke(main, [name, lesson, *WITH_A_LESSON[name]], catch_exceptions=False)
    assert result.exit_code == 1
    (sentence,) = result.output.splitlines()
    return sentence


def test_every_command_is_covered_here():
    assert set(main.commands) == WITHOUT_A_LESSON | set(WITH_A_LESSON)


@pytest.mark.parametrize("name", main.commands)
def test_help_explains_the_command_and_each_option(name):
    command = main.commands[name]
    assert len(command.help.split()) >= 5
    assert all(option.help for option in command.params if isinstance(option, click.Option))


def test_help_imports_nothing_heavy():
    code = "import sys, descentlab_course.cli; print(*{m.split('.')[0] for m in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "nbgrader", "nbformat", "sqlalchemy", "jinja2"} & set(loaded)


@pytest.mark.parametrize("name", WITH_A_LESSON)
def test_the_wrong_folder_gets_one_sentence(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "is not a course" in refusal(name, "02_cost")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", WITH_A_LESSON)
def test_an_unknown_lesson_gets_one_sentence(name, tmp_path, monkeypatch):
    monkeypatch.chdir(init_course(tmp_path, ["02_cost"]).root)
    assert "no lesson '02_cots'; there are: 02_cost" in refusal(name, "02_cots")
