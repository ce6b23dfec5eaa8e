"""Constant expressions, `where`, settings in `points`, and `baseline`."""

import math

import pytest
from program import FIXTURES


@pytest.fixture(autouse=True)
def knobs(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(FIXTURES / "knobs.so")


def study(keys, implementations="tuned"):
    return (
        "measure: {rounds: 6, min_time: 0}\n"
        f"studies:\n- problem: twice\n  implementations: [{implementations}]\n  {keys}\n"
    )


def planned(twinbench, keys, implementations="tuned"):
    cases = twinbench.cases(study(keys, implementations), "--dry-run")
    return [case["name"].removeprefix("twice/") for case in cases]


def test_a_number_may_be_a_constant_expression(twinbench):
    keys = "parameters: {width: 2*pi}\n  settings: {tile: [2**3 - 1, 'max(2, 12 / 4)']}"
    cases = twinbench.cases(study(keys), "--check-only")
    assert [case["settings"]["tile"] for case in cases] == [7, 3]
    assert cases[0]["parameters"]["width"] == 2 * math.pi


@pytest.mark.parametrize("text", ["7/2", "1-10", "1/0", "tile", "'1,2'", "2 *"])
def test_what_is_not_a_whole_number_is_refused(twinbench, text):
    twinbench.write("spec.yaml", study(f"settings: {{tile: {text}}}"))
    assert "spec.yaml:5:" in twinbench("run", "spec.yaml", code=2)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("tile * lanes <= 8", [(2, 2), (2, 4), (4, 2)]),
        ("tile % 4 == 0 and lanes > width + 1", [(4, 4)]),
        ("[tile == lanes, flaw == none]", [(2, 2), (4, 4)]),
        ("tile > 2 || flaw == 'wrong'", [(4, 2), (4, 4)]),
    ],
)
def test_where_keeps_the_cases_for_which_it_holds(twinbench, condition, kept):
    keys = f"settings: {{tile: [2, 4], lanes: [2, 4]}}\n  where: {condition}"
    assert sorted(planned(twinbench, keys, "tuned, plain")) == sorted(
        ["plain", *(f"tuned/lanes={lanes},tile={tile}" for tile, lanes in kept)]
    )


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("tiles > 1", "did you mean 'tile'"),
        ("tile = 1", "compares with =="),
        ("tile >", "cannot read"),
        ("flaw == 'rong'", "did you mean 'wrong'"),
        ("tile > 100", "where"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(twinbench, condition, cause):
    twinbench.write("spec.yaml", study(f"where: {condition}"))
    assert cause in twinbench("run", "spec.yaml", code=2)


def test_points_take_settings(twinbench):
    keys = "points: [{width: 2, tile: 4}, {width: 3, tile: [5, 6], lanes: 7}]"
    assert planned(twinbench, keys) == [
        "tuned/tile=4,width=2",
        "tuned/lanes=7,tile=5,width=3",
        "tuned/lanes=7,tile=6,width=3",
    ]


def test_ratios_are_over_the_baseline_which_runs_even_if_it_is_not_listed(twinbench):
    cases = twinbench.cases(study("baseline: vendor", "plain"))
    assert [case["implementation"] for case in cases] == ["plain", "vendor"]
    assert cases[0]["speedup"]["baseline"] == "twice/vendor"
    assert cases[0]["speedup"]["compute"]["low"] > 1
