# twinbench tune softmax.yaml --plugin-path softmax.py
name: softmax
measure: {rounds: 6}
studies:
  - problem: softmax
    implementations: [fused]
    baseline: builtin
    settings: {warps: [1, 2, 4, 8]}
