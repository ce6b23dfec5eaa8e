# The points whose digests gpu_digests.txt holds. A test says how to record them again.
seed: 9007199254740991
studies:
  - problem: poisson
    parameters:
      rate: [0, 0.5, 30, 1000, 1e6]
      samples: 1000003
  - problem: poisson
    parameters:
      precision: [float, double]
      samples: 200003
    points:
      - {method: [inversion, ahrens_dieter], rate: 1e-3, rate_max: 1e6}
      - {method: count, rate: 1e-3, rate_max: 100}
  - problem: poisson
    parameters:
      method: [table, inversion, ahrens_dieter]
      rate: 1e9
      samples: 200003
