implementations:
  - problem: cubature
    name: scipy
    device: cpu
    summary: quad in one dimension, and otherwise cubature, in a loop over a batch
    knows: [p, vary, parameter_sets]
    command: [python3, -m, twinbench, scipy_cubature.py]
