"""Integrals with quadax, the members of a batch side by side."""

import importlib.metadata
from typing import Any

import jax
import jax.numpy as jnp
import quadax
from integrals import answer, array_functions, bounds_of, constants_of, function_of
from jax_setup import ARRAYS, use_device
from twinbench import Arrays, Call, Unconverged

__all__ = ["ARRAYS", "LIBRARY", "run", "setup"]

LIBRARY = f"quadax {importlib.metadata.version('quadax')}, jax {jax.__version__}"


def setup(call: Call) -> Any:
    use_device(call, with_double=True)
    point = call.parameters
    function = function_of(point, array_functions(jnp, jax.scipy.special))
    bounds = bounds_of(point).T
    tolerances = {"epsabs": point["atol"], "epsrel": point["rtol"]}

    def integrate(p: Any) -> tuple[Any, ...]:
        if point["dimensions"] == 1:
            value, info = quadax.quadgk(lambda x: function((x,), p), bounds[0], **tolerances)
        else:
            value, info = quadax.cubegm(lambda x: function(x, p), bounds, **tolerances)
        return value, info.err, info.neval, info.status

    def integrate_all(constants: Any) -> tuple[tuple[Any, ...], Any]:
        columns = jax.vmap(integrate)(constants)
        return columns, jnp.count_nonzero(columns[3])

    constants = jnp.asarray(constants_of(point))
    return jax.jit(integrate_all).lower(constants).compile(), constants


def run(call: Call) -> Arrays | Unconverged:
    integrate_all, constants = call.state
    columns, failures = integrate_all(constants)
    return answer(call, columns, int(failures))
