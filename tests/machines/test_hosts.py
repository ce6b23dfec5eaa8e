"""Memory that is shared or granted by the GPU, and a store that another program holds."""

import json
import sqlite3
from contextlib import closing

import pytest
from program import echo_spec, eventually, finish

FORKS = """
import os, time
import twinbench as tb

def hold(own):
    shared = bytearray(b"x") * 100_000_000
    children = []
    for _ in range(7):
        if not (child := os.fork()):
            kept = bytearray(b"x") * own
            time.sleep(1)
            os._exit(0)
        children.append(child)
    for child in children:
        os.waitpid(child, 0)

@tb.implementation("echo")
def shares(call):
    hold(0)
    return {"copy": call.inputs["values"].copy()}

@tb.implementation("echo")
def hoards(call):
    hold(100_000_000)
    return {"copy": call.inputs["values"].copy()}
"""


def test_memory_that_forks_share_counts_once(twinbench):
    twinbench.write("forks.py", FORKS)
    spec = echo_spec("shares, hoards", "1", "memory_limit: 400MB")
    shares, hoards = twinbench.cases(spec, "--plugin-path", "forks.py", "--check-only", code=1)
    assert shares["status"] == "passed"
    assert "over the memory_limit of 400 MB" in hoards["reason"]


@pytest.mark.parametrize("granted", [{"SLURM_GPUS_ON_NODE": "2"}, {"SLURM_JOB_GPUS": "0,3"}])
def test_memory_that_slurm_grants_for_each_gpu_is_a_limit(twinbench, granted):
    twinbench.environment |= {"SLURM_JOB_ID": "5", "SLURM_MEM_PER_GPU": "500"} | granted
    spec = "studies: {problem: fill, implementations: cpu, parameters: {words: 2e8}}"
    assert "memory_limit is 943718400 bytes" in twinbench.cases(spec, code=1)[0]["reason"]


def hold_store(twinbench, begin="BEGIN"):
    store = sqlite3.connect(twinbench.store, isolation_level=None, timeout=60)
    store.execute(begin)
    store.execute("SELECT * FROM runs").fetchall()
    return closing(store)


def test_a_reader_that_comes_during_a_run_costs_it_nothing(twinbench):
    twinbench.write("spec.yaml", echo_spec("held"))
    twinbench.write("hold", "")
    process = twinbench.start("run", "spec.yaml", "--json", "run.json")
    eventually((twinbench.folder / "worker.pid").exists)
    with hold_store(twinbench):
        (twinbench.folder / "hold").unlink()
        assert "The run is safe in" in finish(process)[1]
        run = json.loads((twinbench.folder / "run.json").read_text())
        assert [case["status"] for case in run["cases"]] == ["passed"] * 4
        assert twinbench.json("show") == run
        assert twinbench.query("SELECT complete FROM runs") == [(0,)]
    twinbench("run", "spec.yaml", "--check-only")
    assert twinbench.query("SELECT complete FROM runs") == [(1,), (1,)]
    assert not list(twinbench.folder.rglob("*.jsonl"))
    assert twinbench.json("show", run["run"]["id"]) == run


def test_a_store_that_is_let_go_before_the_end_gets_the_run(twinbench):
    twinbench.cases(echo_spec(lengths="1"))
    twinbench.write("spec.yaml", echo_spec("held"))
    twinbench.write("hold", "")
    with hold_store(twinbench):
        process = twinbench.start("run", "spec.yaml")
        eventually((twinbench.folder / "worker.pid").exists)
    twinbench.write("other.yaml", echo_spec(lengths="1"))
    twinbench.environment["TWINBENCH_LOCK_FILE"] += ".other"
    twinbench("run", "other.yaml")  # which must leave the first run's journal alone
    (twinbench.folder / "hold").unlink()
    assert "The run is safe in" not in finish(process)[1]
    assert twinbench.query("SELECT count(*), sum(complete) FROM runs") == [(3, 3)]
    assert twinbench.query("SELECT count(*) FROM cases") == [(6,)]


def test_a_store_that_cannot_be_locked_at_all_loses_no_run(twinbench):
    """A network's file system without locks looks like this to SQLite."""
    twinbench.cases(echo_spec(lengths="1"))
    with hold_store(twinbench, "BEGIN EXCLUSIVE"):
        cases = twinbench.cases(echo_spec())
        (journal,) = twinbench.folder.rglob("*.jsonl")
        twinbench("import", journal, "--store", "local.db")
    assert twinbench.json("show", "--store", "local.db")["cases"] == cases
