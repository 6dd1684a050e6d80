import shutil

import pytest
from pages.helpers import descentlab

from descentlab_course.course import Course


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's folder and what it printed. Tests that change the course use `demo_copy`."""
    folder = tmp_path_factory.mktemp("demo [é]")
    run = descentlab(folder, "demo", "my course")
    assert run.exit_code == 0, run.output
    return Course.open(folder / "my course"), run.output


@pytest.fixture
def demo_copy(demo, tmp_path):
    return Course.open(shutil.copytree(demo[0].root, tmp_path / "course"))
