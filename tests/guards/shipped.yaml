# Every shipped implementation and peer, at a small size. Each case that runs passes.
seed: 42
measure: {limits: none}
studies:
  - problem: poisson
    implementations: [reference, cpu, cuda, std, boost, numpy, curand_host, cupy, torch, jax]
    points: [{rate: 30, samples: 1e5}, {rate: 1, rate_max: 100, samples: 1e5}]
  - problem: poisson
    implementations: curand_device
    parameters: {rate: 3, samples: 1e5}
  - problem: particle_filter
    implementations: [reference, cpu, cuda, jax]
    parameters: {model: stochastic_volatility, particles: 4096, steps: 20}
  - problem: cubature
    implementations: [reference, cpu, cuda, cuda_host_driven, cuhre, hcubature]
    parameters: {integrand: gaussian, dimensions: 4}
  - problem: pomdp_rollout
    implementations: [reference, cpu, cuda, jax]
    parameters: {model: rocksample, episodes: 1e4}
  - problem: pomcp
    implementations: [reference, cpu, cuda]
    parameters: {rollout: listen, simulations: 100, episodes: 16, horizon: 10}
  - problem: genetic
    implementations: [reference, cpu, cuda, jax, pagmo]
    parameters: {generations: 50}
  - problem: fill
  - problem: copy
  - problem: transfer
  - problem: multiply_add
    parameters: {chains: 4096}
  - problem: launch
