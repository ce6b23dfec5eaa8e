implementations:
  - problem: cubature
    name: quadax
    device: cuda
    summary: quadgk in one dimension, and otherwise cubegm, under jit and vmap
    repeatable: false   # XLA may sum in another order each time it compiles
    knows: [p, vary, parameter_sets]
    command: [python3, -m, twinbench, quadax_cubature.py]
