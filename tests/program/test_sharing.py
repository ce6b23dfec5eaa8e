"""Sharing a store, a machine and its memory."""

import pytest
from program import FIXTURES, echo_spec, eventually, finish


def test_two_runs_on_one_store_take_turns_and_readers_work_meanwhile(twinbench):
    twinbench.write("spec.yaml", echo_spec("held, solitary", "[1, 3, 4, 5]", "rounds: 3"))
    twinbench.write("hold", "")
    first = twinbench.start("run", "spec.yaml")
    eventually((twinbench.folder / "worker.pid").exists)
    second = twinbench.start("run", "spec.yaml")
    assert any("the two will take turns" in line for line in second.stderr)
    assert twinbench("runs").count("did not finish") == 2
    for words in (["show"], ["history"], ["report"], ["export", "--format", "csv"]):
        twinbench(*words)
    (twinbench.folder / "hold").unlink()
    finish(first)
    finish(second)
    assert twinbench.query("SELECT status, count(*) FROM cases GROUP BY 1") == [("passed", 16)]


def test_a_run_in_a_slurm_job_does_not_wait_but_flags_its_rounds(twinbench):
    twinbench.write("held.yaml", echo_spec("held", "3"))
    twinbench.write("spec.yaml", echo_spec("good", "1", "rounds: 2"))
    twinbench.write("hold", "")
    twinbench.start("run", "held.yaml")
    eventually((twinbench.folder / "worker.pid").exists)
    twinbench.environment["SLURM_JOB_ID"] = "5"
    (case,) = twinbench.json("run", "spec.yaml")["cases"]
    assert "at the same time" in twinbench.messages
    assert {flag["kind"]: flag["rounds"] for flag in case["flags"]}["other_run"] == [0, 1]


def test_a_job_uses_only_the_cores_gpus_and_memory_that_slurm_grants(twinbench):
    twinbench.environment.pop("CUDA_VISIBLE_DEVICES", None)
    twinbench.environment |= {
        "LD_LIBRARY_PATH": str(FIXTURES / "mock_driver"),
        "SLURM_JOB_ID": "5",
        "SLURM_CPUS_PER_TASK": "1",
        "SLURM_MEM_PER_NODE": "1000",
    }
    twinbench.write("spec.yaml", echo_spec("good, device", "[1, 2e8]"))
    twinbench.write(
        "large.yaml", "studies: {problem: fill, implementations: cpu, parameters: {words: 2e8}}"
    )
    good, device = twinbench.json("run", "spec.yaml", "--set", "length=1")["cases"]
    assert good["settings"] == {"threads": 1}
    assert "granted this job no GPU" in device["reason"]
    assert (
        "memory_limit is 943718400 bytes"
        in twinbench.json("run", "large.yaml", code=1)["cases"][0]["reason"]
    )
    twinbench.environment["SLURM_JOB_GPUS"] = "0"
    assert twinbench.json("run", "spec.yaml", "--set", "length=1")["cases"][1]["status"] == "passed"


def test_a_case_over_the_memory_limit_fails_with_the_sizes_and_the_rest_go_on(twinbench):
    twinbench.environment["ECHO_UNRULY"] = "1"
    twinbench.write(
        "spec.yaml", echo_spec("leaks, good", "[2e7, 1]", "rounds: 1, memory_limit: 300MB")
    )
    _, large, leaks, good = twinbench.json("run", "spec.yaml", code=1)["cases"]
    assert "needs 160000016 bytes" in large["reason"]
    assert "memory_limit is 300000000 bytes" in large["reason"]
    assert "over the memory_limit of 300 MB while running" in leaks["reason"]
    assert good["status"] == "passed"


@pytest.mark.parametrize("harm", ["a page", "the header", "truncation"])
def test_a_damaged_store_is_refused_untouched(twinbench, harm):
    twinbench.write("spec.yaml", echo_spec(lengths="{from: 1, to: 12, step: 1}"))
    twinbench("run", "spec.yaml", "--json", "run.json", "--check-only")
    ((root,),) = twinbench.query("SELECT rootpage FROM sqlite_schema WHERE name = 'cases'")
    whole = twinbench.store.read_bytes()
    start = 0 if harm == "the header" else 4096 * (root - 1)
    damaged = (
        whole[:-5000]
        if harm == "truncation"
        else whole[:start] + b"\xff" * 99 + whole[start + 99 :]
    )
    twinbench.store.write_bytes(damaged)
    for words in (["run", "spec.yaml"], ["runs"], ["show"], ["check"], ["import", "run.json"]):
        assert "was left as it is" in twinbench(*words, code=3)
    assert twinbench.store.read_bytes() == damaged
