"""`descentlab grade` against `nbgrader autograde`, as whole commands on the same made-up class.

    python benchmarks/grading.py                      # 200 submissions of 02_cost
    python benchmarks/grading.py --sample 0           # ... with nbgrader timed on all 200
    python benchmarks/grading.py --students 30 --sample 0
    python benchmarks/grading.py --lesson all --sample 15
    python benchmarks/grading.py --scale 300 3000     # time for each, and peak memory

A third of the submissions are wrong. nbgrader runs with its default configuration. When it is
timed on a sample,
its start-up is measured apart and counted once, so as not to flatter the ratio.
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from descentlab_course import shipped
from descentlab_course.building.init import init_course
from descentlab_course.course import CONFIG_FILE, Course
from descentlab_course.demo.answers import made_up_submission
from descentlab_course.gradebook import load_results

GRADE = [sys.executable, "-m", "descentlab_course", "grade"]
NBGRADER = [sys.executable, "-m", "nbgrader"]


def make_class(folder: Path, lesson: str, size: int) -> Course:
    course, rng = init_course(folder, [lesson]), Random(1)
    seen: set[str] = set()
    while len(seen) < size:
        notebook = made_up_submission(course, lesson, rng, wrong=len(seen) % 3 == 2)
        code = "".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        if code not in seen:
            submitted = course.submitted(f"made-up-{len(seen):05}", lesson)
            submitted.mkdir(parents=True)
            (submitted / f"{lesson}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
            seen.add(code)
    return course


def timed(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
    return time.perf_counter() - start


def scores(course: Course, lesson: str) -> dict[str, list[float | None]]:
    graded = (result for result in load_results(course, lesson) if result.score is not None)
    return {result.student: [mark.score for mark in result.marks] for result in graded}


def compare(folder: Path, lesson: str, size: int, sample: int) -> str:
    ours, stock = make_class(folder / "ours", lesson, size), folder / "stock"
    shutil.copytree(ours.source("."), stock / "source")
    for student in sorted((ours.root / "submitted").iterdir())[:sample]:
        shutil.copytree(student, stock / "submitted" / student.name)
    (stock / CONFIG_FILE).touch()
    timed([*NBGRADER, "generate_assignment", lesson], stock)

    our_time = timed(GRADE, ours.root)
    stock_time = timed([*NBGRADER, "autograde", lesson], stock)
    if sample < size:
        start_up = timed([*NBGRADER, "autograde", lesson], stock)  # it now skips everyone
        stock_time = start_up + (stock_time - start_up) * size / sample
    expected, got = scores(Course.open(stock), lesson), scores(ours, lesson)
    differ = [student for student in expected if expected[student] != got.get(student)]
    if differ or (len(expected), len(got)) != (sample, size):
        sys.exit(f"{lesson}: graded {len(got)} and {len(expected)}; scores differ for {differ}")
    return (
        f"| {lesson} | {size} | {our_time:.1f} s | {1000 * our_time / size:.0f} ms "
        f"| {1000 * stock_time / size:.0f} ms | {stock_time / our_time:.1f} | {sample} |"
    )


def scale(folder: Path, lesson: str, size: int) -> str:
    """Memory is the proportional set size of the whole process tree, so shared pages count once."""
    course = make_class(folder, lesson, size)
    start, peak = time.perf_counter(), 0
    with psutil.Popen(GRADE, cwd=folder, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            total = 0
            for process in (grader, *grader.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    total += process.memory_full_info().pss
            peak = max(peak, total)
            time.sleep(0.2)
    seconds = time.perf_counter() - start
    if len(scores(course, lesson)) != size:
        sys.exit(f"Not all of the {size} submissions were graded.")
    again = timed(GRADE, folder)
    each = 1000 * seconds / size
    return f"| {size} | {seconds:.1f} s | {each:.1f} ms | {peak / 1e6:.0f} MB | {again:.1f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--lesson", default="02_cost", choices=[*shipped.lessons(), "all"])
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, default=60, help="how many nbgrader grades; 0 is all")
    parser.add_argument("--scale", type=int, nargs="+", metavar="SIZE")
    args = parser.parse_args()
    lessons = shipped.lessons() if args.lesson == "all" else [args.lesson]
    if args.scale:
        print(
            "| Submissions | Whole command | Each | Peak memory | Second run |\n" + "|---" * 5 + "|"
        )
    else:
        print(
            "| Lesson | Submissions | Whole command | Each | nbgrader, each | Times as fast ",
            end="",
        )
        print("| Graded by both, with equal scores |\n" + "|---" * 7 + "|")
    for lesson in lessons:
        for size in args.scale or [args.students]:
            with tempfile.TemporaryDirectory() as name:
                if args.scale:
                    print(scale(Path(name), lesson, size), flush=True)
                else:
                    print(
                        compare(Path(name), lesson, size, min(args.sample or size, size)),
                        flush=True,
                    )


if __name__ == "__main__":
    main()
