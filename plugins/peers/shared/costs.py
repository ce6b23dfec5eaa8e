"""The standard objectives of `genetic`, for the Python peers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from twinbench import Arrays, Declined, Unconverged


def cost(arrays: Any, objective: str, x: Any) -> Any:
    """Of each row of `x`. `arrays` is NumPy or its like."""
    if objective == "offset_sphere":
        return arrays.sqrt(arrays.sum((x - 0.5) ** 2, -1))
    if objective == "rastrigin":
        return arrays.sum(x * x + 10 - 10 * arrays.cos(2 * np.pi * x), -1)
    if objective == "rosenbrock":
        return arrays.sum(100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2, -1)
    if objective == "ackley":
        ripples = arrays.exp(arrays.mean(arrays.cos(2 * np.pi * x), -1))
        return 20 + np.e - 20 * arrays.exp(-0.2 * arrays.sqrt(arrays.mean(x * x, -1))) - ripples
    slopes = (np.arange(1, x.shape[-1] + 1) ** -0.5).astype(x.dtype)
    return 1 + arrays.sum(x * x, -1) / 4000 - arrays.prod(arrays.cos(x * slopes), -1)


def require_plain_evolution(point: Mapping[str, Any]) -> None:
    if point["method"] != "differential_evolution" or point["keep_populations"]:
        raise Declined("it stands beside differential evolution, and keeps no populations")
    if point["precision"] != "double" or point["population"] < 5:
        raise Declined("it works in double, with a population of at least 5")


def answer(point: Mapping[str, Any], outputs: Arrays) -> Arrays | Unconverged:
    if "target" in point:
        short = np.sum(np.asarray(outputs["best_fitness"]) < point["target"])
        if short:
            return Unconverged(outputs, f"{short} of {point['runs']} runs did not reach the target")
    return outputs
