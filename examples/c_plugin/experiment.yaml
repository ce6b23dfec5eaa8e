# twinbench run experiment.yaml --plugin-path prefix_sum.c
studies:
  - problem: prefix_sum
    parameters:
      length: [1e3, 1e6]
