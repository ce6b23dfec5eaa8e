"""Measures the harness itself, for the figures in docs/measurement.md. It needs NumPy.

Usage: python3 scripts/measure/check_method.py PATH/TO/twinbench
"""

import json
import statistics
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from measuring import ask, program_argument

PROGRAM = program_argument(__doc__)
SELF_COMPARISON = Path(__file__).resolve().parents[2] / "experiments/self_comparison.yaml"


def run(spec: str) -> tuple[list[Any], float]:
    """Returns the run's cases, and its wall time."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "spec.yaml").write_text(spec)
        start = time.perf_counter()
        record = ask(PROGRAM, folder, "run", "spec.yaml", TWINBENCH_INSTRUCTION_SET="avx2")
        return record["cases"], time.perf_counter() - start


def coverage() -> str:
    cases, _ = run(SELF_COMPARISON.read_text())
    ratios = [case["speedup"]["compute"] for case in cases if case["speedup"]]
    covered = sum(ratio["low"] <= 1 <= ratio["high"] for ratio in ratios)
    return f"{covered} of {len(ratios)} intervals cover 1"


def overhead() -> str:
    """The wall time that each further round adds, beyond its timed calls."""

    def untimed(rounds: int) -> float:
        (case,), wall = run(
            f"measure: {{rounds: {rounds}}}\nstudies: {{problem: poisson, implementations: cpu}}"
        )
        return wall - float(case["calls"] * sum(case["seconds"]["compute"]["rounds"]))

    return f"{(untimed(210) - untimed(10)) / 200 * 1e3:.1f} ms a round"


def numpy_ratio() -> str:
    samples = 200_000
    study = {
        "problem": "poisson",
        "implementations": "numpy",
        "parameters": {"rate": 30, "samples": samples},
    }
    spec = json.dumps({"measure": {"rounds": 2}, "studies": study})
    direct, harnessed = [], []
    for _ in range(15):  # by turns, so that drift hits both alike
        harnessed.append(run(spec)[0][0]["seconds"]["compute"]["median"])
        direct.append(
            statistics.median(
                timeit.repeat(
                    lambda: np.random.default_rng(0).poisson(30, samples), number=1, repeat=5
                )
            )
        )
    through, plain = statistics.median(harnessed), statistics.median(direct)
    return f"{through * 1e3:.2f} ms through the harness, {plain * 1e3:.2f} ms directly"


if __name__ == "__main__":
    for check in (overhead, numpy_ratio, coverage):
        print(f"{check.__name__}: {check()}", flush=True)
