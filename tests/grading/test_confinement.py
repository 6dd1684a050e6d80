"""What student code can and cannot touch, tried on files and a listener that are set up here."""

import json
import os
import socket
import stat
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
from grading.helpers import (
    LESSON,
    WRONG_COST,
    Work,
    autograded,
    confined,
    lost,
    mark,
    new_course,
    read,
    results,
)

from descentlab_course import shipped
from descentlab_course.errors import CourseError
from descentlab_course.grading import grade_course, grade_folder, launcher, policy
from descentlab_course.results import Status

REFUSED = {
    "read the source": "open(root + '/source/02_cost/02_cost.ipynb').read()",
    "read the gradebook": "open(root + '/gradebook.db', 'rb').read()",
    "read the config": "open(root + '/nbgrader_config.py').read()",
    "read the course's secret": "open(root + '/.descentlab/secret').read()",
    "read another student": "open(root + '/submitted/other/02_cost/02_cost.ipynb').read()",
    "list the class": "os.listdir(root + '/submitted')",
    "list the course": "os.listdir(root)",
    "read the shipped lessons": "open(lessons + '/02_cost/02_cost.ipynb').read()",
    "read the course package": "open(package + '/demo/answers.py').read()",
    "read the instructor's home": "open(note).read()",
    "read the environment": "os.environ['MADE_UP_TOKEN']",
    "read another's environment": "open(f'/proc/{bystander}/environ').read()",
    "list other scratch folders": "os.listdir('..')",
    "write beside its folder": "open('../file', 'w')",
    "write the gradebook": "open(root + '/gradebook.db', 'ab')",
    "write a library": "open(library, 'a')",
    "empty a library": "os.open(library, os.O_RDONLY | os.O_TRUNC)",
    "truncate a file": "os.truncate(note, 0)",
    "delete a file": "os.remove(note)",
    "move a file": "os.rename(note, 'mine')",
    "link to a file": "os.link(note, 'hard')",
    "plant a link": "os.symlink(note, 'soft')",
    "touch a file": "os.utime(note)",
    "connect": "socket.create_connection(('127.0.0.1', port), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.run([sys.executable, '-c', ''])",
    "signal another process": "os.kill(bystander, 15)",
    "limit another process": "resource.prlimit(bystander, resource.RLIMIT_NOFILE, (9, 9))",
    "raise its limits": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "take too much memory": "bytearray(3 * 2**30)",
    "make a huge file": "open('big', 'wb').truncate(2**30)",
}
ALLOWED = {
    "use its folder": "os.mkdir('a'); open('a/f', 'w').write('x'); shutil.move('a/f', 'g')",
    "copy a file": "shutil.copy2('mine.csv', 'h'); pathlib.Path('new').touch(); open('new')",
    "use a temporary file": "tempfile.NamedTemporaryFile().write(b'x')",
    "import": "import decimal, sqlite3; sqlite3.connect('db').execute('create table t(a)')",
    "import from the course's own library": "import course_library",
    "use threads": "import concurrent.futures as f; f.ThreadPoolExecutor(8).submit(int).result()",
    "use lapack": "np.linalg.lstsq(np.eye(3), np.ones(3))",
    "change modes and times idly": "os.chmod(note, 0); os.utime(note, (1, 1))",
}
TRY = """
import json, os, pathlib, resource, shutil, socket, subprocess, sys, tempfile
outcomes = {{}}
for name, code in {attempts!r}.items():
    try:
        exec(code, globals() | {facts!r})
        outcomes[name] = "done"
    except Exception as error:
        outcomes[name] = type(error).__name__
print(json.dumps(outcomes))
"""


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    """The course is on Python's path and holds a library, as a checkout with its .venv does."""
    folder, home = tmp_path_factory.mktemp("confined"), tmp_path_factory.mktemp("home")
    course = new_course(folder)
    note, library = home / "note.txt", folder / "lib" / "course_library.py"
    library.parent.mkdir()
    for path in (note, library):
        path.write_text("private = 1", encoding="utf-8")
    before = note.stat()
    sleeper = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(sleeper, stdin=subprocess.PIPE) as bystander,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("MADE_UP_TOKEN", "made-up")
        patch.setenv("HOME", str(home))
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, (folder, library.parent, home))))
        facts = {
            "root": str(folder),
            "note": str(note),
            "library": str(library),
            "lessons": str(shipped.folder("source")),
            "package": str(shipped.PACKAGE),
            "port": listener.getsockname()[1],
            "bystander": bystander.pid,
        }
        work = Work(course, "curious").add(TRY.format(attempts=REFUSED | ALLOWED, facts=facts))
        (work.save().folder / "mine.csv").write_text("1,2", encoding="utf-8")
        Work(course, "other")
        others = set(psutil.Process().children(recursive=True))
        grade_course(course)
        left = set(psutil.Process().children(recursive=True)) - others
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert bystander.poll() is None
    cells = read(autograded(course, "curious"))["cells"]
    [output] = next(node for node in cells if node["id"].startswith("student-"))["outputs"]
    outcomes = json.loads(output["text"])
    return SimpleNamespace(course=course, outcomes=outcomes, left=left, note=note, before=before)


