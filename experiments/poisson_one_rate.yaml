# Poisson draws at one rate: the GPU against the speed of filling memory, and one core against
# other libraries. docs/poisson.md has the results.
name: poisson-one-rate
seed: 42
measure:
  rounds: 6
studies:
  - problem: fill
    implementations: [cuda]
    parameters:
      words: 2^28
  - problem: poisson
    implementations: [cpu, cuda, curand_host]
    tolerate: [curand_host]
    parameters:
      rate: [0.5, 30, 1000, 1e4, 1e6]
      samples: 2^28
  - problem: poisson
    implementations: [reference, cpu, boost, std]
    parameters:
      rate: 30
    settings:
      threads: 1
