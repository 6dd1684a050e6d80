"""Each explorer in JupyterLab, worked with the keyboard and the mouse."""

import pytest
from browser.watching import filmed, shows_model, sliders, sweep
from playwright.sync_api import expect

SETUP = """
from descentlab import data, explore
x, y = data.marks()

def loop_gradient(x, y, w, b):
    dj_dw = dj_db = 0
    for i in range(len(x)):
        dj_dw += (w * x[i] + b - y[i]) * x[i] / len(x)
        dj_db += (w * x[i] + b - y[i]) / len(x)
    return dj_dw, dj_db
"""


@pytest.fixture(scope="module")
def notebook(lab, browser):
    notebook = lab.new_notebook(browser, [SETUP, ""])
    notebook.run(0)
    yield notebook
    notebook.close()


def shown(notebook, source):
    output = notebook.run(1, source).locator(".dl-explorer")
    output.locator(".dl-picture").scroll_into_view_if_needed()
    expect(output.locator(".dl-picture img").last).to_have_js_property("naturalWidth", 1680)
    return output


@pytest.mark.parametrize(
    "source",
    [
        "explore.line(x, y)",
        "explore.cost(x, y)",
        "explore.descent(x, y, b=20, steps=5)",
        "explore.descent(x, y, steps=5, standardized=True)",
        "explore.outlier(x, y)",
        "explore.degree(x, y)",
        "explore.batches(x, y)",
    ],
)
def test_every_control_changes_the_picture_from_the_keyboard(notebook, source):
    output = shown(notebook, source)
    moving = output.locator(".dl-picture img").first
    keys = [(slider, "ArrowLeft") for slider in sliders(output).values()]
    keys += [(box, "Space") for box in output.get_by_role("checkbox").all()]
    assert keys
    for control, key in keys:
        before = moving.get_attribute("src")
        control.press(key)
        expect(moving).not_to_have_attribute("src", before)
    assert shows_model(output.locator(".dl-picture").screenshot())
    assert output.evaluate(
        """box => [box, box.parentElement, ...box.querySelectorAll('.widget-box, label')]
            .every(part => part.scrollWidth <= part.clientWidth + 1)"""
    ), "something is cut off at 1280 pixels"


def test_a_given_value_can_be_left_and_reached_again(notebook):
    output = shown(notebook, "explore.line(x, y, w=5, b=1.234567)")
    for slider in sliders(output).values():
        slider.press("ArrowRight")
        expect(output).not_to_contain_text("w = 5, b = 1.234567:")
        slider.press("ArrowLeft")
        expect(output).to_contain_text("w = 5, b = 1.234567:")


def test_a_fast_drag_never_flickers_and_ends_on_the_last_value(notebook):
    output = shown(notebook, "explore.descent(x, y, gradient=loop_gradient)")
    output.get_by_role("slider").first.hover()
    with filmed(notebook.page) as frames:
        sweep(output, seconds=1)
    box = output.locator(".dl-picture").bounding_box()
    assert len(frames) > 3
    assert all(shows_model(frame, box) for frame in frames[:: len(frames) // 20 + 1])
    expect(output).to_contain_text(f"α = {output.locator('.widget-readout').first.inner_text()},")


def test_play_runs_from_the_start_to_the_last_step(notebook):
    output = shown(notebook, "explore.descent(x, y, steps=3)")
    output.locator(".widget-play button").nth(1).click()
    expect(output).to_contain_text("Step 0:")
    output.locator(".widget-play button").first.click()
    expect(output).to_contain_text("Step 3:")


def test_a_long_run_of_slow_code_finishes_by_itself(notebook):
    output = shown(notebook, "explore.descent(x, y, steps=20_000, gradient=loop_gradient)")
    sliders(output)["α"].press("ArrowRight")
    expect(output).to_contain_text("α = 0.022, from w = 0, b = 0. Step 20,000")


def test_the_libraries_load_after_the_importing_cell_and_not_in_it(lab, browser):
    loaded = "print('matplotlib' in sys.modules)"
    fresh = lab.new_notebook(browser, [f"import sys, descentlab.explore; {loaded}", loaded])
    expect(fresh.run(0)).to_have_text("False")
    fresh.page.wait_for_timeout(500)
    expect(fresh.run(1)).to_have_text("True")
    fresh.close()


def test_bad_data_gets_a_message_and_no_traceback(notebook):
    output = notebook.run(1, "explore.cost([1, 2], [3])")
    expect(output).to_have_text(
        "Cannot draw this.\n\nx has 2 values and y has 1. Each x needs exactly one y."
    )


def test_a_saved_notebook_shows_the_still_when_exported_and_when_reopened(lab, browser):
    notebook = lab.new_notebook(browser, [SETUP, ""])
    notebook.run(0)
    shown(notebook, "explore.cost(x, y)")
    expect(notebook.output(1).locator("details")).to_be_hidden()
    notebook.command("docmanager:save")
    notebook.close()

    exported = lab.page(browser, f"nbconvert/html/{notebook.path.name}")
    expect(exported.locator("img:visible")).to_have_count(1)
    assert shows_model(exported.locator("img").screenshot())
    expect(exported.locator("details")).to_contain_text("A star marks the lowest point")
    exported.close()

    notebook = lab.open(browser, notebook.path.name)
    output = notebook.output(1)
    expect(output).to_contain_text("model not found")  # JupyterLab's words, which the still covers
    assert shows_model(output.screenshot(animations="disabled"))
    notebook.close()
