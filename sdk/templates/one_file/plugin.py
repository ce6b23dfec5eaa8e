"""A softmax over each row of a matrix. Change the problem, and add your own implementations."""

import numpy as np
import twinbench as tb


@tb.problem(
    name="@NAME@",
    parameters={"rows": 1024, "columns": 512},
    reference="exact",
    rtol=1e-5,
    atol=1e-9,
)
def prepare(point: tb.Point) -> None:
    """A softmax over each row"""
    shape = point.parameters["rows"], point.parameters["columns"]
    point.add_input("x", np.random.default_rng(point.seed).normal(size=shape), np.float32)
    point.add_output("y", shape, np.float32)
    point.set_work(shape[0] * shape[1], "elements")


@tb.implementation("@NAME@")
def exact(call: tb.Call) -> tb.Arrays:
    powers = np.exp(call.inputs["x"].astype(np.float64))
    return {"y": powers / powers.sum(axis=1, keepdims=True)}


# Its inputs are tensors on the GPU. Without a GPU or PyTorch, its cases are skipped.
@tb.implementation("@NAME@", device="cuda", arrays="torch")
def builtin(call: tb.Call) -> tb.Arrays:
    return {"y": call.inputs["x"].softmax(dim=1)}
