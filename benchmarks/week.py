"""Time an instructor's week, as whole commands, for classes of made-up students.

    python benchmarks/week.py [--students 300 3000] [--lesson 02_cost]

Each class arrives as a Blackboard download with a due date and a late policy in force. A third of
the work is wrong and a tenth is late. Grading is needed for the rest, but is timed elsewhere.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from random import Random

import nbformat

from descentlab_course.building.init import init_course
from descentlab_course.course import Course
from descentlab_course.demo.answers import made_up_submission
from descentlab_course.grading import database

DISTINCT = 300  # making a notebook takes longer than collecting it, so larger classes repeat them


def run(course: Course, *arguments: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "descentlab_course", *arguments]
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"descentlab {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def make_class(course: Course, lesson: str, students: int) -> None:
    rng = Random(0)
    notebooks = [
        nbformat.writes(made_up_submission(course, lesson, rng, n % 3 == 0))
        for n in range(min(students, DISTINCT))
    ]
    rows = [["Last Name", "First Name", "Username", f"{lesson} [Total Pts: 100 Score] |1"]]
    with zipfile.ZipFile(course.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for n in range(students):
            stem = f"{lesson}_user{n}_attempt_2026-03-0{6 if n % 10 == 0 else 5}-12-00-00"
            download.writestr(f"{stem}.txt", f"Name: Made-up Student{n} (user{n})\n")
            download.writestr(f"{stem}_{lesson}.ipynb", notebooks[n % DISTINCT])
            rows.append([f"Student{n}", "Made-up", f"user{n}", ""])
    with (course.root / "sheet.csv").open("w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows(rows)


def mark_written_answers(course: Course) -> None:
    with database.connect(course) as db:
        unmarked = database.GRADE.c.auto_score.is_(None)
        db.execute(
            database.GRADE.update().where(unmarked).values(manual_score=1, needs_manual_grade=False)
        )


def week(lesson: str, students: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        course = init_course(Path(folder, "course"), [lesson])
        make_class(course, lesson, students)
        run(course, "due", lesson, "2026-03-05 17:00", "--zone", "Europe/London", "--rate", "10%")
        seconds = {"collect": run(course, "collect", lesson, "download.zip")}
        run(course, "grade", lesson)
        mark_written_answers(course)
        seconds["report"] = run(course, "report", lesson)
        seconds["export --out"] = run(course, "export", lesson, "--out", "marks.csv")
        seconds["export --into"] = run(course, "export", lesson, "--into", "sheet.csv", "--scale")
        seconds["feedback"] = run(course, "feedback", lesson)

        with (course.root / "sheet.csv").open(encoding="utf-8", newline="") as sheet:
            marks = sum(bool(row[-1]) for row in list(csv.reader(sheet))[1:])
        pages = len(list(course.root.glob(f"feedback/*/{lesson}/*.html")))
        if not marks == pages == students:
            sys.exit(f"{students} students got {marks} marks and {pages} feedback pages.")
        seconds["due"] = run(course, "due", lesson, "--rate", "5%")
        seconds["extend"] = run(course, "extend", lesson, "user0", "2 days")
        seconds["received"] = run(course, "received", lesson, "user1", "2026-03-05 09:00")
        seconds["identify"] = run(course, "identify", "user2", "12345")
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--lesson", default="02_cost")
    options = parser.parse_args()
    weeks = {students: week(options.lesson, students) for students in options.students}
    print("| Command |", *(f"{students:,} students |" for students in weeks))
    print("|---|" + "---|" * len(weeks))
    for command in weeks[options.students[0]]:
        cells = (
            f"{s[command]:.2f} s ({1000 * s[command] / n:.1f} ms each) |" for n, s in weeks.items()
        )
        print(f"| `{command}` |", *cells)


if __name__ == "__main__":
    main()
