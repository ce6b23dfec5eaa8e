"""Write a twinbench implementation in Python.

An implementation is a file, named by a manifest as ``python3 -m twinbench FILE``. It defines:

``run(call)``
    Does the whole job, and returns the outputs by name, or ``Unconverged``.
``setup(call)``, optional
    Compiles and allocates. What it returns is ``call.state`` in ``run``. It may raise ``Declined``.
``upload(array)`` and ``download(array)``, optional
    Copy a NumPy array to the device, and one of the device's arrays back.
``LIBRARY``, optional
    Text such as "numpy 2.1", recorded with each case.

Print only to standard error: standard output carries the replies to the harness.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

__all__ = ["Arrays", "Call", "Declined", "Unconverged"]

Arrays = Mapping[str, Any]
"""Arrays by name, of whichever library the implementation uses."""


class Declined(Exception):  # noqa: N818 - it is an answer, not an error
    """Raised by ``setup``, or on import: the case is skipped, with this reason."""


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
    """The one that the manifest gives."""
    inputs: Arrays = field(default_factory=dict)
    seed: int = 0
    state: Any = None


@dataclass(frozen=True)
class Unconverged:
    """Returned by ``run``: the outputs are valid, but short of the accuracy asked for."""

    outputs: Arrays
    reason: str
