"""Each export, read by a parser of its format."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from planted import HOSTILE, case, crossover_cases, hostile_run, run_of

COMPARE = Path("/usr/share/benchmark/compare.py")


def export(twinbench, run, name, *more):
    return twinbench.on(run, "export", "--format", name, *more)


def strict_json(text):
    def refuse(constant):
        raise ValueError(constant)

    return json.loads(text, parse_constant=refuse)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def mixed_run():
    verdicts = ("passed", "wrong", "failed", "skipped", "unconverged")
    cases = [
        case(status, {"size": 1}, 2e-6, transfer=1e-6, noise=0, status=status)
        for status in verdicts
    ]
    cases[2]["seconds"] = cases[3]["seconds"] = None
    return run_of(cases)


@pytest.mark.parametrize("name", ["json", "gbench", "bmf", "github"])
def test_json_is_strict_where_metrics_and_work_are_not_finite(twinbench, name):
    text = export(twinbench, hostile_run(), name)
    assert strict_json(text)
    assert name == "json" or "null" not in text


def test_the_reports_json_is_strict_too(twinbench):
    assert strict_json(twinbench.on(hostile_run(), "report", "--json", "-"))["findings"]


def test_trackers_get_nanoseconds_of_the_cases_that_passed(twinbench):
    name = "planted/passed/size=1"
    latency = {"value": 2000, "lower_value": 2000, "upper_value": 2000}
    assert strict_json(export(twinbench, mixed_run(), "bmf")) == {
        name: {"latency": pytest.approx(latency)}
    }
    (row,) = strict_json(export(twinbench, mixed_run(), "github", "--time", "total"))
    assert (row["name"], row["unit"], row["value"]) == (name, "ns", pytest.approx(3000))
    gbench = strict_json(export(twinbench, mixed_run(), "gbench"))
    assert gbench["context"]["caches"] == []
    assert [row["real_time"] for row in gbench["benchmarks"]] == pytest.approx([2000] * 10)


def test_trackers_get_distinct_names_that_fit(twinbench):
    cases = [
        case("cpu", {"label": "é" * 600 + end}, 1, seed=seed) for end in "ab" for seed in (1, 2)
    ]
    names = strict_json(export(twinbench, run_of([*cases, cases[0]]), "bmf"))
    assert len(names) == 5
    assert max(len(name.encode()) for name in names) <= 1024


@pytest.mark.skipif(not COMPARE.exists(), reason="libbenchmark-tools is not installed")
def test_google_benchmarks_compare_finds_a_planted_slowdown(twinbench):
    pytest.importorskip("scipy")
    for file, slowdown in (("old.json", 1), ("new.json", 1.25)):
        cases = [case("cpu", {"size": 1}, 1e-3 * slowdown), case("cpu", {"size": 2}, 1e-3)]
        export(twinbench, run_of(cases), "gbench", "-o", file)
    command = [sys.executable, COMPARE, "-d", "diff.json", "benchmarks", "old.json", "new.json"]
    subprocess.run(command, cwd=twinbench.folder, check=True)
    changes = {row["name"]: row for row in json.loads((twinbench.folder / "diff.json").read_text())}
    slower = changes["planted/cpu/size=1"]
    assert [one["time"] for one in slower["measurements"]] == pytest.approx([0.25] * 10)
    assert slower["utest"]["time_pvalue"] < 0.001
    assert changes["planted/cpu/size=2"]["utest"]["time_pvalue"] > 0.5


def test_csv_has_a_row_a_round_and_a_column_a_parameter(twinbench):
    flags = [{"kind": "throttled", "detail": "", "rounds": [1]}]
    timed = case(
        "cpu", {"size": 8, "round": -1.5}, 1e-3, settings={"threads": 2}, rounds=3, flags=flags
    )
    rows = rows_of(export(twinbench, run_of([timed, *mixed_run()["cases"][2:4]]), "csv"))
    assert [float(row["compute_seconds"]) for row in rows[:3]] == timed["seconds"]["compute"][
        "rounds"
    ]
    assert [row["flags"] for row in rows[:3]] == ["", "throttled", ""]
    assert [rows[1][key] for key in ("size", "threads", "round", "round.given")] == [
        "8",
        "2",
        "1",
        "-1.5",
    ]
    assert [(row["status"], row["round"]) for row in rows[3:]] == [("failed", ""), ("skipped", "")]


def test_csv_of_metrics_has_a_row_for_each_metric_and_batch_value(twinbench):
    batch = {"vary": "rate", "values": [0.5, 2]}
    metrics = {"mean": [7, "nan"], "steps": 3, "trace": [1, 2, 3]}
    run = run_of([case("cpu", {}, 1, defaults=batch, metrics=metrics)])
    rows = rows_of(export(twinbench, run, "csv", "--rows", "metrics"))
    assert [(row["metric"], row["index"], row["batch_value"], row["value"]) for row in rows] == [
        ("mean", "0", "0.5", "7"),
        ("mean", "1", "2", "nan"),
        ("steps", "", "", "3"),
        ("trace", "0", "", "1"),
        ("trace", "1", "", "2"),
        ("trace", "2", "", "3"),
    ]


@pytest.mark.parametrize("rows", ["rounds", "metrics"])
def test_no_cell_of_a_csv_is_a_formula(twinbench, rows):
    table = list(csv.reader(io.StringIO(export(twinbench, hostile_run(), "csv", "--rows", rows))))
    cells = {cell for row in table for cell in row}
    assert len({len(row) for row in table}) == 1
    assert {"'=1+1", "</script><b>", "a_b & 50%"} <= cells
    assert {cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))} <= {"-inf"}


def test_junit_counts_each_verdict_and_a_run_that_was_cut_short(twinbench):
    run = mixed_run()
    suite = ElementTree.fromstring(export(twinbench, run, "junit"))[0]
    assert [[child.tag for child in test] for test in suite] == [
        [],
        ["failure"],
        ["error"],
        ["skipped"],
        ["skipped"],
    ]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == [
        "5",
        "1",
        "1",
        "2",
    ]
    run["run"]["complete"] = False
    assert ElementTree.fromstring(export(twinbench, run, "junit")).get("errors") == "2"


def test_names_stay_text_in_junit(twinbench):
    suites = ElementTree.fromstring(export(twinbench, hostile_run(), "junit"))
    assert set(HOSTILE[:3]) <= {failure.text for failure in suites.iter("failure")}


def test_names_stay_text_in_the_figures_and_out_of_their_paths(twinbench):
    written = json.loads(
        twinbench.on(hostile_run(), "report", "--figures", "charts", "--json", "-")
    )
    files = sorted((twinbench.folder / "charts").iterdir())
    assert files == sorted(twinbench.folder / path for path in written["figures"])
    assert {file.name.split("-")[0] for file in files} == {
        "time",
        "throughput",
        "speedup",
        "threads",
        "split",
        "batch",
    }
    elements = [one for file in files for one in ElementTree.parse(file).iter()]
    assert {one.tag.split("}")[1] for one in elements} == {
        "svg",
        "rect",
        "text",
        "polyline",
        "path",
        "title",
    }
    assert set(HOSTILE[:3]) <= {one.text for one in elements}
    assert not any(
        re.search("nan|inf", one.get(key, ""))
        for one in elements
        for key in ("d", "points", "x", "y")
    )


def test_names_stay_text_in_latex(twinbench):
    lines = export(twinbench, hostile_run(), "latex").splitlines()
    body = "\n".join(lines[1:])
    assert r"a\_b \& 50\%" in body
    assert r"\textless{}/script\textgreater{}" in body
    assert not re.search(r"(?<!\\)[%_#$^~<>]", body)
    assert len({len(re.split(r"(?<!\\)&", line)) for line in lines if " & " in line}) == 1


def test_names_stay_text_in_markdown(twinbench):
    text = export(twinbench, hostile_run(), "markdown")
    assert "<" not in text
    assert r"a\_b &amp; 50%" in text
    rows = [line for line in text.splitlines() if line.startswith("|")]
    assert len({re.sub(r"\\.", "", row).count("|") for row in rows}) == 1
    assert "the GPU takes the lead between size=10000 and 100000" in text


def test_markdown_notifies_nobody_and_links_nothing(twinbench):
    run = run_of(crossover_cases([1]))
    run["run"]["name"] = run["cases"][0]["implementation"] = "@team #12 https://example.org"
    text = export(twinbench, run, "markdown")
    assert not re.search(r"@team|#12|https://", text)
    assert "@team \\#12 https://example.org" in text.replace("&#8288;", "")


def test_names_stay_text_in_the_terminal(twinbench):
    text = twinbench.on(hostile_run(), "show")
    assert "\x1b" not in text
    assert all(name in text for name in HOSTILE[:3])


@pytest.mark.parametrize("name", ["csv", "markdown", "latex", "junit", "gbench", "bmf", "github"])
def test_a_run_without_cases_is_exported(twinbench, name):
    assert export(twinbench, run_of([], machines=[]), name).endswith("\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["export"], "--format is missing"),
        (["export", "--format", "cvs"], "csv"),
        (["export", "--format", "junit", "--rows", "metrics"], "--rows is for csv"),
        (["export", "--format", "bmf", "--time", "all"], "compute, total or device"),
        (["export", "--format", "csv", "-o", "./run.json"], "would overwrite"),
        (["report", "-o", "run.json"], "would overwrite"),
    ],
)
def test_a_bad_option_is_refused(twinbench, words, message):
    assert message in twinbench.on(run_of(crossover_cases([1])), *words, code=2)
