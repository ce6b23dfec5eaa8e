"""The genetic algorithm for offset_sphere. The implementation's name says which bug it has."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from twinbench import Arrays, Call, Unconverged


def breed(
    bug: str, point: Mapping[str, Any], genes: Any, fitness: Any, draw: Any, reused: Any
) -> tuple[Any, Any]:
    size, dimensions = genes.shape
    places = np.arange(size)
    draws = draw.integers(size, size=(size, point["tournament"] - (bug == "short_tournament")))
    if bug == "local_tournament":
        draws = places[:, None] // 50 * 50 + draws % 50
    first = draws[places, fitness[draws].argmax(1)]
    second = np.roll(first, 1 if bug == "wrong_neighbour" else -1)

    crossed = (draw.random(size) >= point["copy_probability"]) | (bug == "no_copy_branch")
    cut = draw.integers(bug == "cut_never_zero", dimensions, size)
    from_second = np.arange(dimensions) >= cut[:, None]
    if point["crossover"] == "uniform":
        from_second = draw.random((size, 1 if bug == "one_coin" else dimensions)) < 0.5
    from_second = from_second & crossed[:, None]
    children = np.where(from_second, genes[second], genes[first])
    if bug == "raced":
        children[-1] = np.where(from_second[-1], children[0], genes[first[-1] - 1])

    chance = point["mutation_probability"] * (0.8 if bug == "rare_mutations" else 1)
    mutants = places[crossed & (draw.random(size) < chance)]
    gene = draw.integers(dimensions - (bug == "last_gene_spared"), size=size)[mutants]
    steps = {
        "reused_by_child": reused[mutants, 0],
        "reused_by_gene": reused[0, gene],
        "reused_by_both": reused[mutants, gene],
        "uniform_steps": draw.uniform(-(3**0.5), 3**0.5, mutants.size),
    }.get(bug, draw.normal(size=mutants.size))
    children[mutants, gene] += point["mutation_scale"] * steps
    upper = np.inf if bug == "lost_clamp" else point["upper"][0]
    children = np.clip(children, point["lower"][0], upper)

    elites = np.argsort(-fitness)[: point["elites"]]
    first[: elites.size], second[: elites.size] = elites, -1
    if bug != "overwritten_elite":
        children[: elites.size] = genes[elites]
    return children, np.stack([first, second], 1)


def one_run(bug: str, point: Mapping[str, Any], draw: Any) -> Arrays:
    shape = (point["population"], point["dimensions"])
    reused = draw.normal(size=shape)
    genes = draw.uniform(0 if bug == "half_start" else point["lower"][0], point["upper"][0], shape)
    history = np.full((2, point["generations"] + 1), np.nan)
    best, generations, parents = (0.0, genes[0]), [], None
    for generation in range(point["generations"] + 1):
        if generation > 0:
            genes, parents = breed(bug, point, *generations[-1], draw, reused)
        fitness = 1 / (1 + np.linalg.norm(genes - 0.5, axis=1))
        generations = [*generations[-1:], (genes, fitness)]
        history[:, generation] = fitness.max(), fitness.mean()
        if fitness.max() > best[0]:
            best = fitness.max(), genes[fitness.argmax() - (bug == "wrong_genome")]
        score = fitness.min() if bug == "stops_on_worst" else fitness.max()
        if score >= point.get("target", np.inf):
            break
    populations, fitnesses = zip(*generations, strict=True)
    return {
        "best_fitness": best[0],
        "best_genome": best[1],
        "generations": generation,
        "generation_best": history[0],
        "generation_mean": history[1] * (0.999 if bug == "wrong_mean" else 1),
        "populations": populations,
        "fitnesses": fitnesses,
        "parents": parents,
    }


def run(call: Call) -> Arrays | Unconverged:
    bug, point = call.implementation, call.parameters
    runs = [
        one_run(bug, point, np.random.default_rng([call.seed, index * (bug != "shared_stream")]))
        for index in range(point["runs"])
    ]
    outputs = {name: np.array([one[name] for one in runs]) for name in call.shapes}
    if outputs["best_fitness"].min() < point.get("target", 0) and bug != "claims_convergence":
        return Unconverged(outputs, "a run fell short")
    return outputs
