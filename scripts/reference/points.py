"""The points of experiments/reference.yaml that the docs single out."""

from dataclasses import dataclass
from typing import Any

from reference.record import Where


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
ROLLOUTS = at("pomdp_rollout", episodes=2**24)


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
    Headline("POMCP", "pomdp", "4,096 episodes, random rollouts", at("pomcp", episodes=2**12)),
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
