"""Runs the steps that the grader sends, and answers each with one line of JSON."""

import ast
import json
import math
import mmap
import numbers
import os
import pickle
import sys
from builtins import compile, eval, exec
from traceback import walk_tb
from typing import Any, BinaryIO

import numpy as np

from descentlab import data
from descentlab.checks import CheckFailed, Exercise, Verdict, observe
from descentlab.checks.registry import entries
from descentlab_course.grading.child import ALIAS
from descentlab_course.grading.child.shell import OUTPUTS, TEST_FILE, Shell, Stream

Step = dict[str, Any]
HEADROOM = 32 * 2**20
_encode = json.JSONEncoder(default=lambda value: None).encode
_load, _loads = pickle.load, pickle.loads


class Runner:
    def __init__(self, shell: Shell) -> None:
        self.shell: Any = shell
        self.names = shell.user_ns
        self.imports: dict[str, Any] = {}  # what the instructor's cells imported
        self.kept: dict[str, dict[str, Any]] = {}  # the global names as each test saw them
        self.failed = ""  # the test that has raised, whose other steps are skipped

    def run(self, step: Step) -> dict[str, Any]:
        OUTPUTS.reset()
        reply: dict[str, Any] = {"token": step["token"]}
        if step["cell"] == self.failed and step["do"] != "keep":
            return reply | {"error": "skipped"}
        if step.get("restore"):
            self.names.clear()
            self.names.update(self.kept[step["cell"]])
        borrowed = self._lend(step.get("uses", ()))
        try:
            reply |= getattr(self, step["do"])(step)
        except BaseException as error:
            OUTPUTS.fail(error)
            if isinstance(error, CheckFailed):
                reply["mistakes"] = _mistakes(error)
        for name, value in borrowed.items():
            if self.names.get(name) is self.imports[name] and name not in step.get("imports", ()):
                self.names[name] = value
        if not OUTPUTS.error:
            self.imports |= {n: self.names[n] for n in step.get("imports", ()) if n in self.names}
        elif step["do"] != "cell":
            self.failed = step["cell"]
        return reply | {
            "outputs": OUTPUTS.items,
            "error": OUTPUTS.error,
            "hindered": OUTPUTS.hindered,
        }

    def cell(self, step: Step) -> dict[str, Any]:
        """Plain Python goes round `run_cell`, which costs more than most cells do."""
        shell, source = self.shell, step["source"]
        shell.execution_count = step["count"]
        name = shell.compile.cache(source, step["count"])
        try:
            body = shell.compile.ast_parse(source, name).body
            shown = body and isinstance(body[-1], ast.Expr) and not source.rstrip().endswith(";")
            last = shell.compile(ast.Expression(body.pop().value), name, "eval") if shown else None
            code = shell.compile(ast.Module(body, []), name, "exec")
        except SyntaxError:  # a magic, a top-level await, or a mistake for IPython to report
            shell.run_cell(source, store_history=True)
            return {}
        shell.history_manager.input_hist_parsed.append(source)
        shell.history_manager.input_hist_raw.append(source)
        try:
            exec(code, self.names)
            if last and (value := eval(last, self.names)) is not None:
                shell.displayhook(value)
        finally:
            shell.events.trigger("post_execute")  # shows the cell's figures
        return {}

    def test(self, step: Step) -> dict[str, Any]:
        """One statement of a test, run without IPython, which a student may have patched."""
        for name in step["aliases"]:
            if name in self.imports or name in self.names:
                self.names[ALIAS + name] = self.imports.get(name, self.names.get(name))
        mode = "eval" if step["scored"] else "exec"
        code = compile(step["source"], TEST_FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(code, self.names)
        if code.co_flags & 0x80:  # a coroutine
            value = self.shell.loop_runner(value)
        self.shell.events.trigger("post_execute")
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        if isinstance(value, bool | np.bool_):
            return {} if value else {"credit": 0.0}
        if isinstance(value, numbers.Real):
            return {"credit": float(value) if math.isfinite(value) else 0.0}
        return {}

    def check(self, step: Step) -> dict[str, Any]:
        """Try an answer on a trial's inputs. Whether it is right is decided elsewhere."""
        answer = eval(step["answer"], self.names)
        given = {name: eval(source, self.names) for name, source in step["given"].items()}
        evidence = observe(_loads(step["trial"]), answer, **given)
        return {"evidence": _encode(evidence), "given": {k: str(v)[:200] for k, v in given.items()}}

    def keep(self, step: Step) -> dict[str, Any]:
        self.kept[step["cell"]] = dict(self.names)
        return {}

    def modules(self, step: Step) -> dict[str, Any]:
        return {"evidence": " ".join(sys.modules)}

    def _lend(self, uses: Any) -> dict[str, Any]:
        """Where a student's own `data` or `np` cannot serve a use, lend the instructor's."""
        borrowed = {}
        for name, attribute in uses:
            mine, theirs = self.imports.get(name), self.names.get(name)
            if mine is not theirs and hasattr(mine, attribute) and not hasattr(theirs, attribute):
                borrowed[name], self.names[name] = theirs, mine
        return borrowed


def _mistakes(error: CheckFailed) -> list[str]:
    """For an instructor's own exercise, which `check` has judged in this process."""
    *_, (frame, _) = walk_tb(error.__traceback__)
    return [m for v in frame.f_locals.values() if isinstance(v, Verdict) for m in v.mistakes]


def warm_up() -> None:
    """Do once what every child would otherwise do for itself."""
    data.marks()
    for entry in entries().values():
        if isinstance(entry, Exercise):
            entry.answers(entry.visible)


def serve(shell: Shell, scratch: str, requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer batches of steps until the grader hangs up."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, TEMP=scratch, TMP=scratch)
    sys.modules["tempfile"].tempdir = scratch  # type: ignore[attr-defined]
    sys.path.insert(0, "")
    sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
    np.random.seed()  # a fork would hand every student the same random numbers
    runner = Runner(shell)
    with shell.builtin_trap:
        while True:
            for step in _load(requests):
                reply = runner.run(step)
                try:
                    mmap.mmap(-1, HEADROOM).close()
                except (OSError, MemoryError):  # the cells that follow need a fresh process
                    reply = {"token": step["token"], "out_of_memory": True}
                replies.write(_encode(reply).encode() + b"\n")
                replies.flush()
