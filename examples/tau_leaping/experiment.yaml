# twinbench run experiment.yaml --plugin-path gene.cpp --save-outputs cells
name: tau_leaping
studies:
  - problem: gene
    implementations: [cpu, cuda]
    parameters: {simulate: true, particles: 50000, steps: 10}
