"""A Python file is a whole plugin, and any command may be a problem."""

import shutil
import sys

import pytest
from languages import GRID
from program import CHECKOUT, FIXTURES

MORE = """
@tb.implementation("grid", name="by_columns")
def anything(call):
    print("to standard output")
    return {"y": np.asfortranarray(plain(call)["y"], dtype=np.float64)}

@tb.implementation("grid", settings={"error": 0.0})
def off(call):
    return {"y": plain(call)["y"] * (1 + call.settings["error"])}

@tb.implementation("grid", setup=lambda call: __import__("no_such_package"))
def lacking(call): ...

@tb.implementation("grid")
def raises(call):
    raise SystemExit("no luck")
"""

DICE = """
import numpy as np
import twinbench as tb

def resolve(point):
    if point.parameters["sides"] == 13:
        raise tb.InvalidParameter("sides", "that is unlucky")
    point.set_default("throws", 100 * point.parameters["sides"])

def check(answer):
    throws = answer.outputs["throws_made"]
    answer.add_check("mean", abs(throws.mean() - answer.oracle["mean"]), answer.parameters["slack"])
    answer.add_metric("ends", [throws.min(), np.inf])
    answer.set_work(throws.size, "throws")

@tb.problem(
    parameters={"sides": tb.Parameter(6, "of a die", minimum=2), "slack": 0.5,
                "throws": tb.Parameter(kind="integer")},
    outputs={"throws_made": {"variable_length": True}}, check=check, resolve=resolve, random=True)
def dice(point):
    "Throws of a die"
    point.add_oracle("mean", (point.parameters["sides"] + 1) / 2)
    point.add_output("throws_made", point.parameters["throws"], "uint8")

@tb.implementation("dice", settings={"least": 1})
def fair(call):
    limits = call.settings["least"], call.parameters["sides"] + 1
    return {"throws_made": np.random.default_rng(call.seed).integers(*limits, 500)}
"""


def run(twinbench, source, study, *words, code=0):
    twinbench.write("my plugin.py", source)
    spec = f"measure: {{rounds: 2, min_time: 0}}\nstudies: {study}"
    return twinbench.cases(spec, "--plugin-path", "my plugin.py", *words, code=code)


def test_implementations_are_judged_against_a_reference_in_the_same_file(twinbench):
    cases = run(twinbench, GRID + MORE, "{problem: grid, settings: {error: 0.02}}", code=1)
    assert {case["implementation"]: case["status"] for case in cases} == {
        "plain": "passed",
        "by_columns": "passed",
        "off": "wrong",
        "lacking": "skipped",
        "raises": "failed",
    }
    assert cases[0]["digest"] == cases[1]["digest"]
    assert cases[0]["library"].startswith("numpy ")
    assert "SystemExit: no luck" in cases[4]["reason"]


def test_a_problem_resolves_and_checks_for_itself(twinbench):
    fair, loaded = run(twinbench, DICE, "{problem: dice, settings: {least: [1, 4]}}", code=1)
    assert (fair["status"], loaded["status"]) == ("passed", "wrong")
    assert fair["parameters"] == {"sides": 6, "slack": 0.5, "throws": 600}
    assert fair["metrics"] == {"ends": [1, "inf"]}
    assert fair["work"] == {"count": 500, "unit": "throws"}
    assert "Throws of a die" in twinbench("describe", "dice", "--plugin-path", "my plugin.py")
    twinbench.write("spec.yaml", "studies:\n  problem: dice\n  parameters: {sides: 13}")
    message = twinbench("run", "spec.yaml", "--plugin-path", "my plugin.py", code=2)
    assert "spec.yaml:3:" in message
    assert "that is unlucky" in message


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\n\n1 / 0", "ZeroDivisionError: division by zero (bad.py, line 3)"),
        ("def broken(:", "SyntaxError"),
        ("import no_such_package", "'no_such_package' is not installed"),
        ("def run(call): ...", "named by a plugin.yaml"),
        (GRID.replace('"rows": 2', '"rows": None'), "the kind of 'rows' is not known"),
        (GRID.replace('"rows": 2', '"seed": 2'), "that name is the harness's own"),
    ],
)
def test_a_file_that_cannot_be_a_plugin_is_refused_with_the_cause(twinbench, source, cause):
    twinbench.write("bad.py", source)
    assert cause in twinbench("list", "--plugin-path", "bad.py", code=2)


def test_the_templates_and_the_example_pass(twinbench):
    twinbench("new-plugin", "mine.py")
    assert "passed" in twinbench("check-plugin", "mine.py", "--set", "rows=8")
    twinbench("new-plugin", "draws.py", "--problem", "poisson")
    twinbench("check-plugin", "draws.py", "--json", "answer.json", code=3)
    assert "not written yet" in (twinbench.folder / "answer.json").read_text()
    twinbench("check-plugin", CHECKOUT / "examples/python/softmax.py", "--set", "rows=8")


