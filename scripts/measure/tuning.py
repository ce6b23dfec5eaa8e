"""Measures device times and tuning on a GPU, against PyTorch's profiler and Kernel Tuner.

usage: python3 scripts/measure/tuning.py PROGRAM [times] [search] [peer]

It needs PyTorch and CuPy, and for `peer` the package kernel_tuner.
"""

import importlib
import itertools
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from measuring import ask, program_argument

SOURCES = Path(__file__).resolve().parent / "tuning"
KERNEL = (SOURCES / "kernel.cuh").read_text()
SPACE = {
    "grid": [132 * count for count in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)],
    "block": [32, 64, 96, 128, 192, 256, 384, 512, 768, 1024],
    "chunk": list(range(1, 11)),
}
FLAWED_CHUNK = 3


class Launch(NamedTuple):
    grid: int = 264
    block: int = 256
    chunk: int = 1
    length: int = 1 << 20
    steps: int = 400


def profile(launches: Sequence[Launch], repeats: int) -> list[float]:
    """The median seconds of each launch, as PyTorch's profiler gives them."""
    cupy, torch = importlib.import_module("cupy"), importlib.import_module("torch")
    kernel = cupy.RawKernel(KERNEL, "accumulate")
    x = cupy.asarray(np.random.default_rng(0).random(Launch().length, np.float32))
    y = cupy.empty_like(x)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        for one in launches:
            numbers = map(np.int32, (one.length, one.steps, one.chunk, FLAWED_CHUNK))
            arguments = (x, y, *numbers)
            for _ in range(repeats):
                kernel((one.grid,), (one.block,), arguments)
                cupy.cuda.runtime.deviceSynchronize()
    events = [event for event in profiler.events() if event.name == "accumulate"]
    events.sort(key=lambda event: event.time_range.start)
    times = np.reshape([event.device_time * 1e-6 for event in events], (len(launches), repeats))
    return [float(statistics.median(row)) for row in times]


def ask_about(program: Path, command: str, study: dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "spec.yaml")
        study = {"problem": "accumulate", "implementations": "cuda", **study}
        spec.write_text(json.dumps({"studies": study}))
        return ask(program, folder, command, spec, "--plugin-path", SOURCES / "plugin.cu")


def compare_times(program: Path) -> None:
    launches = [Launch(grid=1, length=256, steps=1)]
    launches += [Launch(steps=steps) for steps in (16, 200, 2000, 24_000)]
    points = [launch._asdict() for launch in launches]
    cases = ask_about(program, "run", {"points": points, "measure": {"rounds": 3}})["cases"]
    for case, theirs in zip(cases, profile(launches, 51), strict=True):
        ours, wall = (case["seconds"][kind]["median"] for kind in ("device", "compute"))
        print(f"device {ours * 1e6:.2f} us, profiler {theirs * 1e6:.2f}, compute {wall * 1e6:.2f}")


def search(program: Path) -> None:
    started = time.monotonic()
    answer = ask_about(program, "tune", {"settings": SPACE})
    (best,) = answer["best"]
    print(f"{answer['tried']} settings in {time.monotonic() - started:.1f} s: {best}")
    launches = [Launch(*values) for values in itertools.product(*SPACE.values())]
    times = dict(zip(launches, profile(launches, 15), strict=True))
    fastest = min(seconds for launch, seconds in times.items() if launch.chunk != FLAWED_CHUNK)
    print(
        f"By the profiler, the winner takes {times[Launch(**best['settings'])] * 1e6:.2f} us, the "
        f"best right setting {fastest * 1e6:.2f}, and the best of all "
        f"{min(times.values()) * 1e6:.2f}"
    )


def search_with_peer(_program: Path) -> None:
    """Kernel Tuner stops at the first wrong answer, so it gets the kernel without the flaw."""
    launch = Launch()
    x = np.random.default_rng(0).random(launch.length, np.float32)
    expected = (x * 1024 * (1 - (1 - 1 / 1024) ** launch.steps)).astype(np.float32)
    numbers = map(np.int32, (launch.length, launch.steps, 0, 0))
    source = KERNEL.replace("const int threads", "chunk = CHUNK; const int threads")
    started = time.monotonic()
    results, _ = importlib.import_module("kernel_tuner").tune_kernel(
        "accumulate",
        source,
        "GRID",
        [x, np.zeros_like(x), *numbers],
        {"GRID": SPACE["grid"], "block_size_x": SPACE["block"], "CHUNK": SPACE["chunk"]},
        grid_div_x=[],
        answer=[None, expected, None, None, None, None],
        atol=0.1,
        lang="cupy",
        quiet=True,
    )
    compiling = sum(result["compile_time"] for result in results) / 1000
    print(
        f"Kernel Tuner: {len(results)} settings in {time.monotonic() - started:.1f} s, "
        f"of which {compiling:.1f} s compile them"
    )


if __name__ == "__main__":
    twinbench = program_argument(__doc__)
    parts = {"times": compare_times, "search": search, "peer": search_with_peer}
    for name in sys.argv[2:] or parts:
        parts[name](twinbench)
