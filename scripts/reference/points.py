"""The points of experiments/reference.yaml that the docs single out."""

from dataclasses import dataclass
from typing import Any

from reference.record import Where


def at(problem: str, **parameters: Any) -> Where:
    return Where(problem, parameters)


ARITHMETIC = at("multiply_add")
OWN_RATES = at("poisson", rate_max=1e4, samples=2**25)
CLOUD = at("particle_filter", particles=2**24)
PEAK = at("cubature", integrand="product_peak", dimensions=8)
ROLLOUTS = at("pomdp_rollout", episodes=2**24)
EPISODES = at("pomcp", episodes=1000, simulations=1000)
POPULATION = at("genetic", population=2**20)


@dataclass(frozen=True)
class Headline:
    title: str
    page: str
    case: str
    where: Where


HEADLINES = [
    Headline("Poisson sampling", "poisson", "2^25 rates from 0.1 to 1e4", OWN_RATES),
    Headline("Particle filter", "particle-filter", "Volatility, 2^24 particles", CLOUD),
    Headline("Cholera model", "filter-models", "36 filters of 5,000 particles", at("cholera")),
    Headline("Cubature", "cubature", "A peak in 8 dimensions, to 1e-6", PEAK),
    Headline("POMDP rollouts", "pomdp", "2^24 episodes of RockSample(7,8)", ROLLOUTS),
    Headline("POMCP", "pomdp", "1,000 episodes of RockSample(7,8)", EPISODES),
    Headline("Genetic algorithm", "genetic", "2^20 genomes of 32 floats", POPULATION),
]

# Each path that streams through memory, at its largest size.
STREAMING = [at("poisson", samples=2**28), OWN_RATES, CLOUD, POPULATION]
