# twinbench run experiment.yaml --plugin-path banana.cpp
name: own-integrand
studies:
  - problem: banana
    implementations: [cpu, cuda]
    parameters:
      bend: [0.1, 0.5]
      rtol: 1e-8
