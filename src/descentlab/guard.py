"""Call a learner's function so that nothing it does can hurt the notebook.

Output is captured, exceptions are caught, the random state is put back, and an endless loop is
stopped. The stopping uses Python's trace hook, so it needs no signal or thread and works the same
on every system. One long call into compiled code, such as `10 ** 10 ** 10`, is beyond its reach.
"""

import builtins
import dis
import io
import random
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter, thread_time
from types import CodeType, FrameType
from typing import Any, NoReturn

import numpy as np

from descentlab import blanks
from descentlab.frames import Place, is_learners, place_of

PRINT_LIMIT = 10_000
# One pause between two lines counts for at most this share of the time limit, so that a slow
# import or a stalled machine is not taken for an endless loop.
LONGEST_PAUSE = 0.4
# A call that has had under half of its time on the processor was kept waiting by a busy machine,
# or is asleep. It is given this many more tenths of the limit, one at a time.
EXTENSIONS = 8
# `while True: pass` on one line is a jump to itself, for which Python 3.11 reports no new line.
_SELF_JUMP = bytes([dis.opmap["JUMP_BACKWARD"], 1])
# Sliders may run in a thread of their own, and the streams that are swapped belong to all threads.
_one_at_a_time = threading.RLock()


class Stopped(BaseException):
    """Raised inside the learner's code to end it. `except Exception` does not catch it."""


@dataclass
class Outcome:
    """What happened in one call."""

    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    timed_out: bool = False
    asked_for_input: bool = False
    place: Place | None = None  # where it raised or was stopped
    lines_run: int = 0
    # Each of the learner's functions that ran, outermost first, with its last frame.
    frames: dict[CodeType, FrameType] = field(default_factory=dict)
    gave_none: set[CodeType] = field(default_factory=set)
    # The library functions that the learner's code called, as (module, name), and from where.
    borrowed: dict[tuple[str, str], Place] = field(default_factory=dict)

    @property
    def line(self) -> int | None:
        """The line of the learner's code at which the call went wrong."""
        return self.place.line if self.place else None

    @property
    def problem(self) -> str | None:
        """One calm sentence on what went wrong, or None if all went well."""
        if self.error is None:
            return None
        where = f" on line {self.line}" if self.line else ""
        if self.asked_for_input:
            return f"Your function calls input(){where}; it should use only its arguments."
        if self.timed_out:
            return f"Your function was stopped, because the loop{where} does not seem to end."
        if blanks.is_blank(self.error):
            return f"There is still a blank ({blanks.BLANK}) to fill in{where}."
        if isinstance(self.error, NotImplementedError):
            return f"Your function is not written yet: it raises NotImplementedError{where}."
        return f"Your function raised {type(self.error).__name__}{where}: {error_text(self.error)}"


def guarded(function: Callable[..., Any], *args: Any, seconds: float = 1.0) -> Outcome:
    """Call `function(*args)` under guard. To guard many calls as one, pass a closure."""
    with undisturbed():
        return watched(function, args, seconds)


@contextmanager
def undisturbed() -> Iterator[None]:
    """Silence warnings, and afterwards put the random generators back as they were."""
    with _one_at_a_time, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def watched(function: Callable[..., Any], args: Any, seconds: float) -> Outcome:
    """One timed call with its output captured. Several can share one `undisturbed` block."""
    watch, sink = _Watch(seconds), _Sink()
    outcome = watch.outcome
    saved = sys.stdin, sys.stdout, sys.stderr, builtins.input
    tracer = sys.gettrace()
    sys.stdin, sys.stdout, sys.stderr, builtins.input = io.StringIO(), sink, sink, watch.no_input
    try:
        sys.settrace(watch.on_call)
        try:
            outcome.value = function(*args)
        finally:
            sys.settrace(tracer)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome.error = error
        outcome.place = outcome.place or place_of(error)
    finally:
        sys.stdin, sys.stdout, sys.stderr, builtins.input = saved
    if outcome.timed_out or outcome.asked_for_input:
        outcome.value, outcome.error = None, Stopped()
    outcome.printed = sink.getvalue()
    return outcome


