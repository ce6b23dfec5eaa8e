# twinbench run experiment.yaml --plugin-path growth.cpp
name: growth
studies:
  - problem: growth
    parameters:
      data: counts.csv
      method: [genetic, differential_evolution]
      runs: [1, 64]
      keep_populations: true
