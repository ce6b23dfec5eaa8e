"""scipy's `differential_evolution`, one run after another."""

from typing import Any

import numpy as np
import scipy
from costs import answer, cost, require_plain_evolution
from scipy import optimize
from twinbench import Arrays, Call, Declined, Unconverged

LIBRARY = f"scipy {scipy.__version__}"


def setup(call: Call) -> None:
    require_plain_evolution(call.parameters)
    if np.lib.NumpyVersion(scipy.__version__) < "1.12.0":
        raise Declined("scipy shows each generation's costs from version 1.12")


def one_run(call: Call, generator: np.random.Generator) -> dict[str, Any]:
    point = call.parameters
    lower, upper = (np.resize(point[end], point["dimensions"]) for end in ("lower", "upper"))
    history: list[tuple[float, float]] = []
    best: dict[str, Any] = {}

    def record(genes: Any, costs: Any) -> bool:
        fitness = 1 / (1 + costs)
        history.append((fitness.max(), fitness.mean()))
        if fitness.max() > best.get("best_fitness", -1):
            best.update(best_fitness=fitness.max(), best_genome=genes[fitness.argmax()].copy())
        return bool(fitness.max() >= point.get("target", np.inf))

    def after_generation(intermediate_result: Any) -> bool:
        genes = np.clip(intermediate_result.population, lower, upper)
        return record(genes, intermediate_result.population_energies)

    first = generator.uniform(lower, upper, (point["population"], point["dimensions"]))
    if not record(first, cost(np, point["objective"], first)):
        optimize.differential_evolution(
            lambda genes: cost(np, point["objective"], genes.T),
            list(zip(lower, upper, strict=True)),
            strategy=call.settings["strategy"],
            maxiter=point["generations"],
            tol=0,
            atol=-1,  # so that it never stops of its own accord
            seed=generator,
            callback=after_generation,
            polish=False,
            init=first,
            updating="deferred",
            vectorized=True,
        )
    padded = np.full((2, point["generations"] + 1), np.nan)
    padded[:, : len(history)] = np.transpose(history)
    last = np.int32(len(history) - 1)
    return best | {"generations": last, "generation_best": padded[0], "generation_mean": padded[1]}


def run(call: Call) -> Arrays | Unconverged:
    generator = np.random.default_rng(call.seed)
    runs = [one_run(call, generator) for _ in range(call.parameters["runs"])]
    return answer(
        call.parameters, {name: np.array([one[name] for one in runs]) for name in runs[0]}
    )
