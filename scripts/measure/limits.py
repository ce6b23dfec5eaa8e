"""Measures the figures of docs/limits.md: how fast specs are refused, and how planning grows.

Usage: python3 scripts/measure/limits.py BUILD
Each figure is the median of five runs of `twinbench run SPEC --dry-run`, with its workers.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import program_argument

REPEATS = 5
LARGEST_SPEC = 256 * 1024


def measure(program: Path, spec: Path, code: int, words: str) -> list[float]:
    """Seconds on the clock, seconds of CPU, and the peak megabytes of the largest process."""
    said = spec.with_suffix(".log")
    start = time.perf_counter()
    with said.open("w") as log:
        process = subprocess.Popen(
            [program, "run", spec, "--dry-run"], stdout=subprocess.DEVNULL, stderr=log
        )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code or words not in said.read_text():
        sys.exit(f"expected exit code {code} and '{words}', but got: {said.read_text()}")
    return [seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]


def alias_bomb() -> str:
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 13)]
    return "\n".join(["a0: &a0 x", *levels])


def sweep(seeds: int, rates: int, samples: int) -> str:
    return f"""
seed: {{from: 1, to: {seeds}, step: 1}}
studies:
  - problem: poisson
    implementations: cpu
    parameters:
      rate: {{from: 1, to: {rates}, step: 1}}
      samples: {{from: 1, to: {samples}, step: 1}}
"""


def main() -> None:
    program = program_argument(__doc__, "bin/twinbench")
    rows = [
        ("Aliases that stand for 10^12 values", alias_bomb(), 2, "aliases written out"),
        ("256 KB of `[`", "[" * LARGEST_SPEC, 2, "levels deep"),
        ("256 KB of `- `", "- " * (LARGEST_SPEC // 2), 2, "levels deep"),
        ("A sweep of 10^12 cases", sweep(10**4, 10**4, 10**4), 2, f"has {10**12} cases"),
    ]
    for cases in (1, 12_500, 25_000, 50_000, 100_000):
        rows.append((f"{cases:,} planned", sweep(1, cases, 1), 0, f"{cases} case"))
    print("| Spec | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder) / "spec.yaml"
        for name, text, code, words in rows:
            spec.write_text(text)
            runs = [measure(program, spec, code, words) for _ in range(REPEATS)]
            seconds, cpu, peak = (statistics.median(column) for column in zip(*runs, strict=True))
            print(f"| {name} | {seconds:.2f} | {cpu:.2f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
