"""Is the GPU worth it for this computation, and is its answer right?

``run`` carries out a study, and ``load`` calls one of its problems in this process. ``problem`` and
``implementation`` declare your own, in a file that is a plugin, in a script or in a notebook.
The manual's page python.md describes them all.
"""

import importlib
from typing import TYPE_CHECKING, Any

from twinbench._call import (
    Arrays,
    Call,
    Declined,
    Error,
    InputError,
    InvalidParameter,
    Unconverged,
    UnconvergedWarning,
)
from twinbench._declarations import Parameter, implementation, problem
from twinbench._running import Run, run, tune

if TYPE_CHECKING:
    from twinbench._loading import Loaded, load
    from twinbench._points import Answer, Point, Resolution

__all__ = [
    "Answer",
    "Arrays",
    "Call",
    "Declined",
    "Error",
    "InputError",
    "InvalidParameter",
    "Loaded",
    "Parameter",
    "Point",
    "Resolution",
    "Run",
    "Unconverged",
    "UnconvergedWarning",
    "implementation",
    "load",
    "problem",
    "run",
    "tune",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """These need NumPy, whose absence must skip a case like that of any other package."""
        if name not in __all__:
            raise AttributeError(f"module 'twinbench' has no attribute '{name}'")
        module = "_loading" if name.lower().startswith("load") else "_points"
        return getattr(importlib.import_module(f"twinbench.{module}"), name)

    def __dir__() -> list[str]:
        return __all__
