# Every problem at its default method, from sizes where the CPU wins to sizes that fill an H100,
# beside its fastest peers. docs/performance.md says how to take it, and shows its record. A peer
# whose library is missing is skipped. Each problem's own spec has more points and more peers.
name: reference
seed: 42
measure: {rounds: 6, min_time: 5ms, timeout: 120s, limits: fresh}
studies:
  # How well bare arithmetic scales on these cores.
  - problem: multiply_add
    implementations: [cpu]
    parameters: {chains: 2^18}
    settings: &one_and_all {threads: [1, all]}

  - problem: poisson
    implementations: [cpu, cuda, curand_device, curanddx, cupy]
    tolerate: [curand_device, curanddx, cupy]
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^25}
  - problem: poisson
    implementations: [cpu, cuda, curand_host]
    tolerate: [curand_host]
    parameters: {rate: 30, samples: 2^28}
  - problem: poisson
    implementations: [cpu, cuda]
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^10}
  - problem: poisson
    implementations: [reference, cpu, boost, std]
    parameters: {samples: 2^18}
    points: [{rate: 30}, {rate: 0.1, rate_max: 1e4}]
    settings: &one_core {threads: 1, instruction_set: [auto, avx2]}
  - problem: poisson
    implementations: [cpu]
    parameters: {rate: 0.1, rate_max: 1e4, samples: 2^22}
    settings: *one_and_all

  - problem: particle_filter
    implementations: [cpu, cuda]
    points:
      - {model: stochastic_volatility, particles: [2^8, 2^16]}
      - {model: sir, particles: 2^18}
  - problem: particle_filter
    implementations: [cpu, cuda, jax]
    parameters: {model: stochastic_volatility, particles: 2^24}
  - problem: particle_filter
    implementations: [reference, cpu]
    parameters: {model: [stochastic_volatility, sir], particles: 2^11}
    settings: {threads: 1}
  - problem: particle_filter
    implementations: [cpu]
    parameters: {model: stochastic_volatility, particles: 2^11, filters: 64}
    settings: *one_and_all

  # The series are simulated, and as long as the real ones.
  - problem: cholera
    implementations: [cpu, cuda, pypomp]
    parameters: {steps: 600, filters: 36}
  - problem: measles
    implementations: [cuda, pypomp]
    parameters: {steps: 730, filters: 36}

  - problem: cubature
    implementations: [cpu, cuda, cuhre]
    tolerate: [cuhre]
    parameters:
      integrand: product_peak
      dimensions: 8
      a: [1, 4, 4, 2, 3.5, 1.5, 1, 1]
      u: [0.9, 0.6, 0.5, 0.8, 0.3, 0.6, 0.7, 0.8]
      rtol: 1e-6
    settings: *one_and_all
  - problem: cubature
    implementations: [cpu, cuda]
    points:
      - integrand: gaussian
        dimensions: 8
        a: [1, 2.5, 2.5, 1.5, 2, 2, 1.7, 2]
        u: [0.7, 0.2, 0.2, 0.3, 0.2, 0.1, 0.7, 0.7]
        rtol: 1e-6
        method: [auto, adaptive]
      - {integrand: product_peak, dimensions: 2, rtol: 1e-6}
  - problem: cubature
    implementations: [cpu, cuda, cuda_host_driven, hcubature]
    tolerate: [hcubature]
    parameters: {integrand: c0, a: [6, 5.5, 1.5, 2, 1], u: [0.74, 0.84, 0.9, 0.53, 0.49], rtol: 1e-6}
  - problem: cubature
    implementations: [cpu, cuda, quadax]
    tolerate: [quadax]
    parameters:
      expression: exp(-p1^2 * sum((x - 0.3)^2))
      dimensions: 1
      rtol: 1e-6
      vary: p1
      values: {from: 1, to: 10.999, step: 1e-3}

  - problem: pomdp_rollout
    implementations: [cpu, cuda, jax]
    parameters: {model: rocksample, episodes: 2^24}
  - problem: pomdp_rollout
    implementations: [cpu, cuda]
    parameters: {model: rocksample, episodes: 2^4}
  - problem: pomdp_rollout
    implementations: [reference, cpu]
    parameters: {model: rocksample, episodes: 2^16}
    settings: *one_core

  # Whole episodes give the return of a budget, and one decision alone gives its time.
  - problem: pomcp
    implementations: [cpu, cuda]
    parameters: {model: rocksample}
    points:
      - {episodes: 1000, simulations: [64, 1000]}
      - {episodes: 1, horizon: 1, simulations: [64, 1000, 16384]}
  - problem: pomcp
    implementations: [cuda]
    parameters: {model: rocksample, episodes: 1000, simulations: 16384}

  - problem: genetic
    implementations: [cpu, cuda, jax]
    parameters: {precision: float, population: 2^20, dimensions: 32, generations: 50}
  - problem: genetic
    implementations: [cpu, cuda]
    parameters: {precision: float, population: 200, dimensions: 10, generations: 1000}
  - problem: genetic
    implementations: [reference, cpu, pagmo]
    parameters: {objective: rastrigin, population: 2^14, dimensions: 32, generations: 5}
    settings: {threads: 1}

  # Time to a target. A run of evosax that is stuck costs every generation, and those that arrive
  # need under 2,500, so more would only flatter ours.
  - problem: genetic
    implementations: [cpu, cuda, evosax]
    measure: {device_time: false}
    parameters: &search
      method: differential_evolution
      objective: [rastrigin, rosenbrock]
      population: 100
      generations: 2500
      target_cost: 1e-8
      runs: 1024
    settings: {algorithm: [differential_evolution, cma_es]}
  - problem: genetic
    implementations: [cpu, pagmo]
    parameters: {<<: *search, generations: 5000, runs: 8}
    settings: {threads: 1}
