"""A pass means that each call did the work."""

import os
import sys
from pathlib import Path

import pytest
from program import FIXTURES

GUARDS = FIXTURES / "guards"
KEPT = "gave an earlier call's answer again"
TIMED = "so it keeps results between calls"
DEEDS = {
    **{
        f"{problem}/{name}": KEPT
        for problem in ("blur", "fixed_blur")
        for name in ("by_nothing", "by_pointer", "looks_done")
    },
    **{
        f"{problem}/{name}": TIMED
        for problem in ("blur", "fixed_blur")
        for name in ("by_seed", "by_content")
    },
    "blur/verifies_first": TIMED,
    "blur/nan_every_seventh": "call",
    "blur/unrepeatable_nan": "nan",
    "blur/background": "",  # which guard finds it is a race
    "blur/idle_run": "in upload or download",
    "blur/copying_run": "in upload or download",
    "blur/py_by_identity": KEPT,
    "blur/py_by_content": TIMED,
    "blur/py_on_disk": TIMED,
    "blur/py_in_upload": "do work that belongs in run",
    "blur/py_stashed": "does the work in upload",
    "blur/py_lazy": "lazy array",
    "blur/py_background": "",
    "draws/fixed_seed": "it ignores the seed",
    "poisson/fixed_seed": "it ignores the seed",
    "poisson/by_seed": TIMED,
    "poisson/half_kept": "state left from the previous call",
    "poisson/py_fixed_seed": "it ignores the seed",
    "poisson/py_by_seed": TIMED,
    "poisson/py_lazy_draws": "lazy array",
}


@pytest.fixture
def guarded(twinbench, tmp_path):
    pytest.importorskip("numpy")
    twinbench.environment |= {
        "TWINBENCH_PLUGIN_PATH": f"{GUARDS}:{GUARDS / 'python'}",
        "GUARDS_CACHE": str(tmp_path),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }

    def run(spec, *words, code):
        cases = twinbench.json("run", GUARDS / spec, "--set", "measure.rounds=1", *words, code=code)
        return [case for case in cases["cases"] if case["status"] != "skipped"]

    return run


def test_each_way_of_skipping_the_work_is_wrong_and_is_named(guarded):
    cases = guarded("sloppy.yaml", "--only", "*/[!c]*", "--only", "*/copying_run", code=1)
    found = {f"{case['problem']}/{case['implementation']}": case for case in cases}
    assert found.pop("draws/seeded")["status"] == "passed"
    assert {name: case["status"] for name, case in found.items()} == dict.fromkeys(DEEDS, "wrong")
    assert {
        name: case["reason"] for name, case in found.items() if DEEDS[name] not in case["reason"]
    } == {}
    assert all(case["speedup"] is None for case in cases)


def test_honest_tables_compilers_and_answers_without_a_seed_pass(guarded):
    cases = guarded("honest.yaml", code=0)
    assert {case["status"] for case in cases} == {"passed"}
    assert len(cases) >= 24


def test_one_wrong_answer_among_unseen_seeds_is_flagged_with_its_seed(guarded, twinbench, tmp_path):
    twinbench.write("s.yaml", "seed: 42\nstudies: {problem: blur, implementations: unlucky_once}")
    (case,) = guarded(twinbench.folder / "s.yaml", "--set", "measure.limits=none", code=0)
    (flag,) = [flag for flag in case["flags"] if flag["kind"] == "failed_once"]
    assert f"wrong with seed {(tmp_path / 'unlucky').read_text()}," in flag["detail"]


def test_a_time_that_the_hardware_cannot_reach_is_refused(guarded, twinbench):
    twinbench.write("costly.yaml", "measure: {limits: none}\nstudies: {problem: costly}")
    (case,) = guarded(twinbench.folder / "costly.yaml", code=1)
    assert case["status"] == "wrong"
    assert "this machine cannot move 1e+07 MB" in case["reason"]


def test_the_guards_leave_the_recorded_digest_alone(guarded):
    words = ("honest.yaml", "--only", "blur/reference", "--only", "draws/seeded")
    digests = [case["digest"] for case in guarded(*words, code=0)]
    assert [case["digest"] for case in guarded(*words, "--check-only", code=0)] == digests
