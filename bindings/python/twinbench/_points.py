"""What the steps of a problem see and do. Each builds its reply in the protocol."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from twinbench._types import needs_package, numpy_type

Message = dict[str, Any]


class Resolution:
    """Given to a problem's ``resolve``, which may raise ``InvalidParameter``."""

    def __init__(self, request: Message) -> None:
        self.parameters: Mapping[str, Any] = request["parameters"]
        self._reply: Message = {"defaults": {}}

    def set_default(self, name: str, value: Any) -> None:
        """Gives a default that depends on other parameters. A value from the spec wins."""
        self._reply["defaults"][name] = value


class Seeded:
    def __init__(self, request: Message) -> None:
        self.parameters: Mapping[str, Any] = request["parameters"]
        self.seed: int = request["seed"]
        self._reply: Message = {}

    def set_work(self, count: float, unit: str) -> None:
        """States the work of one call, such as 1e6 "samples"."""
        self._reply["work"] = {"count": count, "unit": unit}

    def set_cost(
        self, *, bytes: float = 0, float_operations: float = 0, double_operations: float = 0
    ) -> None:
        """States the least that a call must move and compute, to be set against the limits."""
        self._reply["cost"] = {
            "bytes": bytes,
            "float_operations": float_operations,
            "double_operations": double_operations,
        }


class Point(Seeded):
    """Given to a problem's ``prepare``."""

    def __init__(self, request: Message) -> None:
        super().__init__(request)
        self.needs_oracle: bool = request["needs_oracle"]
        """False under ``load``, which checks nothing."""
        self._folder = Path(request["folder"])
        self._arrays: dict[str, dict[str, NDArray[Any]]] = {"inputs": {}, "oracle": {}}
        self._reply["outputs"] = {}

    def add_input(self, name: str, array: ArrayLike, dtype: DTypeLike | None = None) -> None:
        self._add("inputs", name, array, dtype)

    def add_oracle(self, name: str, array: ArrayLike, dtype: DTypeLike | None = None) -> None:
        """Adds an array that only ``check`` sees."""
        self._add("oracle", name, array, dtype)

    def add_output(self, name: str, shape: int | Sequence[int], dtype: DTypeLike) -> None:
        extents = np.atleast_1d(shape).tolist()
        if any(extent != int(extent) for extent in extents):
            raise ValueError(f"the shape of '{name}' is not whole numbers: {shape}")
        element = dtype if isinstance(dtype, str) and needs_package(dtype) else np.dtype(dtype).name
        self._reply["outputs"][name] = {"type": element, "shape": list(map(int, extents))}

    def set_tolerance(self, rtol: float, atol: float) -> None:
        """Replaces the problem's tolerance against its reference, for this point."""
        self._reply["tolerance"] = {"rtol": rtol, "atol": atol}

    def _add(self, group: str, name: str, array: ArrayLike, dtype: DTypeLike | None) -> None:
        if name in self._arrays[group]:
            raise ValueError(f"'{name}' was added already")
        self._arrays[group][name] = np.asarray(
            array, numpy_type(dtype) if isinstance(dtype, str) else dtype
        )

    def _save(self) -> None:
        """It comes last, since an array may be filled after it is added, as in C++."""
        for group, arrays in self._arrays.items():
            self._reply[group] = {}
            for number, (name, array) in enumerate(arrays.items()):
                file = self._folder / f"{group}_{number}.npy"
                raw = needs_package(array.dtype.name)
                native = array.astype(array.dtype.newbyteorder("="), copy=False)
                np.save(
                    file, array.view(f"V{array.itemsize}") if raw else native, allow_pickle=False
                )
                self._reply[group][name] = {"file": file, "type": array.dtype.name}


def read_arrays(entries: Message) -> dict[str, NDArray[Any]]:
    return {
        name: np.load(entry["file"]).view(numpy_type(entry["type"]))
        for name, entry in entries.items()
    }


class Answer(Seeded):
    """Given to a problem's ``check``, in a process that has run no implementation."""

    def __init__(self, request: Message) -> None:
        super().__init__(request)
        self.inputs = read_arrays(request["inputs"])
        self.oracle = read_arrays(request["oracle"])
        self.outputs = read_arrays(request["outputs"])
        self.converged: bool = request["converged"]
        self._reply |= {"checks": [], "metrics": {}}

    def add_check(self, name: str, value: float, limit: float, detail: str = "") -> None:
        """The check passes if ``value <= limit``, so NaN fails."""
        self._reply["checks"].append(
            {"name": name, "value": float(value), "limit": float(limit), "detail": detail}
        )

    def add_metric(self, name: str, value: float | ArrayLike) -> None:
        self._reply["metrics"][name] = value

    def explain_unchecked(self, advice: str) -> None:
        """Where no check applies to this point, says what would make one apply."""
        self._reply["message"] = advice
