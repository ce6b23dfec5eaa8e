name: @NAME@
seed: 1
studies:
  - problem: @PROBLEM@
    implementations: [@BASELINES@@NAME@, @NAME@_cuda]
