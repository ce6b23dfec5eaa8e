"""Poisson draws with CuPy."""

from functools import cache
from typing import Any

import cupy
import cupyx
from twinbench import Arrays, Call

LIBRARY = f"cupy {cupy.__version__}"


def setup(call: Call) -> Any:
    return cupy.random.RandomState(0), cupy.asarray(float(call.parameters.get("rate", 0)))


def run(call: Call) -> Arrays:
    generator, one_rate = call.state
    rates = call.inputs.get("rates", one_rate)
    generator.seed(call.seed)
    return {"counts": generator.poisson(rates, call.shapes["counts"], dtype=cupy.int32)}


def upload(array: Any) -> Any:
    return cupy.asarray(array)


@cache
def pinned(shape: Any, element_type: Any) -> Any:
    return cupyx.empty_pinned(shape, element_type)


def download(array: Any) -> Any:
    return array.get(out=pinned(array.shape, array.dtype))
