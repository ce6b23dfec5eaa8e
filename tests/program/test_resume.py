"""A run that is cut short loses nothing, and goes on."""

import json
import os
import shlex
import shutil
import signal
import subprocess

import pytest
from program import FIXTURES, ROOT, echo_spec, eventually, finish, is_alive, outcomes


def pid_in(twinbench, name):
    path = twinbench.folder / name
    return int(eventually(lambda: path.exists() and path.read_text().strip()))


def held_at_third_point(twinbench, *words):
    twinbench.write("spec.yaml", echo_spec("good, held"))
    twinbench.write("hold", "")
    process = twinbench.start("run", "spec.yaml", *words)
    return process, pid_in(twinbench, "worker.pid")


def interrupted(twinbench, *words):
    process, _ = held_at_third_point(twinbench, *words)
    process.send_signal(signal.SIGINT)
    messages = finish(process, 130)[1]
    (twinbench.folder / "hold").unlink()
    return messages


def undisturbed(twinbench, *words):
    return outcomes(twinbench.json("run", "spec.yaml", "--store", "other.db", *words))


def test_ctrl_c_keeps_the_finished_points_and_gives_the_command_that_goes_on(twinbench):
    messages = interrupted(twinbench, "--json", "my run.json", "--set", "seed=7")
    assert not is_alive(pid_in(twinbench, "worker.pid"))
    part = json.loads((twinbench.folder / "my run.json").read_text())
    assert (part["run"]["complete"], len(part["cases"])) == (False, 4)
    for words in (
        ["runs"],
        ["show"],
        ["report", "-o", "-"],
        ["export", "--format", "markdown"],
        ["export", "--format", "latex"],
        ["export", "--format", "junit"],
        ["export", "--format", "github"],
    ):
        assert "did not finish" in twinbench(*words)

    twinbench(*shlex.split(messages.splitlines()[-1])[1:])
    assert "has 2 of its 4 points" in twinbench.messages
    whole = json.loads((twinbench.folder / "my run.json").read_text())
    assert whole == twinbench.json("show")
    assert (whole["run"]["id"], whole["run"]["complete"]) == (part["run"]["id"], True)
    assert whole["cases"][:4] == part["cases"]
    assert outcomes(whole) == undisturbed(twinbench, "--set", "seed=7")
    assert twinbench.json("run", "spec.yaml", "--resume", "latest") == whole


def test_a_run_goes_on_from_its_file_in_another_store(twinbench):
    interrupted(twinbench, "--json", "part.json")
    whole = twinbench.json("run", "spec.yaml", "--resume", "part.json", "--store", "new.db")
    assert outcomes(whole) == undisturbed(twinbench)


def test_latest_is_the_latest_run_of_that_spec(twinbench):
    assert "no run to resume" in twinbench(
        "run", ROOT / "share/twinbench/experiments/limits.yaml", "--resume", "latest", code=2
    )
    interrupted(twinbench)
    twinbench.write("other.yaml", echo_spec(name="other"))
    twinbench("run", "other.yaml")
    assert len(twinbench.json("run", "spec.yaml", "--resume", "latest")["cases"]) == 8
    assert twinbench.query("SELECT complete FROM runs") == [(1,), (1,)]


def test_a_changed_spec_option_or_plugin_is_refused(twinbench):
    plugin = shutil.copy(FIXTURES / "echo.so", twinbench.folder)
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = plugin
    interrupted(twinbench)
    before = twinbench.store.read_bytes()
    resume = ("run", "spec.yaml", "--resume", "latest")
    assert "changed: --set" in twinbench(*resume, "--set", "seed=1", code=2)
    assert "changed: --shard" in twinbench(*resume, "--shard", "1/2", code=2)
    with (twinbench.folder / "echo.so").open("ab") as file:
        file.write(b"rebuilt")
    assert "changed: the plugin 'echo'" in twinbench(*resume, code=2)
    twinbench.write("spec.yaml", echo_spec("good, held", "[1, 2, 3, 5]"))
    assert "changed: the spec" in twinbench(*resume, code=2)
    assert twinbench.store.read_bytes() == before


