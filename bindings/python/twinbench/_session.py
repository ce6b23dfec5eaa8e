"""Carries what a script or a notebook has declared to the workers, as a plugin of one file."""

import base64
import importlib
import io
import linecache
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from twinbench._call import InputError
from twinbench._declarations import Plugin, collecting

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def as_paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def declared_here(plugins: list[Path], problem: str | None = None) -> Plugin:
    """It leaves out what the named files declare, which may have been imported as well."""
    files = {path.resolve() for path in plugins}

    def wanted(name: str, function: Callable[..., Any]) -> bool:
        file = getattr(sys.modules.get(function.__module__), "__file__", None)
        return problem in (None, name) and not (file and Path(file).resolve() in files)

    own = collecting[0]
    return Plugin(
        {name: one for name, one in own.problems.items() if wanted(name, one.prepare)},
        {key: one for key, one in own.implementations.items() if wanted(key[0], one.run)},
    )


def pickled(plugin: Plugin) -> bytes:
    cloudpickle: Any = importlib.import_module("cloudpickle")
    sources = {}

    class Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            """A Triton kernel holds a lock, and is made again from its function's source."""
            if type(value).__name__ != "JITFunction":
                return super().reducer_override(value)
            file = value.fn.__code__.co_filename
            sources[file] = linecache.getlines(file)
            return sys.modules["triton"].jit, (value.fn,)

    try:
        Pickler(stream := io.BytesIO()).dump(plugin)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"a declared function uses something that cannot be sent to a worker ({error}); make "
            "that in its setup, or put the functions in a file"
        ) from error
    return pickle.dumps(
        (
            str(Path.cwd()),
            [str(Path(entry).absolute()) for entry in sys.path],
            sources,
            stream.getvalue(),
        )
    )


def write_plugin(plugin: Plugin, folder: Path) -> list[Path]:
    """No file if nothing is declared."""
    if not plugin.problems and not plugin.implementations:
        return []
    file = folder / "declared.py"
    file.write_text(
        f"from twinbench._session import restore\nrestore({base64.b64encode(pickled(plugin))!r})\n"
    )
    return [file]


def restore(encoded: bytes) -> None:
    folder, search_path, sources, functions = pickle.loads(base64.b64decode(encoded))
    os.chdir(folder)
    sys.path[:0] = search_path
    for file, lines in sources.items():
        linecache.cache[file] = (0, None, lines, file)
    # A module that is imported for one of its functions declares all of them again.
    collecting.append(Plugin())
    plugin = pickle.loads(functions)
    collecting.pop()
    collecting[-1].problems, collecting[-1].implementations = (
        plugin.problems,
        plugin.implementations,
    )
