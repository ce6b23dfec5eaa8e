"""The GPU's own time, from mocks of the driver and of CUPTI."""

import json

import pytest
from program import FIXTURES, echo_spec

SPEC = echo_spec("good, device", "30", "rounds: 6")


@pytest.fixture(autouse=True)
def mock_gpu(twinbench):
    twinbench.environment["LD_LIBRARY_PATH"] = str(FIXTURES / "mock_driver")
    twinbench.write("spec.yaml", SPEC)


def test_a_gpu_case_has_its_span_and_its_kernels(twinbench):
    text = twinbench("run", "spec.yaml", "--json", "run.json", "--report")
    host, device = json.loads((twinbench.folder / "run.json").read_text())["cases"]
    assert "device" not in host["seconds"]
    assert device["seconds"]["device"]["rounds"] == pytest.approx([5e-6] * 6)
    assert device["seconds"]["device"].keys() == device["seconds"]["compute"].keys()
    assert device["kernels"] == [
        {
            "name": "void copy<float>(float*)",
            "seconds": pytest.approx(3.5e-6),
            "launches": 2,
            "grid": [7, 6, 5],
            "block": [4, 3, 2],
            "registers": 40,
            "shared_bytes": 1024,
        }
    ]
    assert "5.00 us" in text
    assert "copy" in text
    (page,) = twinbench.folder.rglob("*.html")
    assert "<td>copy</td>" in page.read_text()


@pytest.mark.parametrize(
    ("variable", "reason"),
    [("TWINBENCH_CUPTI", "CUPTI was not found"), ("MOCK_NO_TRACING", "INSUFFICIENT_PRIVILEGES")],
)
def test_without_cupti_the_run_says_why_and_goes_on(twinbench, variable, reason):
    twinbench.environment[variable] = "/absent"
    text = twinbench("run", "spec.yaml", "--json", "run.json")
    device = json.loads((twinbench.folder / "run.json").read_text())["cases"][1]
    assert device["status"] == "passed"
    assert "device" not in device["seconds"]
    assert (text + twinbench.messages).count(reason) == 1


def test_tracing_can_be_turned_off(twinbench):
    device = twinbench.cases(SPEC, "--set", "measure.device_time=false")[1]
    assert "kernels" not in device


def test_compare_and_check_can_judge_the_device_time(twinbench):
    for night in range(9):
        twinbench.environment["MOCK_SPAN"] = str(5000 + night if night < 6 else 9000 + night)
        run = twinbench.json("run", "spec.yaml", "--only", "*/device/*", "--store", "raw.db")
        run["cases"][0]["flags"] = []  # other tests keep the machine busy
        twinbench.write(f"{night}.json", json.dumps(run))
        twinbench("import", f"{night}.json")
    twinbench("compare", "0.json", "1.json", "--time", "device")
    (change,) = twinbench.json("compare", "0.json", "8.json", "--time", "device", code=1)["cases"]
    assert change["ratio"]["median"] == pytest.approx(9008 / 5000)
    assert "slower" in json.dumps(twinbench.json("check", "--time", "device", code=1))


def test_a_spec_chooses_among_the_gpus_that_it_was_granted(twinbench):
    twinbench.environment["CUDA_VISIBLE_DEVICES"] = "3,5"
    run = twinbench.json("run", "spec.yaml", "--set", "measure.gpu=1", "--check-only")
    assert run["run"]["machines"][0]["gpu"]["name"] == "Mock GPU 5"
    assert "no GPU with that number" in twinbench("run", "spec.yaml", "--set=measure.gpu=2", code=2)
