"""Poisson draws with CuPy."""

from typing import Any

import cupy
from twinbench import Arrays, Call

LIBRARY = f"cupy {cupy.__version__}"
ARRAYS = "cupy"


def setup(call: Call) -> Any:
    return cupy.random.RandomState(0), cupy.asarray(float(call.parameters.get("rate", 0)))


def run(call: Call) -> Arrays:
    generator, one_rate = call.state
    rates = call.inputs.get("rates", one_rate)
    generator.seed(call.seed)
    return {"counts": generator.poisson(rates, call.shapes["counts"], dtype=cupy.int32)}
