# Every problem, from sizes where the CPU wins to sizes that fill an H100, with every peer. It takes
# about five minutes there. scripts/figures.py makes docs/performance.md and the README's figures
# from its record, results/reference.json. A peer whose library is missing is skipped.
name: reference
seed: 42
measure: {rounds: 6, min_time: 5ms, timeout: 30s, limits: fresh}
studies:
  # Both devices.
  - problem: poisson
    implementations: [cpu, cuda]
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^25}
  - problem: particle_filter
    implementations: [cpu, cuda]
    parameters: {model: stochastic_volatility, particles: [2^8, 2^20]}
  - problem: cubature
    implementations: [cpu, cuda, cuhre]
    tolerate: [cuhre]
    parameters:
      integrand: product_peak
      dimensions: 8
      a: &a [1, 4, 4, 2, 3.5, 1.5, 1, 1]
      u: &u [0.9, 0.6, 0.5, 0.8, 0.3, 0.6, 0.7, 0.8]
      method: adaptive
      rtol: 1e-6
    settings: {threads: [1, all]}
  - problem: pomdp_rollout
    implementations: [cpu, cuda]
    parameters: {model: rocksample, episodes: 2^24}
  - problem: genetic
    implementations: [cpu, cuda]
    parameters: {precision: float}
    points: &populations
      - {population: 200, dimensions: 10, generations: 1000}
      - {population: 2^16, dimensions: 32, generations: 200}
      - {population: 2^20, dimensions: 32, generations: 50}

  # One core, and all of them at a size that arithmetic bounds. The first study shows how well bare
  # arithmetic scales on these cores.
  - problem: multiply_add
    implementations: [cpu]
    parameters: {chains: 2^18}
    settings: {threads: [1, all]}
  - problem: poisson
    implementations: [reference, cpu, boost, std]
    parameters: {samples: 2^18}
    points: [{rate: 30}, {rate: 0.1, rate_max: 1e4}]
    settings: {threads: 1, instruction_set: [auto, avx2]}
  - problem: poisson
    implementations: [cpu]
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^22}
    settings: {threads: [1, all]}
  - problem: particle_filter
    implementations: [reference, cpu]
    parameters: {model: [stochastic_volatility, sir], particles: 2^11}
    settings: {threads: 1}
  - problem: particle_filter
    implementations: [cpu]
    parameters: {model: stochastic_volatility, particles: 2^11, filters: 64}
    settings: {threads: [1, all]}
  - problem: pomdp_rollout
    implementations: [reference, cpu]
    parameters: {model: rocksample, episodes: 2^16}
    settings: {threads: 1, instruction_set: [auto, avx2]}
  - problem: pomdp_rollout
    implementations: [cpu]
    parameters: {model: rocksample, episodes: 2^20}
    settings: {threads: [1, all]}
  - problem: genetic
    implementations: [cpu]
    parameters: {objective: rastrigin, runs: 128, generations: 100}
    settings: {threads: [1, all]}

  # Each visit to the cases below costs a second or more, so they take one round and have no
  # interval. The peers in Python start an interpreter, and JAX compiles, at every visit.
  - problem: genetic
    implementations: [jax]
    measure: &once {rounds: 1}
    parameters: {precision: float}
    points: *populations
  - problem: genetic
    implementations: [reference, cpu, pagmo]
    measure: *once
    parameters: {objective: rastrigin, population: 2^16, dimensions: 32, generations: 5}
    settings: {threads: 1}
  - problem: genetic
    implementations: [cpu, cuda]
    measure: *once
    points:
      - {precision: float, runs: 4096, generations: 100}
      - {runs: 100, target: 0.999}
  - problem: particle_filter
    implementations: [cpu, cuda, jax]
    measure: *once
    parameters: {model: stochastic_volatility, particles: 2^24}
  - problem: pomdp_rollout
    implementations: [jax]
    measure: *once
    parameters: {model: rocksample, episodes: 2^24}
  - problem: poisson
    implementations: [curand_device, cupy]
    tolerate: [curand_device, cupy]
    measure: *once
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^25}
  - problem: pomcp
    implementations: [cpu, cuda]
    measure: *once
    parameters: {model: rocksample, episodes: [2^6, 2^12]}
  - problem: poisson
    implementations: [cpu, cuda, curand_host]
    tolerate: [curand_host]
    measure: *once
    parameters: {rate: 30, samples: 2^28}

  # Sizes too small for a GPU.
  - problem: poisson
    implementations: [cpu, cuda]
    measure: *once
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^10}
  - problem: cubature
    implementations: [cpu, cuda]
    measure: *once
    parameters: {integrand: product_peak, dimensions: 2, method: adaptive, rtol: 1e-6}
  - problem: pomdp_rollout
    implementations: [cpu, cuda]
    measure: *once
    parameters: {model: rocksample, episodes: 2^4}
  - problem: genetic
    implementations: [cpu, cuda]
    measure: *once
    parameters: {precision: float, population: 16, generations: 1000}

  # Other models, integrands and peers.
  - problem: cubature
    implementations: [cpu, cuda, cuhre]
    tolerate: [cuhre]
    measure: *once
    parameters:
      integrand: gaussian
      dimensions: 8
      a: [1, 2.5, 2.5, 1.5, 2, 2, 1.7, 2]
      u: [0.7, 0.2, 0.2, 0.3, 0.2, 0.1, 0.7, 0.7]
      method: adaptive
      rtol: 1e-6
    settings: {threads: [1, all]}
  - problem: cubature
    implementations: [cpu, cuda]
    measure: *once
    parameters: {method: adaptive}
    points:
      - {expression: prod(1 / (a^-2 + (x - u)^2)), dimensions: 8, a: *a, u: *u, rtol: 1e-6}
      - {integrand: gaussian, dimensions: 5, a: 25, rtol: 1e-6}
      - {integrand: beta, dimensions: 25, atol: 1e-6}
  - problem: cubature
    implementations: [cpu, cuda]
    measure: *once
    parameters: {integrand: product_peak, dimensions: 8, a: *a, u: *u, method: adaptive, rtol: 1e-8}
    settings: {threads: [1, all]}
  - problem: cubature
    implementations: [cpu, cuda, cuda_host_driven, hcubature]
    tolerate: [hcubature]
    measure: *once
    parameters: {integrand: c0, a: [6, 5.5, 1.5, 2, 1], u: [0.74, 0.84, 0.9, 0.53, 0.49], rtol: 1e-6}
  - problem: particle_filter
    implementations: [cpu, cuda]
    measure: *once
    points:
      - {model: stochastic_volatility, particles: 2^12, filters: 1024}
      - {model: sir, particles: 2^20}
  # With the second variance a few particles in a million survive a step. No tolerance fits so
  # erratic an estimate, so it is unchecked.
  - problem: particle_filter
    implementations: [cuda]
    measure: *once
    parameters: {model: linear_gaussian, particles: 2^24}
    points: [{}, {observation_variance: 1e-10}]
  - problem: pomcp
    implementations: [cpu]
    measure: *once
    parameters: {model: rocksample, episodes: 2^6}
    settings: {threads: 1, instruction_set: [auto, avx2]}
  - problem: pomcp
    implementations: [cpu]
    measure: *once
    parameters: {model: rocksample, episodes: 2^11, simulations: 32}
    settings: {threads: [1, all]}
  - problem: poisson
    implementations: [numpy]
    measure: *once
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^18}
  - problem: poisson
    implementations: [torch, jax]
    tolerate: [torch, jax]
    measure: *once
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^25}
  - problem: particle_filter
    implementations: [cpu, cuda, jax]
    measure: *once
    parameters: {model: stochastic_volatility, particles: 2^16}
  - problem: particle_filter
    implementations: [jax]
    measure: *once
    parameters: {model: stochastic_volatility, particles: 2^20}
  - problem: poisson
    implementations: [cuda, cupy]
    tolerate: [cupy]
    measure: *once
    parameters: {samples: 2^25}
    points: [{rate: 30, rate_max: 30}, {rate: 1000, rate_max: 1000}]
  - problem: pomcp
    implementations: [cuda]
    measure: *once
    parameters: {model: rocksample, episodes: 2^16}
  - problem: poisson
    implementations: [cuda]
    measure: *once
    parameters: {rate: [0.5, 1000, 1e6], samples: 2^28}
