implementations:
  - problem: poisson
    name: cupy
    device: cuda
    summary: RandomState.poisson
    command: [python3, -m, twinbench, cupy_poisson.py]
