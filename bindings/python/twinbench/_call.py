"""What an implementation is given, what it may answer, and the errors of the whole module."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Arrays = Mapping[str, Any]
"""Arrays by name, of whichever library the implementation uses."""


class Error(RuntimeError):
    """twinbench could not do the job. The message is the command line's."""


class InputError(Error, ValueError):
    """A parameter, a spec or a file is at fault."""


class InvalidParameter(InputError):  # noqa: N818 - the C++ SDK's name
    """Raised by a problem's ``resolve``, so that the error points to the parameter's line."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(message)
        self.parameter = parameter


class Declined(Exception):  # noqa: N818 - it is an answer, not an error
    """Raised by ``setup``, or on import: the case is skipped, with this reason."""


class UnconvergedWarning(UserWarning):
    """A loaded problem's answer is short of the accuracy asked for."""


@dataclass(frozen=True, kw_only=True)
class Call:
    """What ``setup`` and ``run`` are given. In ``setup`` there are no inputs, and the seed is 0."""

    implementation: str
    parameters: Mapping[str, Any]
    settings: Mapping[str, Any]
    shapes: Mapping[str, tuple[int, ...]]
    """Of every input and output."""
    types: Mapping[str, str]
    """Of every input and output, as NumPy names them."""
    device: str = "cpu"
    inputs: Arrays = field(default_factory=dict)
    seed: int = 0
    state: Any = None
    """What ``setup`` returned."""


@dataclass(frozen=True)
class Unconverged:
    """Returned by ``run``: the outputs are valid, but short of the accuracy asked for."""

    outputs: Arrays
    reason: str


def missing_package(error: ModuleNotFoundError) -> str:
    return f"the Python package '{error.name}' is not installed for {sys.executable}"
