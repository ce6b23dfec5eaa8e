"""The types of element, between twinbench's codes and NumPy's."""

import importlib
from functools import cache
from typing import Any

import numpy as np

NAMES = (
    *("", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("float32", "float64", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"),
    *("bool", "complex64", "complex128"),
)
"""By their codes in <twinbench/plugin.h>."""


def needs_package(name: str) -> bool:
    """NumPy itself lacks bfloat16 and the fp8 formats, which the package ml_dtypes adds."""
    return name.startswith(("bfloat", "float8"))


@cache
def numpy_type(name: str) -> np.dtype[Any]:
    return np.dtype(
        getattr(importlib.import_module("ml_dtypes"), name) if needs_package(name) else name
    )


@cache
def code_of(dtype: np.dtype[Any]) -> int:
    """0 for a type that twinbench lacks."""
    return NAMES.index(dtype.name) if dtype.name in NAMES and dtype.isnative else 0
