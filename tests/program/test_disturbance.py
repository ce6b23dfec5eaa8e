"""Rounds that something else disturbed decide nothing."""

import json
import sqlite3
from contextlib import closing

import pytest
from program import echo_spec

BUSY = "something else was using the CPU"


@pytest.fixture
def night(twinbench):
    """Makes a run's record with these times, whose first rounds are flagged and much slower."""
    twinbench.write("s.yaml", echo_spec(lengths="1"))
    template = twinbench("run", "s.yaml", "--store", "template.db", "--json", "-")
    count = 0

    def make(seconds=1.0, flagged=0, slowdown=1.0, kind="busy_cpu"):
        nonlocal count
        count += 1
        run = json.loads(template)
        run["run"] |= {
            "id": f"night{count}",
            "commit": f"c{count}",
            "started": f"2026-{1 + count // 28:02}-{1 + count % 28:02}T02:00:00Z",
        }
        rounds = [
            seconds * (1 + 0.001 * index) * (slowdown if index < flagged else 1)
            for index in range(10)
        ]
        timing = {"median": sorted(rounds)[5], "rounds": rounds}
        run["cases"][0]["seconds"] |= {"compute": timing, "total": timing}
        flags = [{"kind": kind, "detail": BUSY, "rounds": list(range(flagged))}]
        run["cases"][0]["flags"] = flags if flagged else []
        twinbench.write(f"{count}.json", json.dumps(run))
        return f"{count}.json"

    return make


def add_nights(twinbench, night, count, **how):
    twinbench("import", *[night(**how) for _ in range(count)])


def test_compare_cannot_tell_where_most_rounds_are_flagged(twinbench, night):
    quiet, busy = night(), night(flagged=10, slowdown=88)
    for pair in ((quiet, busy), (busy, quiet), (night(flagged=10), busy)):
        (case,) = twinbench.json("compare", *pair, code=3)["cases"]
        assert (case["verdict"], case["ratio"]) == ("disturbed", None)
        assert BUSY in case["reason"]


def test_compare_decides_by_the_quiet_rounds_where_most_are(twinbench, night):
    verdict = twinbench.json("compare", night(), night(flagged=4, slowdown=88))["cases"][0]
    assert verdict["verdict"] == "same"
    slower = twinbench.json("compare", night(), night(1.2, flagged=4, slowdown=88), code=1)
    assert slower["cases"][0]["ratio"]["median"] == pytest.approx(1.2, rel=0.01)


def test_busy_nights_blame_no_commit_and_hide_no_slowdown(twinbench, night):
    add_nights(twinbench, night, 10)
    add_nights(twinbench, night, 12, flagged=8, slowdown=2)
    (series,) = twinbench.json("check", "--allow-new", code=3)["series"]
    assert (series["standing"], series["changes"], series["points"]) == ("disturbed", [], 10)
    assert "cannot tell" in series["detail"]
    assert [point["flags"] for point in series["disturbed"]] == [["busy_cpu"]] * 12
    add_nights(twinbench, night, 1)
    assert twinbench.json("check")["series"][0]["standing"] == "steady"
    add_nights(twinbench, night, 3, seconds=1.1)
    add_nights(twinbench, night, 1, flagged=8, slowdown=2)
    assert twinbench.json("check", code=1)["series"][0]["slowdown"]["commit"] == "c24"


def test_a_series_that_is_always_flagged_alike_decides(twinbench, night):
    add_nights(twinbench, night, 10, flagged=10, slowdown=2)
    add_nights(twinbench, night, 5)  # a quiet week sets no standard for the busy ones
    add_nights(twinbench, night, 5, flagged=10, slowdown=2)
    assert twinbench.json("check")["series"][0]["standing"] == "steady"
    add_nights(twinbench, night, 1, flagged=10, slowdown=3, kind="throttled")
    assert "throttled" in twinbench.json("check", code=3)["series"][0]["detail"]
    add_nights(twinbench, night, 3, flagged=10, slowdown=2.2)
    assert twinbench.json("check", code=1)["series"][0]["standing"] == "slower"


def test_a_store_of_schema_2_gains_the_flags_of_its_runs(twinbench, night):
    add_nights(twinbench, night, 9)
    add_nights(twinbench, night, 3, flagged=10, slowdown=2)
    expected = twinbench.json("history", "--values")
    with closing(sqlite3.connect(twinbench.store)) as store:
        for column in ("flags", "device", "paired"):
            store.execute(f"ALTER TABLE observations DROP COLUMN {column}")
        store.execute("ALTER TABLE occasions DROP COLUMN dirty")
        store.execute("DROP TABLE repositories")
        store.execute("PRAGMA user_version = 2")
    assert twinbench.json("history", "--values") == expected
    assert twinbench.query("PRAGMA user_version") == [(2,)]
    twinbench("import", "1.json")
    assert twinbench.query("PRAGMA user_version") == [(3,)]
    assert twinbench.json("history", "--values") == expected


@pytest.mark.parametrize(
    "form", ["csv", "json", "markdown", "latex", "junit", "gbench", "bmf", "github"]
)
def test_every_export_keeps_the_flag(twinbench, night, form):
    def exported(run):
        return twinbench("export", run, "--format", form).replace("\\_", "_")

    assert "busy_cpu" in exported(night(flagged=3))
    assert "busy_cpu" not in exported(night())


def test_the_flag_survives_google_benchmarks_format(twinbench, night):
    for flagged in [0] * 8 + [10] * 3:
        run = night(flagged=flagged, slowdown=2)
        twinbench("export", run, "--format", "gbench", "-o", "exported.json")
        twinbench("import", "exported.json")
    assert twinbench.json("check", code=3)["series"][0]["standing"] == "disturbed"
