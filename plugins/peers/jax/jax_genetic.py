"""The genetic algorithm in JAX on the GPU: one jit over a scan, and vmap over the runs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from costs import answer, cost
from jax_setup import ARRAYS, LIBRARY, key_words, use_device
from twinbench import Arrays, Call, Declined, Unconverged

__all__ = ["ARRAYS", "LIBRARY", "run", "setup"]

MOST_DRAWS = 64


class State(NamedTuple):
    genes: Any
    fitness: Any
    best_genome: Any
    best_fitness: Any


class Algorithm:
    """One run, whose methods are traced."""

    def __init__(self, point: Mapping[str, Any], real: Any, unroll: int) -> None:
        self.point, self.real, self.unroll = point, real, unroll
        self.shape = (point["population"], point["dimensions"])
        self.lower, self.upper = (np.array(point[name], real) for name in ("lower", "upper"))

    def evaluate(self, genes: Any, best_genome: Any, best_fitness: Any) -> tuple[State, Any]:
        fitness = 1 / (1 + cost(jnp, self.point["objective"], genes))
        best = jnp.max(fitness)
        genome = jnp.where(best > best_fitness, genes[jnp.argmax(fitness)], best_genome)
        state = State(genes, fitness, genome, jnp.maximum(best, best_fitness))
        return state, jnp.stack([best, jnp.mean(fitness)])

    def breed(self, key: Any, state: State) -> tuple[Any, Any]:
        """The children and their parents."""
        point, (size, dimensions) = self.point, self.shape
        masks = -(-dimensions // 32) if point["crossover"] == "uniform" else 0
        words = jax.random.bits(key, (4 + masks + point["tournament"], size), np.uint32)
        words = jax.lax.optimization_barrier(words)  # or each row's user compiles the generator

        def below(count: int, word: Any) -> Any:
            return (word.astype(np.uint64) * count >> 32).astype(np.int32)

        def gather(array: Any, places: Any) -> Any:
            return array.at[places].get(mode="promise_in_bounds")

        first = below(size, words[-1])
        leading = gather(state.fitness, first)
        for word in words[4 + masks : -1]:
            rival = below(size, word)
            fitness = gather(state.fitness, rival)
            first = jnp.where(fitness > leading, rival, first)
            leading = jnp.maximum(fitness, leading)

        copy = point["copy_probability"]
        mutate = copy + (1 - copy) * point["mutation_probability"]
        crossed = words[0].astype(np.int64) >= round(copy * 2**32)
        mutant = crossed & (words[0].astype(np.int64) < round(mutate * 2**32))
        cut = jnp.where(crossed, below(dimensions, words[1]), dimensions)
        mutated = jnp.where(mutant, below(dimensions, words[2]), -1)
        step = jax.scipy.special.erfinv(((words[3] >> 9).astype(self.real) + 0.5) * 2**-22 - 1)
        step *= 2**0.5 * point["mutation_scale"]
        second = jnp.roll(first, -1)
        if point["elites"] > 0:
            elite = jnp.zeros(size, bool).at[jax.lax.top_k(state.fitness, point["elites"])[1]]
            kept = elite.set(True)
            first = jnp.where(kept, jnp.arange(size, dtype=np.int32), first)
            second, cut = jnp.where(kept, -1, second), jnp.where(kept, dimensions, cut)
            mutated = jnp.where(kept, -1, mutated)

        gene = jnp.arange(dimensions, dtype=np.int32)
        from_second = gene >= cut[:, None]
        if masks:
            bits = words[4 + gene // 32].T >> (gene % 32).astype(np.uint32)
            from_second = (bits % 2 == 1) & (cut < dimensions)[:, None]
        genes = jnp.where(from_second, gather(state.genes, second), gather(state.genes, first))
        moved = jnp.clip(genes + step[:, None], self.lower, self.upper)
        return jnp.where(gene == mutated[:, None], moved, genes), jnp.stack([first, second], 1)

    def advance(self, key: Any, state: State) -> tuple[State, Any, Any]:
        genes, parents = self.breed(key, state)
        return *self.evaluate(genes, state.best_genome, state.best_fitness), parents

    def __call__(self, key: Any) -> Arrays:
        count = self.point["generations"]
        keys = jax.random.split(key, count + 1)
        genes = jax.random.uniform(keys[0], self.shape, self.real, self.lower, self.upper)
        genes = jnp.minimum(genes, self.upper)
        state, summary = self.evaluate(genes, genes[0], self.real.type(0))
        history = jnp.full((count + 1, 2), np.nan, self.real).at[0].set(summary)
        before = jax.tree.map(lambda array: jnp.full_like(array, np.nan), state[:2])
        parents, last = jnp.full((self.shape[0], 2), -1, np.int32), np.int32(0)

        def step(loop: Any) -> Any:
            last, state, history, _, _ = loop
            after, summary, parents = self.advance(keys[last + 1], state)
            return last + 1, after, history.at[last + 1].set(summary), state[:2], parents

        if "target" in self.point:
            last, state, history, before, parents = jax.lax.while_loop(
                lambda loop: (loop[0] < count) & (loop[1].best_fitness < self.point["target"]),
                step,
                (last, state, history, before, parents),
            )
        elif count > 0:
            state, summaries = jax.lax.scan(
                lambda state, key: self.advance(key, state)[:2],
                state,
                keys[1:-1],
                unroll=self.unroll,
            )
            history = history.at[1:-1].set(summaries)
            last, state, history, before, parents = step((count - 1, state, history, None, None))
        outputs = {
            "best_genome": state.best_genome,
            "best_fitness": state.best_fitness,
            "generations": jnp.asarray(last, np.int32),
            "generation_best": history[:, 0],
            "generation_mean": history[:, 1].astype(np.float64),
        }
        if self.point["keep_populations"]:
            outputs["populations"] = jnp.stack([before[0], state.genes])
            outputs["fitnesses"] = jnp.stack([before[1], state.fitness])
            outputs["parents"] = parents
        return outputs


def setup(call: Call) -> Any:
    use_device(call, with_double=True)  # for wide products; genes and fitnesses keep to `precision`
    point = call.parameters
    if point["tournament"] > MOST_DRAWS:
        raise Declined(f"it unrolls a tournament, and so takes at most {MOST_DRAWS} draws")
    algorithm = Algorithm(point, np.dtype(call.types["best_genome"]), call.settings["unroll"])

    def batch(words: Any) -> Any:
        keys = jax.random.split(jax.random.wrap_key_data(words), point["runs"])
        if point["runs"] == 1:
            return jax.tree.map(lambda array: array[None], algorithm(keys[0]))
        return jax.vmap(algorithm)(keys)

    return jax.jit(batch).lower(key_words(0)).compile()


def run(call: Call) -> Arrays | Unconverged:
    return answer(call.parameters, call.state(key_words(call.seed)))
