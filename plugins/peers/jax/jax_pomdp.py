"""POMDP rollouts with JAX on the GPU: one jitted scan over the steps of all episodes at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax_setup import ARRAYS, LIBRARY, key_words, use_device
from twinbench import Arrays, Call, Declined

__all__ = ["ARRAYS", "LIBRARY", "run", "setup"]

WORD = np.uint32


@dataclass(frozen=True)
class Model:
    """`start(key)` gives the states, and `step(key, states, actions)` the next states, the
    observations, the rewards and whether each episode has ended."""

    actions: Any
    start: Callable[[Any], Any]
    step: Callable[[Any, Any, Any], tuple[Any, Any, Any, Any]]


def choose(condition: Any, first: float, second: Any) -> Any:
    """In float, where two Python numbers would give a double."""
    return jnp.where(condition, np.float32(first), jnp.asarray(second, np.float32))


def uniform(key: Any, shape: tuple[int, ...]) -> Any:
    return jax.random.uniform(key, shape, np.float32)


def tiger(given: Mapping[str, Any], episodes: int) -> Model:
    def start(key: Any) -> Any:
        return uniform(key, (episodes,)) < 0.5

    def step(key: Any, right: Any, action: Any) -> tuple[Any, Any, Any, Any]:
        draw = uniform(key, (episodes,))
        listens = action == 0
        heard = jnp.where(listens, right == (draw < given["accuracy"]), draw % 0.5 < 0.25)
        door = choose((action == 2) == right, given["tiger_reward"], given["escape_reward"])
        reward = choose(listens, given["listen_reward"], door)
        return jnp.where(listens, right, draw < 0.5), heard, reward, False

    return Model(3, start, step)


def rocksample(given: Mapping[str, Any], episodes: int) -> Model:
    """A state is a cell and a bit for each good rock. The rules are tables by cell and action."""
    size = given["size"]
    rock_x, rock_y = np.broadcast_arrays(np.int32(given["rock_x"]), np.int32(given["rock_y"]))
    rocks = len(rock_x)
    y, x = np.divmod(np.arange(size * size + 1, dtype=np.int32)[:, None], size)
    outside = size * size
    stays = [0] * (rocks + 1)
    to_x, to_y = x + np.array([0, 1, 0, -1, *stays]), y + np.array([1, 0, -1, 0, *stays])
    blocked = (to_x < 0) | (to_y < 0) | (to_y >= size)
    arrivals = np.where(blocked, x + size * y, np.where(to_x == size, outside, to_x + size * to_y))
    rewards = np.where(blocked, -given["penalty"], (to_x == size) * given["exit_reward"])
    underfoot = ((x == rock_x) & (y == rock_y)) @ (1 << np.arange(rocks))
    rewards[:, 4] = np.where(underfoot > 0, given["bad_reward"], -given["penalty"])
    halvings = np.hypot(x - rock_x, y - rock_y) / given["half_efficiency_distance"]
    accuracies = np.pad((1 + 2.0**-halvings) / 2, ((0, 0), (5, 0)))

    def look_up(table: Any, index: Any, element: Any) -> Any:
        return jnp.asarray(table.ravel(), element).at[index].get(mode="promise_in_bounds")

    def start(key: Any) -> Any:
        good = uniform(key, (episodes, rocks)) < given["good_probability"]
        cell = jnp.full(episodes, given["start_x"] + size * given["start_y"], np.uint8)
        return cell, (good << jnp.arange(rocks, dtype=WORD)).sum(axis=1, dtype=WORD)

    def step(key: Any, state: Any, action: Any) -> tuple[Any, Any, Any, Any]:
        cell, good = state
        row = cell.astype(WORD) * (5 + rocks) + action
        taken = jnp.where(action == 4, look_up(underfoot, cell.astype(WORD), WORD), 0)
        reward = choose(good & taken, given["good_reward"], look_up(rewards, row, np.float32))
        is_right = uniform(key, (episodes,)) < look_up(accuracies, row, np.float32)
        looks_good = (good >> (action - 5) & 1 == 1) == is_right
        observation = jnp.where(action < 5, 0, jnp.where(looks_good, 1, 2))
        cell = look_up(arrivals, row, np.uint8)
        return (cell, good & ~taken), observation, reward, cell == outside

    return Model(5 + rocks, start, step)


def from_tables(tables: Any, episodes: int) -> Model:
    """A file's model, from the alias tables that docs/pomdp.md describes."""
    states, actions, listed = tables[0], tables[1], tables[2] != 0
    final_bit = WORD(1 << 31)

    def draw(key: Any, row: Any) -> Any:
        word = jax.random.bits(key, (episodes,), WORD)
        mask = (WORD(1) << (row & 31)) - 1
        split = tables[((row >> 5) + (word & mask)) * 3]
        return ((row >> 5) + (jnp.where(word | mask < split, word, split) & mask)) * 3

    def start(key: Any) -> Any:
        return tables[draw(key, tables[3]) + 1]

    def step(key: Any, state: Any, action: Any) -> tuple[Any, Any, Any, Any]:
        move_key, sight_key = jax.random.split(key)
        moved = draw(move_key, tables[4 + state * actions + action])
        arrival, reward = tables[moved + 1], tables[moved + 2]
        state = arrival & ~final_bit
        seen = draw(sight_key, tables[4 + (states + state) * actions + action])
        reward = jax.lax.cond(
            listed, lambda: tables[(reward >> 1) + (reward & 1) * tables[seen + 2]], lambda: reward
        )
        return state, tables[seen + 1], reward.view(np.float32), arrival >= final_bit

    return Model(actions, start, step)


