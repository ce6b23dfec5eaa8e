"""Looks for work that an implementation does outside `run`, where it would not be timed."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench._call import Arrays

HostArrays = Mapping[str, NDArray[Any]]
NUMBERS = "biufc"
"""NumPy's kinds of element that are numbers."""
CAST_ERROR = 0.13
"""An upload may narrow its elements, and the narrowest floating-point type is this coarse."""
CONFIRMATIONS = 4


def leaves(value: Any) -> Iterator[Any]:
    """The value itself, or all that it holds if it is a tuple, a list or a dictionary."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def is_copy(result: NDArray[Any], source: NDArray[Any]) -> bool:
    """Whether it has the source's values, perhaps in another type, transposed or padded."""
    with np.errstate(all="ignore"):
        expected = source.astype(result.dtype)
        largest = float(np.max(np.abs(expected), initial=0, where=np.isfinite(expected)))
        # A narrow type may have been widened again on the way back, with few distinct values.
        rounded = result.dtype.kind == "f" and np.array_equal(result, result.astype(np.float16))
        rtol = CAST_ERROR if rounded else 2**-7
        for layout in (expected, expected.T):
            padded = result.ndim == layout.ndim and result.size > layout.size
            part = result[tuple(map(slice, layout.shape))] if padded else result
            ours, theirs = part.ravel()[: layout.size], layout.ravel()
            if ours.size == theirs.size and np.allclose(
                ours, theirs, rtol=rtol, atol=1e-3 * largest, equal_nan=True
            ):
                return True
    return False


def are_alike(left: HostArrays, right: HostArrays) -> bool:
    """Equal but for rounding, which may differ between the calls of an honest implementation."""
    return all(
        array.shape == right[name].shape
        and np.allclose(array, right[name], rtol=1e-3, atol=0, equal_nan=True)
        for name, array in left.items()
    )


def other_values(array: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.logical_not(array), dtype=array.dtype)


@dataclass(frozen=True)
class Inspection:
    inputs: HostArrays
    upload: Callable[[Any], Any]
    run: Callable[[Arrays], Arrays]
    download: Callable[[Any], Any]

    def find_work_outside_run(self) -> str:
        """Says what it found, if anything."""
        for look in (self._at_transfers, self._at_outputs, self._at_stashes):
            # Each asks something that an honest implementation need not be ready for.
            with suppress(Exception):
                if found := look():
                    return found
        return ""

    def _uploaded(self, inputs: HostArrays) -> Arrays:
        return {name: self.upload(array) for name, array in inputs.items()}

    def _copied(self, arrays: Arrays) -> HostArrays:
        return {name: np.array(self.download(array)) for name, array in arrays.items()}

    def _at_transfers(self) -> str:
        for name, array in self.inputs.items():
            uploaded = self.upload(array)
            parts = [] if uploaded is array else leaves(uploaded)
            # A list of numbers, or an array with its length beside it, is a copy too.
            for part in (part for part in parts if np.ndim(part) > 0 or part is uploaded):
                returned = np.asarray(self.download(part))
                if returned.dtype.kind in NUMBERS and not is_copy(returned, array):
                    return (
                        f"upload and download do not give '{name}' back as it was, so they do "
                        "work that belongs in run"
                    )
        return ""

    def _at_outputs(self) -> str:
        uploaded = self._uploaded(self.inputs)
        outputs = self.run(uploaded)
        on_return = self._copied(outputs)
        time.sleep(0.005)
        later = self._copied(outputs)
        if any(on_return[name].tobytes() != later[name].tobytes() for name in later):
            return (
                "its outputs were still changing after run had returned, so it leaves the work to "
                "a background thread or a lazy array"
            )
        # An output may pass an input on as it is.
        computed = [
            name
            for name, output in later.items()
            if not any(np.array_equal(output, array) for array in self.inputs.values())
        ]
        if computed and all(self._may_read_inputs(outputs[name], uploaded) for name in computed):
            answer = {name: later[name] for name in computed}
            if self._changes(answer, self._run_and_overwrite_inputs):
                return (
                    "its outputs change with the inputs after run has returned, so it leaves the "
                    "work in a lazy array or a view"
                )
        return ""

    @staticmethod
    def _may_read_inputs(output: Any, uploaded: Arrays) -> bool:
        on_host = [array for array in uploaded.values() if isinstance(array, np.ndarray)]
        if type(output) is np.ndarray:
            return any(np.may_share_memory(output, array) for array in on_host)
        return bool(on_host)

    def _run_and_overwrite_inputs(self) -> Arrays:
        inputs = {name: array.copy() for name, array in self.inputs.items()}
        outputs = self.run(self._uploaded(inputs))
        for array in inputs.values():
            array[...] = other_values(array)
        return outputs

    def _at_stashes(self) -> str:
        if self.inputs and self._changes(None, self._run_after_other_upload):
            return (
                "its answer follows the last upload and not the arrays that run is given, so it "
                "does the work in upload"
            )
        return ""

    def _run_after_other_upload(self) -> Arrays:
        uploaded = self._uploaded(self.inputs)
        before = self._copied(uploaded)
        self._uploaded({name: other_values(array) for name, array in self.inputs.items()})
        if not are_alike(before, self._copied(uploaded)):  # the uploads share a buffer
            uploaded = self._uploaded(self.inputs)
        return self.run(uploaded)

    def _changes(self, answer: HostArrays | None, disturbed_run: Callable[[], Arrays]) -> bool:
        """Whether the disturbed call gives another answer each time, and a plain one never does."""
        if answer is None:
            answer = self._copied(self.run(self._uploaded(self.inputs)))
        return all(
            not are_alike(answer, self._copied(disturbed_run()))
            and are_alike(answer, self._copied(self.run(self._uploaded(self.inputs))))
            for _ in range(CONFIRMATIONS)
        )
