"""How the measuring scripts find the program, and run it."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any


def program_argument(usage: str | None, inside: str = "") -> Path:
    """The program at the first argument, or at `inside` of it. Else it exits with `usage`."""
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(usage)
    program = Path(sys.argv[1]).resolve() / inside
    if not (program.is_file() and os.access(program, os.X_OK)):
        sys.exit(f"{program} is not a program.\n\n{usage}")
    return program


def ask(program: Path, folder: str | Path, *words: str | Path, **variables: str) -> Any:
    """The command's answer as JSON. Peers run on this interpreter, and so with its packages."""
    search_path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    result = subprocess.run(
        [program, *words, "--json", "-"],
        cwd=folder,
        env=os.environ | {"PATH": search_path, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    if not result.stdout:
        sys.exit(result.stderr)
    return json.loads(result.stdout)


def module_of(program: Path) -> Any:
    """The Python package that was built with the program."""
    sys.path.insert(0, str(program.resolve().parents[1] / "share/twinbench/python"))
    return importlib.import_module("twinbench")


def warm_up(calls: Iterable[Callable[..., Any]]) -> None:
    """Makes each one's first call, which may compile."""
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda call: call(), calls))


def median_time(call: Callable[..., Any]) -> tuple[float, Any]:
    """Of up to five calls in two seconds, from host to host, with the last one's outputs."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        outputs = call(seed=len(times) + 1)
        times.append(time.perf_counter() - start)
    return statistics.median(times), outputs


def take_measures(usage: str | None, measures: list[Callable[[Path], str]]) -> None:
    """Prints those that the arguments after the first name, or all. Each gets an empty folder."""
    by_name = {measure.__name__: measure for measure in measures}
    if unknown := [name for name in sys.argv[2:] if name not in by_name]:
        sys.exit(f"There is no measure {unknown[0]!r}.\n\n{usage}")
    for name in sys.argv[2:] or by_name:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"{name}: {by_name[name](Path(scratch))}", flush=True)
