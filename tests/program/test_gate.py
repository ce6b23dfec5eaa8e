"""Ways to talk `check` out of a slowdown. The records are real, and their times are set here."""

import json
from datetime import date, timedelta

import pytest
from program import echo_spec, finish
from repository import Repository


class Nights:
    def __init__(self, twinbench):
        self.twinbench = twinbench
        self.count = 0
        self.model = self.record("bench.yaml")

    def record(self, path, lengths="[1]"):
        self.twinbench.write(path, echo_spec(lengths=lengths))
        folder = self.twinbench.folder
        self.twinbench.folder = (folder / path).parent
        run = self.twinbench.json("run", "bench.yaml", "--store", "scratch.db")
        self.twinbench.folder = folder
        return run

    def add(self, seconds, commits, model=None, status="passed", cpu=None, **header):
        names = []
        for commit in commits:
            run = json.loads(json.dumps(model or self.model))
            self.count += 1
            started = f"{date(2026, 1, 1) + timedelta(self.count)}T02:00:00Z"
            run["run"].update(id=f"n{self.count}", started=started, commit=commit, dirty=False)
            run["run"].update(header)
            run["run"]["machines"][0]["cpu"]["model"] = cpu or "Xeon"
            for case in run["cases"]:
                case.pop("flags", None)
                case["status"] = status
                case["seconds"]["compute"].update(median=seconds, rounds=[seconds])
            names.append(f"runs/{self.count}.json")
            self.twinbench.write(names[-1], json.dumps(run))
        self.twinbench("import", *names)

    def check(self, *words, code):
        return self.twinbench.json("check", *words, code=code)["series"]


def labels(first, count):
    return [f"c{number}" for number in range(first, first + count)]


@pytest.fixture
def nights(twinbench):
    return Nights(twinbench)


@pytest.fixture
def slowed(twinbench, nights):
    """Ten fast commits and four slow ones, of which the first three were never measured."""
    repository = Repository(twinbench)
    commits = [repository.commit() for _ in range(17)]
    nights.add(1, commits[3:13])
    nights.add(1.2, commits[13:])
    return repository


def test_measuring_an_older_commit_again_clears_nothing(nights, slowed):
    slowed.git("checkout", "--detach", slowed.commits[1])
    nights.add(1, [slowed.commits[1][:9]] * 3)
    for _ in range(2):
        series = nights.check(code=1)[0]
        assert (series["points"], series["slowdown"]["commit"]) == (17, slowed.commits[13])
        slowed.git("switch", "main")
    nights.check("--accept", "*", "--note", "known", code=0)


def test_without_the_repository_a_commit_keeps_its_first_place(nights):
    nights.add(1, labels(0, 10))
    nights.add(1.2, labels(10, 4))
    nights.add(1, ["c5"] * 3)
    assert nights.check(code=1)[0]["slowdown"]["commit"] == "c10"


def test_another_branch_neither_clears_nor_takes_the_blame(twinbench, nights, slowed):
    slowed.git("switch", "--create", "trial")
    nights.add(1, [slowed.commit() for _ in range(5)])
    nights.check(code=0)
    slowed.git("switch", "main")
    assert nights.check(code=1)[0]["points"] == 14
    nights.check("--branch", "trial", code=0)
    assert "leaves out 5 runs of other branches" in twinbench("history")
    assert "no commit" in twinbench("check", "--branch", "absent", code=2)


def test_a_store_remembers_its_repository(twinbench, nights, slowed):
    nights.add(1, [slowed.commits[1]] * 3)
    twinbench("run", "bench.yaml", "--check-only", "--set", "length=2")
    outside = twinbench.folder.with_name(twinbench.folder.name + "-outside")
    outside.mkdir()
    store = twinbench.store.rename(outside / "moved.db")
    twinbench("run", "bench.yaml", "--check-only", "--set", "length=2", "--store", store)
    twinbench.folder = outside
    nights.check("--store", store, code=1)


def test_uncommitted_code_sets_no_standard_and_mends_nothing(twinbench, nights):
    nights.add(1, labels(0, 10))
    nights.add(0.5, ["c9"] * 5, dirty=True)
    nights.add(1, labels(10, 4))
    assert nights.check(code=0)[0]["points"] == 14
    nights.add(1.2, labels(14, 4))
    nights.add(1, ["c17"] * 5, dirty=True)
    nights.check(code=1)
    assert "leaves out 10 runs of uncommitted code" in twinbench("history")


@pytest.mark.parametrize(
    ("status", "standing"), [("passed", "slower"), ("wrong", "stopped_passing")]
)
def test_later_runs_of_another_machine_end_no_finding(nights, status, standing):
    nights.add(1, labels(0, 10))
    nights.add(1.2, labels(10, 4), status=status)
    nights.add(1, labels(14, 50), cpu="Epyc")
    assert {series["standing"] for series in nights.check(code=1)} == {standing, "steady"}
    nights.check("--accept", "*", "--note", "That machine is gone", code=0)


def test_dropping_a_slow_case_from_the_spec_does_not_mend_it(nights):
    nights.add(1, labels(0, 10))
    nights.add(1.2, labels(10, 4))
    nights.add(1, labels(14, 40), model=nights.record("bench.yaml", "[2]"))
    assert nights.check(code=1)[0]["standing"] == "slower"


def test_two_specs_of_one_name_keep_their_own_series(nights):
    first, second = nights.record("a/bench.yaml"), nights.record("b/bench.yaml", "[2]")
    for commit in labels(0, 8):
        nights.add(1, [commit], model=first)
        nights.add(1, [commit], model=second)
    assert [series["standing"] for series in nights.check(code=0)] == ["steady"] * 2
    nights.add(1, ["c8"], model=first, status="wrong")
    nights.add(1, ["c8"], model=second)
    assert nights.check(code=1)[0]["standing"] == "stopped_passing"


def test_eight_acceptances_at_once_are_all_kept(twinbench):
    rows = [
        f"2026-01-{day:02},s{number},{1 if day < 12 else 2}\n"
        for day in range(1, 16)
        for number in range(8)
    ]
    twinbench.write("slow.csv", "time,name,value\n" + "".join(rows))
    twinbench("import", "slow.csv")
    for process in [
        twinbench.start("check", "--only", f"s{number}", "--accept", "*", "--note", "known")
        for number in range(8)
    ]:
        finish(process)
    assert "8 accepted" in twinbench("check")


def test_a_report_sets_machines_side_by_side(twinbench, nights):
    nights.add(0.004, ["c1"])
    nights.add(0.001, ["c1"], cpu="<Epyc>")
    page = twinbench("report", "n1", "n2", "-o", "-")
    assert "1. Xeon" in page
    assert "2. &lt;Epyc&gt;" in page
    assert "<Epyc>" not in page
    assert ">4.00x<" in page
