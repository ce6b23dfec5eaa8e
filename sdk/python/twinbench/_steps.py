"""The protocol's steps, in terms of an implementation file's functions."""

import ctypes
import importlib
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench import Arrays, Call, Unconverged
from twinbench._inspection import Inspection

Message = dict[str, Any]
ADDED_BY_A_PACKAGE = 2  # as dtype.isbuiltin has it
INFINITIES = {"inf": float("inf"), "-inf": float("-inf")}


def with_infinities(value: Any) -> Any:
    if isinstance(value, list):
        return [with_infinities(item) for item in value]
    return INFINITIES.get(value, value)


def start_gpu() -> Callable[[], None]:
    """Starts the context that every CUDA library shares, and returns a wait until it is idle."""
    driver = ctypes.CDLL("libcuda.so.1")
    context = ctypes.c_void_p()

    def check(result: int) -> None:
        if result != 0:
            raise RuntimeError(f"CUDA error {result}")

    check(driver.cuInit(0))
    check(driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0))
    check(driver.cuCtxSetCurrent(context))
    return lambda: check(driver.cuCtxSynchronize())


def numpy_type(name: str) -> np.dtype[Any]:
    """NumPy itself lacks bfloat16 and the fp8 formats, which the package ml_dtypes adds."""
    if name.startswith(("bfloat", "float8")):
        return np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    return np.dtype(name)


def converted(name: str, array: NDArray[Any], element_type: str) -> NDArray[Any]:
    """Casts an output to the problem's type, unless that would change a whole-number result."""
    with np.errstate(invalid="ignore"):
        result = array.astype(numpy_type(element_type), copy=False)
    if result.dtype.isbuiltin == ADDED_BY_A_PACKAGE:
        return result.view(f"V{result.itemsize}")
    dropped = array.dtype.kind == "c" and result.dtype.kind != "c"
    if result is not array and (dropped or result.dtype.kind in "iub") and not np.array_equal(result, array):
        raise TypeError(f"the output '{name}' has values that {element_type} cannot hold")
    return result


class Steps:
    """A method for each step, which takes the request and returns any more fields of the reply."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._run = module.run
        self._upload = getattr(module, "upload", lambda array: array)
        self._download = getattr(module, "download", np.asarray)
        self._wait_for_device: Callable[[], None] = lambda: None
        self._call = Call(implementation="", parameters={}, settings={}, shapes={}, types={})
        self._loaded: dict[str, NDArray[Any]] = {}
        self._host_inputs: dict[str, NDArray[Any]] = {}  # read-only views of those
        self._outputs: Arrays = {}
        self._types: dict[str, np.dtype[Any]] = {}
        self._downloaded = False

    def start(self, request: Message) -> None:
        self._call = replace(self._call, device=request["device"])
        if request["device"] == "cuda":
            self._wait_for_device = start_gpu()

    def setup(self, request: Message) -> None:
        arrays = request["inputs"] | request["outputs"]
        self._call = replace(
            self._call,
            implementation=request["implementation"],
            parameters={key: with_infinities(item) for key, item in request["parameters"].items()},
            settings=request["settings"],
            shapes={name: tuple(array["shape"]) for name, array in arrays.items()},
            types={name: array["type"] for name, array in arrays.items()},
        )
        self._types = {name: numpy_type(text) for name, text in self._call.types.items()}
        if hasattr(self._module, "setup"):
            self._call = replace(self._call, state=self._module.setup(self._call))
        self._wait_for_device()

    def load(self, request: Message) -> None:
        """Later inputs go into the same arrays, as a library's do."""
        for name, path in request["files"].items():
            if name in self._loaded:
                np.copyto(self._loaded[name], np.load(path, mmap_mode="r").view(self._types[name]))
            else:
                self._loaded[name] = np.load(path).view(self._types[name])
                self._host_inputs[name] = self._loaded[name].view()
                self._host_inputs[name].flags.writeable = False

    def upload(self, _request: Message) -> None:
        self._upload_inputs()
        self._wait(self._call.inputs)

    def run(self, request: Message) -> Message | None:
        self._call = replace(self._call, seed=request["seed"])
        if request.get("inspect"):
            inspection = Inspection(self._host_inputs, self._upload, self._run_on, self._download)
            return {"fault": inspection.find_work_outside_run()}
        self._downloaded = request["transfers"]
        shortfall = None
        for _ in range(request["calls"]):
            self._outputs = {}  # frees the last call's arrays, as a caller's loop would
            if self._downloaded:
                self._upload_inputs()
            shortfall = self._run_once()
            if self._downloaded:
                self._download_outputs()
        return None if shortfall is None else {"status": "unconverged", "message": shortfall}

    def save(self, request: Message) -> None:
        if not self._downloaded:
            self._download_outputs()
        for name, array in self._outputs.items():
            if name not in request["files"]:
                wanted = ", ".join(request["files"])
                raise ValueError(f"run returned '{name}', but the problem's outputs are {wanted}")
            np.save(request["files"][name], converted(name, array, self._call.types[name]))
        self._outputs = {}

    def teardown(self, _request: Message) -> None:
        self._call = replace(self._call, inputs={}, state=None)

    def _run_once(self) -> str | None:
        result = self._run(self._call)
        outputs = result.outputs if isinstance(result, Unconverged) else result
        if not hasattr(outputs, "items"):
            raise TypeError(f"run must return a dict of outputs, not {type(outputs).__name__}")
        self._outputs = outputs
        self._wait(outputs)
        return result.reason if isinstance(result, Unconverged) else None

    def _run_on(self, inputs: Arrays) -> Arrays:
        self._call = replace(self._call, inputs=inputs)
        self._wait(inputs)
        self._run_once()
        return self._outputs

    def _upload_inputs(self) -> None:
        inputs = {name: self._upload(array) for name, array in self._host_inputs.items()}
        if inputs:
            self._call = replace(self._call, inputs=inputs)

    def _download_outputs(self) -> None:
        self._outputs = {name: self._download(array) for name, array in self._outputs.items()}
        self._wait_for_device()

    def _wait(self, arrays: Arrays) -> None:
        for array in arrays.values():
            if hasattr(array, "block_until_ready"):  # JAX may not have launched the work yet
                array.block_until_ready()
        self._wait_for_device()
