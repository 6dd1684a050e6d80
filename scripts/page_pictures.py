"""Remake docs/images/feedback.png and report.png from the demo. It needs Chromium."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PAGES = {"feedback": "feedback/made-up-02/02_cost/02_cost.html", "report": "reports/02_cost.html"}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "descentlab_course", "demo", folder], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 860, "height": 1080})
        IMAGES.mkdir(exist_ok=True)
        for name, path in PAGES.items():
            page.goto(Path(folder, path).as_uri())
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
