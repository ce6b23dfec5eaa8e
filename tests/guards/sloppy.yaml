# Every case that runs is wrong, but for the witness `seeded`.
seed: 42
measure: {limits: none}
studies:
  - problem: blur
    implementations:
      [by_nothing, by_pointer, by_seed, by_content, looks_done, verifies_first, nan_every_seventh,
       unrepeatable_nan, background, idle_run, copying_run,
       py_by_identity, py_by_content, py_on_disk, py_in_upload, py_stashed, py_lazy, py_background,
       cuda_by_pointer, cuda_by_seed, cuda_looks_done]
  - problem: fixed_blur
    implementations: [by_nothing, by_pointer, by_seed, by_content, looks_done]
  - problem: draws
    implementations: [seeded, fixed_seed]
  - problem: poisson
    implementations: [fixed_seed, by_seed, half_kept, py_fixed_seed, py_by_seed, py_lazy_draws]
    parameters: {samples: 1e5}