def test_pytorch_gets_the_inputs_without_a_copy_and_may_not_change_them(twinbench):
    pytest.importorskip("torch")
    source = """
@tb.implementation("grid", arrays="torch")
def tensors(call):
    import torch
    x = call.inputs["x"]
    return {"y": (x + 10 * torch.arange(2)[:, None] + 100 * torch.arange(3)).to(torch.bfloat16)}

@tb.implementation("grid", arrays="torch")
def in_place(call):
    y = tensors(call)
    call.inputs["x"][0, 1] = float("inf")
    return y
"""
    study = "{problem: grid, implementations: [tensors, in_place]}"
    honest, scribbler = run(twinbench, GRID + source, study, "--check-only", code=1)
    assert honest["status"] == "passed"
    assert "changed the input 'x'" in scribbler["reason"]


def test_arrays_on_a_device_are_lent_traced_and_fetched(twinbench):
    """CuPy is stood in for by a module that only holds what it is lent."""
    twinbench.environment["LD_LIBRARY_PATH"] = str(FIXTURES / "mock_driver")
    shutil.copy(CHECKOUT / "tests/bindings/mock_cupy.py", twinbench.folder / "cupy.py")
    source = """
import ctypes
import twinbench as tb

@tb.implementation("echo", device="cuda", arrays="cupy")
def lent(call):
    ctypes.CDLL("libcuda.so.1").mock_slow_copy(None, None, ctypes.c_size_t(0), None)
    assert call.inputs["values"].device == (2, 0)
    return {"copy": call.inputs["values"]}
"""
    (case,) = run(twinbench, source, "{problem: echo, implementations: lent}")
    assert case["status"] == "passed"
    assert case["seconds"]["device"]["median"] == pytest.approx(5e-6)
    assert case["seconds"]["compute"]["median"] >= 0.003


def test_settings_are_tuned_in_one_interpreter(twinbench):
    counting = '\nimport os\nif "TWINBENCH_WORKER" in os.environ: print(file=open("starts", "a"))'
    twinbench.write("grid.py", GRID + MORE + counting)
    errors = [number / 100 for number in range(40)]
    twinbench.write(
        "spec.yaml",
        "measure: {rounds: 2, min_time: 0}\n"
        f"studies: {{problem: grid, implementations: off, settings: {{error: {errors}}}}}",
    )
    (best,) = twinbench.json("tune", "spec.yaml", "--plugin-path", "grid.py")["best"]
    assert (best["settings"], best["failures"][0]["count"]) == ({"error": 0}, 39)
    assert len((twinbench.folder / "starts").read_text()) < 30


def test_a_wrapper_that_closes_descriptors_still_serves_a_manifest(twinbench):
    wrapper = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
    command = [sys.executable, "-c", wrapper, sys.executable, "-m", "twinbench", "code.py"]
    twinbench.write("mine/code.py", "def run(call): return {'copy': call.inputs['values']}")
    twinbench.write(
        "mine/plugin.yaml", f"implementations: {{problem: echo, name: w, command: {command}}}"
    )
    assert "passed" in twinbench("check-plugin", "mine")


def test_a_shell_script_that_speaks_the_protocol_is_a_problem(twinbench):
    twinbench.write(
        "mine/plugin.yaml",
        "problems: {name: ones, command: [sh, ones.sh], steps: [check], outputs: {y: three ones}}\n"
        "implementations:\n"
        "- {problem: ones, name: plain, command: [python3, -m, twinbench, plain.py],\n"
        "   settings: {value: {kind: integer}}}",
    )
    twinbench.write("mine/plain.py", "def run(call): return {'y': [call.settings['value']] * 3}")
    twinbench.write(
        "mine/ones.sh",
        r"""echo '{"status": "done", "protocol": 1}'
while read -r request; do
  case $request in
    *'"prepare"'*) echo '{"status": "done", "outputs": {"y": {"type": "uint8", "shape": [3]}}}' ;;
    *) file=$(echo "$request" | sed 's/.*"file":"\([^"]*\)".*/\1/')
       count=$(tail -c 3 "$file" | tr -d '\001' | wc -c)
       echo '{"status": "done", "checks": [{"name": "others", "value": '$count', "limit": 0}]}' ;;
  esac
done""",
    )
    spec = "studies: {problem: ones, settings: {value: [1, 2]}}"
    cases = twinbench.cases(spec, "--plugin-path", "mine", "--check-only", code=1)
    assert [case["status"] for case in cases] == ["passed", "wrong"]
