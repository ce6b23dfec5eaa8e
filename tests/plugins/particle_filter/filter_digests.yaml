# The points whose digests filter_gpu_digests.txt holds. A test says how to record them again.
seed: 9007199254740991
studies:
  - problem: particle_filter
    parameters: {precision: [float, double], steps: 6}
    points:
      - {model: linear_gaussian, particles: 70001, times: [0, 3]}
      - {model: stochastic_volatility, particles: 1000, ess_threshold: 0.9, trajectories: 3}
      - {model: sir, particles: 300, susceptible: 1e5, infected: 300, vary: waning, values: [0, 0.5]}
  - problem: cholera
    parameters: {steps: 6, particles: 300}
  - problem: measles
    parameters: {steps: 6, particles: 300}
