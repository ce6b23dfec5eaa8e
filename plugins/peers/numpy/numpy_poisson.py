"""Poisson draws with NumPy."""

import numpy as np
from twinbench import Arrays, Call

LIBRARY = f"numpy {np.__version__}"


def run(call: Call) -> Arrays:
    generator = np.random.default_rng(call.seed)
    rates = call.inputs["rates"] if call.inputs else call.parameters["rate"]
    return {"counts": generator.poisson(rates, call.shapes["counts"])}
