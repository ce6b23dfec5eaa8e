"""Kills at random moments. TWINBENCH_TEST_KILLS sets their number."""

import contextlib
import json
import os
import random
import signal
import time

from program import FIXTURES, children, outcomes

SPEC = """
seed: [1, 2]
measure: {rounds: 2, min_time: 0, limits: none}
studies:
  - {problem: poisson, implementations: [reference, cpu], parameters: {samples: [100, 1000]}}
  - {problem: scale, implementations: [inexact], parameters: {rows: [1, 2]}}
"""


def kill_something(process, chance):
    """Whether the signal reached a process that was still running."""
    if chance.random() < 0.5:
        process.kill()
        return process.wait() == -signal.SIGKILL
    while process.poll() is None:
        for worker in children(process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
                return True
        time.sleep(0.001)
    return False


def finished_cases(twinbench):
    """By position, leaving out the points in which a worker was killed."""
    assert twinbench.query("PRAGMA integrity_check") in ([], [("ok",)])
    cases = {
        position: json.loads(record)
        for position, record in twinbench.query("SELECT position, record FROM cases")
    }
    assert len({(case["name"], case["seed"]) for case in cases.values()}) == len(cases)
    spoilt = {case["point"] for case in cases.values() if "was killed" in case["reason"]}
    return {place: case for place, case in cases.items() if case["point"] not in spoilt}


def test_no_kill_loses_or_doubles_a_finished_point(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(FIXTURES / "scale.so")
    twinbench.write("spec.yaml", SPEC)
    start = time.monotonic()
    expected = outcomes(twinbench.json("run", "spec.yaml"))
    duration = time.monotonic() - start
    chance = random.Random(1)
    kills_left = int(os.environ.get("TWINBENCH_TEST_KILLS", "10"))
    while kills_left > 0:
        twinbench.store.unlink()
        kept = {}
        while len(kept) < len(expected) or twinbench.query("SELECT complete FROM runs") != [(1,)]:
            resume = ["--resume", "latest"] if twinbench.query("SELECT id FROM runs") else []
            process = twinbench.start("run", "spec.yaml", *resume)
            if kills_left > 0:
                time.sleep(chance.uniform(0, 0.6 * duration))
                kills_left -= kill_something(process, chance)
            messages = process.communicate()[1]
            assert process.returncode in (0, 1, -signal.SIGKILL), messages
            now = finished_cases(twinbench)
            assert all(now.get(place) == case for place, case in kept.items())
            kept = now
        assert outcomes(twinbench.json("show")) == expected
        assert twinbench.query("SELECT count(*) FROM observations") == [(len(expected),)]
