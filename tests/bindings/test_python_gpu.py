"""What only a GPU can show of the module."""

import importlib
import shutil

import pytest
from program import CHECKOUT

np = pytest.importorskip("numpy")
pytestmark = pytest.mark.skipif(not shutil.which("nvidia-smi"), reason="there is no GPU")


@pytest.fixture(autouse=True)
def modest_jax(twinbench, monkeypatch):
    twinbench.environment["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_arrays_stay_on_the_device_in_both_directions(tb, library):
    pytest.importorskip(library)
    rates = np.linspace(1, 50, 1000, dtype=np.float32)
    point = {"rate": 1, "rate_max": 50, "samples": 1000}
    module = importlib.import_module("jax.numpy" if library == "jax" else library)
    given = module.asarray(rates, **({"device": "cuda"} if library == "torch" else {}))
    counts = tb.load("poisson", "cuda", arrays=library, **point)(seed=3, rates=given)["counts"]
    assert counts.__dlpack_device__()[0] == 2  # CUDA
    expected = tb.load("poisson", "cpu", **point)(seed=3, rates=given)["counts"]
    assert counts.tolist() == expected.tolist()


def test_the_triton_example_is_tuned_against_pytorch(twinbench):
    pytest.importorskip("triton")
    folder = CHECKOUT / "examples/python"
    text = twinbench("tune", folder / "softmax.yaml", "--plugin-path", folder / "softmax.py")
    assert "warps:" in text


def test_functions_of_a_script_run_on_the_device_and_an_error_of_2_percent_is_wrong(tb):
    triton = pytest.importorskip("triton")
    tl = triton.language

    @tb.problem(parameters={"length": 1024}, reference="exact", rtol=1e-5)
    def double(point):
        point.add_input("x", np.random.default_rng(point.seed).random(1024, np.float32))
        point.add_output("y", (1024,), np.float32)

    @tb.implementation("double")
    def exact(call):
        return {"y": 2 * call.inputs["x"]}

    @triton.jit
    def kernel(x, y):
        tl.store(y + tl.arange(0, 1024), 2 * tl.load(x + tl.arange(0, 1024)))

    @tb.implementation("double", device="cuda", arrays="torch")
    def fused(call):
        y = call.inputs["x"].new_empty(1024)
        kernel[(1,)](call.inputs["x"], y)
        return {"y": y}

    @tb.implementation("double", device="cuda", arrays="torch")
    def off(call):
        return {"y": 2.04 * call.inputs["x"]}

    spec = {"measure": {"rounds": 2, "limits": "none"}, "studies": {"problem": "double"}}
    cases = {case["implementation"]: case for case in tb.run(spec, progress=False).cases}
    assert [cases[name]["status"] for name in ("fused", "off")] == ["passed", "wrong"], cases
    assert cases["fused"]["seconds"]["device"]["median"] > 0


@pytest.mark.parametrize(
    ("peer", "problem"),
    [("torch", "poisson"), ("cupy", "poisson"), ("jax", "poisson"), ("jax", "particle_filter")],
)
def test_a_peer_passes_on_the_device(twinbench, peer, problem):
    pytest.importorskip(peer)
    point = "{rate: 1, rate_max: 100}" if problem == "poisson" else "{steps: 20}"
    spec = f"studies: {{problem: {problem}, implementations: {peer}, parameters: {point}}}"
    assert twinbench.cases(spec, "--check-only")[0]["status"] == "passed"
