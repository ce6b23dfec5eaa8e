# twinbench run experiment.yaml --plugin-path build
name: decay
studies:
  - problem: decay
    parameters:
      runs: [1, 64]
      keep_populations: true
