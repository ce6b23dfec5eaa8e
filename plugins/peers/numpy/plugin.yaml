implementations:
  - problem: poisson
    name: numpy
    device: cpu
    summary: Generator.poisson over PCG64
    command: [python3, -m, twinbench, numpy_poisson.py]
