"""Histories as other tools and spreadsheets write them."""

import json
import os
import shutil
from datetime import datetime

import pytest
from program import CHECKOUT, echo_spec

SAMPLES = CHECKOUT / "tests/harness/fixtures"
DAYS = [datetime(2026, 3, day, 2) for day in range(1, 21)]


def history(twinbench, *words):
    return twinbench.json("history", "--values", *words)["series"]


def assert_doubles_on_the_15th(twinbench, header, row, ratio=2):
    twinbench.write("a.csv", "\n".join([header, *(row(day, day.day >= 15) for day in DAYS)]))
    twinbench("import", "a.csv")
    [series] = twinbench.json("check", code=1)["series"]
    assert series["slowdown"]["time"] == "2026-03-15T02:00:00Z"
    assert series["slowdown"]["ratio"] == pytest.approx(ratio)


@pytest.mark.parametrize(
    ("before", "after", "ratio"),
    [
        ("800,ops/s", "400,ops/s", 0.5),
        ("1.6,GB/s", "800,MB/s", 0.5),
        ("1,GiB/s", "512,MiB/sec", 0.5),
        ("1.6,TFLOPS", "800,GFLOP/s", 0.5),
        ("2,kHz", "1000,Hz", 0.5),
        ("2,items per second", "60,items/min", 0.5),
        ("900,us/op", "1.8,ms/op", 2),
        ("900,ns/iter", "1.8,µs", 2),
        ("45,s", "1.5,min", 2),
        ("600,kB", "1.2,MB", 2),
    ],
)
def test_rates_and_changes_of_unit(twinbench, before, after, ratio):
    assert_doubles_on_the_15th(
        twinbench,
        "time,name,value,unit",
        lambda day, slow: f"{day},a,{after if slow else before}",
        ratio,
    )


@pytest.mark.parametrize(
    "spelling",
    [
        "%-m/%-d/%Y %-H:%M",
        "%d/%m/%Y %H:%M",
        "%-m/%-d/%y %-I:%M %p",
        "%d.%m.%y %H:%M",
        "%-d-%b-%y %H:%M",
        '"%B %-d, %Y %H:%M"',
        "%Y%m%d%H",
        "%Y%m%d%H%M",
        "%Y%m%d%H%M%S",
        "%Y%m%d_%H%M%S",
    ],
)
def test_spellings_of_a_time(twinbench, spelling):
    assert_doubles_on_the_15th(
        twinbench, "time,name,value", lambda day, slow: f"{day:{spelling}},a,{1 + slow}"
    )


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date,Benchmark,Result,Units", "{day},a,{value},{unit}"),
        ("timestamp,test,value,measured in", "{day},a,{value},{unit}"),
        ("date,time,name,value,unit", "{day:%F},{day:%T},a,{value},{unit}"),
        ("date,name,Time (ms)", "{day},a,{milliseconds}"),
        ("date,name,time_ms", "{day},a,{milliseconds}"),
        ("date,name,time", "{serial},a,{milliseconds}"),
    ],
)
def test_other_headers(twinbench, header, row):
    assert_doubles_on_the_15th(
        twinbench,
        header,
        lambda day, slow: row.format(
            day=day,
            serial=(day - datetime(1899, 12, 30)).total_seconds() / 86400,
            value=1.8 if slow else 900,
            unit="s" if slow else "ms",
            milliseconds=1800 if slow else 900,
        ),
    )


def test_a_missing_value_is_passed_over_and_counted(twinbench):
    twinbench.write("a.csv", "time,name,value\n2026-03-01,a,1\n2026-03-02,a,\n2026-03-03,a,NA\n")
    assert "passed over 2 rows without a value" in twinbench("import", "a.csv")
    assert history(twinbench)[0]["points"] == 1


@pytest.mark.parametrize("text", ["Dear all,\nno news.\n", '{"a": 1}', "[1]", "\0\1", "a,b\n1,2\n"])
def test_a_file_of_no_known_kind_gets_the_list_of_kinds(twinbench, text):
    twinbench.write("odd", text)
    message = twinbench("import", "odd", code=2)
    assert all(kind in message for kind in ("nvbench", "pytest-benchmark", "hyperfine", "CSV"))
    assert not twinbench.store.exists()


