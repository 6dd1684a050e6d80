"""Splits the instructor's test cells into statements, and plans the checks among them."""

import ast
import copy
import hmac
import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from descentlab import drawn
from descentlab.checks import lookup, plan
from descentlab_course.grading import syntax
from descentlab_course.grading.child import ALIAS
from descentlab_course.grading.lesson import Cell, Notebook, Role


@dataclass(frozen=True, eq=False)
class Part:
    """One top-level statement of a test cell."""

    text: str
    hidden: bool
    request: dict[str, Any]  # all that the student's process is told of it
    trial: Any = None  # for a check, which is judged outside that process


class Tests:
    """A notebook's tests, prepared once for the whole class."""

    def __init__(self, notebook: Notebook, secret: bytes, support_code: Iterable[str]) -> None:
        code = [cell for cell in notebook.solved if cell.kind == "code"]
        given = [s for c in code if c.role is not Role.ANSWER for s in _body(c.source)]
        reused = {name for cell in code for name in syntax.assigned(cell.source)}
        reused |= {
            n for c in code if c.role is Role.ANSWER for n in syntax.imported(_body(c.source))
        }
        # Names such as `np` and `check`, which in a test always mean what the instructor imported.
        self.imports = frozenset(syntax.imported(given) - reused)
        self._check_names = set(_names_for_check(given))
        sources = (*support_code, *(cell.source for cell in code if cell.role is not Role.TEST))
        # An instructor may register a version of their own under one of our names.
        self._replaced = {
            node.value
            for source in sources
            if "register(" in source
            for node in syntax.walk(source)
            if isinstance(node, ast.Constant)
        }
        self._secret = secret + notebook.name.encode()
        self.parts = {cell.id: self._split(cell) for cell in code if cell.role is Role.TEST}
        parts = [part for group in self.parts.values() for part in group]
        self.uses_checks = any(part.trial is not None for part in parts)
        self.has_hidden = any(part.hidden for part in parts)
        self.has_hidden_code = any(part.hidden and part.trial is None for part in parts)

    def _split(self, cell: Cell) -> list[Part]:
        body = syntax.statements(cell.source)
        if body is None:  # it will fail for everyone, and the trial run of the source says so
            request = {"do": "test", "source": cell.source, "scored": False, "aliases": []}
            return [Part("", True, request)]
        visible = {ast.dump(node) for node in _body(cell.released)}
        lines = [line.partition(" #")[0].strip() for line in cell.source.splitlines()]
        silenced = [line for line in lines if line and line[0] != "#"][-1:] or [""]
        parts = []
        for index, node in enumerate(body):
            hidden = ast.dump(node) not in visible
            seed = hmac.digest(self._secret, f"{cell.name}/{index}".encode(), "sha256")
            last = node is body[-1] and not silenced[0].endswith(";")
            parts.append(
                self._check(node, hidden, int.from_bytes(seed[:16]))
                or self._code(node, hidden, last)
            )
        return parts

    def _check(self, node: ast.stmt, hidden: bool, seed: int) -> Part | None:
        """A part for `check(...)` on one of our exercises. Any other runs as ordinary code."""
        match node:
            case ast.Expr(ast.Call(args=[ast.Name(str(name)) as answer]) as call):
                pass
            case ast.Expr(ast.Call(args=[ast.Constant(str(name)), answer]) as call):
                pass
            case _:
                return None
        given = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
        if (
            ast.unparse(call.func) not in self._check_names
            or None in given
            or name in self._replaced
        ):
            return None
        try:
            lookup(name)
            cases = eval(given.pop("cases", "None"), {"drawn": drawn, "np": np})
            trial = plan(name, cases, seed)
        except Exception:
            return None
        request = {
            "do": "check",
            "answer": ast.unparse(answer),
            "given": given,
            "trial": pickle.dumps(trial),
        }
        return Part(ast.unparse(node), hidden or cases is not None, request, trial)

    def _code(self, node: ast.stmt, hidden: bool, last: bool) -> Part:
        renamed, aliases = copy.deepcopy(node), set()
        local = syntax.imported(ast.walk(node))
        for name in ast.walk(renamed):
            if isinstance(name, ast.Name) and name.id in self.imports - local:
                aliases.add(name.id)
                name.id = ALIAS + name.id
        request = {
            "do": "test",
            "source": ast.unparse(renamed),
            "scored": last and isinstance(node, ast.Expr),
            "aliases": sorted(aliases),
            "imports": sorted(syntax.imported([node]) & self.imports),
        }
        return Part(ast.unparse(node), hidden, request)


def _body(source: str) -> tuple[ast.stmt, ...]:
    return syntax.statements(source) or ()


def _names_for_check(body: list[ast.stmt]) -> list[str]:
    """How this notebook spells our `check`. Another course may have a `check` of its own."""
    names = []
    for node in body:
        if isinstance(node, ast.ImportFrom) and node.module in ("descentlab", "descentlab.checks"):
            names += [a.asname or "check" for a in node.names if a.name in ("check", "*")]
        elif isinstance(node, ast.Import):
            names += [f"{a.asname or a.name}.check" for a in node.names if a.name == "descentlab"]
    return names
