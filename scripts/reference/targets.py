"""The points of experiments/reference.yaml that the docs single out, and the speeds to reach."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reference.record import Case, Point, Run, Where, fastest, speedup


def at(problem: str, **parameters: Any) -> Where:
    return Where(problem, parameters)


def one_rate(rate: float, samples: int = 2**28) -> Where:
    return at("poisson", rate=rate, rate_max=None, samples=samples)


def own_rates(samples: int, low: float = 0.1, high: float = 1e4) -> Where:
    return at("poisson", rate=low, rate_max=high, samples=samples)


def cloud(particles: int, model: str = "stochastic_volatility", filters: int = 1) -> Where:
    return at("particle_filter", model=model, particles=particles, filters=filters)


def integral(integrand: str, dimensions: int, rtol: float = 1e-6) -> Where:
    return at("cubature", integrand=integrand, expression=None, dimensions=dimensions, rtol=rtol)


def population(size: int) -> Where:
    return at("genetic", population=size, precision="float", runs=1)


RATES = (0.5, 30, 1000, 1e6)
ARITHMETIC = at("multiply_add")
PEAK = integral("product_peak", 8)
GAUSSIAN = integral("gaussian", 8)
EXPRESSION = at("cubature", expression="prod(1 / (a^-2 + (x - u)^2))")
EVEN = at("particle_filter", model="linear_gaussian", observation_variance=1)
UNEVEN = at("particle_filter", model="linear_gaussian", observation_variance=1e-10)
ROLLOUTS = at("pomdp_rollout", episodes=2**24)
RASTRIGIN = at("genetic", objective="rastrigin", runs=1)


@dataclass(frozen=True)
class Headline:
    title: str
    page: str
    case: str
    where: Where


HEADLINES = [
    Headline("Poisson sampling", "poisson", "2^25 rates from 0.1 to 1e4", own_rates(2**25)),
    Headline("Particle filter", "particle-filter", "Volatility, 2^24 particles", cloud(2**24)),
    Headline("Cubature", "cubature", "A peak in 8 dimensions, to 1e-6", PEAK),
    Headline("POMDP rollouts", "pomdp", "2^24 episodes of RockSample(7,8)", ROLLOUTS),
    Headline("POMCP", "pomdp", "4,096 episodes of RockSample(7,8)", at("pomcp", episodes=2**12)),
    Headline("Genetic algorithm", "genetic", "2^20 genomes of 32 floats", population(2**20)),
]

# Each path that declares a cost, at its largest size.
STREAMING = [
    *map(one_rate, RATES),
    own_rates(2**25),
    cloud(2**24),
    cloud(2**20, "sir"),
    population(2**20),
]

Measure = Callable[[Run, Point], float | None]


@dataclass(frozen=True)
class Target:
    where: Where
    path: str
    quantity: str
    measure: Measure
    goal: float
    at_most: bool = False

    def margin(self, value: float) -> float:
        """Below 1 is a miss."""
        return self.goal / value if self.at_most else value / self.goal


def case_of(point: Point, path: str) -> Case | None:
    case = point.case(path) if path == "cuda" else point.one_core(avx2=path == "avx2")
    return case if case and case.passed else None


def rate(where: Where, path: str, unit: str, goal: float) -> Target:
    def measure(_: Run, point: Point) -> float | None:
        return case.rate() if (case := case_of(point, path)) else None

    return Target(where, path, f"{unit}/s", measure, goal)


def milliseconds(where: Where, goal: float) -> Target:
    def measure(_: Run, point: Point) -> float | None:
        return 1e3 * case.seconds() if (case := case_of(point, "cuda")) else None

    return Target(where, "cuda", "ms", measure, goal, at_most=True)


def share(where: Where, goal: float) -> Target:
    def measure(_: Run, point: Point) -> float | None:
        return case.share if (case := case_of(point, "cuda")) else None

    return Target(where, "cuda", "of the limit", measure, goal)


def times(where: Where, path: str, other: str | None, goal: float) -> Target:
    """Without `other`, against the fastest peer on the GPU that passed."""

    def measure(_: Run, point: Point) -> float | None:
        peers = [case for case in point.cases if case.is_peer and case.on_gpu]
        ratio = speedup(case_of(point, path), point.case(other) if other else fastest(peers))
        return ratio.median if ratio else None

    rival = f"`{other}`" if other else "the fastest peer"
    return Target(where, path, f"times {rival}", measure, goal)


def scaling(where: Where) -> Target:
    def measure(_: Run, point: Point) -> float | None:
        ratio = speedup(point.all_cores(), point.one_core())
        return ratio.median if ratio else None

    return Target(where, "threads", "times one core", measure, 12)


def slowdown(where: Where, path: str, usual: Where, name: str, goal: float) -> Target:
    """The slower point may be one that no check applies to."""

    def measure(run: Run, point: Point) -> float | None:
        device = "cuda" if path == "cuda" else "cpu"
        case, other = point.case(device), run.find(usual).case(device)
        if case and case.timed and case.status != "wrong" and other and other.passed:
            return case.seconds() / other.seconds()
        return None

    return Target(where, path, f"times as long as {name}", measure, goal, at_most=True)


# The path `cpu` is one core, `avx2` is one held to AVX2, and `threads` is all of them.
ONE_CORE = ("cpu", "avx2")
TARGETS = [
    *(share(one_rate(value), 0.85) for value in RATES),
    times(one_rate(30), "cuda", "curand_host", 1),
    rate(own_rates(2**25), "cuda", "samples", 1e11),
    *(times(own_rates(2**25, value, value), "cuda", None, 5) for value in (30, 1000)),
    times(one_rate(30, 2**18), "cpu", "boost", 10),
    *(times(own_rates(2**18), path, "boost", 5) for path in ONE_CORE),
    scaling(own_rates(2**22)),
    times(cloud(2**16), "cuda", "jax", 2),
    times(cloud(2**20), "cuda", "jax", 2),
    times(cloud(2**24), "cuda", "jax", 3),
    rate(cloud(2**20, "sir"), "cuda", "particle-steps", 3e9),
    rate(cloud(2**12, filters=1024), "cuda", "particle-steps", 5e10),
    slowdown(UNEVEN, "cuda", EVEN, "with even weights", 2),
    times(cloud(2**11), "cpu", "reference", 4),
    times(cloud(2**11, "sir"), "cpu", "reference", 2),
    rate(cloud(2**11), "cpu", "particle-steps", 1e8),
    rate(cloud(2**11, "sir"), "cpu", "particle-steps", 5e6),
    scaling(cloud(2**11, filters=64)),
    milliseconds(PEAK, 1.5),
    milliseconds(GAUSSIAN, 1.5),
    milliseconds(integral("gaussian", 5), 30),
    milliseconds(integral("beta", 25, 1e-3), 5),
    slowdown(EXPRESSION, "cuda", PEAK, "`product_peak`", 1.5),
    slowdown(EXPRESSION, "threads", PEAK, "`product_peak`", 4),
    times(PEAK, "cpu", "cuhre", 4),
    times(GAUSSIAN, "cpu", "cuhre", 4),
    scaling(integral("product_peak", 8, 1e-8)),
    rate(ROLLOUTS, "cuda", "steps", 1.5e11),
    times(ROLLOUTS, "cuda", "jax", 3),
    times(at("pomdp_rollout", episodes=2**16), "cpu", "reference", 3),
    *(rate(at("pomdp_rollout", episodes=2**16), path, "steps", 4e8) for path in ONE_CORE),
    scaling(at("pomdp_rollout", episodes=2**20)),
    rate(at("pomcp", episodes=2**16), "cuda", "simulations", 5e8),
    *(rate(at("pomcp", episodes=2**6), path, "simulations", 3e6) for path in ONE_CORE),
    scaling(at("pomcp", episodes=2**11)),
    times(population(200), "cuda", "jax", 7),
    times(population(2**16), "cuda", "jax", 2),
    times(population(2**20), "cuda", "jax", 2),
    times(RASTRIGIN, "cpu", "reference", 3),
    times(RASTRIGIN, "cpu", "pagmo", 15),
    scaling(at("genetic", objective="rastrigin", runs=128)),
]
