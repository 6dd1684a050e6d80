"""The pictures and the three explorers in a real JupyterLab."""

from browser.lab import PATIENCE, Lab, chromium
from playwright.sync_api import expect

SETUP = "from descentlab import data, draw, explore\nx, y = data.marks()"
EXPLORERS = {
    "explore.outlier(x, y)": "The extra point is at x = 4, y = ",
    "explore.degree(x, y)": "Degree 5:",
    "explore.batches(x, y)": "Batches of 10 ",
}
WAIT = {"timeout": PATIENCE * 1000}


def test_pictures_messages_and_sliders(tmp_path):
    cells = [
        SETUP,
        "draw.points(x, y, labels=('<b>$1', '$2'))",
        "draw.lines(x, y, {'mine': None})",
        *EXPLORERS,
    ]
    with chromium() as browser, Lab.start(tmp_path) as lab:
        notebook = lab.new_notebook(browser, cells)
        notebook.run(0)

        output = notebook.run(1)
        expect(output.locator("img")).to_be_visible(**WAIT)
        output.get_by_text("The picture in words").click()
        expect(output.get_by_text("A scatter plot of $2 against <b>$1, for 100")).to_be_visible()
        assert output.evaluate("area => area.scrollWidth <= area.clientWidth")

        output = notebook.run(2)
        expect(output).to_contain_text('Cannot draw this. The (w, b) of "mine"', **WAIT)
        expect(output).not_to_contain_text("Traceback")

        for index, words in enumerate(EXPLORERS.values(), start=3):
            output = notebook.run(index)
            caption, moving = output.locator(".dl-values"), output.locator(".dl-picture img").first
            said, drawn = caption.text_content(), moving.get_attribute("src")
            output.get_by_role("slider").first.press("ArrowRight")
            expect(caption).not_to_have_text(said, **WAIT)
            expect(caption).to_contain_text(words)
            expect(moving).not_to_have_attribute("src", drawn, **WAIT)
        notebook.close()
