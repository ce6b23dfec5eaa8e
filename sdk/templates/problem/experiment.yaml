name: @NAME@
seed: 1
studies:
  - problem: @NAME@
    parameters:
      length: [1e4, 1e6]
    settings:
      tile: [128, 512]
