"""Times cholera and measles beside pypomp, on the public series with 5,000 particles.

usage: python3 scripts/measure/epidemics.py PROGRAM FOLDER {cuda | cpu} [--alone]

FOLDER is what export_epidemics.py wrote. Both libraries are called from this process, and each
time is a whole call's, from the host to the host. It is the median of up to five calls, after one
that compiles. With `cpu`, run it under `taskset -c 0` for one core. `--alone` leaves pypomp out.
"""

import argparse
from pathlib import Path

from measuring import median_time, module_of, warm_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("device", choices=["cuda", "cpu"])
    parser.add_argument("--alone", action="store_true")
    given = parser.parse_args()
    tb = module_of(given.program)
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
    warm_up(calls.values())
    ours = 0.0
    for (problem, filters, name), call in calls.items():
        seconds, outputs = median_time(call)
        mean = outputs["log_likelihood"].mean()
        ours = seconds if name == given.device else ours
        print(f"{problem} {filters:5} {name:11}{seconds:9.4f} s {seconds / ours:6.1f}x {mean:9.1f}")


if __name__ == "__main__":
    main()
