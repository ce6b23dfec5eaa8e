"""What the Python peers of `cubature` share: an expression as a function, and a batch's members."""

import ast
import functools
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from twinbench import Arrays, Call, Declined, Unconverged

Function = Callable[[Any, Any], Any]
"""Takes the coordinates and the constants `p`, each as a sequence."""

FUNCTIONS = """abs sqrt exp log sin cos pow min max if_ tan asin acos atan atan2 sinh cosh tanh
    expm1 log1p log2 log10 cbrt floor ceil erf erfc gamma lgamma"""
OPERATORS = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.cmpop)


class Lowering(ast.NodeTransformer):
    """Writes out sums and products, and lets nothing through but arithmetic."""

    def __init__(self, point: Mapping[str, Any], axis: int = 0) -> None:
        self.point = point
        self.axis = axis

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, OPERATORS):
            raise Declined("it cannot read this expression")
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:  # noqa: N802
        if not isinstance(node.value, int | float):
            raise Declined("it cannot read this expression")
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:  # noqa: N802
        test = ast.Compare(self.visit(node.left), node.ops, [self.visit(node.comparators[0])])
        return ast.BinOp(ast.Constant(1.0), ast.Mult(), test)

    def visit_Name(self, node: ast.Name) -> ast.AST:  # noqa: N802
        known = {"pi": math.pi, "e": math.e, "d": self.point["dimensions"], "i": self.axis + 1}
        if node.id in known:
            return ast.Constant(float(known[node.id]))
        letter, place = node.id[0], int(node.id[1:] or self.axis + 1) - 1
        if letter in "au":
            return ast.Constant(float(self.point[letter][place % len(self.point[letter])]))
        array = ast.Name("x" if letter == "x" else "p", ast.Load())
        return ast.Subscript(array, ast.Constant(place), ast.Load())

    def visit_Call(self, node: ast.Call) -> ast.AST:  # noqa: N802
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name in ("sum", "prod"):
            join = ast.Add() if name == "sum" else ast.Mult()
            terms = (
                Lowering(self.point, axis).visit(ast.parse(ast.unparse(node.args[0]), mode="eval"))
                for axis in range(self.point["dimensions"])
            )
            total: ast.AST = functools.reduce(
                lambda left, right: ast.BinOp(left, join, right), (term.body for term in terms)
            )
            return total
        if name not in FUNCTIONS.split():
            raise Declined("it cannot read this expression")
        return ast.Call(node.func, [self.visit(argument) for argument in node.args], [])


def function_of(point: Mapping[str, Any], functions: Mapping[str, Any]) -> Function:
    """The function that a user of that library would write for the point's expression."""
    if "expression" not in point or point["method"] not in ("auto", "adaptive"):
        raise Declined("it is an adaptive rule for an expression")
    text = re.sub(r"\bif\b", "if_", " ".join(point["expression"].split())).replace("^", "**")
    try:
        tree = Lowering(point).visit(ast.parse(text, mode="eval"))
    except SyntaxError as error:
        raise Declined(f"Python cannot read this expression: {error.msg}") from error
    function: Function = eval(  # `Lowering` leaves only arithmetic
        f"lambda x, p: {ast.unparse(tree)}", {"__builtins__": {}, **functions}
    )
    return function


def array_functions(arrays: Any, special: Any) -> dict[str, Any]:
    """For NumPy and scipy.special, or their like."""
    names = {name: getattr(arrays, name, None) for name in FUNCTIONS.split()}
    names |= {name: getattr(arrays, f"arc{name[1:]}") for name in ("asin", "acos", "atan", "atan2")}
    names |= {name: getattr(special, name) for name in ("erf", "erfc", "gamma")}
    return names | {
        "pow": arrays.power,
        "min": arrays.minimum,
        "max": arrays.maximum,
        "lgamma": special.gammaln,
        "if_": lambda test, yes, no: arrays.where(test != 0, yes, no),
    }


def bounds_of(point: Mapping[str, Any]) -> Any:
    """The lower and the upper bound of each axis, as two rows."""
    return np.array([np.resize(point[end], point["dimensions"]) for end in ("lower", "upper")])


def constants_of(point: Mapping[str, Any]) -> Any:
    """A row of `p` for each member."""
    columns = {point["vary"]: point["values"]} if "vary" in point else {}
    if "parameter_sets" in point:
        table = np.genfromtxt(point["parameter_sets"], delimiter=",", names=True, ndmin=1)
        columns = {name.lower(): table[name] for name in table.dtype.names or ()}
    rows = np.tile(point.get("p", [0.0]), (max(map(len, columns.values()), default=1), 1))
    for name, column in columns.items():
        if not re.fullmatch(r"p\d+", name) or not np.isfinite(column).all():
            raise Declined("it reads parameter_sets only with commas, under a plain header")
        rows[:, int(name[1:]) - 1] = column
    return rows


def answer(call: Call, columns: tuple[Any, ...], failures: int) -> Arrays | Unconverged:
    """`columns` are every member's integral, error, evaluations and outcome."""
    outputs = {
        name: column.reshape(call.shapes[name]).astype(call.types[name])
        for name, column in zip(
            ("integral", "error", "evaluations", "outcome"), columns, strict=True
        )
        if name in call.shapes
    }
    return Unconverged(outputs, f"{failures} fell short of the tolerance") if failures else outputs
