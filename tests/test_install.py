"""The wheel, installed in a new environment and used away from the checkout, not activated."""

import subprocess
import sys

from lessons.helpers import LESSONS, ROOT, run


def test_a_wheel_runs_the_demo_and_carries_the_lessons(tmp_path):
    run("uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
    run("uv", "venv", "--quiet", "--python", sys.executable, "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    (wheel,) = tmp_path.glob("*.whl")
    run("uv", "pip", "install", "--quiet", "--python", python, wheel, cwd=tmp_path)

    def installed(*command):
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    installed(python.with_name("descentlab"), "demo", "demo")
    assert len(list(tmp_path.glob("demo/feedback/*/*/*.html"))) >= 25
    assert list(tmp_path.glob("demo/reports/*.html"))

    installed(python.with_name("descentlab"), "init", "course")
    assert sorted(path.stem for path in tmp_path.glob("course/source/*/*.ipynb")) == LESSONS

    copy = "from descentlab_course.building.start import *; copy_lessons(Path('mine'))"
    installed(python, "-c", copy)
    assert sorted(path.stem for path in tmp_path.glob("mine/walkthroughs/*")) == LESSONS
