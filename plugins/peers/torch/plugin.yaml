implementations:
  - problem: poisson
    name: torch
    device: cuda
    summary: torch.poisson
    command: [python3, -m, twinbench, torch_poisson.py]
