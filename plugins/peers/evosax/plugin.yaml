implementations:
  - problem: genetic
    name: evosax
    device: cuda
    summary: its differential evolution or its CMA-ES, under jit, with vmap over the runs
    other_work: true
    repeatable: false   # XLA may sum in another order each time it compiles
    knows: [method]
    command: [python3, -m, twinbench, evosax_genetic.py]
    settings:
      algorithm:
        kind: choice
        default: differential_evolution
        choices: [differential_evolution, cma_es]
        help: each at its own defaults
