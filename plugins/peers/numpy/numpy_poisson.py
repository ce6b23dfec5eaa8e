"""Poisson draws with NumPy."""

import numpy as np
from twinbench import Arrays, Call

LIBRARY = f"numpy {np.__version__}"


def run(call: Call) -> Arrays:
    generator = np.random.default_rng(call.seed)
    return {"counts": generator.poisson(call.parameters["rate"], call.shapes["counts"])}
