# twinbench tune experiment.yaml --plugin-path gemv.cu
name: gemv
studies:
  - problem: gemv
    implementations: [cuda]
    baseline: cublas
    parameters: {rows: 4*1024, columns: 4*1024}
    settings:
      lanes: [4, 8, 16, 32, 64]
      warps: [1, 2, 4, 8, 16]
      unroll: [1, 4, 8]
    where: lanes <= 32 * warps
