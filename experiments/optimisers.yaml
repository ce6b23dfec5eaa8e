# Time to a cost of 1e-8, beside other libraries' optimisers. The report draws each one's progress,
# with the share of its runs that arrived. A peer that is not installed is skipped.
name: optimisers
seed: 42
measure:
  rounds: 6
  timeout: 600s
studies:
  - problem: genetic
    implementations: [cpu, cuda, evosax]
    parameters: &search
      method: differential_evolution
      objective: [rastrigin, rosenbrock]
      population: 100
      generations: 2500
      target_cost: 1e-8
      runs: 1024
    settings: {algorithm: [differential_evolution, cma_es]}
  - problem: genetic
    implementations: [cpu, pagmo, scipy]
    parameters: {<<: *search, generations: 5000, runs: 8}
    settings: {threads: 1, strategy: [best1bin, rand1exp]}
  - problem: genetic
    implementations: [cpu]
    parameters:
      <<: *search
      objective: [offset_sphere, rastrigin, rosenbrock, ackley, griewank]
      generations: 5000
      runs: 100
