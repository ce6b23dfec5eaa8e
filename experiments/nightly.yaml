# What scripts/nightly tracks: each problem on both devices, at a size that keeps a GPU busy and
# that a CPU can still finish. A series goes by its case's name, so cases can be added, removed and
# reordered freely. Keep the seed: a digest is compared only with those of the same seed.
name: nightly
seed: 42
measure:
  rounds: 10
  min_time: 50ms
studies:
  - problem: poisson
    implementations: [cpu, cuda]
    parameters:
      rate: [0.5, 30, 1e4]
      samples: 1e7
  - problem: poisson
    implementations: [cpu, cuda]
    parameters:
      rate: 0.1
      rate_max: 1e4
      samples: 2e6
  - problem: particle_filter
    implementations: [cpu, cuda]
    parameters:
      model: stochastic_volatility
      particles: 2^18
      steps: 50
  - problem: cubature
    implementations: [cpu, cuda]
    parameters:
      integrand: rotated_gaussian
      dimensions: 6
      rtol: 1e-6
  - problem: pomdp_rollout
    implementations: [cpu, cuda]
    parameters:
      model: rocksample
      episodes: 2e5
  - problem: pomcp
    implementations: [cpu, cuda]
    parameters:
      rollout: listen
      simulations: 100
      episodes: 128
      horizon: 10
