"""Poisson draws with CuPy."""

from functools import cache
from typing import Any

import cupy
import cupyx
from twinbench import Arrays, Call

LIBRARY = f"cupy {cupy.__version__}"


def setup(call: Call) -> Any:
    return cupy.random.RandomState(0), cupy.asarray(float(call.parameters["rate"]))


def run(call: Call) -> Arrays:
    generator, rates = call.state
    generator.seed(call.seed)
    return {"counts": generator.poisson(rates, call.shapes["counts"], dtype=cupy.int32)}


@cache
def pinned(shape: Any, element_type: Any) -> Any:
    return cupyx.empty_pinned(shape, element_type)


def download(array: Any) -> Any:
    return array.get(out=pinned(array.shape, array.dtype))
