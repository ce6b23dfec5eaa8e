implementations:
  - problem: poisson
    name: jax
    device: cuda
    summary: jax.random.poisson under jit
    command: [env, XLA_PYTHON_CLIENT_PREALLOCATE=false, python3, -m, twinbench, jax_poisson.py]
