"""The package for R."""

import os
import shutil

import pytest
from languages import POINTS, SEED, assert_same_as_saved, output_of, statuses_of_scripts
from program import CHECKOUT, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


@pytest.fixture(scope="module", autouse=True)
def checked(tmp_path_factory):
    """The log of R CMD check, which also installs the package for the other tests."""
    folder = tmp_path_factory.mktemp("r")
    (folder / "src/contrib").mkdir(parents=True)
    (folder / "src/contrib/PACKAGES").touch()
    (folder / "profile").write_text(f'options(repos = c(CRAN = "file://{folder}"))\n')
    variables = {
        "PATH": f"{ROOT / 'bin'}:{os.environ['PATH']}",
        "R_PROFILE_USER": str(folder / "profile"),
    }
    output_of("R", "CMD", "build", CHECKOUT / "bindings/r", cwd=folder)
    log = output_of(
        "R",
        "CMD",
        "check",
        "--no-manual",
        *folder.glob("*.tar.gz"),
        cwd=folder,
        env=os.environ | variables,
    )
    os.environ["R_LIBS"] = str(folder / "twinbench.Rcheck")
    return log


def in_r(value):
    if isinstance(value, list):
        return f"c({', '.join(map(in_r, value))})"
    return str(value).upper() if isinstance(value, bool) else repr(value)


def test_r_cmd_check_is_clean(checked):
    assert "Status: OK" in checked


def test_every_shipped_problem_gives_the_bits_of_a_run(twinbench):
    lines = []
    for number, (problem, values) in enumerate(POINTS):
        arguments = "".join(f", {name} = {in_r(value)}" for name, value in values.items())
        lines += [
            f"got <- twinbench::load_problem('{problem}'{arguments})(seed = {SEED})",
            f"for (key in names(got)) writeBin(as.double(got[[key]]), paste0({number}, '_', key))",
        ]
    twinbench.write("all.R", "\n".join(lines))
    output_of("Rscript", "all.R")
    assert_same_as_saved(twinbench)


def test_one_function_is_an_implementation(twinbench):
    def script(body, setup="NULL"):
        return f"twinbench::implement(function(call) {{ x <- call$inputs$x; {body} }}, {setup})"

    right = "list(y = x + call$state * (row(x) - 1) + 100 * (col(x) - 1))"
    found = statuses_of_scripts(
        twinbench,
        ["Rscript"],
        {
            "right": script(f"stopifnot(is.na(x[1, 2])); {right}", "function(call) 10"),
            "whole": script(
                f"storage.mode(x) <- 'integer'; y <- {right}$y; mode(y) <- 'integer'; list(y = y)",
                "function(call) 10",
            ),
            "swapped": script("list(y = x + 100 * (row(x) - 1) + 10 * (col(x) - 1))"),
            "transposed": script("list(y = t(x))"),
            "stops": script("stop('no luck')"),
            "tired": script(f"twinbench::unconverged({right}, 'tired')", "function(call) 10"),
            "declines": script("", "function(call) twinbench::decline('too odd')"),
        },
    )
    assert found["right"] == found["whole"] == "passed: "
    assert found["swapped"].startswith("wrong")
    assert "wrong shape: it is float32[3, 2], not float32[2, 3]" in found["transposed"]
    assert found["stops"].startswith("failed: no luck")
    assert (found["tired"], found["declines"]) == ("unconverged: tired", "skipped: too odd")


def test_rpois_is_a_peer_that_is_skipped_without_the_package(twinbench):
    spec = (
        "measure: {rounds: 1, limits: none}\nstudies: {problem: poisson, implementations: rpois,\n"
        "  parameters: {samples: 1e5}, points: [{rate: 30}, {rate: 1, rate_max: 100}]}"
    )
    assert [case["status"] for case in twinbench.cases(spec)] == ["passed"] * 2
    twinbench.environment |= dict.fromkeys(("R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"), "absent")
    assert "not installed" in twinbench.cases(spec, code=3)[0]["reason"]


def test_the_example_finds_the_growth_rate_that_made_the_data(twinbench):
    words = output_of(
        "Rscript",
        "profile.R",
        cwd=CHECKOUT / "examples/r",
        env=os.environ | {"TWINBENCH_CUDA": "OFF"},
    ).split()
    assert 1.6 < float(words[4]) < 2 < float(words[6]) < 2.4
