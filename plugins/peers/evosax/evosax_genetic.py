"""evosax's differential evolution and CMA-ES, the runs side by side."""

import importlib.metadata
from collections.abc import Mapping
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from costs import answer, cost, require_plain_evolution
from evosax.algorithms import CMA_ES, DifferentialEvolution
from jax_setup import ARRAYS, key_words, use_device
from twinbench import Arrays, Call, Unconverged

__all__ = ["ARRAYS", "LIBRARY", "run", "setup"]

LIBRARY = f"evosax {importlib.metadata.version('evosax')}, jax {jax.__version__}"


class Progress(NamedTuple):
    last: Any
    best_genome: Any
    best_fitness: Any


class Runs:
    """Its methods are traced. evosax knows no bounds, so a candidate is clipped to them."""

    def __init__(self, point: Mapping[str, Any], is_cma: bool) -> None:
        self.point, self.is_cma = point, is_cma
        self.shape = (point["population"], point["dimensions"])
        self.lower, self.upper = (np.array(point[name], float) for name in ("lower", "upper"))
        kind = CMA_ES if is_cma else DifferentialEvolution
        self.algorithm = kind(population_size=self.shape[0], solution=jnp.zeros(self.shape[1]))
        self.options = self.algorithm.default_params
        if is_cma:
            self.options = self.options.replace(std_init=0.3 * np.mean(self.upper - self.lower))

    def goes_on(self, progress: Progress) -> Any:
        return progress.best_fitness < self.point.get("target", np.inf)

    def note(self, progress: Progress, genes: Any, costs: Any) -> tuple[Progress, Any]:
        """A run that has reached the target is left as it was."""
        fitness = 1 / (1 + costs)
        going, best = self.goes_on(progress), jnp.max(fitness)
        wins = going & (best > progress.best_fitness)
        return Progress(
            progress.last + going,
            jnp.where(wins, genes[jnp.argmax(fitness)], progress.best_genome),
            jnp.where(wins, best, progress.best_fitness),
        ), jnp.where(going, jnp.stack([best, jnp.mean(fitness)]), np.nan)

    def begin(self, key: Any) -> tuple[Any, Progress, Any]:
        genes = jax.random.uniform(key, self.shape, float, self.lower, self.upper)
        costs = cost(jnp, self.point["objective"], genes)
        start = (genes[jnp.argmin(costs)],) if self.is_cma else (genes, costs)
        before = Progress(jnp.int32(-1), genes[0], -jnp.inf)
        return self.algorithm.init(key, *start, self.options), *self.note(before, genes, costs)

    def advance(self, key: Any, state: Any, progress: Progress) -> tuple[Any, Progress, Any]:
        asked, state = self.algorithm.ask(key, state, self.options)
        genes = jnp.clip(asked, self.lower, self.upper)
        costs = cost(jnp, self.point["objective"], genes)
        # CMA-ES must be told what it asked for, so it pays for leaving the bounds.
        told = (asked, costs + jnp.sum((asked - genes) ** 2, -1)) if self.is_cma else (genes, costs)
        state, _ = self.algorithm.tell(key, *told, state, self.options)
        return state, *self.note(progress, genes, costs)

    def evolve(self, words: Any) -> Arrays:
        runs, count = self.point["runs"], self.point["generations"]

        def keys_of(generation: Any) -> Any:
            return jax.random.split(
                jax.random.fold_in(jax.random.wrap_key_data(words), generation), runs
            )

        def step(loop: Any) -> Any:
            generation, state, progress, history = loop
            state, progress, summary = jax.vmap(self.advance)(keys_of(generation), state, progress)
            return generation + 1, state, progress, history.at[generation].set(summary)

        state, progress, summary = jax.vmap(self.begin)(keys_of(0))
        _, _, progress, history = jax.lax.while_loop(
            lambda loop: (loop[0] <= count) & jnp.any(self.goes_on(loop[2])),
            step,
            (1, state, progress, jnp.full((count + 1, runs, 2), np.nan).at[0].set(summary)),
        )
        return {
            "best_genome": progress.best_genome,
            "best_fitness": progress.best_fitness,
            "generations": progress.last,
            "generation_best": history[..., 0].T,
            "generation_mean": history[..., 1].T,
        }


def setup(call: Call) -> Any:
    require_plain_evolution(call.parameters)
    use_device(call, with_double=True)
    runs = Runs(call.parameters, call.settings["algorithm"] == "cma_es")
    return jax.jit(runs.evolve).lower(key_words(0)).compile()


def run(call: Call) -> Arrays | Unconverged:
    return answer(call.parameters, call.state(key_words(call.seed)))
