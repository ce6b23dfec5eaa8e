"""A bootstrap particle filter in JAX on the GPU: one jit over a scan, and vmap over a batch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import gammaln, xlogy
from jax_setup import ARRAYS, LIBRARY, key_words, use_device
from twinbench import Arrays, Call, Declined

__all__ = ["ARRAYS", "LIBRARY", "run", "setup"]

LOG_ROOT_TWO_PI = 0.5 * float(np.log(2 * np.pi))
State = tuple[Any, ...]


@dataclass(frozen=True)
class Model:
    """`start` gives the state that the first observation sees."""

    start: Callable[[Any], State]
    move: Callable[[Any, State], State]
    log_weight: Callable[[Any, State, Any], Any]


def linear_gaussian(given: Any, normal: Callable[[Any], Any]) -> Model:
    variance = given["observation_variance"]
    return Model(
        lambda key: (given["initial_mean"] + jnp.sqrt(given["initial_variance"]) * normal(key),),
        lambda key, x: (
            given["persistence"] * x[0] + jnp.sqrt(given["state_variance"]) * normal(key),
        ),
        lambda _, x, y: (y - x[0]) ** 2 * (-0.5 / variance)
        - jnp.log(variance) / 2
        - LOG_ROOT_TWO_PI,
    )


def stochastic_volatility(given: Any, normal: Callable[[Any], Any]) -> Model:
    mu, rho, sigma = given["mu"], given["rho"], given["sigma"]
    return Model(
        lambda key: (mu + sigma / jnp.sqrt(1 - rho**2) * normal(key),),
        lambda key, x: (mu + rho * (x[0] - mu) + sigma * normal(key),),
        lambda _, x, y: -0.5 * (x[0] + y * y * jnp.exp(-x[0])) - LOG_ROOT_TWO_PI,
    )


def sir(given: Any, zeros: Any, substeps: int, wanes: bool) -> Model:
    contact = given["beta"] / jnp.maximum(given["susceptible"] + given["infected"], 1)

    def substep(state: State, key: Any) -> tuple[State, None]:
        susceptible, infected, recovered, infections = state
        # One call for all flows, since each waits for the host in a loop of its own.
        trials = [susceptible, infected, recovered][: 2 + wanes]
        rates = [contact * infected, given["gamma"] + zeros, given["waning"] + zeros][: 2 + wanes]
        chances = -jnp.expm1(-jnp.stack(rates)) / substeps
        flows = jax.random.binomial(key, jnp.stack(trials), chances, dtype=zeros.dtype)
        caught, cured, waned = flows[0], flows[1], flows[2] if wanes else 0
        moved = (susceptible - caught + waned, infected + caught - cured, recovered + cured - waned)
        return (*moved, infections + caught), None

    def move(key: Any, state: State) -> State:
        moved: State = jax.lax.scan(substep, (*state[:3], zeros), jax.random.split(key, substeps))[
            0
        ]
        return moved

    def log_weight(key: Any, state: State, count: Any) -> Any:
        mean = state[3] + 1e-6 * jax.random.exponential(key, zeros.shape, zeros.dtype)
        return xlogy(count, mean) - mean - gammaln(count + 1)

    initial = (given["susceptible"] + zeros, given["infected"] + zeros, zeros)
    return Model(lambda key: move(key, initial), move, log_weight)


def systematic_ancestors(key: Any, weights: Any) -> Any:
    """Marks where each particle's offspring end, which is several times faster than a search."""
    count = weights.size
    sums = jnp.cumsum(weights, dtype=np.float64)  # as fast as float, which drifts at 2^24
    ends = jnp.ceil(sums * (count / sums[-1]) - jax.random.uniform(key, (), np.float64))
    marks = jnp.zeros(count, np.int32).at[ends[:-1].astype(np.int32)].add(1, mode="drop")
    return jnp.cumsum(marks, dtype=np.int32)


