"""How quickly the explorers answer, in JupyterLab in Chromium.

Every time is taken in the page. It runs from the key press, the last mouse move or the command
to run the cell, until the new picture has loaded and the browser begins the frame that shows it.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Locator

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests"))

from browser.lab import Lab, Notebook, chromium  # noqa: E402
from browser.watching import filmed, shows_model, sliders, sweep  # noqa: E402

SETUP = """
import numpy as np
from descentlab import data, explore

x, y = data.marks()
big_x = np.random.default_rng(0).uniform(0, 8, 100_000)
big_y = 5.7 * big_x + np.random.default_rng(1).normal(1, 5, 100_000)

def compute_gradient(x, y, w, b):
    dj_dw = dj_db = 0
    for i in range(len(x)):
        error = w * x[i] + b - y[i]
        dj_dw += error * x[i]
        dj_db += error
    return dj_dw / len(x), dj_db / len(x)
"""
# Each explorer's call, and the function of slider_baselines.py that draws the same panels.
EXPLORERS = {
    "line": ("explore.line(x, y, w=3, b=5)", "line"),
    "cost": ("explore.cost(x, y, w=3, b=5)", "cost"),
    "descent": ("explore.descent(x, y, b=20)", "descent"),
    "descent, plain-loop gradient": (
        "explore.descent(x, y, b=20, gradient=compute_gradient)",
        "descent",
    ),
    "descent, standardized": ("explore.descent(x, y, standardized=True)", "scaling"),
    "outlier": ("explore.outlier(x, y)", "outlier"),
    "degree": ("explore.degree(x, y)", "degree"),
    "batches": ("explore.batches(x, y)", "scaling"),
}
WATCH = """() => {
    window.pictures = [];
    const acted = event => { window.acted = event.timeStamp };
    for (const kind of ['keydown', 'mousemove']) addEventListener(kind, acted, true);
    document.addEventListener('load', event => {
        if (event.target.matches('.jp-OutputArea img'))
            requestAnimationFrame(() => pictures.push(performance.now()));
    }, true);
}"""
# Waits for a picture and then for quiet. Gives the time of the last picture since the action.
SETTLED = """async quiet => {
    const since = () => performance.now() - Math.max(window.acted, pictures.at(-1) ?? 0);
    while (pictures.length ? since() < quiet : since() < 20000)
        await new Promise(resolve => setTimeout(resolve, quiet));
    if (!pictures.length) throw Error('No new picture came.');
    return pictures.splice(0).at(-1) - window.acted;
}"""


def run(notebook: Notebook, source: str) -> float:
    """Run the cell, and give the milliseconds until its picture."""
    notebook.page.evaluate("() => { pictures.length = 0; window.acted = performance.now() }")
    notebook.run(1, source)
    return float(notebook.page.evaluate(SETTLED, 400))


def presses(slider: Locator, count: int) -> float:
    """The median milliseconds from a press of an arrow key to the picture."""
    slider.focus()
    times = []
    for index in range(count + 2):
        slider.page.keyboard.press("ArrowRight" if index % 2 else "ArrowLeft")
        times.append(slider.page.evaluate(SETTLED, 60))
    return float(statistics.median(times[2:]))


def drag(output: Locator) -> tuple[str, str]:
    """Drags of two seconds: (milliseconds to settle, frames that flickered out of all)."""
    times = []
    for _ in range(5):
        sweep(output, seconds=2)
        times.append(float(output.page.evaluate(SETTLED, 500)))
    settled = f"{statistics.median(times):.0f} ({max(times):.0f})"
    with filmed(output.page) as frames:  # apart from the timing, which filming would slow
        sweep(output, seconds=2)
    box = output.locator(".dl-picture").bounding_box()
    return settled, f"{sum(not shows_model(frame, box) for frame in frames)} of {len(frames)}"


def measure(
    lab: Lab, browser: Browser, name: str, count: int, density: int
) -> tuple[list[str], str]:
    """One explorer in a fresh kernel: its rows of the first table, and its row of the second."""
    print(f"Timing {name}", file=sys.stderr)
    source, baseline = EXPLORERS[name]
    notebook = lab.new_notebook(browser, ["", ""], device_scale_factor=density)
    notebook.page.evaluate(WATCH)
    cold = run(notebook, SETUP + source)
    notebook.close()
    notebook = lab.new_notebook(browser, [SETUP, ""], device_scale_factor=density)
    notebook.run(0)
    notebook.page.wait_for_timeout(1000)  # as a learner reads on to the next cell
    notebook.page.evaluate(WATCH)
    output = notebook.output(1)
    first = run(notebook, source)
    ours = {label: presses(slider, count) for label, slider in sliders(output).items()}
    settled, blanks = drag(output)
    run(notebook, source.replace("(x, y", "(big_x, big_y"))
    big = presses(output.get_by_role("slider").first, count)
    run(notebook, f"import slider_baselines; slider_baselines.show({baseline!r})")
    usual = presses(output.get_by_role("slider").first, count)
    notebook.close()
    main = next(iter(ours.values()))
    return (
        [f"| {name} | {k} | {ms:.0f} | {usual:.0f} | {usual / ms:.1f} |" for k, ms in ours.items()],
        f"| {name} | {first:.0f} | {cold:.0f} | {settled} | {blanks} | {main:.0f} | {big:.0f} |",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=12, help="key presses for each slider")
    parser.add_argument("--density", type=int, default=1, help="2 for a dense screen")
    parser.add_argument("--only", nargs="+", choices=EXPLORERS, default=list(EXPLORERS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        shutil.copy(HERE / "slider_baselines.py", folder)
        with Lab.start(Path(folder)) as lab:
            rows = [
                measure(lab, browser, n, options.presses, options.density) for n in options.only
            ]
    print("| Explorer | Slider | Key press to picture (ms) | `interact` (ms) | Times faster |")
    print("|---|---|---|---|---|")
    print("\n".join(row for each, _ in rows for row in each))
    print(
        "\n| Explorer | First picture (ms) | With every import in its cell (ms) "
        "| Settles, median (worst) of 5 drags (ms) | Blank frames "
        "| Step with 100 points (ms) | With 100,000 (ms) |"
    )
    print("|---|---|---|---|---|---|---|")
    print("\n".join(row for _, row in rows))


if __name__ == "__main__":
    main()
