"""Kills students' processes that pass a limit. Time spent waiting for a core does not count."""

import contextlib
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

from descentlab_course.grading.launcher import Process

TICK = 0.1
MOST_THREADS = 128
WALL_FACTOR, WALL_EXTRA = 10, 30  # the clock on the wall, in case nothing else shows progress
OUT_OF_MEMORY, OUT_OF_TIME = "it ran out of memory", "it ran for too long"


@dataclass(eq=False)
class Watch:
    process: Process
    step: tuple[int, float] | None = None  # a number that changes, and the seconds allowed
    cause: str = ""  # why it was killed
    used: float = 0.0  # in all its steps
    # The rest is the watchdog's own.
    seen: tuple[int, float] | None = None
    began: float = 0.0
    used_before: float = 0.0
    cpu: float = 0.0


class Watchdog:
    def __init__(self, memory_mb: int, disk_mb: int) -> None:
        self.memory_mb, self.disk_mb = memory_mb, disk_mb
        self._watches: set[Watch] = set()
        self._lock = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    def close(self) -> None:
        """Kill whatever still runs."""
        with self._lock:
            self.closed.set()
            for watch in self._watches:
                watch.process.kill()

    @contextlib.contextmanager
    def watching(self, process: Process) -> Iterator[Watch]:
        watch = Watch(process)
        with self._lock:
            self._watches.add(watch)
            if self.closed.is_set():
                process.kill()
        try:
            yield watch
        finally:
            with self._lock:
                self._watches.remove(watch)

    def _patrol(self) -> None:
        while not self.closed.wait(TICK):
            with self._lock:
                for watch in self._watches:
                    with contextlib.suppress(psutil.Error):
                        watch.cause = watch.cause or self._inspect(watch)
                    if watch.cause:
                        watch.process.kill()

    def _inspect(self, watch: Watch) -> str:
        process = psutil.Process(watch.process.pid)
        # On Windows a virtual environment's python is a launcher, with the real one below it.
        process = next(iter(process.children()), process) if psutil.WINDOWS else process
        with process.oneshot():
            cpu = sum(process.cpu_times()[:2])
            spent, watch.cpu = cpu - watch.cpu, cpu
            asleep = not spent and process.status() in (
                psutil.STATUS_SLEEPING,
                psutil.STATUS_STOPPED,
            )
            if process.memory_info().rss > self.memory_mb << 20:
                return OUT_OF_MEMORY
            if process.num_threads() > MOST_THREADS:
                return "it started too many threads"
        if (step := watch.step) is None:
            return ""
        watch.used += TICK if asleep else spent
        if step != watch.seen:
            watch.seen, watch.began, watch.used_before = step, time.monotonic(), watch.used
        seconds, waited = step[1], time.monotonic() - watch.began
        if watch.used - watch.used_before > seconds or waited > WALL_FACTOR * seconds + WALL_EXTRA:
            return OUT_OF_TIME
        with contextlib.suppress(AttributeError, ValueError, RuntimeError):  # only Linux counts
            if process.io_counters().write_chars > self.disk_mb << 20:
                return "it wrote too much to files"
        return ""
