"""A learner's first minutes with a released lesson."""

import re
import shutil

from browser.watching import sliders
from playwright.sync_api import expect

from descentlab_course import shipped


def test_fill_the_blanks_pass_the_check_and_move_a_slider(lab, browser):
    shutil.copy(shipped.folder("release") / "02_cost/02_cost.ipynb", lab.folder)
    notebook = lab.open(browser, "02_cost.ipynb")
    notebook.run("setup")
    notebook.run("compute_cost_answer")
    expect(notebook.run("compute_cost")).to_contain_text("blank")

    answers = ["w * x[i] + b - y[i]", "total + error**2", "total / (2 * m)"]
    notebook.fill_blanks("compute_cost_answer", answers)
    notebook.run("compute_cost_answer")
    expect(notebook.run("compute_cost")).to_contain_text("✓ compute_cost is right")

    output = notebook.run("squares_explorer").locator(".dl-explorer")
    expect(output).to_contain_text("Drawn by your compute_cost. It agrees")
    picture = output.locator(".dl-picture")
    before = picture.screenshot()
    sliders(output)["w"].press("ArrowRight")
    expect(output).to_contain_text(re.compile(r"w = 3\.\d+, b = 5"))
    assert picture.screenshot() != before
    notebook.close()
