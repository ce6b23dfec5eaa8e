# twinbench run experiment.yaml --plugin-path ricker.cpp
name: ricker
studies:
  - problem: ricker
    parameters:
      data: counts.csv            # simulated with the default parameters
      column: count
      particles: 4096
      vary: growth
      values: [1.8, 1.9, 2, 2.1, 2.2]
