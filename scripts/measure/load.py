"""Measures what a call through `load` costs beyond the same call in C++, and whether it leaks.

usage: python3 scripts/measure/load.py PROGRAM [cpu | cuda]

The C++ call is the compute time of `twinbench run`. Each case is tiny, so that the difference is
not lost in its noise, and each time is that of the fastest batch.
 R and Julia are measured too, if their packages are installed.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from measuring import ask, program_argument

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SERIES = np.arange(10, dtype=np.float32)
# A problem, its plugin, its parameters, its inputs, and a parameter of its model with a value.
CASES: list[tuple[str, str, dict[str, Any], dict[str, Any], str, float]] = [
    ("poisson", "", {"rate": 1, "rate_max": 9, "samples": 10}, {"rates": SERIES}, "", 0),
    (
        "ricker",
        "own_filter/ricker.cpp",
        {"particles": 64, "steps": 10},
        {"observations": SERIES},
        "growth",
        2,
    ),
    ("cubature", "", {"dimensions": 1, "rtol": 0.01}, {}, "u", 0.5),
    (
        "growth",
        "own_objective/growth.cpp",
        {"population": 16, "generations": 2},
        {},
        "background",
        0.0,
    ),
    ("pomdp_rollout", "", {"episodes": 16, "horizon": 4}, {}, "accuracy", 0.85),
    (
        "pomcp",
        "",
        {"episodes": 1, "horizon": 2, "simulations": 8, "particles": 8},
        {},
        "accuracy",
        0.85,
    ),
]
# Each prints the seconds of a call on the CPU with its inputs given, and with a changed parameter.
OTHER_LANGUAGES = {
    ("Rscript", "-e"): """
        f <- twinbench::load_problem("ricker", particles = 64, steps = 10, threads = 1,
                                     plugins = "own_filter/ricker.cpp")
        y <- as.double(0:9)
        given <- function() for (i in 1:5e3) f(seed = i, observations = y)
        changed <- function() for (i in 1:5e3) f(seed = i, observations = y, growth = 2 + i / 1e9)
        for (g in c(given, changed)) cat(min(replicate(9, system.time(g())[[3]])) / 5e3, "")""",
    ("julia", "-e"): """
        using Twinbench
        f = Twinbench.load("ricker"; particles = 64, steps = 10, threads = 1,
                           plugins = "own_filter/ricker.cpp")
        y = Float32.(0:9)
        given(f, y) = for i in 1:5000 f(seed = i, observations = y) end
        changed(f, y) = for i in 1:5000 f(seed = i, observations = y, growth = 2 + i / 1e9) end
        for g in (given, changed) print(minimum(@elapsed(g(f, y)) for _ in 1:9) / 5e3, " ") end""",
}


def seconds_of(call: Callable[[int], object], calls: int = 100) -> float:
    batches = []
    for _ in range(200):
        started = time.perf_counter()
        for number in range(calls):
            call(number)
        batches.append((time.perf_counter() - started) / calls)
    return min(batches)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def measure(program: Path, device: str, case: int) -> float:
    """Prints the costs, and returns the time of the C++ call."""
    problem, plugin, parameters, inputs, varied, value = CASES[case]
    plugins = [EXAMPLES / plugin] if plugin else []
    settings = {"threads": 1} if device == "cpu" else {}
    study = {
        "problem": problem,
        "implementations": device,
        "parameters": parameters,
        "settings": settings,
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.yaml").write_text(
            json.dumps({"measure": {"limits": "none", "rounds": 10}, "studies": study})
        )
        run = ask(program, folder, "run", "s.yaml", *[f"--plugin-path={one}" for one in plugins])
    # On the GPU, both figures include the copies of the arrays.
    plain = float(min(run["cases"][0]["seconds"]["total"]["rounds"]))
    loaded = importlib.import_module("twinbench").load(
        problem, device, plugins=plugins, **parameters, **settings
    )
    given = seconds_of(lambda number: loaded(seed=number, **inputs))
    print(f"{problem}: C++ {plain * 1e6:.1f} us, inputs given +{(given - plain) * 1e6:.1f}", end="")
    if varied:

        def change(number: int) -> None:
            loaded(seed=number, **inputs, **{varied: value + number * 1e-9})

        print(f", a changed parameter +{(seconds_of(change) - plain) * 1e6:.1f}", end="")
        if device == "cpu":
            before = resident_bytes()
            seconds_of(change, 100_000 // 200)
            print(f", growth in 100,000 calls {resident_bytes() - before} bytes", end="")
    print()
    return plain


def main() -> None:
    program = program_argument(__doc__)
    sys.path.insert(0, str(program.parents[1] / "share/twinbench/python"))
    os.environ["PATH"] = f"{program.parent}:{os.environ['PATH']}"
    device = (*sys.argv[2:], "cpu")[0]
    plain = [measure(program, device, case) for case in range(len(CASES))]
    for command, script in OTHER_LANGUAGES.items() if device == "cpu" else ():
        with suppress(OSError, subprocess.CalledProcessError):
            words = subprocess.check_output([*command, script], cwd=EXAMPLES, text=True).split()
            given, changed = ((float(word) - plain[1]) * 1e6 for word in words)
            print(f"{command[0]}: inputs given +{given:.1f}, a changed parameter +{changed:.1f}")


if __name__ == "__main__":
    main()
