"""Poisson draws with JAX on the GPU."""

from typing import Any

import jax
import numpy as np
from twinbench import Arrays, Call, Declined

LIBRARY = f"jax {jax.__version__}"


def key_words(seed: int) -> Any:
    """Both halves of the seed, of which `jax.random.key` would keep only one."""
    return np.array([seed >> 32, seed & 0xFFFFFFFF], dtype=np.uint32)


def setup(call: Call) -> Any:
    if jax.default_backend() != "gpu":
        raise Declined("this JAX cannot use the GPU")
    jax.config.update("jax_enable_x64", call.parameters["precision"] == "double")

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


def upload(array: Any) -> Any:
    return jax.device_put(array)
