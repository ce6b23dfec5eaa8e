"""What every JAX peer needs."""

import os
from pathlib import Path
from typing import Any

import jax
import numpy as np
from twinbench import Call, Declined

LIBRARY = f"jax {jax.__version__}"
ARRAYS = "jax"


def keep_compiled_code() -> None:
    """Each round is a new process, which would otherwise compile again."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = os.environ.get("JAX_COMPILATION_CACHE_DIR", str(cache / "twinbench/jax"))
    jax.config.update("jax_compilation_cache_dir", folder)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def use_device(call: Call, *, with_double: bool) -> None:
    keep_compiled_code()
    if (jax.default_backend() == "gpu") != (call.device == "cuda"):
        raise Declined(f"this JAX runs on the {jax.default_backend().upper()}")
    jax.config.update("jax_enable_x64", with_double)


def key_words(seed: int) -> Any:
    """Both halves of the seed, of which `jax.random.key` would keep only one."""
    return np.array([seed >> 32, seed & 0xFFFFFFFF], dtype=np.uint32)
