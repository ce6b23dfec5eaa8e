"""scripts/figures.py, on a copy of the committed record and the pages made from it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
RECORD = "results/reference.json"
MADE = ["README.md", "docs/performance.md", "docs/speedups.svg"]
MIXED_RATES = "poisson/cuda/rate=0.1,rate_max=10000,samples=33554432"
SEARCH = (
    "genetic/cuda/generations=2500,method=differential_evolution,objective=rosenbrock,"
    "population=100,runs=1024,target_cost=1e-08"
)


@pytest.fixture
def root(tmp_path):
    for name in [RECORD, *MADE]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(SOURCE / name, tmp_path / name)
    return tmp_path


def figures(root, *options, code=0):
    command = [sys.executable, "-B", SOURCE / "scripts/figures.py", "--root", root, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == code, done.stderr
    return done.stderr


def pages(root):
    return [(root / name).read_text(encoding="utf-8") for name in MADE]


def change_case(root, name, change):
    record = json.loads((root / RECORD).read_text(encoding="utf-8"))
    change(next(case for case in record["cases"] if case["name"] == name))
    (root / RECORD).write_text(json.dumps(record), encoding="utf-8")


def test_the_docs_are_those_of_the_record(root):
    assert figures(root, "--check") == ""


def test_every_case_that_ran_has_six_rounds():
    cases = json.loads((SOURCE / RECORD).read_text(encoding="utf-8"))["cases"]
    times = [case["seconds"]["compute"] for case in cases if case["status"] != "skipped"]
    assert {len(time["rounds"]) for time in times} == {6}


def test_a_ratio_to_a_peer_is_taken_round_by_round(root):
    ours = [1, 2, 3, 4, 5, 6]
    theirs = [2, 6, 12, 20, 30, 42]
    for name, rounds in [(MIXED_RATES, ours), (MIXED_RATES.replace("cuda", "cupy"), theirs)]:
        change_case(root, name, lambda case, r=rounds: case["seconds"]["compute"].update(rounds=r))
    figures(root)
    assert "(4.50 [2.00, 7.00])" in pages(root)[1]


def test_a_slower_case_makes_the_pages_stale_and_is_shown_as_a_loss(root):
    def slow_down(case):
        rates = [1.2e9, 1.3e9, 1.25e9, 1.25e9, 1.1e9, 1.4e9]
        case["seconds"]["compute"]["rounds"] = [case["work"]["count"] / rate for rate in rates]

    before = pages(root)
    change_case(root, MIXED_RATES, slow_down)
    complaints = figures(root, "--check", code=1)
    assert all(f"{name} is stale" in complaints for name in MADE)
    assert pages(root) == before

    figures(root)
    readme, performance, _ = pages(root)
    assert "| 1.25 G samples/s [1.10, 1.40] |" in readme
    assert "**The CPU wins** at rate 0.1, rate_max 1e4, samples 2^25" in performance
    assert "**`cupy` wins** at rate 0.1, rate_max 1e4, samples 2^25" in performance
    figures(root, "--check")


@pytest.mark.parametrize(
    ("status", "arrivals", "cells"),
    [
        ("unconverged", 256, "| 256 | 3.91 ms [3.91, 3.91] | 400 [400, 400] |"),
        ("unconverged", 0, "| 0 | never |  |"),
        ("wrong", 256, "| 256 | 3.91 ms [3.91, 3.91], wrong |  |"),
    ],
)
def test_an_optimisers_time_is_shared_among_the_runs_that_arrive(root, status, arrivals, cells):
    def fall_short(case):
        case.update(status=status)
        case["metrics"].update(runs_at_target=arrivals)
        case["seconds"]["compute"].update(rounds=[1] * 6)

    change_case(root, SEARCH, lambda case: case["seconds"]["compute"].update(rounds=[0.01] * 6))
    change_case(root, SEARCH.replace("cuda", "evosax"), fall_short)
    figures(root)
    assert f"`differential_evolution` on the GPU {cells}" in pages(root)[1]


def test_a_wrong_case_is_marked_and_gets_no_bar(root):
    change_case(root, MIXED_RATES, lambda case: case.update(status="wrong"))
    bars = pages(root)[2].count("<rect")
    figures(root)
    readme, _, chart = pages(root)
    assert "], wrong |" in readme
    assert chart.count("<rect") == bars - 2


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 1, "cases": [{}]}'])
def test_a_damaged_record_is_named_and_changes_nothing(root, text):
    before = pages(root)
    (root / RECORD).write_text(text)
    assert "reference.json is not the JSON of a run" in figures(root, code=2)
    assert pages(root) == before


def test_a_page_that_lacks_a_marker_is_named(root):
    (root / "README.md").write_text("# twinbench\n")
    assert "README.md needs the lines <!-- figures: headline -->" in figures(root, code=2)
