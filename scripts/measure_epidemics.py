"""Times cholera and measles beside pypomp, on the public series with 5,000 particles.

usage: python3 scripts/measure_epidemics.py PROGRAM FOLDER {cuda | cpu} [--alone]

FOLDER is what export_epidemics.py wrote. Both libraries are called from this process, and each
time is a whole call's, from the host to the host. It is the median of up to five calls, after one
that compiles. With `cpu`, run it under `taskset -c 0` for one core. `--alone` leaves pypomp out.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ENOUGH_SECONDS = 2


def median_time(call: Callable[..., Any]) -> tuple[float, float]:
    """With the mean log-likelihood of the last call."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < ENOUGH_SECONDS:
        start = time.perf_counter()
        estimates = call(seed=len(times) + 1)["log_likelihood"]
        times.append(time.perf_counter() - start)
    return statistics.median(times), float(estimates.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("device", choices=["cuda", "cpu"])
    parser.add_argument("--alone", action="store_true")
    given = parser.parse_args()
    sys.path.insert(0, str(given.program.resolve().parents[1] / "share/twinbench/python"))
    tb = importlib.import_module("twinbench")
    on_gpu = given.device == "cuda"
    names = [given.device] + ([] if given.alone else ["pypomp" if on_gpu else "pypomp_cpu"])
    calls = {
        (problem, filters, name): tb.load(
            problem,
            name,
            data=given.folder / f"{town}.csv",
            covariates=given.folder / f"{town}_covariates.csv",
            filters=filters,
        )
        for problem, town in (("cholera", "dhaka"), ("measles", "london"))
        for filters in ((1, 36, 1296) if on_gpu else (1, 4))
        for name in names
    }
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda call: call(), calls.values()))
    ours = 0.0
    for (problem, filters, name), call in calls.items():
        seconds, mean = median_time(call)
        ours = seconds if name == given.device else ours
        print(f"{problem} {filters:5} {name:11}{seconds:9.4f} s {seconds / ours:6.1f}x {mean:9.1f}")


if __name__ == "__main__":
    main()
