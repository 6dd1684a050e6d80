"""Time the commands and functions that no other benchmark covers, at usual and tenfold sizes."""

import io
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np

from descentlab import data, diagnose, draw, drawn, explore, maths, progress

COMMAND = str(Path(sys.executable).with_name("descentlab"))
LESSON = "02_cost"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        with redirect_stdout(io.StringIO()):
            work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(folder: Path, *line: str) -> Callable[[], object]:
    return partial(subprocess.run, line, cwd=folder, check=True, capture_output=True)


def until_link(folder: Path) -> None:
    line = [COMMAND, "start", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as lab:
        assert lab.stdout
        next(text for text in lab.stdout if b"http://" in text)
        lab.terminate()


def commands(folder: Path) -> dict[str, list[float]]:
    """Those that take lessons run on one, and then on ten: ours and a copy."""
    found = {
        "import descentlab": [seconds(command(folder, sys.executable, "-cimport descentlab"), 5)],
        "--help": [seconds(command(folder, COMMAND, "--help"), 5)],
        "start": [seconds(partial(until_link, folder))],
        "init": [seconds(command(folder, COMMAND, "init", "course"))],
        "demo": [seconds(command(folder, COMMAND, "demo", "demo"))],
    }
    course = folder / "course"
    shutil.copytree(course / "source" / LESSON, course / "source" / "10_again")
    for name in ("build", "handout"):
        found[name] = [seconds(command(course, COMMAND, name, *some)) for some in ([LESSON], [])]
    return found | {"gradescope": [seconds(command(course, COMMAND, "gradescope", LESSON))]}


def predict(x: np.ndarray, w: float, b: float) -> list[float]:
    return [w * value + b for value in x]


def functions(m: int) -> dict[str, float]:
    """m examples, and m steps."""
    rng = np.random.default_rng(m)
    x = rng.uniform(0, 8, m)
    y = 5 * x + rng.normal(2, 5, m)
    history = maths.descend(x, y, 0, 20, 0.02, m)
    costs = [maths.cost(x, y, *pair) for pair in history]
    side = np.linspace(0, 10, round(m**0.5))
    calls = [
        partial(maths.cost, x, y, 1, 2),
        partial(maths.gradient, x, y, 1, 2),
        partial(maths.optimum, x, y),
        partial(maths.stability_limit, x),
        partial(maths.descend, x, y, 0, 0, 0.02, m),
        partial(diagnose, predict, cases=drawn(sizes=[m])),
        partial(progress, LESSON),
        *(partial(load) for load in (data.marks, data.houses, data.penguins, data.anscombe)),
        partial(data.personal, m),
        partial(draw.points, x, y),
        partial(draw.lines, x, y, {"a": (5, 2), "b": (3, 9)}),
        partial(draw.slope, 2, 1),
        partial(draw.grid, x, y, side, side, (5, 2)),
        partial(draw.secants, x, y, 3, 5, gaps=[2, 1]),
        partial(draw.paths, x, y, {"run": history}),
        partial(draw.run, x, y, history),
        partial(draw.curves, {"run": costs}),
        partial(draw.residuals, x, y, 5 * x),
        partial(draw.fits, {"a": (x, y), "b": (y, x)}),
        *(partial(getattr(explore, name), x, y) for name in explore.__all__ if name.islower()),
    ]
    return {f"{c.func.__module__.split('.')[1]}: {c.func.__name__}": seconds(c, 3) for c in calls}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("| Command | Seconds | With ten lessons |\n|---|---|---|")
        for name, times in commands(Path(folder)).items():
            print(f"| `{name}` | {' | '.join(f'{t:.2f}' for t in times)} |")
    usual, tenfold = functions(100), functions(1000)
    print("\n| Function | 100 examples (ms) | 1,000 (ms) |\n|---|---|---|")
    for name in usual:
        print(f"| {name} | {1000 * usual[name]:.3g} | {1000 * tenfold[name]:.3g} |")


if __name__ == "__main__":
    main()
