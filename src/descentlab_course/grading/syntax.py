"""Reading code without running it."""

import ast
import threading
import warnings
from collections.abc import Iterable
from functools import lru_cache

LONGEST_CELL = 200_000
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PARSER = threading.Lock()  # CPython 3.11 shares the parser's depth counter between threads
warnings.filterwarnings("ignore", module="<cell>")


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[ast.stmt, ...] | None:
    """A cell's statements, with magics turned into Python. None if it is not valid."""
    if len(source) > LONGEST_CELL:
        return None
    with _PARSER:
        try:
            try:
                return tuple(ast.parse(source, "<cell>").body)
            except SyntaxError:
                from IPython.core.inputtransformer2 import TransformerManager

                return tuple(ast.parse(TransformerManager().transform_cell(source), "<cell>").body)
        except Exception:
            return None


def imported(body: Iterable[ast.AST]) -> set[str]:
    return {
        alias.asname or alias.name.partition(".")[0]
        for node in body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    } - {"*"}


def modules(source: str) -> set[str]:
    """The top-level packages that a cell imports."""
    names = set()
    for node in walk(source):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def functions(source: str) -> set[str]:
    """The functions and classes that a cell defines at its top level."""
    return {node.name for node in statements(source) or () if hasattr(node, "name")}


def defined(source: str) -> set[str]:
    """The global names that a cell binds."""
    names: set[str] = set()
    pending: list[ast.AST] = list(statements(source) or ())
    for node in pending:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))
    return names | imported(pending)


def assigned(source: str) -> set[str]:
    """The names that a cell binds in any scope, other than by importing them."""
    names = set()
    for node in walk(source):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
    return names


def mentioned(source: str) -> set[str]:
    return {node.id for node in walk(source) if isinstance(node, ast.Name)}


def needed(source: str) -> set[str]:
    """The names that a cell uses and leaves to other cells to define."""
    return mentioned(source) - assigned(source) - defined(source)


def walk(source: str) -> list[ast.AST]:
    return [node for statement in statements(source) or () for node in ast.walk(statement)]


def salvage(source: str, students_functions: set[str]) -> list[str]:
    """Ever smaller parts of a cell that are unlikely to hang or crash, the whole if it is so.

    First its definitions with the assignments at its head, then its functions alone.
    """
    body = statements(source) or ()
    kept, at_head = [], True
    for node in body:
        names = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        harmless = isinstance(node, ast.Assign) and not names & students_functions
        if isinstance(node, DEFINITIONS) or (harmless and at_head):
            kept.append(node)
        else:
            at_head = False
    bare: list[ast.stmt] = [node for node in kept if isinstance(node, ast.FunctionDef)]
    parts = (source if len(part) == len(body) else unparse(part) for part in (kept, bare) if part)
    return list(dict.fromkeys(parts))


def unparse(body: Iterable[ast.stmt]) -> str:
    try:
        return "\n".join(ast.unparse(node) for node in body)
    except (RecursionError, ValueError):
        return ""
