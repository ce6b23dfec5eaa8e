"""Calls a problem's implementation in this process."""

import csv
import ctypes
import io
import os
import tempfile
import threading
import warnings
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import numpy as np

from twinbench import _library as library
from twinbench._arrays import address_of, put_array, read_values, shape_of, take_array
from twinbench._call import InputError, UnconvergedWarning
from twinbench._declarations import Implementation, Library, Plugin, import_plugin
from twinbench._installation import program
from twinbench._json import plain
from twinbench._session import Paths, as_paths, declared_here, write_plugin
from twinbench._steps import Steps
from twinbench._types import NAMES, numpy_type


def as_table(name: str, value: Any) -> str | None:
    """A frame of pandas or Polars, a series over dates, or a dict of columns, as CSV."""
    if hasattr(value, "write_csv"):
        return str(value.write_csv())
    if hasattr(value, "to_csv"):
        labelled = any(value.index.names) or value.index.dtype.kind not in "iu"
        return str(value.to_csv(index=labelled)) if labelled or value.ndim > 1 else None
    if not isinstance(value, Mapping):
        return None
    try:
        rows = list(zip(*plain(value).values(), strict=True))
    except (TypeError, ValueError) as error:
        raise InputError(f"the columns of {name} must be lists of one length") from error
    csv.writer(text := io.StringIO()).writerows(
        [value, *([("NA" if cell is None else cell) for cell in row] for row in rows)]
    )
    return text.getvalue()


def put(exchange: int, name: str, value: Any) -> Any:
    """Returns what must be kept until the call ends. None is as if it were not given."""
    if isinstance(value, float):
        status = library.put_number(exchange, name.encode(), value)
    elif isinstance(value, np.ndarray):
        return put_array(exchange, name, value)
    elif isinstance(value, int | str | os.PathLike):
        text = str(value).lower() if isinstance(value, int) else value
        status = library.put_text(exchange, name.encode(), library.as_bytes(text))
    elif value is None:
        return None
    elif (table := as_table(name, value)) is not None:
        status = library.put_table(exchange, name.encode(), library.as_bytes(table))
    elif hasattr(value, "to_csv") and not isinstance(value.dtype, np.dtype):  # it may hold pd.NA
        return put_array(exchange, name, value.to_numpy(float, na_value=np.nan))
    else:
        return put_array(exchange, name, value)
    if status < 0:
        raise library.failure(status)
    return None


def implementation_finder(declared: Plugin) -> Any:
    imported: list[Plugin] = []

    def find(facts: Mapping[str, str]) -> Implementation:
        key = facts["problem"], facts["implementation"]
        if key not in declared.implementations and not imported:
            imported.append(import_plugin(Path(facts["script"])))
        return declared.implementations.get(key) or imported[0].find(*key)

    return find


def close(exchange: int, _steps: Steps, folder: tempfile.TemporaryDirectory[str]) -> None:
    """The steps must outlast the exchange, whose teardown calls them."""
    library.close(exchange)
    folder.cleanup()


class Loaded:
    """One implementation of a problem, set up in this process. ``load`` makes it."""

    def __init__(
        self,
        problem: str,
        implementation: str,
        plugins: list[Path],
        arrays: Library,
        values: Mapping[str, Any],
    ) -> None:
        program()
        declared = declared_here(plugins, problem)
        folder = tempfile.TemporaryDirectory(prefix="twinbench-")
        paths = [
            library.as_bytes(path) for path in plugins + write_plugin(declared, Path(folder.name))
        ]
        self._steps = Steps(implementation_finder(declared), traces=False)
        opened = ctypes.c_void_p()
        status = library.open_problem(
            library.as_bytes(problem),
            library.as_bytes(implementation),
            (ctypes.c_char_p * (len(paths) + 1))(*paths),
            self._steps.pointer,
            ctypes.byref(opened),
        )
        if status < 0:
            folder.cleanup()
            raise self._failure(status)
        self._exchange = opened.value or 0
        weakref.finalize(self, close, self._exchange, self._steps, folder)
        self._arrays = arrays
        self._turn = threading.Lock()
        self._version = -1
        self._layouts: list[tuple[str, tuple[int, ...], np.dtype[Any]]] = []
        self._targets = (ctypes.c_void_p * 0)()
        _held = [put(self._exchange, name, value) for name, value in values.items()]
        if (status := library.keep(self._exchange)) < 0:
            raise self._failure(status)
        facts = read_values(self._exchange, library.FACTS)
        self._name = f"{facts['problem']}/{facts['implementation']}"
        self.__doc__ = (
            f"{self._name}(seed=0, **values) gives its outputs by name.\n\n{facts['help']}"
        )

    def __repr__(self) -> str:
        return f"<twinbench.Loaded {self._name}>"

    def __reduce__(self) -> Any:
        raise TypeError("a loaded problem cannot be copied or pickled; call load in each process")

    def __call__(self, /, seed: int = 0, **values: Any) -> dict[str, Any]:
        """``values`` are parameters, settings and input arrays, and hold for this call alone."""
        exchange = self._exchange
        with self._turn:
            library.begin(exchange)
            _held = [put(exchange, name, value) for name, value in values.items()]
            try:
                version = library.plan(exchange, seed)
            except ctypes.ArgumentError:
                raise InputError(f"seed must be a whole number, not {seed!r:.40}") from None
            if version < 0:
                raise self._failure(version)
            if self._arrays == "numpy":
                outputs = self._new_outputs(version)
                status = library.call(exchange, self._targets, False)
            else:
                outputs, status = {}, library.call(exchange, None, True)
            if status < 0:
                raise self._failure(status)
            shortfall = library.message().decode() if status & library.UNCONVERGED else None
            if not outputs or status & library.SHORTENED:
                outputs = {
                    name: outputs[name][(*map(slice, shape_of(view)), ...)]
                    if outputs
                    else take_array(exchange, view, self._arrays)
                    for name, view in library.views(exchange, library.RESULTS)
                }
        if shortfall is not None:
            warnings.warn(shortfall, UnconvergedWarning, stacklevel=2)
        return outputs

    def _new_outputs(self, version: int) -> dict[str, Any]:
        if version != self._version:
            self._layouts = [
                (name, shape_of(view), numpy_type(NAMES[view.type]))
                for name, view in library.views(self._exchange, library.OUTPUTS)
            ]
            self._targets = (ctypes.c_void_p * len(self._layouts))()
            self._version = version
        outputs = {name: np.empty(shape, dtype) for name, shape, dtype in self._layouts}
        self._targets[:] = list(map(address_of, outputs.values()))
        return outputs

    def _failure(self, status: int) -> BaseException:
        """What an implementation in Python raised, or else the library's error."""
        raised, self._steps.raised = self._steps.raised, None
        return raised or library.failure(status)


def load(
    problem: str,
    /,
    implementation: str | None = None,
    *,
    plugins: Paths = (),
    arrays: Library = "numpy",
    **values: Any,
) -> Loaded:
    """Sets up an implementation of any problem in this process, and returns it as a function.

    The implementation is ``cpu`` by default, or the reference of a problem that has no such one.
    ``values`` are its parameters, settings and input arrays; a frame or an array may stand for a
    file. ``plugins`` are files or folders, as for ``--plugin-path``. The outputs are arrays of the
    library ``arrays``, and unless that is NumPy, they stay on the implementation's device.
    The result's docstring lists the parameters.
    """
    if arrays not in get_args(Library):
        raise InputError(f"arrays cannot be {arrays!r}; choose from {', '.join(get_args(Library))}")
    return Loaded(problem, implementation or "", as_paths(plugins), arrays, values)
