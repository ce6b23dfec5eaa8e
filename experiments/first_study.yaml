# The study of docs/walkthrough.md: from how many Poisson draws is the GPU worth it?
seed: 42
studies:
  - problem: poisson
    implementations: [cpu, cuda]
    parameters:
      rate: 0.1
      rate_max: 1e4
      samples: [1e3, 1e4, 1e5, 1e6, 1e7]
