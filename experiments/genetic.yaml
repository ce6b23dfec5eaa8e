# The genetic algorithm against JAX, pagmo and the CPU.
name: genetic
seed: 1
measure: {rounds: 6, timeout: 120s}
studies:
  # One run, from where the CPU comes close to where the GPU's memory is the limit.
  - problem: genetic
    implementations: [cpu, cuda, jax]
    parameters: {precision: float}
    points:
      - {population: 200, dimensions: 10, generations: 1000}
      - {population: 2^16, dimensions: 32, generations: 200}
      - {population: 2^20, dimensions: 32, generations: 100}
  # Many small runs.
  - problem: genetic
    implementations: [cpu, cuda, jax]
    parameters: {precision: float, runs: 4096, generations: 100}
  # One core.
  - problem: genetic
    implementations: [reference, cpu, pagmo]
    parameters: {objective: rastrigin, population: 2^16, dimensions: 32, generations: 20}
    settings: {threads: 1}
  # How long the defaults take to converge.
  - problem: genetic
    implementations: [cpu, cuda]
    parameters: {target: 0.999, runs: 100}
  # The operators, where a mistake in them shows most: early, often, and against the bounds.
  - problem: genetic
    implementations: [cpu, cuda, jax]
    measure: {rounds: 1}
    parameters: {keep_populations: true, runs: 100, mutation_probability: 0.5}
    points:
      - {generations: 1}
      - {generations: 5, crossover: uniform, elites: 3}
      - {generations: 50, upper: 0, mutation_scale: 0.1}
