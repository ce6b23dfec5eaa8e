# One implementation against itself, 100 times: about 95 or more of the intervals should cover 1.
# scripts/measure/check_method.py counts them.
name: self-comparison
seed: {from: 1, to: 100, step: 1}
studies:
  - problem: poisson
    implementations: [cpu]
    settings:
      threads: 1
      instruction_set: [auto, avx2]  # the same, with TWINBENCH_INSTRUCTION_SET=avx2
