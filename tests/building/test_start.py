"""`descentlab start`, and nbgrader's pages in a new course, in a real browser."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from browser.lab import Lab, chromium
from lessons.helpers import LESSONS, filled_in, run

from descentlab_course.building.init import init_course
from descentlab_course.building.start import copy_lessons


def test_a_learners_work_is_never_overwritten(tmp_path):
    copy_lessons(tmp_path)
    mine, lost = tmp_path / "02_cost/02_cost.ipynb", tmp_path / "01_line/01_line.ipynb"
    mine.write_text("my work", encoding="utf-8")
    lost.unlink()
    assert copy_lessons(tmp_path) == [lost]
    assert mine.read_text(encoding="utf-8") == "my work"


def test_every_link_in_a_learners_folder_leads_somewhere(tmp_path):
    copy_lessons(tmp_path)
    links = [
        path.parent / target
        for path in tmp_path.rglob("*.ipynb")
        for cell in nbformat.read(path, as_version=4).cells
        for target in re.findall(r"\]\(<?([^)>]+\.(?:ipynb|md))", cell.source)
    ]
    assert len(links) == 2 * len(LESSONS) + 2 * (len(LESSONS) - 1) + 2
    assert all(link.is_file() for link in links)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def link(tmp_path):
    """The link that `descentlab start` prints, for a user whose own settings are careless."""
    careless = "c.ServerApp.ip = 'localhost'\nc.IdentityProvider.token = ''\n"
    (tmp_path / "jupyter_server_config.py").write_text(careless, encoding="utf-8")
    with subprocess.Popen(
        [Path(sys.executable).with_name("descentlab"), "start", "--no-browser", "--port", "0"],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path), "PATH": os.defpath},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as server:
        try:
            found = next(m[0] for line in server.stdout if (m := re.search(r"http://\S+", line)))
            while server.poll() is None and not listening(urlsplit(found).port):
                time.sleep(0.1)  # Jupyter prints the link just before it listens
            yield found
        finally:
            server.terminate()


def test_start_opens_a_page_whose_slider_works(link):
    origin = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/lab/tree/start.ipynb\?token=\w{40,}", link)[1]
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(f"{origin}/api/contents")
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.goto(link)
        page.get_by_text("| Idle").wait_for()
        page.get_by_text("explore.line(x, y)").click()
        page.keyboard.press("Shift+Enter")
        slider = page.get_by_role("slider").first
        picture = page.locator(".jp-OutputArea img:visible").first
        slider.wait_for()
        before = picture.screenshot()
        source = picture.get_attribute("src")
        slider.press("ArrowRight")
        page.wait_for_function("([i, s]) => i.src !== s", arg=[picture.element_handle(), source])
        assert picture.screenshot() != before


def test_the_assignment_list_and_validate_work_in_a_new_course(tmp_path):
    root = init_course(tmp_path, ["01_line"]).root
    run("nbgrader", "release_assignment", "01_line", cwd=root)
    with chromium() as browser, Lab.start(root) as lab:
        page = lab.page(browser)
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.get_by_role("menuitem", name="Assignment List").click()
        page.get_by_role("button", name="Fetch", exact=True).click()
        page.get_by_role("button", name="Submit", exact=True).wait_for()

        notebook = lab.open(browser, "01_line/01_line.ipynb")
        notebook.page.locator(".validate-button").click()
        dialog = notebook.page.locator(".jp-Dialog")
        assert "The following cell failed" in dialog.inner_text()
        notebook.close()

        nbformat.write(filled_in("01_line"), root / "01_line/01_line.ipynb")
        notebook = lab.open(browser, "01_line/01_line.ipynb")
        notebook.page.locator(".validate-button").click()
        assert "passes all the tests" in notebook.page.locator(".jp-Dialog").inner_text()
