"""The problems cholera and measles."""

import json

import pytest

np = pytest.importorskip("numpy")

# The mean log-likelihood of a plain filter with 5,000 particles, and its standard error.
KNOWN = {"cholera": ("dhaka", -3748.4, 0.2), "measles": ("london", -3797.9, 0.3)}
each_problem = pytest.mark.parametrize("problem", KNOWN)

# Our own filter on a wrong model, as an implementation.
PLANTED = """
import twinbench as tb

@tb.implementation("{problem}")
def planted(call):
    given = {{name: call.parameters[name] for name in ("steps", "particles", "simulate")}}
    inputs = {{"observations": call.inputs["observations"]}}
    return tb.load("{problem}", **given)(seed=call.seed, gamma=25, **inputs)
"""


def files(folder, problem):
    town = folder / "series" / KNOWN[problem][0]
    return {"data": f"{town}.csv", "covariates": f"{town}_covariates.csv"}


def check(twinbench, problem, implementations, point, *words, code=0):
    study = {"problem": problem, "implementations": implementations, "parameters": point}
    return twinbench.cases(json.dumps({"studies": study}), "--check-only", *words, code=code)


@each_problem
def test_the_public_series_has_its_known_likelihood(tb, public_data, problem, device):
    filters = 36 if device == "cuda" else 4
    given = files(public_data, problem) | {"filters": filters}
    found = tb.load(problem, device, **given)()["log_likelihood"]
    _, mean, error = KNOWN[problem]
    assert found.mean() == pytest.approx(mean, abs=3 * np.hypot(error, 4.5 * error / filters**0.5))
    if device == "cuda":
        assert (found == tb.load(problem, "cpu", **given)()["log_likelihood"]).all()


@each_problem
def test_the_public_series_is_checked(twinbench, public_data, problem, device):
    (case,) = check(twinbench, problem, device, files(public_data, problem))
    assert case["status"] == "passed"


@each_problem
def test_simulated_data_pass_with_equal_bits(twinbench, problem, device):
    point = {"steps": 6, "particles": 600, "precision": ["float", "double"]}
    cases = check(twinbench, problem, ["reference", device], point | {"simulate": [False, True]})
    assert [case["status"] for case in cases] == ["passed"] * 8
    assert [case["digest"] for case in cases[::2]] == [case["digest"] for case in cases[1::2]]


@each_problem
def test_a_wrong_rate_fails_on_a_long_series(twinbench, problem):
    twinbench.write("planted.py", PLANTED.format(problem=problem))
    point = {"steps": 250, "particles": 2048}
    cases = check(twinbench, problem, ["cpu", "planted"], point, "--plugin-path=planted.py", code=1)
    assert [case["status"] for case in cases] == ["passed", "wrong"]
    assert "over the first" in json.dumps(cases[0]["checks"])


def test_an_implementation_that_does_not_know_a_new_parameter_is_skipped(twinbench):
    twinbench.write("planted.py", PLANTED.format(problem="cholera"))
    point = {"steps": 2, "particles": 64, "simulate": True}
    _, case = check(twinbench, "cholera", ["cpu", "planted"], point, "--plugin-path=planted.py")
    assert (case["status"], "'simulate' under `knows`" in case["reason"]) == ("skipped", True)


def test_a_set_can_hold_an_element_of_a_vector(tb):
    call = tb.load("cholera", steps=3, particles=64, simulate=True)
    whole = call(log_beta=[0.747, 5, -3.44, 4.23, 3.33, 4.55])["states"]
    assert (call(parameter_sets={"log_beta2": [5]})["states"] == whole).all()
    assert (call()["states"] != whole).any()