def error_text(error: BaseException) -> str:
    """The start of an exception's message, on one line."""
    try:
        return " ".join(str(error)[:300].split())
    except Exception:
        return ""


class _Sink(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: PRINT_LIMIT - self.tell()])
        return len(text)

    def close(self) -> None:
        """Stay open, so that what was printed can be read."""


class _Watch:
    """The trace hooks for one call. Only the learner's own code is followed line by line."""

    def __init__(self, seconds: float) -> None:
        self.outcome = Outcome()
        self.seconds = self.left = seconds
        self.extensions = EXTENSIONS
        self.cpu_at_start = thread_time()
        self.longest_pause = seconds * LONGEST_PAUSE
        self.then = perf_counter()

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code, caller = frame.f_code, frame.f_back
        if is_learners(code.co_filename):
            self.outcome.frames[code] = frame
            if _SELF_JUMP in code.co_code:
                frame.f_trace_opcodes = True
            return self.on_line
        if caller is not None and caller.f_trace is not None:
            called = (frame.f_globals.get("__name__", ""), code.co_name)
            if called not in self.outcome.borrowed:
                self.outcome.borrowed[called] = Place(caller.f_code.co_filename, caller.f_lineno)
        return None

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line" or event == "opcode":
            self.outcome.lines_run += 1
            now = perf_counter()
            pause, self.then = now - self.then, now
            self.left -= pause if pause < self.longest_pause else self.longest_pause
            if self.left < 0 and not self.extended():
                self.stop(frame)
        elif event == "return" and arg is None:
            self.outcome.gave_none.add(frame.f_code)
        return frame.f_trace

    def extended(self) -> bool:
        starved = thread_time() - self.cpu_at_start < self.seconds / 2
        if self.outcome.place or not starved or not self.extensions:
            return False
        self.extensions -= 1
        self.left += self.seconds / 10
        return True

    def stop(self, frame: FrameType) -> NoReturn:
        if self.outcome.place is None:
            self.outcome.timed_out, self.outcome.place = True, _loop_around(frame)
        frame.f_trace = _Rearm(self, frame)
        raise Stopped

    def no_input(self, prompt: object = "", /) -> NoReturn:
        caller = sys._getframe(1)
        self.outcome.asked_for_input, self.left = True, -1.0
        self.outcome.place = Place(caller.f_code.co_filename, caller.f_lineno)
        raise Stopped


class _Rearm:
    """Switches tracing back on, so that a loop which swallows `Stopped` is stopped again.

    When a trace hook raises, Python turns tracing off and drops the frame's hook. This object
    stands in that slot to be dropped. The next line, in the learner's `except`, then raises too.
    """

    def __init__(self, watch: _Watch, frame: FrameType) -> None:
        self.watch, self.frame = watch, frame

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        """Never called: the slot is cleared before the next event."""

    def __del__(self) -> None:
        self.frame.f_trace = self.watch.on_line
        sys.settrace(self.watch.on_call)


def _loop_around(frame: FrameType) -> Place:
    """The head of the loop that is running: the outermost `while`, or else the outermost `for`."""
    loops = []
    current: FrameType | None = frame
    depth = 0
    while current is not None and current.f_code is not watched.__code__:
        code = current.f_code
        steps = list(dis.get_instructions(code)) if is_learners(code.co_filename) else []
        for jump in steps:
            if "BACKWARD" in jump.opname and jump.argval <= current.f_lasti <= jump.offset:
                body = [step for step in steps if jump.argval <= step.offset <= jump.offset]
                lines = [s.positions.lineno for s in body if s.positions and s.positions.lineno]
                head = Place(code.co_filename, min(lines, default=current.f_lineno))
                loops.append((body[0].opname == "FOR_ITER", -depth, head))
        current, depth = current.f_back, depth + 1
    return min(loops)[2] if loops else Place(frame.f_code.co_filename, frame.f_lineno)
