"""Signs in a wrong answer's bytecode that help to explain it. They never decide a verdict.

Bytecode is there even when the source is not, and comments and spelling do not affect it.
"""

import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np

from descentlab.frames import Place

_OPERATORS = {"^": "caret", "//": "floor", "/": "divides"}
_NAMES = {
    "adds": {"sum", "fsum", "mean", "dot", "append", "average"},
    "column": {"reshape", "newaxis", "expand_dims", "atleast_2d", "vstack", "column_stack", "c_"},
    "empty": {"empty", "empty_like"},
    "int": {"int", "int32", "int64"},
    "like": {"zeros_like", "empty_like", "ones_like", "full_like", "copy", "dtype"},
    "round": {"round", "around", "rint"},
    "sums": {"sum", "mean", "dot"},
}
_CONSTANT = ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST")


class Signs:
    """Where each sign first shows in the learner's functions, and the numbers typed in them."""

    def __init__(self, codes: list[CodeType], notebook: dict[str, Any]) -> None:
        self.places: dict[str, Place] = {}
        self.numbers: list[float] = []
        self.globals: dict[str, Place] = {}  # the notebook's data that the code reads
        self.read: set[str] = set()
        self.stored: set[tuple[str, int]] = set()
        self.latest: list[str] = []  # the main function's variables, as each assignment comes
        self.overwritten: set[str] = set()  # arguments given a new value before they are read
        for code in codes:
            self._scan(code, notebook, main=code is codes[0])

    def _scan(self, code: CodeType, notebook: dict[str, Any], main: bool) -> None:
        steps = list(dis.get_instructions(code))
        arguments = code.co_varnames[: code.co_argcount]
        if ("dtype",) in code.co_consts:
            self.places.setdefault("like", Place("", 0))
        loads: set[tuple[str, int]] = set()
        for i, step in enumerate(steps):
            line = _line(step) or code.co_firstlineno
            place = Place(code.co_filename, line)
            for sign in _signs_at(steps, i, main):
                self.places.setdefault(sign, place)
            for action, name in _variables(step):
                if action == "LOAD":
                    loads.add((name, line))
                    self.read.update([name] if main else [])
                    continue
                self.stored.add((name, line))
                self.latest += [name] if main else []
                if (name, line) in loads and steps[i - 1].argrepr in ("+", "-", "+=", "-="):
                    self.places.setdefault("adds", place)
                    self.places.setdefault("accumulates", place)
                if main and name in arguments and name not in self.read:
                    self.overwritten.add(name)
                    self.places.setdefault("overwritten", place)
            if step.opname == "STORE_GLOBAL" or (step.opname == "LOAD_GLOBAL" and _grows(steps, i)):
                self.stored.add((step.argval, line))
            if main and step.argval == "print" and _line(steps[-1]) == line:
                self.places.setdefault("prints-last", place)
            if step.opname in _CONSTANT:
                typed = step.argval if isinstance(step.argval, tuple) else [step.argval]
                self.numbers += [float(n) for n in typed if _is_number(n)]
            elif step.opname == "LOAD_GLOBAL" and is_data(step.argval, notebook):
                self.globals.setdefault(step.argval, place)


def _line(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 0


def _grows(steps: list[dis.Instruction], i: int) -> bool:
    """Whether what is loaded here is appended to, or has an element set."""
    return steps[i + 1].argval == "append" or any(
        step.opname == "STORE_SUBSCR" for step in steps[i + 2 : i + 3]
    )


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def is_data(name: str, notebook: dict[str, Any]) -> bool:
    """Whether a global is data. A name in capitals is a constant, unless it could be a count."""
    value = notebook.get(name)
    if isinstance(value, int | float | np.number):
        count = isinstance(value, int) and value > 2
        return count or not (name.isupper() or name in ("inf", "nan", "pi"))
    return isinstance(value, np.ndarray | list | tuple) or hasattr(value, "iloc")


def _variables(step: dis.Instruction) -> Iterator[tuple[str, str]]:
    """The local variables that an instruction loads or stores. Some instructions do two."""
    if any(kind in step.opname for kind in ("_FAST", "_DEREF", "_CLOSURE")):
        actions = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        yield from zip(actions, names, strict=False)


def _signs_at(steps: list[dis.Instruction], i: int, main: bool) -> Iterator[str]:
    step, before, after = steps[i], steps[i - 1], steps[(i + 1) % len(steps)]
    if step.opname == "BINARY_OP":
        if sign := _OPERATORS.get(step.argrepr.rstrip("=")):
            yield sign
        if step.argrepr in ("+=", "-="):
            yield "adds"
        if after.opname == "POP_TOP":
            yield "discards"
        if step.argrepr == "*" and before.opname in _CONSTANT and before.argval == 2:
            yield "times-two-last" if steps[i - 2].argrepr == "/" else "times-two"
    elif step.opname == "FOR_ITER":
        yield from _signs_of_for(steps, i)
    elif "BACKWARD" in step.opname:
        yield "loop"
        if not any(
            s.offset in (step.argval, step.argval + 2) and s.opname == "FOR_ITER" for s in steps
        ):
            yield "while"
    elif step.opname.startswith("RETURN") and step.opname != "RETURN_GENERATOR" and main:
        source = step if step.opname == "RETURN_CONST" else before
        if not (source.opname in _CONSTANT and source.argval is None):
            yield "return"
    elif step.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD"):
        yield from (sign for sign, names in _NAMES.items() if step.argval in names)
        if step.argval == "print":
            yield "print"
    elif step.opname == "COMPARE_OP":
        yield from ("compares", "may-loop")  # a `while` that returns at once never jumps back
    elif step.opname == "BUILD_LIST" and step.arg == 0:
        yield "empty-list"
    elif step.opname == "STORE_SUBSCR":
        yield "stores"
    elif step.opname in _CONSTANT:
        typed = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if any(value is None or value is ... for value in typed):
            if after.opname == "BUILD_TUPLE" and before.opname == "BUILD_SLICE":
                yield "column"
            elif not any(
                word in later.opname
                for later in steps[i + 1 : i + 3]
                for word in ("BUILD_SLICE", "BINARY_SLICE", "IS_OP", "IMPORT")
            ) and not (after.opname == "RETURN_VALUE" and step.argval is None):
                yield "placeholder"
        if type(step.argval) is float and 0 < step.argval < 1e-6:
            yield "tiny"
        span = step.positions
        wide = span and (span.end_col_offset or 0) - (span.col_offset or 0) >= len("1//2")
        if type(step.argval) is int and step.argval == 0 and wide and step.opname != "RETURN_CONST":
            yield "floor"  # Python has worked out something like 1 // 2 in advance


def _signs_of_for(steps: list[dis.Instruction], i: int) -> Iterator[str]:
    step = steps[i]
    yield from ("loop", "may-loop")
    body = [s for s in steps[i:] if s.offset < step.argval]
    if not any("BACKWARD" in s.opname for s in body):
        yield "one-pass"
    if any(s.argval in ("sum", "mean") and "FAST" not in s.opname for s in body):
        yield "sums-in-loop"
    ended = [
        k for k, s in enumerate(steps[:i]) if s.opname == "FOR_ITER" and s.argval <= step.offset
    ]
    counters = {name for k in ended for _, name in list(_variables(steps[k + 1]))[:1]}
    used = {variable for s in body for variable in _variables(s)}
    if any(("LOAD", name) in used and ("STORE", name) not in used for name in counters):
        yield "stale-counter"
