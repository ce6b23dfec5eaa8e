# A first look at every problem, in under half a minute.
name: quick
seed: 42
measure:
  rounds: 6          # the fewest that give a 95% interval
  min_time: 10ms
studies:
  - problem: poisson
    parameters:
      rate: 30
      samples: [1e4, 4e6]
  - problem: particle_filter
    implementations: [cpu, cuda]
    parameters:
      model: stochastic_volatility
      particles: 2^16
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
      episodes: 1e5
  - problem: pomcp
    implementations: [cpu, cuda]
    parameters:
      rollout: listen
      simulations: 100
      episodes: 32
      horizon: 10
      vary: accuracy   # one call, with a result for each value
      values: [0.7, 0.85, 1]
  - problem: genetic
    implementations: [cpu, cuda]
    parameters:
      objective: rastrigin
      runs: 32
      generations: 100
      keep_populations: true   # so that the operators are checked too
