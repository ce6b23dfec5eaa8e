"""The answer in words and numbers, on runs whose true times are known."""

import json

import pytest
from planted import case, crossover_cases, run_of
from program import FIXTURES


def findings(twinbench, cases):
    return json.loads(twinbench.on(run_of(cases), "report", "--json", "-"))["findings"]


def words(twinbench, cases):
    return " ".join(twinbench.on(run_of(cases), "show").split())


@pytest.mark.parametrize("noise", [0.001, 0.01, 0.04])
def test_a_planted_crossover_lies_inside_its_bracket(twinbench, noise):
    sizes = [2**power for power in range(8, 24)]
    (found,) = findings(twinbench, crossover_cases(sizes, noise=noise))
    assert found["axis"] == "size"
    for times, truth in (("compute", 30_000), ("total", 270_000)):
        (crossover,) = found[times]["crossovers"]
        assert crossover["winner_above"] == "gpu"
        assert crossover["below"] < truth < crossover["above"]
        assert crossover["estimate"]["low"] < truth < crossover["estimate"]["high"]
        assert noise > 0.001 or crossover["above"] == 2 * crossover["below"]


def test_a_crossover_between_real_cases_is_found(twinbench):
    # `slow` sleeps for `length` ms, and the mock GPU for 3 ms.
    twinbench.environment["LD_LIBRARY_PATH"] = str(FIXTURES / "mock_driver")
    (twinbench.folder / "spec.yaml").write_text(
        "measure: {rounds: 10, min_time: 0}\n"
        "studies: {problem: echo, implementations: [slow, device], parameters: {length: [1, 30]}}"
    )
    twinbench("run", "spec.yaml")
    (found,) = json.loads(twinbench("report", "--json", "-"))["findings"]
    small, large = found["compute"]["points"]
    assert small["speedup"]["median"] < large["speedup"]["median"]
    assert (small["value"], large["value"], large["winner"]) == (1, 30, "gpu")


def test_the_words_name_the_bracket_the_best_settings_and_the_payback(twinbench):
    text = words(twinbench, crossover_cases(noise=0))
    assert (
        "Without transfers, the GPU takes the lead between size=10000 and 100000, near 30k" in text
    )
    assert (
        "With transfers, the GPU takes the lead between size=100000 and 1000000, near 270k" in text
    )
    # At a million it gains 873 us a call, and its setup takes 0.1 s.
    assert (
        "cuda (block=256) is 7.87x [7.87, 7.87] as fast as cpu (threads=4), "
        "and repays its setup after 115 calls"
    ) in text


@pytest.mark.parametrize(
    ("ratios", "verdict"),
    [
        ([0.1, 0.5], "the GPU never wins in the range tried, size from 1 to 2."),
        ([2, 5], "the GPU wins throughout the range tried, size from 1 to 2."),
        ([1, 1], "the devices cannot be told apart in the range tried, size from 1 to 2."),
        (
            [1, 2, 3],
            "the GPU wins for size from 2 to 3; the devices cannot be told apart at size=1.",
        ),
        ([0.5, 1, 2], "the GPU takes the lead between size=1 and 3, near 2 [2, 2]."),
        (
            [0.5, 2, 0.5],
            "the GPU takes the lead between size=1 and 2, near 1.67 [1.67, 1.67]; "
            "the CPU takes the lead between size=2 and 3, near 2.33 [2.33, 2.33].",
        ),
    ],
)
def test_each_shape_of_curve_has_its_verdict(twinbench, ratios, verdict):
    cases = [
        case(name, {"size": size}, seconds, noise=0)
        for size, ratio in enumerate(ratios, start=1)
        for name, seconds in (("cpu", 1), ("cuda", 1 / ratio))
    ]
    assert findings(twinbench, cases)[0]["compute"]["verdict"] == "Without transfers, " + verdict


def test_a_case_that_is_wrong_with_any_seed_or_does_other_work_takes_no_part(twinbench):
    cases = []
    for seed in (1, 2):
        status = "wrong" if seed == 2 else "passed"
        cases += [
            case("cpu", {"size": 1}, 4, seed=seed),
            case("cuda", {"size": 1}, 2, seed=seed),
            case("cuda_flawed", {"size": 1}, 1, seed=seed, status=status),
            case("cuda_other", {"size": 1}, 1, seed=seed, other_work=True),
            case("other", {"size": 1}, 1, seed=seed, other_work=True),
        ]
    (point,) = findings(twinbench, cases)[0]["compute"]["points"]
    assert (point["cpu"], point["gpu"]) == ("planted/cpu/size=1", "planted/cuda/size=1")


def test_seeds_are_pooled_with_their_spread(twinbench):
    cases = [
        case(name, {"size": 1}, seconds, seed=seed, noise=0)
        for seed in (2, 3, 5)
        for name, seconds in (("cpu", seed), ("cuda", 1))
    ]
    text = words(twinbench, cases)
    assert "planted size=1, 3 seeds pooled" in text
    assert "is 3.00x [2.00, 5.00] as fast as cpu, from 2.00x to 5.00x by seed" in text


def test_every_numeric_axis_is_swept_at_each_value_of_the_others(twinbench):
    cases = [
        one
        for rate in (0.5, 30)
        for method in ("table", "search")
        for one in crossover_cases((10, 100, 1000), {"rate": rate, "method": method})
    ]
    axes = [one["axis"] for one in findings(twinbench, cases)]
    assert (axes.count("size"), axes.count("rate"), len(axes)) == (4, 6, 10)


def test_a_default_that_follows_the_axis_does_not_break_the_sweep(twinbench):
    cases = [one for size in (1, 2, 3) for one in crossover_cases([size], defaults={"width": size})]
    (found,) = findings(twinbench, cases)
    assert len(found["compute"]["points"]) == 3


def test_no_curve_mixes_conditions_or_kinds_of_machine(twinbench):
    run = run_of(
        crossover_cases([1, 2])
        + crossover_cases([3, 4], conditions={"cache": "cold"})
        + crossover_cases([5, 6], machine=1)
        + crossover_cases([7], machine=2)
    )
    first = run["run"]["machines"][0]
    run["run"]["machines"] += [
        {**first, "cpu": {**first["cpu"], "model": "Other"}},
        {**first, "host": "twin"},
    ]
    found = json.loads(twinbench.on(run, "report", "--json", "-"))["findings"]
    values = [[point["value"] for point in one["compute"]["points"]] for one in found]
    assert values == [[1, 2, 7], [3, 4], [5, 6]]


def test_too_few_rounds_are_admitted(twinbench):
    assert "fewer than six rounds" in words(twinbench, crossover_cases(rounds=3))


def test_times_that_are_not_numbers_are_left_out(twinbench):
    cases = crossover_cases([1, 2, 3])
    for one in cases[:4]:
        one["seconds"]["compute"] = {"median": "nan", "rounds": ["nan", 0, "-inf"]}
    assert [point["value"] for point in findings(twinbench, cases)[0]["compute"]["points"]] == [
        2,
        3,
    ]
