# The points whose digests pomdp_gpu_digests.txt holds. A test says how to record them again.
seed: 9007199254740991
studies:
  - problem: pomdp_rollout
    parameters: {episodes: 10001, horizon: 41, returns: true}
    points:
      - {model: tiger, policy: [random, qmdp]}
      - {model: tiger, controller: lead_by_two.pg}
      - {model: rocksample, size: [7, 11]}
      - {file: corridor.pomdp, policy: [walk, qmdp]}
  - problem: pomcp
    parameters: {episodes: 35, horizon: 15, simulations: 100, particles: 100}
    points:
      - {model: tiger, rollout: listen, vary: accuracy, values: [0.7, 0.85, 1]}
      - {model: rocksample, vary: simulations, values: [10, 200]}
      - {file: corridor.pomdp, vary: discount, values: [0.5, 1]}
      - {model: rocksample, size: 15, parallel_simulations: 16, rollout: [informed, random]}
      - {file: corridor.pomdp, parallel_simulations: 40}
