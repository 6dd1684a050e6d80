"""Mutate each lesson's own solution. A mutant that behaves differently must not pass."""

import ast
import copy

import numpy as np
import pytest
from checks.helpers import EXERCISES, define, solution

from descentlab.checks import drawn, observe, observing, plan
from descentlab.checks.values import numbers_in

SWAPS = {
    ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add, ast.Mult], ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv], ast.Pow: [ast.Mult, ast.BitXor], ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt], ast.Gt: [ast.GtE, ast.Lt], ast.Or: [ast.And], ast.USub: [ast.UAdd],
}  # fmt: skip
NAMES = {"mean": "sum", "sum": "mean", "argmax": "argmin", "sqrt": "abs", "abs": "positive"}


def variants(node):
    """Copies of one node, each with one operator, constant, bound or indentation changed."""

    def but(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    yield from (but(op=op()) for op in SWAPS.get(type(getattr(node, "op", None)), []))
    if isinstance(node, ast.Compare):
        yield from (but(ops=[op()]) for op in SWAPS.get(type(node.ops[0]), []))
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (but(value=node.value + step) for step in (1, -1))
    elif isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value, lineno=0)
    elif isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield but(attr=NAMES[node.attr])
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range":
        for i, bound in enumerate(node.args):
            for op in (ast.Add, ast.Sub):
                moved = ast.BinOp(bound, op(), ast.Constant(1))
                yield but(args=[*node.args[:i], moved, *node.args[i + 1 :]])
        if len(node.args) == 1:
            yield but(args=[ast.Constant(1), *node.args])
    if isinstance(node, ast.FunctionDef | ast.For | ast.If):
        for i, block in enumerate(node.body):
            if isinstance(block, ast.For | ast.If):
                before, after = node.body[:i], node.body[i + 1 :]
                inner = copy.copy(block)
                if after:
                    inner.body = [*block.body, after[0]]
                    yield but(body=[*before, inner, *after[1:]])
                if len(block.body) > 1:
                    inner = copy.copy(block)
                    inner.body = block.body[:-1]
                    yield but(body=[*before, inner, block.body[-1], *after])


def mutants(code):
    tree = ast.parse(code)
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            holder = value if isinstance(value, list) else vars(parent)
            for key, node in list(enumerate(value)) if holder is value else [(field, value)]:
                for variant in variants(node):
                    holder[key] = variant
                    yield ast.unparse(tree)
                    holder[key] = node


def outputs(exercise, function):
    """The function's numbers on many more inputs than the visible check has, called directly."""
    for seed in range(2 if exercise.name == "fit_line" else 20):
        for case in plan(exercise.name, drawn(), seed).cases:
            named = dict(zip(exercise.inputs, case, strict=True)) | exercise.helpers
            yield from numbers_in(function(*(named[name] for name in exercise.parameters)))


@pytest.mark.parametrize("name", EXERCISES)
def test_only_mutants_that_behave_like_the_solution_pass(name, monkeypatch):
    monkeypatch.setattr(observing, "_clues", lambda *_: {})  # causes are not wanted here
    exercise, made = EXERCISES[name], set(mutants(solution(name)))
    assert made or name in ("cost_curve", "split_data")  # these have nothing to mutate
    survivors = [code for code in made if "clues" not in observe(plan(name), define(code, name))]
    for code in survivors:
        got, want = (list(outputs(exercise, define(c, name))) for c in (code, solution(name)))
        np.testing.assert_allclose(got, want, rtol=1e-6, atol=1e-9, err_msg=code)
