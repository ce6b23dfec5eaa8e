"""Dividing a study, and joining it again."""

import json

import pytest
from program import echo_spec, outcomes

LENGTHS = "[1, 2, 3, 4, 5, 6, 7]"


def run_shards(twinbench, count, *more):
    twinbench.write("spec.yaml", echo_spec("good, slow", LENGTHS))
    for index in range(1, count + 1):
        twinbench(
            "run", "spec.yaml", "--shard", f"{index}/{count}", "--json", f"{index}.json", *more
        )


def edit(twinbench, name, change):
    run = json.loads((twinbench.folder / name).read_text())
    change(run)
    twinbench.write(name, json.dumps(run))


def test_shards_take_whole_points_evenly_whatever_the_specs_order(twinbench):
    def shares(lengths):
        twinbench.write("spec.yaml", echo_spec("good, slow", lengths))
        return [
            sorted(twinbench("run", "spec.yaml", "--dry-run", "--shard", f"{index}/3").split())
            for index in (1, 2, 3)
        ]

    expected = [
        [f"echo/{name}/length={length}" for name in ("good", "slow") for length in lengths]
        for lengths in ((1, 4, 7), (2, 5), (3, 6))
    ]
    assert shares(LENGTHS) == shares("[7, 3, 1, 2, 6, 5, 4]") == expected


@pytest.mark.parametrize("shard", ["0/4", "5/4", "1", "1/0", "a/b", "1/2/3", "-1/2", "1/10001"])
def test_a_bad_shard_is_refused(twinbench, shard):
    assert "I from 1 to N" in twinbench("run", "spec.yaml", f"--shard={shard}", code=2)


def test_shards_join_into_the_run_that_one_process_gives(twinbench):
    run_shards(twinbench, 3)
    assert "is shard 2 of 3" in twinbench("show", "2.json")
    assert twinbench.json("history")["series"] == []
    twinbench("import", "1.json", "2.json", "3.json")
    assert twinbench.query("SELECT complete FROM runs") == [(1,)]
    twinbench.store.unlink()
    edit(twinbench, "2.json", lambda run: run["run"]["machines"][0].update(host="another"))
    for _ in range(2):
        twinbench("import", "3.json", "1.json", "2.json")
        assert twinbench.query("SELECT complete FROM runs") == [(1,)]
    joined = twinbench.json("show")
    assert outcomes(joined) == outcomes(twinbench.json("run", "spec.yaml", "--store", "other.db"))
    hosts = [joined["run"]["machines"][case["machine"]]["host"] for case in joined["cases"]]
    assert [host == "another" for host in hosts[::2]] == [length % 3 == 2 for length in range(1, 8)]
    assert {series["points"] for series in twinbench.json("history")["series"]} == {1}


def test_missing_and_unfinished_shards_are_named_and_can_be_added_later(twinbench):
    run_shards(twinbench, 4, "--store", "elsewhere.db")
    twinbench.write("part.json", (twinbench.folder / "3.json").read_text())
    edit(
        twinbench,
        "part.json",
        lambda run: (run["run"].update(complete=False), run.update(cases=run["cases"][:2])),
    )
    assert "missing shards 1,3-4 of 4" in twinbench("import", "2.json", "part.json")
    assert "missing shards 1,3-4 of 4" in twinbench("runs")
    assert len(twinbench.json("show")["cases"]) == 6
    assert "joined from shards" in twinbench("run", "spec.yaml", "--resume", "latest", code=2)
    assert twinbench.json("import", "1.json", "3.json")["joined"][0]["missing"] == [4]
    assert "missing" not in twinbench("import", "4.json")
    assert twinbench.query("SELECT complete, (SELECT count(*) FROM cases) FROM runs") == [(1, 14)]


def test_more_shards_than_points_is_no_error(twinbench):
    run_shards(twinbench, 8, "--check-only")
    twinbench("import", *(f"{index}.json" for index in range(1, 9)))
    assert twinbench.json("show")["run"]["complete"]


def test_shards_of_different_studies_are_not_joined(twinbench):
    run_shards(twinbench, 2, "--store", "elsewhere.db")
    twinbench(
        "run", "spec.yaml", "--shard", "2/2", "--json", "again.json", "--store", "elsewhere.db"
    )
    assert "given twice" in twinbench("import", "1.json", "2.json", "again.json", code=2)
    edit(twinbench, "again.json", lambda run: run["run"].update(spec="other"))
    assert "differ in the spec" in twinbench("import", "1.json", "again.json", code=2)
    assert twinbench.query("SELECT id FROM runs") == []