def roll_out(call: Call, words: Any, inputs: Arrays) -> Arrays:
    given = call.parameters
    episodes, horizon = given["episodes"], given["horizon"]
    if "tables" in inputs:
        model = from_tables(inputs["tables"], episodes)
    else:
        model = {"tiger": tiger, "rocksample": rocksample}[given["model"]](given, episodes)

    def step(carried: Any, scanned: Any) -> tuple[Any, None]:
        state, node, live, total, steps = carried
        (action_key, model_key), weight = scanned
        if "controller" in inputs:
            action = inputs["controller"][node, 0]
        elif "action" in inputs:
            action = jnp.full(episodes, inputs["action"])
        else:  # `randint` would draw two words
            action = jax.random.bits(action_key, (episodes,), WORD) % model.actions
        state, observation, reward, done = model.step(model_key, state, action)
        if "controller" in inputs:
            node = inputs["controller"][node, 1 + observation.astype(WORD)]
        total += jnp.where(live, weight * reward, 0).astype(np.float32)
        return (state, node, live & ~jnp.asarray(done), total, steps + live), None

    start_key, key = jax.random.split(jax.random.wrap_key_data(words))
    node = jnp.full(episodes, given["start_node"], WORD) if "controller" in inputs else None
    zeros = jnp.zeros(episodes, np.float32), jnp.zeros(episodes, WORD)
    weights = np.float32(given["discount"] ** np.arange(horizon))
    (*_, returns, steps), _ = jax.lax.scan(
        step,
        (model.start(start_key), node, jnp.ones(episodes, bool), *zeros),
        (jax.random.split(key, (horizon, 2)), weights),
        unroll=call.settings["unroll"],
    )
    wide = returns.astype(np.float64)
    totals = jnp.stack([wide.sum(), (wide * wide).sum(), steps.sum(dtype=np.float64)])
    return {"totals": totals} | ({"returns": returns} if given["returns"] else {})


def setup(call: Call) -> Any:
    use_device(call, with_double=True)  # for the totals alone
    if call.parameters["policy"] == "qmdp":
        raise Declined("it keeps no beliefs, so it cannot follow qmdp")
    inputs = {
        name: jax.ShapeDtypeStruct(call.shapes[name], call.types[name])
        for name in ("tables", "action", "controller")
        if name in call.shapes
    }
    jitted = jax.jit(lambda words, arrays: roll_out(call, words, arrays))
    return jitted.lower(key_words(0), inputs).compile()


def run(call: Call) -> Any:
    return call.state(key_words(call.seed), dict(call.inputs))
