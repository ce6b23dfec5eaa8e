implementations:
  - problem: poisson
    name: jax
    device: cuda
    summary: jax.random.poisson under jit
    command: [python3, -m, twinbench, jax_poisson.py]
  - problem: particle_filter
    name: jax
    device: cuda
    summary: jit over lax.scan, resampling by a scatter
    repeatable: false
    command: [python3, -m, twinbench, jax_particle_filter.py]
  - problem: pomdp_rollout
    name: jax
    device: cuda
    summary: a jitted scan over the steps of all episodes at once
    command: [python3, -m, twinbench, jax_pomdp.py]
    settings:
      unroll: {kind: integer, default: 10, minimum: 1, maximum: 1000, help: steps that XLA may fuse}
  - problem: genetic
    name: jax
    device: cuda
    summary: the same algorithm under jit, as a scan over the generations
    repeatable: false   # XLA times rival kernels as it compiles, and they sum in different orders
    command: [python3, -m, twinbench, jax_genetic.py]
    settings:
      unroll: {kind: integer, default: 4, minimum: 1, maximum: 100, help: generations in one turn of the scan}
