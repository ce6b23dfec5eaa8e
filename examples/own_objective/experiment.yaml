# twinbench run experiment.yaml --plugin-path decay.cpp
name: decay
studies:
  - problem: decay
    parameters:
      runs: [1, 64]
      keep_populations: true