def test_a_changed_input_file_is_refused(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(FIXTURES / "scale.so")
    twinbench.write("spec.yaml", "studies: {problem: scale, parameters: {data: d.txt}}")
    twinbench.write("d.txt", "one")
    twinbench("run", "spec.yaml", "--check-only")
    twinbench.write("d.txt", "two")
    assert "the file 'd.txt'" in twinbench("run", "spec.yaml", "--resume", "latest", code=2)


def test_a_point_whose_worker_was_killed_is_run_again_and_a_crash_is_not(twinbench):
    process, worker = held_at_third_point(twinbench)
    (twinbench.folder / "worker.pid").unlink()
    os.kill(worker, signal.SIGKILL)
    assert "--resume" in finish(process, 1)[1]
    (twinbench.folder / "hold").unlink()
    assert outcomes(twinbench.json("run", "spec.yaml", "--resume", "latest")) == undisturbed(
        twinbench
    )
    assert twinbench.query("SELECT status, count(*) FROM observations GROUP BY 1") == [
        ("passed", 8)
    ]

    twinbench.write("spec.yaml", echo_spec("crash", "1"))
    twinbench("run", "spec.yaml", code=1)
    assert "has 1 of its 1 point" in twinbench("run", "spec.yaml", "--resume", "latest", code=1)


def test_two_processes_cannot_both_add_a_point(twinbench):
    first, _ = held_at_third_point(twinbench)
    first.send_signal(signal.SIGSTOP)
    (twinbench.folder / "hold").unlink()
    twinbench.environment["TWINBENCH_LOCK_FILE"] += "2"
    twinbench("run", "spec.yaml", "--resume", "latest")
    first.send_signal(signal.SIGCONT)
    assert "another process is adding" in finish(first, 3)[1]
    assert outcomes(twinbench.json("show")) == undisturbed(twinbench)


def test_a_journal_goes_on_by_itself_even_after_a_torn_line(twinbench):
    interrupted(twinbench, "--journal", "j.jsonl")
    with (twinbench.folder / "j.jsonl").open("a") as file:
        file.write('{"first":4,"cas')
    whole = twinbench.json("run", "spec.yaml", "--journal", "j.jsonl")
    assert "has 2 of its 4 points" in twinbench.messages
    assert twinbench.json("run", "spec.yaml", "--journal", "j.jsonl") == whole
    assert not twinbench.store.exists()
    assert outcomes(whole) == undisturbed(twinbench)
    spec = (twinbench.folder / "spec.yaml").read_text()
    assert "not a twinbench journal" in twinbench(
        "run", "spec.yaml", "--journal", "spec.yaml", code=2
    )
    assert (twinbench.folder / "spec.yaml").read_text() == spec


def test_a_workers_descendants_die_with_the_host_even_outside_its_session(twinbench):
    twinbench.environment["ECHO_UNRULY"] = "1"
    twinbench.write("spec.yaml", echo_spec("daemonises", "1"))
    process = twinbench.start("run", "spec.yaml")
    pids = [pid_in(twinbench, name) for name in ("worker.pid", "daemon.pid")]
    assert all(map(is_alive, pids))
    process.kill()
    eventually(lambda: not any(map(is_alive, pids)), 30)


@pytest.mark.parametrize("keeper", ["--store", "--journal"])
def test_a_full_disk_gives_code_3_and_leaves_earlier_results_whole(twinbench, keeper):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    (twinbench.folder / "disk").mkdir()
    mount = "mount -t tmpfs -o size={}k tmpfs disk"
    if subprocess.run([*private, mount.format(4)], cwd=twinbench.folder, check=False).returncode:
        pytest.skip("no file system can be mounted here")
    twinbench.write("spec.yaml", echo_spec(lengths="{from: 1, to: 60, step: 1}"))
    earlier = twinbench.json("run", "spec.yaml", "--store", "kept", "--only", "*=1")
    if keeper == "--journal":
        (twinbench.folder / "kept").unlink()
    size, bring = (128, "cp kept disk") if keeper == "--store" else (28, ":")
    script = f'{mount.format(size)} && {bring} && "$@"; code=$?; cp disk/* .; exit $code'
    process = twinbench.start(
        "run", "spec.yaml", keeper, "disk/kept", before=[*private, script, "sh"]
    )
    messages = finish(process, 3)[1]
    assert "disk is full" in messages or "No space left" in messages
    assert "To go on" in messages

    resume = ["--resume", "latest"] if keeper == "--store" else []
    assert len(twinbench.json("run", "spec.yaml", keeper, "kept", *resume)["cases"]) == 60
    assert "has 0 of" not in twinbench.messages
    if keeper == "--store":
        assert twinbench.json("show", earlier["run"]["id"], "--store", "kept") == earlier
