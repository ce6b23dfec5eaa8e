# Every case that runs passes.
seed: 42
measure: {limits: none}
studies:
  - problem: blur
    implementations:
      [reference, compiled_once, own_transfers, joins_its_thread, cuda,
       py_plain, py_converts, py_one_buffer, py_compiles]
  - problem: fixed_blur
    implementations: [reference, compiled_once, own_transfers, insists_on_its_input]
  - problem: draws
    implementations: [seeded, large_table]
  - problem: estimates
    implementations: [monte_carlo, closed_form]
  - problem: poisson
    implementations: [growing_table, numpy]
    parameters: {samples: 1e5}
  # These answers rightly ignore the seed, or often repeat by chance.
  - problem: poisson
    implementations: [cpu, numpy, std]
    points: [{rate: 0, samples: 1000}, {rate: 0.3, samples: 1}]
  - problem: cubature
    implementations: [cpu, hcubature]
    parameters: {method: [adaptive, auto], dimensions: 3}
