implementations:
  - problem: cubature
    name: scipy
    device: cpu
    summary: quad in one dimension, and otherwise cubature, in a loop over a batch
    knows: [p, vary, parameter_sets]
    command: [python3, -m, twinbench, scipy_cubature.py]
  - problem: genetic
    name: scipy
    device: cpu
    summary: differential_evolution, with a vectorised objective and no polish
    other_work: true
    knows: [method]
    command: [python3, -m, twinbench, scipy_genetic.py]
    settings:
      strategy: {kind: choice, default: best1bin, choices: [best1bin, rand1bin, rand1exp], help: its own}
