"""An implementation's functions, as the steps that twinbench's library drives."""

import importlib
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from twinbench import _library as library
from twinbench._arrays import put_array, read_values, shape_of, take_array, to_numpy
from twinbench._call import Arrays, Call, Declined, Unconverged, missing_package
from twinbench._declarations import Implementation
from twinbench._inspection import Inspection
from twinbench._types import NAMES


def await_arrays(arrays: Arrays) -> None:
    """The library waits for the device, but JAX may not have launched the work yet."""
    for array in arrays.values():
        if hasattr(array, "block_until_ready"):
            array.block_until_ready()


class Steps:
    """``find`` is given the exchange's facts. An exception in a step is kept as ``raised``."""

    def __init__(
        self, find: Callable[[Mapping[str, str]], Implementation], *, traces: bool
    ) -> None:
        self._find = find
        self._traces = traces
        self._steps = (
            self._setup,
            self._take,
            self._run,
            self._give,
            self._inspect,
            self._teardown,
        )
        self._own: Implementation
        self._call: Call
        self._inputs: dict[str, Any] = {}
        self._outputs: Arrays = {}
        self._given: list[Any] = []
        self.raised: BaseException | None = None
        self.pointer = library.Step(self._take_step)

    def _take_step(self, exchange: int, step: int, seed: int) -> int:
        try:
            shortfall = self._steps[step](exchange, seed)
            if shortfall is None:
                return library.DONE
            status, message = library.UNCONVERGED, shortfall
        except Declined as declined:
            status, message = library.DECLINED, str(declined)
        except ModuleNotFoundError as error:
            status, message = library.DECLINED, missing_package(error)
        except BaseException as error:  # none can pass through the library
            self.raised = error
            status, message = library.ERROR, f"{type(error).__name__}: {error}"
            if self._traces:
                traceback.print_exception(error)
        library.say(exchange, message.encode(errors="replace"))
        return status

    def _setup(self, exchange: int, _seed: int) -> None:
        facts = read_values(exchange, library.FACTS)
        self._own = self._find(facts)
        if self._own.arrays != "numpy":
            importlib.import_module(self._own.arrays)
            library.want_device_inputs(exchange)
        layouts = {
            name: (shape_of(view), NAMES[view.type])
            for group in (library.INPUTS, library.OUTPUTS)
            for name, view in library.views(exchange, group)
        }
        self._call = Call(
            implementation=facts["implementation"],
            device=facts["device"],
            parameters=read_values(exchange, library.PARAMETERS),
            settings=read_values(exchange, library.SETTINGS),
            shapes={name: shape for name, (shape, _) in layouts.items()},
            types={name: element for name, (_, element) in layouts.items()},
        )
        if self._own.setup:
            self._call = replace(self._call, state=self._own.setup(self._call))

    def _take(self, exchange: int, _seed: int) -> None:
        # New values come in the same memory. Only JAX takes an array's values to be fixed.
        if not self._inputs or self._own.arrays == "jax":
            self._inputs = {
                name: take_array(exchange, view, self._own.arrays)
                for name, view in library.views(exchange, library.INPUTS)
            }
        upload = self._own.upload
        self._use(
            {name: upload(array) if upload else array for name, array in self._inputs.items()}
        )

    def _use(self, inputs: Arrays) -> None:
        await_arrays(inputs)
        self._call = replace(self._call, inputs=inputs)

    def _run(self, _exchange: int, seed: int) -> str | None:
        if seed != self._call.seed:
            self._call = replace(self._call, seed=seed)
        self._outputs, self._given = {}, []  # frees the last call's arrays, as a loop would
        result = self._own.run(self._call)
        outputs = result.outputs if isinstance(result, Unconverged) else result
        if not hasattr(outputs, "items"):
            raise TypeError(f"run must return a dict of outputs, not {type(outputs).__name__}")
        self._outputs = outputs
        await_arrays(outputs)
        return result.reason if isinstance(result, Unconverged) else None

    def _give(self, exchange: int, _seed: int) -> None:
        download = self._own.download
        self._given = [
            put_array(exchange, name, download(array) if download else array)
            for name, array in self._outputs.items()
        ]

    def _inspect(self, exchange: int, seed: int) -> None:
        on_host = self._own.arrays == "numpy"

        def run_on(inputs: Arrays) -> Arrays:
            if on_host:
                self._use(inputs)
            self._run(exchange, seed)
            return self._outputs

        # Inputs that twinbench has uploaded itself have passed through no code of the user's.
        inspection = Inspection(
            self._inputs if on_host else {},
            self._own.upload or np.asarray,
            run_on,
            self._own.download or to_numpy,
        )
        found = inspection.find_work_outside_run()
        self._take(exchange, seed)
        library.say(exchange, found.encode())

    def _teardown(self, _exchange: int, _seed: int) -> None:
        self._inputs, self._outputs, self._given = {}, {}, []
        self._call = replace(self._call, inputs={}, state=None)
