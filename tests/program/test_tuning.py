"""`tune` names the fastest settings whose answer is right."""

import pytest
from program import CHECKOUT, FIXTURES


def write_spec(twinbench, settings, more=""):
    twinbench.write(
        "spec.yaml",
        "measure: {rounds: 6, min_time: 10ms}\n"
        f"studies: {{problem: twice, implementations: tuned, settings: {{{settings}}}, {more}}}",
    )


@pytest.fixture(autouse=True)
def knobs(twinbench):
    twinbench.environment["TWINBENCH_PLUGIN_PATH"] = str(FIXTURES / "knobs.so")


def test_the_winner_has_all_its_settings_its_ties_and_its_gain(twinbench):
    write_spec(twinbench, "tile: [0, 3, 9], lanes: [2, 8]", "baseline: vendor")
    answer = twinbench.json("tune", "spec.yaml")
    tuned, vendor = answer["best"]
    assert answer["tried"] == 7
    assert tuned["settings"] == {"tile": 3, "lanes": 2, "unroll": 1, "flaw": "none"}
    assert tuned["ties"] == []
    assert tuned["seconds"] >= 0.004
    assert tuned["gain"]["median"] > 1
    assert tuned["over_baseline"]["median"] > 1
    assert vendor["implementation"] == "vendor"
    assert not twinbench.store.exists()


@pytest.mark.parametrize(
    ("flaw", "status"),
    [
        ("wrong", "wrong"),
        ("caches", "wrong"),
        ("crashes", "failed"),
        ("hangs", "failed"),
        ("declines", "skipped"),
    ],
)
def test_a_flawed_setting_never_wins_and_what_they_share_is_named(twinbench, flaw, status):
    write_spec(twinbench, f"tile: [3, 9], flaw: [{flaw}, none]")
    (tuned,) = twinbench.json("tune", "spec.yaml")["best"]
    assert (tuned["settings"]["tile"], tuned["settings"]["flaw"]) == (3, "none")
    (failures,) = tuned["failures"]
    assert (failures["status"], failures["count"]) == (status, 2)
    assert failures["shared"] == {"flaw": flaw}


def test_no_winner_is_a_finding(twinbench):
    write_spec(twinbench, "tile: [3, 9], flaw: wrong")
    assert twinbench.json("tune", "spec.yaml", code=1)["best"][0]["settings"] is None


def test_the_text_is_a_spec_of_the_winner(twinbench):
    write_spec(twinbench, "tile: [3, 9]", "parameters: {width: pi}")
    (case,) = twinbench.cases(twinbench("tune", "spec.yaml"), "--check-only")
    assert case["name"] == "twice/tuned/tile=3,width=3.141592653589793"


def test_the_budget_ends_a_search_that_is_too_large(twinbench):
    write_spec(twinbench, "tile: {from: 1, to: 20, step: 1}, lanes: {from: 1, to: 20, step: 1}")
    (tuned,) = twinbench.json("tune", "spec.yaml", "--budget", "1s")["best"]
    assert tuned["untried"] > 300
    assert tuned["tried"] + tuned["untried"] == 400
    assert tuned["settings"] is not None


def test_a_setting_that_is_compiled_in_is_tuned(twinbench):
    del twinbench.environment["TWINBENCH_PLUGIN_PATH"]
    write_spec(twinbench, "tile: 3, lanes: 2, unroll: [1, 2]")
    source = CHECKOUT / "tests/harness/fixtures/knobs.cpp"
    (tuned,) = twinbench.json("tune", "spec.yaml", "--plugin-path", source)["best"]
    assert tuned["settings"]["unroll"] == 2
    assert tuned["ties"] == []


def test_a_built_library_declines_another_value_of_a_constant(twinbench):
    write_spec(twinbench, "unroll: [1, 2]")
    built, other = twinbench.json("run", "spec.yaml", "--check-only")["cases"]
    assert (built["status"], other["status"]) == ("passed", "skipped")
    assert "unroll" in other["reason"]


def test_a_run_over_settings_leads_with_the_best(twinbench):
    write_spec(twinbench, "tile: [3, 9], flaw: [none, wrong]")
    twinbench("run", "spec.yaml", "--report", code=1)
    (page,) = twinbench.folder.rglob("*.html")
    for text in (page.read_text(), twinbench("show", "latest")):
        assert "The best of 4 settings" in text
        assert "every one has flaw=wrong" in text
