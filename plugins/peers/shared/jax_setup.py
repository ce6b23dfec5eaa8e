"""What every JAX peer needs."""

from typing import Any

import jax
import numpy as np
from twinbench import Call, Declined

LIBRARY = f"jax {jax.__version__}"
ARRAYS = "jax"


def use_device(call: Call, *, with_double: bool) -> None:
    if (jax.default_backend() == "gpu") != (call.device == "cuda"):
        raise Declined(f"this JAX runs on the {jax.default_backend().upper()}")
    jax.config.update("jax_enable_x64", with_double)


def key_words(seed: int) -> Any:
    """Both halves of the seed, of which `jax.random.key` would keep only one."""
    return np.array([seed >> 32, seed & 0xFFFFFFFF], dtype=np.uint32)
