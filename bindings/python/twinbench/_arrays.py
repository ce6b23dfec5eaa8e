"""Hands arrays to the library and takes them from it, without copies."""

import ctypes
import importlib
import os
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench import _library as library
from twinbench._call import InputError
from twinbench._types import NAMES, code_of, numpy_type

CAPSULE_NAME = b"dltensor"
HOST, GPU = (1, 0), (2, 0)  # as DLPack numbers devices
new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def address_of(array: Any) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # the quickest, where it works
    except (TypeError, ValueError):
        return int(array.ctypes.data)


def shape_of(view: library.View) -> tuple[int, ...]:
    return tuple(view.shape[: view.rank])


class Lent:
    """The exchange's current view. Its memory lasts while this, or an array made from it, does."""

    def __init__(self, exchange: int, view: library.View) -> None:
        self._device = GPU if view.on_device else HOST
        self._tensor = library.export(exchange)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(self, **_options: Any) -> Any:
        """The device is idle by now, so the consumer's stream need not wait."""
        tensor, self._tensor = self._tensor, None
        return new_capsule(tensor, CAPSULE_NAME, None)

    def __del__(self, release: Any = library.release) -> None:
        if self._tensor:
            release(self._tensor)


def take_array(exchange: int, view: library.View, arrays: str) -> Any:
    """The current view as an array of that library. NumPy's is read-only."""
    lent: Any = Lent(exchange, view)
    if arrays != "numpy":
        return importlib.import_module("jax.dlpack" if arrays == "jax" else arrays).from_dlpack(
            lent
        )
    dtype = numpy_type(NAMES[view.type])
    lent.__array_interface__ = {
        "version": 3,
        "shape": shape_of(view),
        "typestr": f"|V{dtype.itemsize}",
        "data": (view.data, True),
    }
    return np.asarray(lent).view(dtype)


def read_values(exchange: int, group: int) -> dict[str, Any]:
    return {
        name: take_array(exchange, view, "numpy").tolist()
        if view.text is None
        else os.fsdecode(view.text)
        for name, view in library.views(exchange, group)
    }


def is_foreign(array: Any) -> bool:
    """Whether it is to be taken through DLPack. NumPy lacks some of these libraries' types."""
    return hasattr(array, "__dlpack__") and (
        type(array).__module__.startswith(("torch", "cupy", "jax"))
        or array.__dlpack_device__()[0] != HOST[0]
    )


def as_numbers(name: str, value: Any) -> NDArray[Any]:
    """None, and what is masked, become NaN."""
    try:
        if hasattr(value, "filled"):
            value = value.astype(float).filled(np.nan)
        array = np.asarray(value)
        if not code_of(array.dtype):
            array = array.astype(
                float if array.dtype.kind == "O" else array.dtype.newbyteorder("=")
            )
        if code_of(array.dtype):
            return array
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}") from error
    raise InputError(f"{name} cannot have elements of the type {array.dtype}")


@lru_cache(maxsize=256)
def as_integers(numbers: tuple[int, ...]) -> Any:
    return (ctypes.c_int64 * len(numbers))(*numbers)


def put_array(exchange: int, name: str, value: Any) -> Any:
    """Returns what must be kept for as long as the library may read it."""
    if type(value) is not np.ndarray and is_foreign(value):
        value = (value.detach() if getattr(value, "requires_grad", False) else value).__dlpack__()
        status = library.put_tensor(exchange, name.encode(), open_capsule(value, CAPSULE_NAME))
    else:
        if type(value) is not np.ndarray or not code_of(value.dtype):
            value = as_numbers(name, value)
        layout = (
            code_of(value.dtype),
            value.ndim,
            as_integers(value.shape),
            as_integers(value.strides),
        )
        status = library.put_array(exchange, name.encode(), *layout, address_of(value))
    if status < 0:
        raise library.failure(status)
    return value


def to_numpy(array: Any) -> NDArray[Any]:
    if hasattr(array, "detach"):  # PyTorch's
        return np.asarray(array.detach().cpu())
    return np.asarray(
        array.get()
        if hasattr(array, "__cuda_array_interface__") and hasattr(array, "get")
        else array
    )
