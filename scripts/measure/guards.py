"""Counts the guards' verdicts over many default runs, for the figures in docs/guards.md.

Usage: python3 scripts/measure/guards.py BUILD [SLOPPY_RUNS [HONEST_RUNS]]

BUILD has the tests, and this Python needs NumPy. Each sloppy implementation of tests/guards is run
SLOPPY_RUNS times (20). Then, with every core kept busy, honest and shipped implementations get
HONEST_RUNS runs in all (200).
"""

import itertools
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from measuring import ask, program_argument

PROGRAM = program_argument(__doc__, "bin/twinbench")
GUARDS = PROGRAM.parents[2] / "lib/twinbench/tests/guards"
SHIPPED = Path(__file__).resolve().parent.parent / "tests/guards/shipped.yaml"
# The guards run before the rounds, so one round gives the verdict of ten.
ONE_ROUND = ["--set", "measure.rounds=1"]


def verdicts(folder: str, spec: Path, *words: str) -> dict[str, Any]:
    plugins = ["--plugin-path", str(GUARDS), "--plugin-path", str(GUARDS / "python")]
    cases = ask(PROGRAM, folder, "run", spec, *ONE_ROUND, *plugins, *words, GUARDS_CACHE=folder)[
        "cases"
    ]
    return {case["name"]: case for case in cases if case["status"] != "skipped"}


def count_sloppy(folder: str, runs: int) -> None:
    wrong: Counter[str] = Counter()
    for _ in range(runs):
        for name, case in verdicts(folder, GUARDS / "sloppy.yaml").items():
            if case["implementation"] != "seeded":
                wrong[name] += case["status"] == "wrong"
    missed = {name: count for name, count in wrong.items() if count < runs}
    print(f"{len(wrong) - len(missed)} of {len(wrong)} sloppy cases were wrong in all {runs} runs")
    for name, count in missed.items():
        print(f"  {name}: {count}")


def count_honest(folder: str, runs: int) -> None:
    studies = [
        (spec, name)
        for spec in (GUARDS / "honest.yaml", SHIPPED)
        for name in verdicts(folder, spec, "--check-only")
    ]
    spin = [sys.executable, "-c", "while True: pass"]
    load = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    accused = 0
    try:
        for spec, name in itertools.islice(itertools.cycle(studies), runs):
            for case in verdicts(folder, spec, "--only", name).values():
                if case["status"] != "passed":
                    accused += 1
                    print(f"  {case['name']} is {case['status']}: {case['reason']}")
    finally:
        for process in load:
            process.kill()
    print(f"{accused} of {runs} runs of {len(studies)} honest cases did not pass, under load")


def main() -> None:
    counts = [int(word) for word in sys.argv[2:]]
    sloppy_runs, honest_runs = counts + [20, 200][len(counts) :]
    with tempfile.TemporaryDirectory() as folder:
        count_sloppy(folder, sloppy_runs)
        count_honest(folder, honest_runs)


if __name__ == "__main__":
    main()
