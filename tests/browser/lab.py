"""A real JupyterLab in a real Chromium, for tests, benchmarks and screenshots.

    with chromium() as browser, Lab.start(folder) as lab:
        notebook = lab.new_notebook(browser, ["print(1)"])
        notebook.run(0)

Tests under tests/browser get `browser` and `lab` as fixtures.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
import pytest
from playwright.sync_api import Browser, Locator, Page, sync_playwright

PATIENCE = 90  # seconds; generous, because the machine may be busy

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},  # follow the page's color_scheme
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
}
_NOTEBOOK = "window.jupyterapp.shell.currentWidget"


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH. Without one a test is skipped, except in CI, where it fails."""
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


@dataclass(frozen=True)
class Lab:
    """A JupyterLab server on the loopback address, which sees none of the user's own settings."""

    folder: Path
    url: str
    token: str

    @classmethod
    @contextmanager
    def start(cls, folder: Path, *options: str) -> Iterator["Lab"]:
        """Serve the folder, which is also the server's working directory."""
        with tempfile.TemporaryDirectory() as name:
            home, token = Path(name), secrets.token_hex(16)
            command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
            command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
            command += ["--LabApp.extension_manager=readonly", *options]
            with (home / "log").open("wb") as log:
                server = subprocess.Popen(
                    command, cwd=folder, env=_environment(home, token), stdout=log, stderr=log
                )
            try:
                yield cls(folder, _address(server, home), token)
            finally:
                server.terminate()
                try:
                    server.wait(PATIENCE)
                finally:
                    server.kill()

    def page(self, browser: Browser, path: str = "lab", **context: Any) -> Page:
        """A fresh tab at a path of the server. `context` is for Playwright's `new_context`."""
        context.setdefault("viewport", {"width": 1280, "height": 800})
        page = browser.new_page(**context)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{self.url}{path}?token={self.token}")
        return page

    def open(self, browser: Browser, path: str, **context: Any) -> "Notebook":
        """The notebook at a path within the folder, once its kernel is ready."""
        where = f"lab/workspaces/{secrets.token_hex(4)}/tree/{quote(path)}"
        notebook = Notebook(self.page(browser, where, **context), self.folder / path)
        notebook.wait_for_kernel()
        return notebook

    def new_notebook(self, browser: Browser, cells: Sequence[str], **context: Any) -> "Notebook":
        """Open a new notebook that has these code cells."""
        name = f"notebook-{secrets.token_hex(4)}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        content = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
            metadata={"kernelspec": kernel},
        )
        nbformat.write(content, self.folder / name)
        return self.open(browser, name, **context)


@dataclass(frozen=True)
class Notebook:
    """An open notebook. A cell is named by its position or by its id."""

    page: Page
    path: Path

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(
            "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            "?.status === 'idle'"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def index(self, cell: int | str) -> int:
        if isinstance(cell, int):
            return cell
        ids: list[str] = self.page.evaluate(f"{_NOTEBOOK}.content.widgets.map(c => c.model.id)")
        return ids.index(cell)

    def cell(self, cell: int | str) -> Locator:
        return self.page.locator(".jp-Notebook .jp-Cell").nth(self.index(cell))

    def output(self, cell: int | str) -> Locator:
        return self.cell(cell).locator(".jp-OutputArea")

    def run(self, cell: int | str, source: str | None = None) -> Locator:
        """Run the cell, with new source if given, and wait for it to end. Gives its output."""
        self.page.evaluate(
            f"""async ([index, source]) => {{
                const notebook = {_NOTEBOOK}.content;
                notebook.activeCellIndex = index;
                notebook.deselectAll();
                if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
                await window.jupyterapp.commands.execute('notebook:run-cell');
            }}""",
            [self.index(cell), source],
        )
        return self.output(cell)

    def fill_blanks(self, cell: int | str, answers: Sequence[str]) -> None:
        """Select each ____ that ends a line, in turn, and type over it."""
        for answer in answers:
            line = self.cell(cell).locator(".cm-line", has_text="____").first
            line.click()
            self.page.keyboard.press("End")
            for _ in "____":
                self.page.keyboard.press("Shift+ArrowLeft")
            self.page.keyboard.type(answer)

    def command(self, name: str) -> None:
        """Run one of JupyterLab's commands, such as docmanager:save."""
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)

    def close(self) -> None:
        """Stop the kernel and close the tab."""
        self.page.evaluate(f"{_NOTEBOOK}.sessionContext.shutdown()")
        self.page.close()


def _environment(home: Path, token: str) -> dict[str, str]:
    for name, settings in _SETTINGS.items():
        file = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings), encoding="utf-8")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "NBGRADER"))}
    return kept | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}",
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
    }


def _address(server: "subprocess.Popen[bytes]", home: Path) -> str:
    """Where the server listens, from the file that it writes once it has a port."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        log = (home / "log").read_text(encoding="utf-8", errors="replace")
        if "is running at" in log:
            for file in home.glob("runtime/jpserver-*.json"):
                if (text := file.read_text(encoding="utf-8")).rstrip().endswith("}"):
                    return str(json.loads(text)["url"])
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")
