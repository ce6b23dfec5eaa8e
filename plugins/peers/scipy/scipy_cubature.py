"""Integrals with scipy's `quad` and `cubature`."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import scipy
from integrals import FUNCTIONS, answer, array_functions, bounds_of, constants_of, function_of
from scipy import integrate, special
from twinbench import Arrays, Call, Declined, Unconverged

LIBRARY = f"scipy {scipy.__version__}"

Solver = Callable[[Any], tuple[float, float, int, int]]
"""From a member's constants to its integral, error, evaluations and outcome."""


def one_dimension(point: Mapping[str, Any]) -> Solver:
    """`math` is several times as fast as NumPy for one number, but raises where that gives NaN."""
    scalars = {name: getattr(math, name, None) for name in FUNCTIONS.split()}
    scalars |= {
        "abs": abs,
        "min": min,
        "max": max,
        "if_": lambda test, yes, no: yes if test else no,
    }
    fast = function_of(point, scalars)
    tolerant = function_of(point, array_functions(np, special))
    (lower,), (upper,) = bounds_of(point)
    options = {"epsabs": point["atol"], "epsrel": point["rtol"], "full_output": True}
    options["limit"] = min(max(point["max_evaluations"] // 42, 1), 1000)

    def solve(p: Any) -> tuple[float, float, int, int]:
        try:
            found = integrate.quad(lambda x: fast((x,), p), lower, upper, **options)
        except (ArithmeticError, TypeError, ValueError):
            found = integrate.quad(lambda x: tolerant(np.array([x]), p), lower, upper, **options)
        return found[0], found[1], found[2]["neval"], len(found) > 3 or not math.isfinite(found[0])

    return solve


def more_dimensions(point: Mapping[str, Any]) -> Solver:
    if not hasattr(integrate, "cubature"):
        raise Declined("scipy has cubature from version 1.15")
    function = function_of(point, array_functions(np, special))
    dimensions = point["dimensions"]
    # The default rule has 21^d points in each of the 2^d parts of a subdivision.
    rule = "gk21" if dimensions == 2 else "genz-malik"
    points = 2**dimensions + 2 * dimensions * (dimensions + 1) + 1 if dimensions > 2 else 21**2
    options = {"rule": rule, "rtol": point["rtol"], "atol": point["atol"]}
    options["max_subdivisions"] = max(point["max_evaluations"] // (3 * points << dimensions), 1)

    def solve(p: Any) -> tuple[float, float, int, int]:
        evaluations = 0

        def counted(x: Any) -> Any:
            nonlocal evaluations
            evaluations += len(x)
            return np.broadcast_to(function(x.T, p), len(x))

        found = integrate.cubature(counted, *bounds_of(point), **options)
        failed = found.status != "converged" or not np.isfinite(found.estimate)
        return found.estimate, found.error, evaluations, failed

    return solve


def setup(call: Call) -> tuple[Solver, list[list[float]]]:
    point = call.parameters
    solver = one_dimension(point) if point["dimensions"] == 1 else more_dimensions(point)
    return solver, constants_of(point).tolist()


def run(call: Call) -> Arrays | Unconverged:
    solve, members = call.state
    with np.errstate(all="ignore"):
        columns = np.array([solve(p) for p in members], float).T
    return answer(call, tuple(columns), np.count_nonzero(columns[3]))