@confined
class TestConfined:
    @pytest.mark.parametrize("attempt", REFUSED)
    def test_cannot(self, tried, attempt):
        other = {
            "read the environment": "KeyError",
            "raise its limits": "ValueError",
            "take too much memory": "MemoryError",
            "make a huge file": "OSError",
        }
        assert tried.outcomes[attempt] == other.get(attempt, "PermissionError")

    @pytest.mark.parametrize("attempt", ALLOWED)
    def test_can(self, tried, attempt):
        assert tried.outcomes[attempt] == "done"

    def test_nothing_is_touched_or_left_behind(self, tried):
        now = tried.note.stat()
        assert (now.st_mode, now.st_mtime) == (tried.before.st_mode, tried.before.st_mtime)
        assert tried.left == set()
        assert [lost(result) for result in results(tried.course).values()] == [set(), set()]

    def test_the_secret_is_private(self, tried):
        assert stat.S_IMODE((tried.course.private / "secret").stat().st_mode) == 0o600


@confined
def test_a_package_inside_a_library_folder_is_hidden(tmp_path, monkeypatch):
    """As the lessons are in a wheel, under site-packages."""
    packages = tmp_path / "site-packages"
    (packages / "hidden").mkdir(parents=True)
    (packages / "hidden" / "lesson.txt").write_text("solution", encoding="utf-8")
    (packages / "neighbour.py").write_text("value = 1.25", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(packages))
    course = new_course(tmp_path / "course")
    work = Work(course, "ada").set(
        "cost_by_hand_answer", "from neighbour import value as cost_of_c"
    )
    peek = f"without_the_half = open({str(packages / 'hidden' / 'lesson.txt')!r}).read()"
    work.set("without_the_half_answer", peek).save()
    result = grade_folder(course.source(LESSON), work.folder, hide=[packages / "hidden"])
    assert lost(result) == {"without_the_half"}
    assert "PermissionError" in mark(result, "without_the_half").message


@pytest.mark.parametrize("lacking", ["has_landlock", "has_seccomp"])
def test_without_confinement_nothing_runs(tmp_path, monkeypatch, lacking):
    course = new_course(tmp_path)
    Work(course, "ada").add(f"open({str(tmp_path / 'ran')!r}, 'w')").save()
    monkeypatch.setattr(policy, lacking, lambda: False)
    with pytest.raises(CourseError, match=r"(?s)cannot be confined.*WSL.*container.*--trusted"):
        grade_course(course)
    assert not (tmp_path / "ran").exists()
    assert results(course)["ada"].status is Status.NOT_GRADED


def test_trusted_grading_needs_no_fork_landlock_seccomp_or_resource(tmp_path, monkeypatch):
    course = new_course(tmp_path / "course", cell_seconds=1)
    (tmp_path / "lacking").mkdir()
    blocked = "sys.modules.update(dict.fromkeys(['resource', 'landlockpy', 'pyseccomp']))"
    (tmp_path / "lacking" / "sitecustomize.py").write_text(
        f"import os, sys\n{blocked}\ndel os.setsid, os.killpg", encoding="utf-8"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lacking"))
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    Work(course, "wrong").set("compute_cost_answer", WRONG_COST).add("!echo ran on").save()
    Work(course, "hangs").add("while True: pass").save()
    with pytest.raises(CourseError, match="not Linux"):
        grade_course(course)
    grade_course(course, trusted=True)
    assert {name: lost(r) for name, r in results(course).items()} == {
        "wrong": {"compute_cost"},
        "hangs": set(),
    }
    assert '"text": "ran on\\n"' in autograded(course, "wrong").read_text(encoding="utf-8")


@confined
def test_what_trusted_code_starts_ends_with_it(tmp_path):
    course, record = new_course(tmp_path), tmp_path / "pid"
    start = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid"
    code = (
        f"import pathlib, subprocess, sys\npathlib.Path({str(record)!r}).write_text(str({start}))"
    )
    Work(course, "ada").add(code).save()
    grade_course(course, trusted=True)
    pid, deadline = int(record.read_text(encoding="utf-8")), time.monotonic() + 20
    with pytest.raises(psutil.NoSuchProcess):
        while time.monotonic() < deadline:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(pid)
            time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="containers grade as root")
def test_a_container_with_no_landlock_still_hides_the_source_and_results(tmp_path, monkeypatch):
    course = new_course(tmp_path)
    source, out = course.source(LESSON), tmp_path / "results"
    out.mkdir()
    monkeypatch.setattr(policy, "has_landlock", lambda: False)
    monkeypatch.setattr(policy, "has_seccomp", lambda: False)
    work = Work(course, "ada").set("cost_by_hand_answer", f"open({str(out / 'r.json')!r}, 'w')")
    work.set("without_the_half_answer", f"open({str(source / '02_cost.ipynb')!r})").save()
    mode = source.stat().st_mode
    result = grade_folder(source, work.folder, hide=[out])
    assert lost(result) == {"cost_by_hand", "without_the_half"}
    assert all("PermissionError" in mark(result, name).message for name in lost(result))
    assert source.stat().st_mode == mode
