"""Arrays of each type are compared by value, with a tolerance that suits the type."""

import pytest
from program import FIXTURES


@pytest.fixture
def verdicts(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(FIXTURES / "typed.so")

    def run(kind, errors, more="", scale=1, code=1):
        return twinbench.cases(
            f"studies: {{problem: typed, implementations: off, settings: {{error: {errors}}},\n"
            f"  parameters: {{type: {kind}, scale: {scale}}}, {more}}}",
            *("--check-only", "--save-outputs", "saved"),
            code=code,
        )

    return run


def statuses(cases):
    return [case["status"] for case in cases]


@pytest.mark.parametrize(
    ("kind", "rounding", "mistake"),
    [
        ("float16", 1e-3, 0.01),
        ("bfloat16", 8e-3, 0.05),
        ("float8_e4m3", 0.06, 0.5),
        ("float8_e5m2", 0.12, 1.0),
        ("complex64", 1e-6, 1e-3),
        ("complex128", 1e-13, 1e-9),
        ("bool", 0.5, -1),
        ("float32", -1e-30, 1e-6),  # the first gives -0 for 0
    ],
)
def test_rounding_passes_and_a_mistake_does_not(verdicts, kind, rounding, mistake):
    assert statuses(verdicts(kind, [rounding, mistake])) == ["passed", "wrong"]


def test_zeros_do_not_pass_for_small_values(verdicts):
    assert statuses(verdicts("float16", [-1], scale=1e-5)) == ["wrong"]


def test_a_study_gives_its_own_tolerance_and_the_record_has_it(verdicts):
    cases = verdicts("float16", [0.02, 0.1], "tolerance: {rtol: 5e-2, atol: 0}")
    assert statuses(cases) == ["passed", "wrong"]
    assert cases[0]["tolerance"] == {"rtol": 0.05, "atol": 0}
    assert "rtol 0.05 and atol 0" in cases[1]["reason"]


def test_a_tolerance_without_a_reference_is_refused(twinbench):
    twinbench.write("spec.yaml", "studies: {problem: poisson, tolerance: {rtol: 1}}")
    assert "poisson has its own checks" in twinbench("run", "spec.yaml", code=2)


@pytest.mark.parametrize("kind", ["float16", "bool", "complex64", "complex128"])
def test_numpy_reads_the_saved_outputs(twinbench, verdicts, kind):
    np = pytest.importorskip("numpy")
    verdicts(kind, [0], code=0)
    saved = np.load(twinbench.folder / "saved/0/y.npy")
    expected = np.arange(64) / 8 * (1 + 1j if kind.startswith("complex") else 1)
    assert saved.dtype == kind
    assert np.array_equal(saved, expected.astype(kind))
