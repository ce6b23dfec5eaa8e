implementations:
  - problem: poisson
    name: torch
    device: cuda
    summary: torch.poisson in float32
    command: [python3, -m, twinbench, torch_poisson.py]
