"""Poisson draws with PyTorch on the GPU."""

from functools import cache
from typing import Any

import torch
from twinbench import Arrays, Call, Declined

LIBRARY = f"torch {torch.__version__}"


def setup(call: Call) -> Any:
    if not torch.cuda.is_available():
        raise Declined("this PyTorch cannot use the GPU")
    # It takes only an array of rates, and a broadcast one costs no memory traffic.
    rate = torch.tensor(float(call.parameters["rate"]), device="cuda")
    return torch.Generator("cuda"), rate.expand(call.shapes["counts"])


def run(call: Call) -> Arrays:
    generator, rates = call.state
    return {"counts": torch.poisson(rates, generator.manual_seed(call.seed))}


@cache
def pinned(shape: Any, element_type: Any) -> Any:
    return torch.empty(shape, dtype=element_type, pin_memory=True)


def download(array: Any) -> Any:
    return pinned(array.shape, array.dtype).copy_(array).numpy()
