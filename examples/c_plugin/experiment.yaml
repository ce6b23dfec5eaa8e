studies:
  - problem: prefix_sum
    parameters:
      length: [1e3, 1e6]
