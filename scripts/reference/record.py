"""A run's JSON as points, each with the cases that answered the same question."""

import itertools
import json
import math
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

OWN = ("reference", "cpu", "cuda", "cuda_host_driven")


@dataclass(frozen=True)
class Case:
    record: Mapping[str, Any]

    @property
    def implementation(self) -> str:
        return str(self.record["implementation"])

    @property
    def on_gpu(self) -> bool:
        return bool(self.record["device"] == "cuda")

    @property
    def is_peer(self) -> bool:
        return self.implementation not in OWN

    @property
    def threads(self) -> int:
        return int(self.record["settings"].get("threads", 1))

    @property
    def held_to_avx2(self) -> bool:
        return "instruction_set=avx2" in self.record["name"]

    @property
    def status(self) -> str:
        return str(self.record["status"])

    @property
    def passed(self) -> bool:
        return self.status == "passed" and self.timed

    @property
    def comparable(self) -> bool:
        """A search that falls short in some runs is too, since only the others count as done."""
        is_search = "runs_at_target" in self.record["metrics"]
        return self.passed or (is_search and self.status == "unconverged" and self.timed)

    @property
    def timed(self) -> bool:
        return bool(self.record.get("seconds") and self.record.get("work"))

    @property
    def done(self) -> float:
        """What a call achieves: the runs that reach their target, or else its units of work."""
        return float(self.record["metrics"].get("runs_at_target", self.record["work"]["count"]))

    @property
    def share(self) -> float | None:
        """Of the machine's limit, if the problem declares a cost."""
        share = self.record.get("share")
        return float(share["fraction"]) if share and self.passed else None

    def rates(self, time: str = "compute") -> list[float]:
        return [self.done / seconds for seconds in self.record["seconds"][time]["rounds"]]

    def rate(self) -> float:
        return statistics.median(self.rates())


@dataclass
class Point:
    problem: str
    parameters: Mapping[str, Any]
    cases: list[Case] = field(default_factory=list)

    def given(self) -> list[str]:
        """The parameters that are not at their defaults, which are those in a case's name."""
        name = self.cases[0].record["name"]
        return [key for key in self.parameters if re.search(f"[/,]{key}=", name)]

    def of(self, implementation: str, *, avx2: bool = False) -> list[Case]:
        return [
            case
            for case in self.cases
            if case.implementation == implementation and case.held_to_avx2 == avx2
        ]

    def case(self, implementation: str) -> Case | None:
        """With the most threads."""
        found = self.of(implementation)
        return max(found, key=lambda case: case.threads) if found else None

    def one_core(self, *, avx2: bool = False) -> Case | None:
        return next((case for case in self.of("cpu", avx2=avx2) if case.threads == 1), None)

    def all_cores(self) -> Case | None:
        case = self.case("cpu")
        return case if case and case.threads > 1 else None

    def best_cpu(self) -> Case | None:
        return fastest([case for case in self.cases if not case.on_gpu])

    def best_peer(self) -> Case | None:
        return fastest([case for case in self.cases if case.is_peer])


def fastest(cases: list[Case]) -> Case | None:
    """Of those that passed and did the problem's own work."""
    fair = [case for case in cases if case.passed and not case.record.get("other_work")]
    return max(fair, key=Case.rate) if fair else None


@dataclass(frozen=True)
class Figure:
    median: float
    interval: tuple[float, float] | None = None


def summary_of(values: Sequence[float]) -> Figure:
    """As the harness does it: the narrowest pair of order statistics that covers 95%."""
    ordered, count = sorted(values), len(values)
    outside = itertools.accumulate(2 * math.comb(count, rank) / 2**count for rank in range(count))
    depth = sum(chance <= 0.05 for chance in outside)
    interval = (ordered[depth - 1], ordered[-depth]) if depth else None
    return Figure(statistics.median(ordered), interval)


def speedup(case: Case | None, other: Case | None, time: str = "compute") -> Figure | None:
    """Of two cases of one point, round by round."""
    if not (case and other and case.comparable and other.comparable and case.done and other.done):
        return None
    pairs = zip(case.rates(time), other.rates(time), strict=True)
    return summary_of([own / theirs for own, theirs in pairs])


@dataclass(frozen=True)
class Where:
    """Names a point by its problem and some of its parameters. None means that one is absent."""

    problem: str
    parameters: Mapping[str, Any]

    def matches(self, point: Point) -> bool:
        return point.problem == self.problem and all(
            point.parameters.get(key) == value for key, value in self.parameters.items()
        )


@dataclass(frozen=True)
class Run:
    header: Mapping[str, Any]
    points: list[Point]
    skipped: int
    """How many cases are in no point, since they did not run."""

    def find(self, where: Where) -> Point:
        """A point without cases if the run has none."""
        found = [point for point in self.points if where.matches(point)]
        if len(found) > 1:
            raise ValueError(f"{len(found)} points of {where.problem} have {where.parameters}")
        return found[0] if found else Point(where.problem, where.parameters)


def run_of(record: Mapping[str, Any]) -> Run:
    if record["format"] != 1:
        raise ValueError(f"its format is {record['format']}")
    points: dict[str, Point] = {}
    cases = [case for case in record["cases"] if case["status"] != "skipped"]
    for case in cases:
        question = json.dumps([case["problem"], case["parameters"], case["seed"]], sort_keys=True)
        point = points.setdefault(question, Point(case["problem"], case["parameters"]))
        point.cases.append(Case(case))
    return Run(record["run"], list(points.values()), len(record["cases"]) - len(cases))


def read_run(path: Path) -> Run:
    try:
        return run_of(json.loads(path.read_text(encoding="utf-8")))
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is not the JSON of a run: {cause}") from error
