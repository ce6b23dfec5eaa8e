"""Poisson draws with PyTorch on the GPU."""

from typing import Any

import torch
from twinbench import Arrays, Call, Declined

LIBRARY = f"torch {torch.__version__}"
ARRAYS = "torch"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def setup(call: Call) -> Any:
    if call.device != DEVICE:
        raise Declined(f"this PyTorch runs on the device {DEVICE}")
    # It takes only an array of rates, and a broadcast one costs no memory traffic.
    precision = torch.float32 if call.parameters["precision"] == "float" else torch.float64
    rate = torch.tensor(call.parameters.get("rate", 0), dtype=precision, device=DEVICE)
    return torch.Generator(DEVICE), rate.expand(call.shapes["counts"])


def run(call: Call) -> Arrays:
    generator, one_rate = call.state
    rates = call.inputs.get("rates", one_rate)
    return {"counts": torch.poisson(rates, generator.manual_seed(call.seed))}
