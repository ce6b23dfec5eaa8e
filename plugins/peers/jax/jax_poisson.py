"""Poisson draws with JAX on the GPU."""

from typing import Any

import jax
import numpy as np
from jax_setup import ARRAYS, LIBRARY, key_words, use_device
from twinbench import Arrays, Call

__all__ = ["ARRAYS", "LIBRARY", "run", "setup"]


def setup(call: Call) -> Any:
    use_device(call, with_double=call.parameters["precision"] == "double")

    def sample(words: Any, inputs: Arrays) -> Any:
        key = jax.random.wrap_key_data(words)
        rates = inputs["rates"] if inputs else float(call.parameters["rate"])
        return jax.random.poisson(key, rates, call.shapes["counts"], dtype=np.int32)

    inputs = {}
    if "rates" in call.shapes:
        inputs["rates"] = jax.ShapeDtypeStruct(call.shapes["rates"], call.types["rates"])
    return jax.jit(sample).lower(key_words(0), inputs).compile()


def run(call: Call) -> Arrays:
    return {"counts": call.state(key_words(call.seed), dict(call.inputs))}
