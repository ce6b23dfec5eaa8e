"""The decorators that declare problems and implementations, and the plugin that they add up to."""

import importlib.util
import itertools
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

from twinbench._call import Arrays, Call, InputError, Unconverged
from twinbench._json import plain

if TYPE_CHECKING:
    from twinbench._points import Answer, Point, Resolution

Library = Literal["numpy", "torch", "cupy", "jax"]
Kind = Literal["bool", "integer", "real", "choice", "text", "file", "vector"]
Prepare = TypeVar("Prepare", bound="Callable[[Point], None]")
RunStep = TypeVar("RunStep", bound=Callable[[Call], Arrays | Unconverged])
KINDS: dict[type, Kind] = {bool: "bool", int: "integer", float: "real", str: "text", list: "vector"}


@dataclass(frozen=True)
class Parameter:
    """A parameter or a setting that needs more than a default. Its kind is that of the default."""

    default: Any = None
    help: str = ""
    kind: Kind | None = None
    minimum: float | None = None
    maximum: float | None = None
    choices: Sequence[str] | None = None
    required: bool = False
    size: bool = False
    """Whether a call's time grows at least in proportion to it."""


def describe_parameters(given: Mapping[str, Any] | None) -> dict[str, dict[str, Any]]:
    described = {}
    for name, value in (given or {}).items():
        keys = plain(asdict(value if isinstance(value, Parameter) else Parameter(value)))
        keys["kind"] = (
            keys["kind"] or (keys["choices"] and "choice") or KINDS.get(type(keys["default"]))
        )
        if not keys["kind"]:
            raise InputError(f"the kind of '{name}' is not known; give it a default or a kind")
        described[name] = {key: item for key, item in keys.items() if item is not None}
    return described


@dataclass(frozen=True)
class Problem:
    entry: dict[str, Any]
    """As a manifest has it, but for the command."""
    prepare: "Callable[[Point], None]"
    check: "Callable[[Answer], None] | None"
    resolve: "Callable[[Resolution], None] | None"


@dataclass(frozen=True)
class Implementation:
    run: Callable[[Call], Arrays | Unconverged]
    setup: Callable[[Call], Any] | None = None
    arrays: Library = "numpy"
    entry: dict[str, Any] = field(default_factory=dict)
    upload: Callable[[Any], Any] | None = None
    download: Callable[[Any], Any] | None = None


@dataclass
class Plugin:
    """A later declaration replaces one of the same name, as when a notebook's cell is run again."""

    problems: dict[str, Problem] = field(default_factory=dict)
    implementations: dict[tuple[str, str], Implementation] = field(default_factory=dict)
    module: ModuleType | None = None

    def manifest(self, script: Path) -> dict[str, Any]:
        if not self.problems and not self.implementations:
            raise InputError(
                "it has no function with @twinbench.problem or @twinbench.implementation; a file "
                "that only defines run(call) is named by a plugin.yaml"
            )
        command = {"command": ["python3", "-m", "twinbench", f"./{script.name}"]}
        return {
            "name": script.stem,
            "version": str(getattr(self.module, "__version__", "")),
            "problems": [one.entry | command for one in self.problems.values()],
            "implementations": [one.entry | command for one in self.implementations.values()],
        }

    def find(self, problem: str, name: str) -> Implementation:
        """One that is declared, or else the module's own functions, which a manifest declares."""
        if (problem, name) in self.implementations:
            return self.implementations[problem, name]
        names = vars(self.module)
        if "run" not in names:
            raise InputError(f"the file defines neither {problem}/{name} nor a function run")
        arrays: Any = names["ARRAYS"] if str(names.get("ARRAYS")) in get_args(Library) else "numpy"
        return Implementation(
            names["run"], names.get("setup"), arrays, {}, names.get("upload"), names.get("download")
        )


collecting = [Plugin()]
"""Declarations go to the last. The first is that of the script or the notebook itself."""
imports = itertools.count()


def import_plugin(path: Path) -> Plugin:
    spec = importlib.util.spec_from_file_location(f"twinbench_plugin_{next(imports)}", path)
    if spec is None or spec.loader is None:
        raise InputError(f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    collecting.append(plugin := Plugin(module=module))
    try:
        # Not through the loader, whose cache misses an edit within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        collecting.pop()
    return plugin


def summary_of(function: Callable[..., Any]) -> str:
    return (function.__doc__ or "").strip().partition("\n")[0]


def problem(
    *,
    name: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    reference: str = "",
    rtol: float = 0,
    atol: float = 0,
    check: "Callable[[Answer], None] | None" = None,
    resolve: "Callable[[Resolution], None] | None" = None,
    outputs: Mapping[str, str | Mapping[str, Any]] | None = None,
    random: bool = False,
    revision: int = 1,
) -> Callable[[Prepare], Prepare]:
    """Declares a problem by its ``prepare`` step, whose name and docstring are the problem's.

    Each of ``parameters`` is a default or a ``Parameter``. Answers must match those of the
    implementation ``reference`` to ``rtol`` and ``atol``, and pass whatever ``check`` adds.
    ``outputs``, as in a manifest, is needed only for ``optional`` and ``variable_length``.
    ``random`` says that the outputs are draws, so that an implementation must use the seed.
    """

    def declare(prepare: Prepare) -> Prepare:
        entry = {
            "name": name or prepare.__name__,
            "summary": summary_of(prepare),
            "parameters": describe_parameters(parameters),
            "outputs": outputs or {},
            "steps": [key for key, step in (("resolve", resolve), ("check", check)) if step],
            "reference": reference,
            "rtol": rtol,
            "atol": atol,
            "random": random,
            "revision": revision,
        }
        collecting[-1].problems[name or prepare.__name__] = Problem(entry, prepare, check, resolve)
        return prepare

    return declare


def implementation(
    problem: str,
    *,
    name: str | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    arrays: Library = "numpy",
    settings: Mapping[str, Any] | None = None,
    setup: Callable[[Call], Any] | None = None,
    repeatable: bool = True,
    same_bits_as: str = "",
    other_work: bool = False,
    knows: Sequence[str] = (),
) -> Callable[[RunStep], RunStep]:
    """Declares an implementation of any problem by its ``run`` step, whose name it takes.

    It gets its inputs as arrays of the library ``arrays``, and unless that is NumPy, on ``device``.
    Each of ``settings`` is a default or a ``Parameter``. ``setup`` is not timed with the calls, and
    what it returns is their ``call.state``.
    """
    if not isinstance(problem, str):
        raise InputError('give the name of the problem, as in @implementation("softmax")')
    if arrays not in get_args(Library):
        raise InputError(f"arrays cannot be {arrays!r}; choose from {', '.join(get_args(Library))}")
    if device not in ("cpu", "cuda") or (arrays, device) == ("cupy", "cpu"):
        raise InputError(f"with {arrays}, the device cannot be {device!r}")

    def declare(run: RunStep) -> RunStep:
        entry = {
            "problem": problem,
            "name": name or run.__name__,
            "summary": summary_of(run),
            "device": device,
            "settings": describe_parameters(settings),
            "repeatable": repeatable,
            "same_bits_as": same_bits_as,
            "other_work": other_work,
            "knows": knows,
        }
        collecting[-1].implementations[problem, name or run.__name__] = Implementation(
            run, setup, arrays, entry
        )
        return run

    return declare
