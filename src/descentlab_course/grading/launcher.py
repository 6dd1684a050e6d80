"""Starts and ends students' processes. Light to import, so that warming up can begin early."""

import contextlib
import os
import pickle
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

import psutil

from descentlab_course.errors import CourseError
from descentlab_course.grading.child.confine import Policy

# macOS has fork, but its system libraries do not survive it.
CAN_FORK = sys.platform == "linux"
PASSED_ON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "PYTHONHOME", "TZ")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass
class Process:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]

    def kill(self) -> None:
        """End it, with anything that trusted code has started."""
        if CAN_FORK:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(OSError):
                    kill(self.pid, signal.SIGKILL)
            return
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self.pid)
            for member in (*process.children(recursive=True), process):
                with contextlib.suppress(psutil.Error):
                    member.kill()

    def close(self) -> None:
        self.kill()
        for stream in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                stream.close()


class Launcher:
    """Owns the warm processes, and the folder that holds every scratch folder."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="descentlab-", ignore_cleanup_errors=True)
        self.folder = Path(self._folder.name).resolve()
        self._warm: dict[str, _Warm] = {}
        self._lock = threading.Lock()
        self._preload: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()
        _remove(self._folder)

    def warm_up(self, mode: str = "plain") -> None:
        """Notebooks that plot get their own warm process, as matplotlib slows every fork."""
        with self._lock:
            if CAN_FORK and mode not in self._warm:
                ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
                with theirs:
                    server = self._python(mode, theirs.fileno(), subprocess.DEVNULL)
                self._warm[mode] = _Warm(server, ours)

    def preload(self, modules: list[str]) -> None:
        """Have these ready in later children. They must come from the instructor's code."""
        self._preload = list(dict.fromkeys(self._preload + modules))

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True)
        try:
            yield Path(folder.name)
        finally:
            _remove(folder)

    @contextlib.contextmanager
    def process(self, policy: Policy, scratch: Path, plots: bool) -> Iterator[Process]:
        """A process that is shut in and has run nothing yet."""
        mode = "plots" if plots else "plain"
        with contextlib.ExitStack() as stack:
            if CAN_FORK:
                self.warm_up(mode)
                process = self._warm[mode].fork(policy, self._preload)
                stack.callback(self._warm[mode].finished.append, process.pid)
            else:
                started = self._python(mode, subprocess.PIPE, subprocess.PIPE)
                assert started.stdin and started.stdout
                process = Process(started.pid, started.stdin, started.stdout)
                stack.callback(started.wait)
            stack.callback(process.close)
            with contextlib.suppress(OSError):
                pickle.dump(str(scratch), process.requests)
                process.requests.flush()
            if (greeting := process.replies.readline()) != b"ready\n":
                cause = greeting.decode(errors="replace").strip() or "it ended at once"
                raise CourseError(f"A process for students' code could not be set up: {cause}.")
            yield process

    def _python(self, mode: str, stdin: int, stdout: int) -> "subprocess.Popen[bytes]":
        home = str(self.folder)
        environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        environment |= dict.fromkeys(ONE_THREAD, "1")
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home)
        extra = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        environment |= {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "PYTHONPATH": os.pathsep.join(str(Path(path).resolve()) for path in extra),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "2",  # or each thread reserves 64 MB of the memory limit
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "NBGRADER_EXECUTION": "autograde",
        }
        options = ["-P", "-B"] if sys.dont_write_bytecode else ["-P"]
        start = "fork" if CAN_FORK else "spawn"
        return subprocess.Popen(
            [sys.executable, *options, "-m", "descentlab_course.grading.child", start, mode, home],
            stdin=stdin,
            stdout=stdout,
            cwd=home,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the grader, which then ends the rest
        )


class _Warm:
    def __init__(self, server: "subprocess.Popen[bytes]", channel: socket.socket) -> None:
        self.server, self.channel = server, channel
        self.lock = threading.Lock()
        self.finished: list[int] = []
        self.preloaded = 0

    def fork(self, policy: Policy, preload: list[str]) -> Process:
        ours, theirs = socket.socketpair()
        with self.lock, ours, theirs:
            finished = [self.finished.pop() for _ in range(len(self.finished))]
            message = pickle.dumps((policy, preload[self.preloaded :], finished))
            self.preloaded = len(preload)
            try:
                socket.send_fds(self.channel, [message], [theirs.fileno()])
                pid = int(self.channel.recv(32))
            except (OSError, ValueError):
                raise CourseError("The process that starts students' code has ended.") from None
            return Process(pid, ours.makefile("wb"), ours.makefile("rb"))

    def close(self) -> None:
        self.channel.close()
        if not self.preloaded and not self.finished:
            self.server.kill()  # nothing was graded, so do not wait for it to warm up
        self.server.wait()


def _remove(folder: "tempfile.TemporaryDirectory[str]") -> None:
    try:
        folder.cleanup()
    except RecursionError:  # folders nested deeper than shutil can follow
        subprocess.run(["rm", "-rf", "--", folder.name], check=False)
