# Poisson draws with a rate for every sample: who is fast, and who is right. docs/poisson.md has
# the results. A peer whose library is missing is skipped.
name: poisson
seed: 42
measure:
  rounds: 6
studies:
  - problem: poisson
    implementations: [cpu, cuda, curand_device, curanddx, torch, cupy, jax]
    tolerate: [curand_device, curanddx, torch, cupy, jax]
    parameters:
      samples: 2^26
    points:
      - {rate: 30, rate_max: 30}
      - {rate: 1000, rate_max: 1000}
      - {rate: 0.1, rate_max: 1e4}
  # Our other methods, and double.
  - problem: poisson
    implementations: [cuda]
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^26}
    points:
      - {precision: double}
      - {method: ahrens_dieter, precision: [float, double]}
  # One core.
  - problem: poisson
    implementations: [cpu, boost, std, numpy]
    parameters: {rate: 0.1, rate_max: 1e4}
    settings:
      threads: 1
      instruction_set: [avx2, avx512]
