"""Made-up downloads and grade sheets, laid out as each platform lays them out."""

import csv
import io
import zipfile
from contextlib import chdir

import nbformat
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from descentlab_course.cli import main

LESSON, NEXT = "02_cost", "03_gradient"
NOTEBOOK = f"{LESSON}.ipynb"


def cell(make, name, source, points=None, solution=False):
    flags = {"grade": points is not None, "solution": solution, "locked": not solution}
    metadata = {"grade_id": name, "schema_version": 3, "task": False, **flags}
    metadata |= {} if points is None else {"points": points}
    return make(source, id=name, metadata={"nbgrader": metadata})


def small_lesson(score=10, by="", written=False):
    """A plain nbgrader notebook that earns 0, 2.5, 7.5 or 10 of its 10 automatic points."""
    answer = f"small = {score in (2.5, 10)}\nlarge = {score >= 7.5}\n# {by}"
    cells = [
        cell(new_code_cell, "answer", answer, solution=True),
        cell(new_code_cell, "small", "assert small", 2.5),
        cell(new_code_cell, "large", "assert large", 7.5),
    ]
    if written:
        cells.append(cell(new_markdown_cell, "written", "Because.", 2, solution=True))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def zip_bytes(files, date=(2026, 3, 9, 12, 0, 0)):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, date), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def download(course, files, day=9):
    path = course.root.parent / f"download-{day}.zip"
    path.write_bytes(zip_bytes(files, (2026, 3, day, 12, 0, 0)))
    return path


def as_csv(rows, **form):
    text = io.StringIO()
    csv.writer(text, **form).writerows(rows)
    return text.getvalue()


def save(course, rows, name="sheet.csv", encoding="utf-8", **form):
    path = course.root / name
    path.write_bytes(as_csv(rows, **form).encode(encoding))
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def moodle_file(name, number, file=NOTEBOOK):
    return f"{name}_{number}_assignsubmission_file/{file}"


def blackboard_file(user, time="2026-03-05-10-00-00", file=NOTEBOOK):
    return f"Lesson_2_{user}_attempt_{time}" + (f"_{file}" if file else ".txt")


def blackboard_attempt(user, content, time="2026-03-05-10-00-00", name="Made Up"):
    receipt = f"Name: {name} ({user})\r\nAssignment: Lesson_2\r\n"
    return {blackboard_file(user, time): content, blackboard_file(user, time, ""): receipt}


def brightspace_file(name, number, time="Mar 5, 2026 905 AM", file=NOTEBOOK):
    return f"{number}-777 - {name} - {time} - {file}"


def canvas_sheet(people, points="10.00"):
    """Each person is (last name, first name, id), and perhaps the mark that is there already."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*header, "Quiz (11)", "Lesson 2: Cost (12)", "Current Score (2026)"],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", "5.00", points, "(read only)"],
    ]
    for last, first, number, *mark in people:
        about = [f"{last}, {first}", number, f"00{number}", f"u{number}", "A"]
        rows.append([*about, "4.50", *(mark or [""]), "90.00"])
    return rows


def moodle_sheet(people, points="10.00"):
    """Each person is (name, participant number, email address), and perhaps a time."""
    header = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
    header += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
    rows = [[*header, "Feedback comments"]]
    for name, number, email, *time in people:
        about = [f"Participant {number}", name, email, "Submitted for grading"]
        time = time or ["Thursday, 5 March 2026, 9:05 AM"]
        rows.append([*about, "", points, "Yes", *time, "-", 'Line one,\n"two"'])
    return rows


def blackboard_sheet(people):
    """Each person is (last name, first name, user name)."""
    header = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
    header += ["Total [Total Pts: up to 15 Score] |100", "Quiz [Total Pts: 5 Score] |101"]
    rows = [[*header, "02_cost [Total Pts: 10 Score] |102"]]
    return rows + [[*person, "", "Yes", "4.50", "4.50", "Needs Grading"] for person in people]


def brightspace_sheet(people):
    """Each person is (last name, first name, OrgDefinedId)."""
    header = ["OrgDefinedId", "Last Name", "First Name", "Quiz Points Grade <Numeric MaxPoints:5>"]
    header += ["Cost Points Grade <Numeric MaxPoints:10 Weight:20>", "End-of-Line Indicator"]
    return [header] + [[f"#{key}", last, first, "4.5", "", "#"] for last, first, key in people]


def run(course, *arguments, status=0):
    with chdir(course.root):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def work(course, lesson=LESSON):
    """Each student's notebook for a lesson, as text."""
    paths = course.root.glob(f"submitted/*/{lesson}/{lesson}.ipynb")
    return {path.parts[-3]: path.read_text(encoding="utf-8") for path in paths}


def snapshot(course):
    paths = [p for top in ("submitted", "attempts") for p in (course.root / top).rglob("*")]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()}


def kept(course):
    return {path.read_bytes() for path in (course.root / "attempts").rglob("*") if path.is_file()}
