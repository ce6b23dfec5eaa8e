"""Measures the figures of docs/tracking.md, through the program's own commands.

Usage: python3 scripts/measure/tracking.py BUILD [detection|false_alarms|creep|speed|against]...
`against` needs a build with the tests, for their plugin `tunable`.
"""

import random
import shutil
import statistics
import time
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from measuring import ask, program_argument, take_measures

BUILD = program_argument(__doc__, "bin/twinbench").parents[1]
QUIET_NIGHTS = 25
twinbench = partial(ask, BUILD / "bin/twinbench")


def day(night: int) -> str:
    return str(date(2020, 1, 1) + timedelta(night))


def simulate(
    folder: Path, seed: int, series: int, levels: list[float], noise: float = 0.01
) -> None:
    """Imports series with normal noise, in which 2% of the nights are slower by 10 to 50%."""
    rng = random.Random(seed)
    days = [day(night) for night in range(len(levels))]
    for first in range(0, series, 1000):
        with (folder / "history.csv").open("w") as file:
            file.write("time,name,value\n")
            for name in range(first, min(first + 1000, series)):
                for when, level in zip(days, levels, strict=True):
                    disturbance = rng.uniform(1.1, 1.5) if rng.random() < 0.02 else 1
                    file.write(f"{when},s{name},{level * rng.gauss(1, noise) * disturbance:.5f}\n")
        twinbench(folder, "import", "history.csv")


def alarms(folder: Path, night: int) -> set[str]:
    """The series that fail the check on this night, counted from 0."""
    answer = twinbench(folder, "check", "--until", day(night))
    return {series["name"] for series in answer["series"] if series["standing"] == "slower"}


def detection(folder: Path) -> str:
    series = 10_000
    simulate(folder, 1, series, [1.0] * QUIET_NIGHTS + [1.05] * 5)
    shares = [len(alarms(folder, QUIET_NIGHTS + after)) / series for after in range(5)]
    return "5% slowdowns that fail the check on nights 1 to 5: " + ", ".join(
        f"{share:.2%}" for share in shares
    )


def false_alarms(folder: Path) -> str:
    """Every night that a series fails counts, from the first on which it is judged."""
    lines = []
    for seed, (series, noise) in enumerate([(10_000, 0.01), (2000, 0.05)], start=2):
        own = folder / str(seed)
        own.mkdir()
        simulate(own, seed, series, [1.0] * 57, noise)
        count = sum(len(alarms(own, night)) for night in range(7, 57))
        lines.append(f"{count} in {series * 50} series-nights at {noise:.0%} noise")
    return "; ".join(lines)


def creep(folder: Path) -> str:
    series, nights = 1000, 40
    simulate(folder, 4, series, [1.0] * QUIET_NIGHTS + [1.003 ** (n + 1) for n in range(nights)])
    caught: dict[str, int] = {}
    for after in range(nights):
        for name in alarms(folder, QUIET_NIGHTS + after):
            caught.setdefault(name, after + 1)
    waits = list(caught.values())
    return f"{len(waits)} of {series}, by night {max(waits)}; median {statistics.median(waits)}"


def speed(folder: Path) -> str:
    lines = []
    for series in (1000, 10_000):
        own = folder / str(series)
        own.mkdir()
        simulate(own, 5, series, [1.0] * 700 + [1.05] * 300)
        times = []
        for _ in range(3):
            start = time.perf_counter()
            twinbench(own, "check")
            times.append(time.perf_counter() - start)
        lines.append(f"{series} series of 1000 nights in {statistics.median(times):.2f} s")
    return "; ".join(lines)


def against(folder: Path) -> str:
    """A chain of multiplications, of which our build does 5% more, or as many."""
    for side in ("ours", "theirs"):
        (folder / side).mkdir()
        shutil.copy(BUILD / "lib/twinbench/tests/tunable.so", folder / side)
    (folder / "spec.yaml").write_text("studies: {problem: chain, implementations: plain}")
    words = ["run", "spec.yaml", "--plugin-path", "ours", "--against", "theirs"]
    verdicts: dict[int, list[str]] = {105: [], 100: []}
    for _ in range(20):
        for percent, found in verdicts.items():
            (folder / "ours/tuning").write_text(str(percent))
            found.append(twinbench(folder, *words)["cases"][0]["verdict"])
    changes = sum(verdict in ("slower", "faster") for verdict in verdicts[100])
    return f"5% found in {verdicts[105].count('slower')} of 20; equal builds differ in {changes}"


if __name__ == "__main__":
    take_measures(__doc__, [detection, false_alarms, creep, speed, against])
