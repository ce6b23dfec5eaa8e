# POMDP rollouts and POMCP on RockSample(7,8): how fast, and from what size of batch the GPU wins.
# docs/pomdp.md has the results. The peer is skipped where JAX is missing.
name: pomdp
seed: 42
measure:
  rounds: 3
studies:
  - problem: pomdp_rollout
    implementations: [cpu, cuda, jax]
    parameters: {model: rocksample, episodes: 2^24}
  - problem: pomdp_rollout
    implementations: [cpu, cuda]
    parameters: {model: rocksample, episodes: [256, 4096]}
  # Whole episodes, at 1,000 simulations a move and depth 20.
  - problem: pomcp
    implementations: [cpu, cuda]
    parameters: {model: rocksample, episodes: [1, 64, 1024]}
  # One decision.
  - problem: pomcp
    implementations: [cpu, cuda]
    parameters: {model: rocksample, episodes: 1, horizon: 1, simulations: [16384, 262144]}
  # A sweep: 64 sensors, each played 2,048 times.
  - problem: pomcp
    implementations: [cuda]
    measure: {rounds: 2}
    parameters:
      model: rocksample
      episodes: 2048
      vary: half_efficiency_distance
      values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
               24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44,
               45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64]
  # One core.
  - problem: pomdp_rollout
    implementations: [reference, cpu]
    parameters: {model: rocksample}
    settings: {threads: 1, instruction_set: [avx2, avx512]}
  - problem: pomcp
    implementations: [reference, cpu]
    parameters: {model: rocksample, episodes: 128}
    settings: {threads: 1, instruction_set: [avx2, avx512]}
