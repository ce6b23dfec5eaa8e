# twinbench run experiment.yaml --plugin-path machine.cpp
name: own_pomdp
seed: 1
measure:
  rounds: 3
studies:
  - problem: machine
    implementations: [cpu, cuda]
    parameters:
      vary: wear
      values: [0, 0.02, 0.05, 0.1, 0.2]
      rollout: run
      simulations: 500
      episodes: 256
      horizon: 30
  # What never repairing earns.
  - problem: machine_rollout
    parameters:
      policy: run
      horizon: 30