def run_filter(model: Model, key: Any, observations: Any, threshold: float) -> Arrays:
    def weigh(key: Any, state: State, carried: Any, seen: Any) -> Any:
        added = jnp.where(jnp.isnan(seen), 0, model.log_weight(key, state, seen))
        log_weights = carried + added
        top = jnp.max(log_weights)
        weights = jnp.exp(log_weights - jnp.where(jnp.isfinite(top), top, 0))
        total = jnp.sum(weights)
        size = jnp.where(total > 0, total**2 / jnp.sum(weights**2), 0)
        means = jnp.stack([jnp.sum(weights * variable) for variable in state]) / total
        gain = top + jnp.log(total / weights.size)
        return (state, weights / total, size), (gain, means, size)

    def step(last: Any, inputs: Any) -> Any:
        (state, weights, size), (keys, seen) = last, inputs
        ancestors, carried = systematic_ancestors(keys[0], weights), 0
        if threshold < 1:
            resample = size < threshold * weights.size
            ancestors = jnp.where(resample, ancestors, jnp.arange(weights.size, dtype=np.int32))
            carried = jnp.where(resample, 0, jnp.log(weights * weights.size))
        picked = tuple(
            variable.at[ancestors].get(mode="promise_in_bounds", indices_are_sorted=True)
            for variable in state
        )
        return weigh(keys[2], model.move(keys[1], picked), carried, seen)

    keys = jax.random.split(key, (observations.size, 3))
    last, first = weigh(keys[0, 2], model.start(keys[0, 1]), 0, observations[0])
    _, rest = jax.lax.scan(step, last, (keys[1:], observations[1:]), unroll=4)
    gains, means, sizes = (
        jnp.concatenate([one[None], others]).astype(np.float64)
        for one, others in zip(first, rest, strict=True)
    )
    impossible = jnp.cumsum(sizes == 0) > 0
    return {
        "log_likelihood": jnp.where(impossible[-1], -jnp.inf, jnp.sum(gains)),
        "means": jnp.where(impossible[:, None], jnp.nan, means),
        "effective_sizes": jnp.where(impossible, 0, sizes),
    }


def setup(call: Call) -> Any:
    use_device(call, with_double=True)  # for sums; states and weights keep to `precision`
    point = call.parameters
    if "states" in call.shapes or "trajectories" in call.shapes:
        raise Declined("it records neither snapshots nor trajectories")
    if point.get("vary") == "substeps":
        raise Declined("it cannot vary substeps within a batch")
    real, particles = np.dtype(call.types["observations"]), point["particles"]
    filters = call.shapes["log_likelihood"][0]

    def one(key: Any, value: Any, observations: Any) -> Arrays:
        given = {name: real.type(x) for name, x in point.items() if isinstance(x, int | float)}
        given[point.get("vary", "")] = value
        if point["model"] == "sir":
            wanes = point["waning"] > 0 or point.get("vary") == "waning"
            model = sir(given, jnp.zeros(particles, real), point["substeps"], wanes)
        else:
            make = linear_gaussian if point["model"] == "linear_gaussian" else stochastic_volatility
            model = make(given, lambda key: jax.random.normal(key, (particles,), real))
        return run_filter(model, key, observations, point["ess_threshold"])

    def batch(words: Any, observations: Any) -> Any:
        keys = jax.random.split(jax.random.wrap_key_data(words), filters)
        values = np.repeat(np.array(point.get("values", [0]), real), point["filters"])
        if filters == 1:  # vmap would turn the sampler's loops into masked ones
            return jax.tree.map(lambda array: array[None], one(keys[0], values[0], observations))
        return jax.vmap(one, (0, 0, None))(keys, values, observations)

    observations = jax.ShapeDtypeStruct(call.shapes["observations"], real)
    return jax.jit(batch).lower(key_words(0), observations).compile()


def run(call: Call) -> Arrays:
    outputs: Arrays = call.state(key_words(call.seed), call.inputs["observations"])
    return outputs
