# Many small integrals in one call, beside quadax and a loop over scipy's `quad`. A peer that is not
# installed is skipped.
name: batches
seed: 42
measure:
  rounds: 6
  device_time: false
  timeout: 120s
studies:
  - problem: cubature
    implementations: [cpu, scipy]
    parameters: &batch
      expression: exp(-p1^2 * sum((x - 0.3)^2))
      dimensions: 1
      rtol: 1e-6
      vary: p1
      values: {from: 1, to: 9.99991, step: 9e-5}
    settings: {threads: 1}
  - problem: cubature
    implementations: [cuda, quadax]
    tolerate: [quadax]
    parameters: *batch
  - problem: cubature
    implementations: [cuda, quadax]
    tolerate: [quadax]
    parameters: {<<: *batch, dimensions: 3, values: {from: 1, to: 9.9991, step: 9e-4}}
