# What this machine can do at best. A run that needs limits takes one round of this spec.
name: limits
measure:
  limits: none
studies:
  # 256 MB is several times any cache that one process has to itself.
  - problem: fill
    implementations: [cpu, streaming]
    parameters: {words: 2^26}
  - problem: copy
    implementations: cpu
    parameters: {words: 2^26}
  - problem: multiply_add
    implementations: cpu
    parameters: {precision: [float, double]}
  - problem: launch
  # A GPU needs longer calls, or the launch would be a tenth of the time.
  - problem: fill
    implementations: cuda
    parameters: {words: 2^26, passes: 16}
  - problem: copy
    implementations: cuda
    parameters: {words: 2^26, passes: 16}
  - problem: multiply_add
    implementations: cuda
    parameters: {precision: [float, double], chains: 2^22, steps: 2^14}
  - problem: transfer
    implementations: cuda
    parameters: {words: 2^23, direction: [upload, download]}