def test_two_benchmarks_of_one_name_stay_apart(twinbench):
    rows = [
        {"name": "sort", "family_index": family, "run_type": "iteration", "real_time": time}
        for family, time in ((3, 1e9), (3, 1e9), (7, 5e9))
    ]
    twinbench.write("a.json", json.dumps({"context": {"date": "2026-03-01"}, "benchmarks": rows}))
    twinbench("import", "a.json")
    found = {series["name"]: series["values"][0]["value"] for series in history(twinbench)}
    assert found == {"sort": 1, "sort #2": 5}


def test_hyperfine_is_dated_by_option_name_or_file_and_known_by_its_content(twinbench):
    results = json.loads((SAMPLES / "hyperfine.json").read_text())["results"]
    for name in ("run-2026-03-01.json", "plain.json", "copy.json"):
        shutil.copy(SAMPLES / "hyperfine.json", twinbench.folder / name)
    os.utime(twinbench.folder / "plain.json", (1772582400, 1772582400))
    twinbench("import", "run-2026-03-01.json", "plain.json", "copy.json")
    twinbench("import", "plain.json", "--date", "2026-03-02")
    failing, short, _ = history(twinbench)
    assert "code 4" in failing["detail"]
    assert [(point["time"][:10], point["value"]) for point in short["values"]] == [
        (f"2026-03-0{day}", results[0]["median"]) for day in (1, 2, 4)
    ]


def test_pytest_benchmark(twinbench):
    written = json.loads((SAMPLES / "pytest_benchmark.json").read_text())
    twinbench("import", SAMPLES / "pytest_benchmark.json")
    assert {series["name"]: series["values"][0]["value"] for series in history(twinbench)} == {
        one["fullname"]: one["stats"]["median"] for one in written["benchmarks"]
    }


def test_nvbench_has_a_series_for_each_state_and_gpu(twinbench):
    def state(device, seconds):
        data = [{"name": "value", "type": "float64", "value": seconds}]
        summaries = [{"tag": "nv/cold/time/gpu/mean", "data": data}]
        return {"name": f"Device={device} N=2^8", "device": device, "summaries": summaries}

    devices = [{"id": id_, "name": f"G{id_}", "number_of_sms": 8} for id_ in (0, 1)]
    benchmarks = [{"name": "copy", "states": [state(0, "0.25"), state(1, "5e-1")]}]
    twinbench.write("a.json", json.dumps({"devices": devices, "benchmarks": benchmarks}))
    twinbench("import", "a.json")
    assert [(s["name"], s["machine"], s["values"][0]["value"]) for s in history(twinbench)] == [
        ("copy/N=2^8", "G0 (8 SMs)", 0.25),
        ("copy/N=2^8", "G1 (8 SMs)", 0.5),
    ]


def test_nvbenchs_own_example(twinbench, public_data):
    twinbench("import", public_data / "history/nvbench.json")
    found = {(series["name"], series["machine"]): series for series in history(twinbench)}
    assert len(found) == 126
    copy = found["copy_sweep_grid_shape/BlockSize=2^6 NumBlocks=2^6", "Quadro GV100 (80 SMs)"]
    assert copy["values"][0]["value"] == pytest.approx(0.006485689823444072)


def test_another_store_is_imported_whole_and_once(twinbench):
    twinbench.cases(echo_spec(), "--store", "other.db")
    twinbench.write("a.csv", "time,name,value,better\n2026-03-01,score,7,higher\n")
    twinbench("import", "a.csv", "--store", "other.db")
    counts = [twinbench.json("import", "other.db")["files"][0]["added"] for _ in range(2)]
    assert counts == [5, 0]
    assert history(twinbench) == history(twinbench, "--store", "other.db")
    assert twinbench.json("show") == twinbench.json("show", "--store", "other.db")
    assert "the store itself" in twinbench("import", twinbench.store, code=2)
