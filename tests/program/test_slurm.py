"""`submit`, against Slurm's own daemons."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from program import FIXTURES, Program, echo_spec, eventually, finish, outcomes
from slurm import DAEMONS, cluster

if os.geteuid() != 0 or not all(shutil.which(name, path="/usr/sbin") for name in DAEMONS):
    pytest.skip("it needs root, and slurmctld, slurmd and munge", allow_module_level=True)

HOSTILE = 'it\'s "a" $(touch pwned) `touch pwned` 100%j; é'


@pytest.fixture(scope="module")
def slurm():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, cluster(Path(folder)) as environment:
        yield environment


def test_four_shards_with_one_cancelled_and_resubmitted_give_a_local_runs_cases(twinbench, slurm):
    twinbench.environment |= slurm
    twinbench.write(
        "spec.yaml", echo_spec("good, held", "[1, 2, 3, 4, 5, 6, 7, 8]") + "\nseed: [1, 2]"
    )
    twinbench.write("hold", "")
    process = twinbench.start("submit", "spec.yaml", "--shards", "4", "--", "--cpus-per-task=1")
    # Shards 1 and 2 have the points of length 3, and hang at them after one other point.
    eventually(lambda: "Submitted" in process.stderr.readline())
    eventually(lambda: twinbench.json("submit", "spec.yaml", "--status")["points_done"] == 10)
    state = eventually(
        lambda: (now := twinbench.json("submit", "spec.yaml", "--status"))["finished"] == [3, 4]
        and now
    )
    assert state["running"] == [1, 2]
    folder = twinbench.folder / "results/submissions" / state["submission"]
    (job,) = json.loads((folder / "submission.json").read_text())["jobs"]
    subprocess.run(["scancel", f"{job}_2"], env=slurm, check=True)
    eventually(lambda: twinbench.json("submit", "spec.yaml", "--status")["missing"] == [2])
    (twinbench.folder / "hold").unlink()
    out, messages = finish(process, 3)
    assert "missing shard 2 of 4" in out
    assert re.search(r"\[\d+/16 points\] shards", messages)
    untouched = [(folder / f"shard-{index}.jsonl").read_bytes() for index in (1, 3, 4)]

    (command,) = [line for line in messages.splitlines() if "twinbench submit" in line]
    joined = twinbench.json(*shlex.split(command)[1:])
    assert "Submitted shard 2 of 4" in twinbench.messages
    assert "has 1 of its 4 points" in (folder / "shard-2.log").read_text()
    assert untouched == [(folder / f"shard-{index}.jsonl").read_bytes() for index in (1, 3, 4)]
    assert twinbench.query("SELECT id, complete FROM runs") == [(state["submission"], 1)]
    assert {case["settings"].get("threads") for case in joined["cases"]} == {1, None}
    assert outcomes(joined) == outcomes(twinbench.json("run", "spec.yaml", "--store", "other.db"))


def test_names_stay_text_and_a_repeated_command_collects(tmp_path, slurm):
    (tmp_path / HOSTILE).mkdir()
    twinbench = Program(tmp_path / HOSTILE)
    twinbench.environment |= slurm
    plugin = shutil.copy(FIXTURES / "scale.so", twinbench.folder / f"{HOSTILE}.so")
    spec = f"{HOSTILE}\n#SBATCH --partition=none\n.yaml"
    twinbench.write(
        spec, "studies: {problem: scale, implementations: reference, parameters: {rows: [1, 2]}}"
    )
    label = "'$(touch pwned) \"x\"'"
    words = [
        "submit",
        spec,
        "--shards",
        "2",
        "--plugin-path",
        plugin,
        "--check-only",
        "--set",
        f"label={label}",
        "--no-wait",
    ]
    assert twinbench.json(*words, "--", f"--comment={HOSTILE}")["pending"] == [1, 2]
    joined = eventually(lambda: "cases" in (now := twinbench.json(*words)) and now)
    assert [(case["status"], case["parameters"]["label"]) for case in joined["cases"]] == [
        ("passed", label.strip("'"))
    ] * 2
    assert len(list(tmp_path.rglob("job.sh"))) == 1
    assert len(list(tmp_path.rglob("shard-?.log"))) == 2
    assert not list(tmp_path.rglob("pwned"))


def test_what_slurm_refuses_is_told_and_can_be_submitted_again(twinbench, slurm):
    twinbench.environment |= slurm
    twinbench.write("spec.yaml", echo_spec())
    submit = ("submit", "spec.yaml", "--shards", "2")
    assert "--array" in twinbench(*submit, "--", "--array=1-9", code=2)
    assert "partition" in twinbench(*submit, "--require", "cuda", "--", "--partition=none", code=3)
    assert "granted this job no GPU" in twinbench(*submit, "--require", "cuda", code=3)
    twinbench.write("spec.yaml", echo_spec(lengths="1"))
    assert "changed: the spec" in twinbench("submit", "spec.yaml", "--resume", "latest", code=2)
    twinbench.environment["PATH"] = "/nonexistent"
    assert "needs Slurm's commands" in twinbench(*submit, code=3)
