"""Remake docs/images/descent.gif and lab.png from JupyterLab in Chromium."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import Browser, expect

from descentlab_course.building.regions import solved

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs/images"
sys.path.insert(0, str(ROOT / "tests"))

from browser.lab import Lab, chromium  # noqa: E402
from browser.watching import sliders  # noqa: E402

LOADED = "picture => Promise.all([...picture.children].map(image => image.decode()))"


def solution(lesson: str, exercise: str) -> str:
    """The exercise's cell as a learner who got it right would have it."""
    cells = nbformat.read(ROOT / "source" / lesson / f"{lesson}.ipynb", as_version=4).cells
    return solved(next(cell.source for cell in cells if cell.id == f"{exercise}_answer"))


def animation(lab: Lab, browser: Browser) -> None:
    """Raise α until the run diverges, come back, turn the surface, and step through the run."""
    setup = "from descentlab import data, explore\nx, y = data.marks()\n"
    call = "explore.descent(x, y, w=0, b=20, alpha=0.002, gradient=compute_gradient)"
    cells = [setup + solution("03_gradient", "compute_gradient"), call]
    notebook = lab.new_notebook(browser, cells, viewport={"width": 1280, "height": 1100})
    notebook.run(0)
    output = notebook.run(1)
    notebook.page.add_style_tag(content=".jp-cell-toolbar { display: none }")
    moving = output.locator(".dl-picture img").first
    moving.wait_for()
    top, explorer = notebook.cell(1).bounding_box(), output.locator(".dl-explorer").bounding_box()
    assert top is not None and explorer is not None
    height = explorer["y"] + explorer["height"] - top["y"]
    frames: list[Image.Image] = []
    durations: list[int] = []

    def press(name: str, key: str, milliseconds: int) -> None:
        before = moving.get_attribute("src") or ""
        sliders(output)[name].press(key)
        expect(moving).not_to_have_attribute("src", before)
        output.locator(".dl-picture").evaluate(LOADED)
        shot = notebook.page.screenshot(
            clip={"x": explorer["x"] - 6, "y": top["y"], "width": 860, "height": height}
        )
        frames.append(Image.open(io.BytesIO(shot)).convert("RGB"))
        durations.append(milliseconds)

    while "Diverges" not in output.inner_text():
        press("α", "ArrowRight", 450 if "Zigzags" in output.inner_text() else 90)
    durations[-1] = 1400
    for _ in range(4):
        press("α", "ArrowLeft", 150)
    for key in ["ArrowLeft"] * 8 + ["ArrowRight"] * 8:
        press("turn (°)", key, 70)
    press("step", "Home", 500)
    for _ in range(14):
        press("step", "ArrowRight", 140)
    for _ in range(9):
        press("step", "PageUp", 110)
    press("step", "End", 1600)
    notebook.close()

    # The finished run comes first too, for viewers that show only one frame.
    frames, durations = [frames[-1], *frames], [900, *durations]
    palette = frames[0].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        IMAGES / "descent.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def screenshot(lab: Lab, browser: Browser) -> None:
    """The cost lesson, with an exercise solved, its check passed and its explorer open."""
    shutil.copy(ROOT / "release/02_cost/02_cost.ipynb", lab.folder)
    size = {"width": 1100, "height": 1000}
    notebook = lab.open(browser, "02_cost.ipynb", viewport=size, device_scale_factor=1.5)
    notebook.command("application:toggle-left-area")
    notebook.run("setup")
    notebook.run("compute_cost_answer", solution("02_cost", "compute_cost"))
    notebook.run("compute_cost")
    output = notebook.run("squares_explorer")
    expect(output).to_contain_text("Drawn by your compute_cost")
    output.locator(".dl-picture").evaluate(LOADED)
    notebook.cell("compute_cost_answer").evaluate("cell => cell.scrollIntoView()")
    notebook.page.screenshot(path=IMAGES / "lab.png", animations="disabled")
    notebook.close()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Lab.start(Path(folder)) as lab,
    ):
        animation(lab, browser)
        screenshot(lab, browser)


if __name__ == "__main__":
    main()
