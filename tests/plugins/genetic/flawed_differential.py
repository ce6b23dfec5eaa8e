"""Differential evolution for offset_sphere. The implementation's name says which bug it has."""

import numpy as np


def fitness_of(genes):
    return 1 / (1 + np.linalg.norm(genes - 0.5, axis=1))


def draw_donors(bug, size, draw):
    if bug == "repeated_donors":
        return draw.integers(size, size=(size, 3))
    reach = size // 3 if bug == "local_donors" else size - 1
    offsets = np.array([draw.choice(reach, 3, replace=False) for _ in range(size)])
    return (np.arange(size)[:, None] + 1 + offsets) % size


def advance(bug, point, genes, controls, draw):
    size, dimensions = genes.shape
    renewed = draw.random((size, 1 if bug == "one_renewal" else 2)) < 0.1 * (bug != "no_adaptation")
    fresh = draw.uniform([0.1, 0], [0.6 if bug == "small_weights" else 1, 1], (size, 2))
    tried = np.where(renewed, fresh, controls)
    donors = draw_donors(bug, size, draw)
    base, plus, minus = genes[donors.T]
    weight = (controls if bug == "stale_weight" else tried)[:, :1]
    moved = base + weight * (plus + minus if bug == "sum_of_donors" else plus - minus)
    inside = np.clip(moved, point["lower"][0], point["upper"][0])
    if bug != "lost_bounds":
        moved = np.where(inside == moved, moved, (inside + genes) / 2)
    taken = draw.random((size, dimensions)) < (0.9 if bug == "fixed_rate" else tried[:, 1:])
    taken[np.arange(size), draw.integers(dimensions, size=size)] |= bug != "no_forced_gene"
    trials = np.where(taken, moved, genes)
    wins = ((fitness_of(trials) >= fitness_of(genes)) | (bug == "trial_always_wins"))[:, None]
    kept = np.where(wins | (bug == "losers_controls"), tried, controls)
    record = {"trials": trials, "donors": donors, "controls": np.stack([controls, tried, kept], 1)}
    return np.where(wins, trials, genes), kept, record


def one_run(bug, point, draw):
    shape = (point["population"], point["dimensions"])
    populations = [draw.uniform(point["lower"][0], point["upper"][0], shape)]
    controls = np.tile([0.5, 0.9], (shape[0], 1))
    for _ in range(point["generations"]):
        genes, controls, record = advance(bug, point, populations[-1], controls, draw)
        populations.append(genes)
    fitnesses = np.array([fitness_of(genes) for genes in populations])
    return record | {
        "best_fitness": fitnesses.max(),
        "best_genome": np.concatenate(populations)[fitnesses.argmax()],
        "generations": point["generations"],
        "generation_best": fitnesses.max(1),
        "generation_mean": fitnesses.mean(1),
        "populations": populations[-2:],
        "fitnesses": fitnesses[-2:],
    }


def run(call):
    bug, point = call.implementation, call.parameters
    runs = [
        one_run(bug, point, np.random.default_rng([call.seed, index * (bug != "shared_stream")]))
        for index in range(point["runs"])
    ]
    return {name: np.array([one[name] for one in runs]) for name in call.shapes}
