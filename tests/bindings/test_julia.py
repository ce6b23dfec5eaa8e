"""The package for Julia."""

import json
import math
import os
import shutil

import pytest
from languages import POINTS, SEED, assert_same_as_saved, output_of, statuses_of_scripts
from program import CHECKOUT, ROOT

JULIA = shutil.which("julia", path=f"{ROOT / 'julia/bin'}:{os.environ['PATH']}")
pytestmark = pytest.mark.skipif(not JULIA, reason="Julia is not installed")


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    """In a depot whose only registry is empty, so that Pkg downloads none."""
    depot = tmp_path_factory.mktemp("julia")
    (depot / "registries/Empty").mkdir(parents=True)
    (depot / "registries/Empty/Registry.toml").write_text(
        'name = "Empty"\nuuid = "00000000-0000-4000-8000-000000000000"\n[packages]\n'
    )
    os.environ |= {
        "JULIA_DEPOT_PATH": f"{depot}:",
        "JULIA_PROJECT": str(depot / "project"),
        "JULIA_PKG_OFFLINE": "true",
    }
    output_of(JULIA, "-e", "using Pkg; Pkg.develop(path = ARGS[1])", CHECKOUT / "bindings/julia")


def test_the_packages_own_tests_pass(twinbench):
    assert "tests passed" in output_of(JULIA, "-e", 'using Pkg; Pkg.test("Twinbench"; io = stdout)')


def test_every_shipped_problem_gives_the_bits_of_a_run(twinbench):
    lines = ["using Twinbench"]
    for number, (problem, values) in enumerate(POINTS):
        arguments = ", ".join(f"{name} = {json.dumps(value)}" for name, value in values.items())
        lines += [
            f'for (name, array) in pairs(Twinbench.load("{problem}"; {arguments})(seed = {SEED}))',
            f'    write("{number}_$name", Float64.(array))',
            "end",
        ]
    output_of(JULIA, "-e", "\n".join(lines))
    assert_same_as_saved(twinbench)


def test_one_function_is_an_implementation(twinbench):
    def script(body, setup="10"):
        start = f"using Twinbench\nTwinbench.implement(setup = call -> {setup}) do call"
        return f"{start}\nx = call.inputs.x\n{body}\nend"

    found = statuses_of_scripts(
        twinbench,
        [JULIA],
        {
            "right": script("(y = x .+ call.state .* (0:1) .+ 100 .* (0:2)',)"),
            "transposed": script("(y = x',)"),
            "throws": script('error("no luck")'),
            "declines": script("", 'throw(Twinbench.Declined("too odd"))'),
        },
    )
    assert (found["right"], found["declines"]) == ("passed: ", "skipped: too odd")
    assert "wrong shape: it is float32[3, 2], not float32[2, 3]" in found["transposed"]
    assert found["throws"].startswith("failed: no luck")


def test_the_example_integrates(twinbench):
    lines = output_of(JULIA, CHECKOUT / "examples/julia/integral.jl").splitlines()
    assert [float(line.split()[0]) for line in lines] == pytest.approx(
        [math.pi**1.5, math.pi**1.5 / 8], rel=1e-6
    )
