# How well POMCP plays as its budget grows. The report draws return against time for a move.
name: pomdp_quality
seed: 42
measure:
  rounds: 3
  timeout: 1000s
studies:
  - problem: pomcp
    implementations: [cpu, cuda]
    parameters: {episodes: 1000, simulations: [64, 1000, 16384]}
    points:
      - {model: tiger}
      - {model: rocksample, size: [7, 11, 15]}
