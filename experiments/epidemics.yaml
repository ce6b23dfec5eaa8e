# Two published models against pypomp, on simulated series as long as the real ones.
name: epidemics
seed: 1
measure: {rounds: 6, timeout: 300s}
studies:
  - problem: cholera
    implementations: [cpu, cuda, pypomp]
    parameters: {steps: 600, filters: [1, 36]}
  - problem: measles
    implementations: [cpu, cuda, pypomp]
    parameters: {steps: 730, filters: [1, 36]}
