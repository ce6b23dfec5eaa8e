implementations:
  - &peer
    problem: cholera
    name: pypomp
    device: cuda
    summary: pypomp's pfilter on its own writing of the model, with all filters in one call
    repeatable: false
    knows: [parameter_sets]
    command: [python3, -m, twinbench, pypomp_filter.py]
  - {<<: *peer, problem: measles}
  - {<<: *peer, name: pypomp_cpu, device: cpu}
  - {<<: *peer, name: pypomp_cpu, device: cpu, problem: measles}
