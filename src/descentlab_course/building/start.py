"""`descentlab start`: the learner's own folder of lessons, and JupyterLab open on it."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from descentlab_course import shipped
from descentlab_course.course import notebooks_in, title_of

TEMPLATES = Path(__file__).with_name("templates")
START_PAGE = "start.ipynb"
WALKTHROUGHS = "walkthroughs"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def copy_lessons(folder: Path) -> list[Path]:
    """Add whatever `folder` lacks, and return those files. A file that is there is left alone."""
    releases = [shipped.folder("release") / lesson for lesson in shipped.lessons()]
    files = {name: text.encode() for name, text in support_pages(releases, True).items()}
    for release in releases:
        name = f"{release.name}.ipynb"
        files[f"{release.name}/{name}"] = (release / name).read_bytes()
        files[f"{WALKTHROUGHS}/{name}"] = (shipped.folder("notebooks") / name).read_bytes()
    added = [folder / name for name in files if not os.path.lexists(folder / name)]
    for path in added:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(files[path.relative_to(folder).as_posix()])
    return added


def support_pages(lesson_folders: Iterable[Path], walkthroughs: bool = False) -> dict[str, str]:
    """The start page, the notation table and the glossary, which sit beside the lessons."""
    rows = [_row(path, walkthroughs) for folder in lesson_folders for path in notebooks_in(folder)]
    text = _template("start.md").replace("{lessons}", "\n".join(rows))
    before, code, after = text.split("```")
    cells = [
        new_markdown_cell(before.strip(), id="welcome"),
        new_code_cell(code.removeprefix("python").strip(), id="sliders"),
        new_markdown_cell(after.strip(), id="lessons"),
    ]
    page = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    pages = {name: _template(name) for name in ("notation.md", "glossary.md")}
    return {START_PAGE: nbformat.writes(page), **pages}


def open_lab(folder: Path, browser: bool, port: int) -> None:
    """Serve JupyterLab to this computer alone, behind a token, until it is interrupted."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # our kernel, not another Python's
    server = LabApp.initialize_server(
        argv=[
            "--ServerApp.ip=127.0.0.1",
            f"--ServerApp.port={port}",
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--ServerApp.open_browser={browser}",
            "--ServerApp.allow_root=True",
            "--ServerApp.log_level=ERROR",
            f"--LabApp.default_url=/lab/tree/{START_PAGE}",
            f"--IdentityProvider.token=t{secrets.token_hex(24)}",
        ]
    )
    server.identity_provider.token_generated = True  # so that the printed link carries it
    server.start()


def _row(path: Path, walkthrough: bool) -> str:
    """A lesson's line on the start page, from the heading of its first cell."""
    title = title_of(nbformat.read(path, as_version=4).cells, path.stem)
    row = f"- [{title}](<{path.parent.name}/{path.name}>)"
    return f"{row} · [walkthrough]({WALKTHROUGHS}/{path.name})" if walkthrough else row


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")
