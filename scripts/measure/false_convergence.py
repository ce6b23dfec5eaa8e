"""Counts how often each integrator claims a tolerance that it has missed, on random integrands.

Usage: scripts/measure/false_convergence.py PATH_OF_twinbench [--draws N] [--budget N]
           [--device cuda] [--families NAME ...] [--columns NAME ...]

It prints Markdown tables. Each cell has the false claims and, in brackets, the runs that did not
converge within the budget. Genz's families take turns at 2 to 8 dimensions, and hard_integrals.py
describes the others. The column of scipy needs its version 1.15 in the `python3` on the PATH.
"""

import argparse
import json
import os
import random
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from hard_integrals import FAMILIES, Point
from measuring import ask

SUMS_OF_A = {
    "oscillatory": 6.0,
    "product_peak": 18.0,
    "corner_peak": 2.2,
    "gaussian": 15.2,
    "c0": 16.1,
    "discontinuous": 16.4,
    "rotated_gaussian": 15.2,
}
TOLERANCES = ("1e-3", "1e-6")
METHODS = ("auto", "adaptive", "vegas", "suave")
PEERS = ("cuhre", "hcubature", "scipy")


def draw_points(family: str, draws: int) -> list[Point]:
    chance = random.Random(family)
    if family in FAMILIES:
        return [FAMILIES[family](chance, draw) for draw in range(draws)]
    points: list[Point] = []
    for draw in range(draws):
        shares = [chance.random() for _ in range(2 + draw % 7)]
        a = [SUMS_OF_A[family] * share / sum(shares) for share in shares]
        points.append({"integrand": family, "a": a, "u": [chance.random() for _ in shares]})
    return points


def measure(options: argparse.Namespace, family: str, rtol: str, column: str) -> str:
    study = {
        "problem": "cubature",
        "implementations": [column if column in PEERS else options.device],
        "parameters": {
            "method": "auto" if column in PEERS else column,
            "rtol": float(rtol),
            "max_evaluations": int(options.budget),
        },
        "points": draw_points(family, options.draws),
    }
    if study["implementations"] == ["cpu"]:
        study["settings"] = {"threads": 1}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "spec.yaml").write_text(
            json.dumps({"measure": {"timeout": "600s"}, "studies": [study]})
        )
        record = ask(options.program.resolve(), folder, "run", "spec.yaml", "--check-only")
    counts = Counter(case["status"] for case in record["cases"])
    cell = str(counts.pop("wrong", 0))
    if unconverged := counts.pop("unconverged", 0):
        cell += f" ({unconverged})"
    counts.pop("passed", 0)
    return ", ".join([cell, *(f"{count} {status}" for status, count in counts.items())])


def print_table(options: argparse.Namespace, families: list[str], columns: list[str]) -> None:
    print("| Family | rtol |", " | ".join(f"`{column}`" for column in columns), "|")
    print("|---" * (len(columns) + 2) + "|")
    rows = list(product(families, TOLERANCES))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        cells = [[pool.submit(measure, options, *row, one) for one in columns] for row in rows]
        for (family, rtol), row in zip(rows, cells, strict=True):
            counts = " | ".join(cell.result() for cell in row)
            print(f"| `{family}` | {rtol} | {counts} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--draws", type=int, default=100)
    parser.add_argument("--budget", type=float, default=1e7)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--families", nargs="+", default=[*SUMS_OF_A, *FAMILIES])
    parser.add_argument("--columns", nargs="+", default=METHODS + PEERS)
    options = parser.parse_args()
    # Cuhre and hcubature take no infinite bounds, and scipy takes only expressions.
    for kind, unable in ((SUMS_OF_A, PEERS[2:]), (FAMILIES, PEERS[:2])):
        if families := [family for family in options.families if family in kind]:
            print_table(options, families, [one for one in options.columns if one not in unable])


if __name__ == "__main__":
    main()
