"""GPUs and drivers that are older or newer than the toolkit, or that admit only one process."""

import json
import shutil
import subprocess
import sys

import pytest
from program import CHECKOUT, FIXTURES, ROOT

POISSON = """
measure: {rounds: 1, min_time: 0, limits: none}
studies: {problem: poisson, implementations: [cpu, cuda], parameters: {samples: 1000}}
"""

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")


@pytest.fixture(autouse=True)
def mock_gpu(twinbench):
    twinbench.environment["LD_LIBRARY_PATH"] = str(FIXTURES / "mock_driver")


def configure(twinbench, capability, *options):
    """A project's CUDA architectures and CMake's messages, where nvidia-smi shows these GPUs."""
    twinbench.write("bin/nvidia-smi", f"#!/bin/sh\nprintf '{capability}\\n'")
    (twinbench.folder / "bin/nvidia-smi").chmod(0o755)
    twinbench.write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.25)
project(mine CXX)
include("{CHECKOUT}/problems/common/cmake/twinbench_cuda.cmake")
twinbench_enable_cuda()
file(WRITE chosen "${{TWINBENCH_WITH_CUDA}} ${{CMAKE_CUDA_ARCHITECTURES}}")
""",
    )
    path = f"{twinbench.folder}/bin:{twinbench.environment['PATH']}"
    done = subprocess.run(
        ["cmake", "-B", "build", *options],
        env=twinbench.environment | {"PATH": path},
        capture_output=True,
        text=True,
        check=True,
    )
    return (twinbench.folder / "chosen").read_text(), done.stderr


def newest_architecture():
    known = subprocess.check_output(["nvcc", "--list-gpu-arch"], text=True).split()
    return max(int(name.removeprefix("compute_")) for name in known)


@needs_nvcc
def test_a_gpu_that_is_newer_than_nvcc_is_built_for_through_ptx(twinbench):
    assert configure(twinbench, "8.6\\n99.0")[0] == f"ON 86;{newest_architecture()}-virtual"


@needs_nvcc
def test_with_a_gpu_that_is_too_old_the_cpu_side_is_built(twinbench):
    chosen, messages = configure(twinbench, "6.1")
    assert chosen == "OFF "
    assert "architecture 61 gets no code" in messages


@needs_nvcc
@pytest.mark.parametrize(
    ("capability", "flag"),
    [("86", "-arch=sm_86"), ("990", "-arch=compute_{newest}"), ("35", "C++: ")],
)
def test_a_one_file_plugin_gets_the_nearest_code_that_nvcc_has(twinbench, capability, flag):
    twinbench.environment["MOCK_CAPABILITY"] = capability
    template = (ROOT / "share/twinbench/templates/one_file/plugin.cu").read_text()
    twinbench.write("mine.cu", template.replace("@NAME@", "mine"))
    twinbench.write("spec.yaml", "studies: {problem: mine, implementations: reference}")
    run = twinbench.json("run", "spec.yaml", "--plugin-path", "mine.cu", "--check-only")
    (build,) = [one["build"] for one in run["run"]["plugins"] if one["name"] == "mine"]
    assert flag.format(newest=newest_architecture()) in build
    assert ("get only their CPU side" in twinbench.messages) == (capability == "35")


@needs_nvcc
@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({"MOCK_CUDA_VERSION": "11080"}, "serves only up to CUDA 11.8"),
        ({"MOCK_CUDA_VERSION": "99000", "MOCK_CAPABILITY": "61"}, "this GPU's is 61"),
    ],
)
def test_a_gpu_that_the_build_cannot_use_is_a_missing_device(twinbench, machine, cause):
    twinbench.environment |= machine
    report = twinbench.json("doctor", "--strict", code=1)
    (line,) = [one for one in report["checks"] if one["name"] == "gpu"]
    assert line["verdict"] == "warning"
    assert cause in json.dumps(line)
    host, device = twinbench.cases(POISSON)
    assert (host["status"], device["status"]) == ("passed", "skipped")
    assert cause in device["reason"]
    assert cause in twinbench("run", "spec.yaml", "--require", "cuda", code=3)


def test_cold_caches_need_no_second_process_on_the_gpu(twinbench):
    twinbench.environment["MOCK_EXCLUSIVE"] = str(twinbench.folder / "exclusive")
    code = """
import ctypes

def setup(call):
    context = ctypes.c_void_p()
    assert ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0

def run(call):
    return {"copy": call.inputs["values"].copy()}
"""
    twinbench.write("mine/code.py", code)
    python = [sys.executable, "-m", "twinbench", "code.py"]
    speaker = """
import ctypes, json, shutil, sys

ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0)
print('{"status": "done", "protocol": 1}', flush=True)
for request in map(json.loads, sys.stdin):
    if request["step"] == "load":
        shutil.copy(request["files"]["values"], "held.npy")
    if request["step"] == "save":
        shutil.copy("held.npy", request["files"]["copy"])
    print('{"status": "done"}', flush=True)
"""
    commands = {"in_python": python, "apart": [sys.executable, "-c", speaker]}
    implementations = [
        {"problem": "echo", "name": name, "device": "cuda", "command": command}
        for name, command in commands.items()
    ]
    twinbench.write(
        "mine/plugin.yaml", json.dumps({"name": "mine", "implementations": implementations})
    )
    in_python, apart = twinbench.cases(
        "measure: {rounds: 1, min_time: 0, cache: cold}\n"
        "studies: {problem: echo, implementations: [in_python, apart]}",
        "--plugin-path",
        "mine",
    )
    assert in_python["status"] == "passed"
    assert apart["status"] == "skipped"
    assert "exclusive-process mode" in apart["reason"]


def test_a_spec_that_names_curand_runs_where_that_does_not_load(twinbench):
    twinbench.write("broken/libcurand.so.10", "")
    twinbench.environment["LD_LIBRARY_PATH"] = str(twinbench.folder / "broken")
    twinbench.environment["CUDA_VISIBLE_DEVICES"] = ""
    cases = twinbench.cases(POISSON.replace("cuda", "curand_host"))
    assert [case["status"] for case in cases] == ["passed", "skipped"]
