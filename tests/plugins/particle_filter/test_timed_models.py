"""Several observations, uneven times, covariates and dates, on a model with a Kalman filter."""

import datetime
import json
import math
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")

MODEL = Path(__file__).with_name("two_sensors.cpp")
NAN = math.nan
DAYS = [1, 2, 5, 6, 13, 14, 16, 20, 21, 27]
GAUGE = [NAN, 0.5, 2.25, NAN, 4, NAN, 1.5, -0.5, NAN, -3]
METER = [1, NAN, 1.5, NAN, 2.5, -1, -2, NAN, 0.25, -2]
DATA = {"time": DAYS, "gauge": GAUGE, "meter": METER}
PUSH = {"time": [-2, 10, 30], "push": [0, 1.5, -1]}


def kalman(decay=0.3, start=0, dt=0.4):
    mean, variance, total, means = np.zeros(2), np.diag([1.0, 0]), 0, []
    for before, now, *seen in zip([start, *DAYS], DAYS, GAUGE, METER, strict=False):
        count = math.ceil((now - before) / dt - 1e-6)
        for time in np.linspace(before, now, count, endpoint=False):
            length = (now - before) / count
            step = np.eye(2) - [[decay * length, 0]] * 2
            mean = step @ mean + np.interp(time, PUSH["time"], PUSH["push"]) * length
            variance = step @ variance @ step.T + length
        for sensor, noise in enumerate([1, 4]):
            if not math.isnan(seen[sensor]):
                spread, error = variance[sensor, sensor] + noise, seen[sensor] - mean[sensor]
                total -= (math.log(2 * math.pi * spread) + error**2 / spread) / 2
                gain = variance[sensor] / spread
                mean, variance = mean + gain * error, variance - np.outer(gain, gain) * spread
        means.append(mean.copy())
        mean[1], variance[1], variance[:, 1] = 0, 0, 0
    return total, np.array(means)


@pytest.fixture
def load(tb):
    def load(device="cpu", **given):
        given = {"data": DATA, "covariates": PUSH, "particles": 512} | given
        return tb.load("two_sensors", device, plugins=MODEL, **given)

    return load


@pytest.mark.parametrize("timing", [{}, {"start": -1.5}, {"start": 1, "dt": 0.05}])
def test_it_agrees_with_its_kalman_filter(load, device, timing):
    total, means = kalman(**timing)
    outputs = load(device, particles=200_000, **timing)(seed=1)
    assert outputs["log_likelihood"][0] == pytest.approx(total, abs=0.04)
    assert outputs["means"][0] == pytest.approx(means, abs=0.03)
    assert outputs["running_log_likelihood"][0, -1] == outputs["log_likelihood"][0]


def test_each_parameter_set_has_its_own_filters(load, device):
    decays = [0.1, 0.6, 0.3]
    call = load(device, particles=50_000, filters=2, parameter_sets={"decay": decays})
    for sets in (decays, decays[::-1], decays[:1]):
        expected = np.repeat([kalman(decay)[0] for decay in sets], 2)
        found = call(parameter_sets={"Decay": sets})["log_likelihood"]
        assert found == pytest.approx(expected, abs=0.15)


def test_a_study_passes_with_equal_bits(twinbench, device):
    twinbench.write("data.csv", table(DATA))
    twinbench.write("push.csv", table(PUSH))
    point = {"data": "data.csv", "covariates": "push.csv", "particles": 3000, "trajectories": 3}
    study = {"problem": "two_sensors", "implementations": ["reference", device]}
    spec = json.dumps({"studies": study | {"parameters": point}})
    cases = twinbench.cases(spec, "--check-only", "--plugin-path", MODEL)
    assert [case["status"] for case in cases] == ["passed"] * 2
    assert cases[0]["digest"] == cases[1]["digest"]


def table(columns, dates=None, separator=",", missing="", heading="date", order=1):
    def cell(name, value):
        if name == "time" and dates:
            return (datetime.date(2025, 12, 20) + datetime.timedelta(value)).strftime(dates)
        text = missing if math.isnan(value) else str(value)
        return text.replace(".", ",") if separator == ";" else text

    names = [heading if name == "time" and dates else name for name in columns]
    rows = [list(map(cell, columns, row)) for row in zip(*columns.values(), strict=True)]
    return "".join(separator.join(row) + "\n" for row in [names, *rows[::order]])


def as_r_writes(text):
    return "".join(f'"{row or ""}",{line}\n' for row, line in enumerate(text.splitlines()))


@pytest.mark.parametrize(
    "save",
    [
        lambda data: table(data, "%Y-%m-%d"),
        lambda data: as_r_writes(table(data, "%Y-%m-%d", missing="NA")),
        lambda data: "\ufeff" + table(data, "%d.%m.%Y", ";", heading="Datum").replace("\n", "\r\n"),
        lambda data: "Readings\n\n" + table(data, "%m/%d/%Y", heading="Day").upper() + ",,\n",
        lambda data: table(data, "%d %b %Y", "\t", order=-1),
        lambda data: table(data, "%Y-%m-%d 00:00:00", heading="time"),
        lambda data: table(data, "%Y%m%d"),
    ],
)
def test_dates_as_people_save_them_give_a_clean_files_result(load, twinbench, save):
    twinbench.write("data.csv", save(DATA))
    twinbench.write("push.csv", save(PUSH))
    dated = load(data="data.csv", covariates="push.csv", start="2025-12-19")()
    assert dated["log_likelihood"] == pytest.approx(load(start=-1)()["log_likelihood"], abs=1e-4)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"start": -3}, "covariates span the times -2 to 30, but the filter starts at -3"),
        ({"covariates": {"time": [0, 20], "push": [0, 0]}}, "ends at 27"),
        ({"covariates": {"time": [0, 30], "push": [0, NAN]}}, "push is missing"),
        ({"covariates": {"time": [0, 30], "pull": [0, 0]}}, "push"),
        ({"data": {"time": DAYS, "gauge": GAUGE}}, "meter"),
        ({"data": DATA | {"time": [1, *DAYS[:-1]]}}, "one row for each time"),
        ({"data": DATA | {"time": [NAN, *DAYS[1:]]}}, "line 2: this row"),
        ({"data": DATA | {"time": [f"{day}/1/2026" for day in range(1, 11)]}}, "day or the month"),
        ({"start": 2}, "after the first observation"),
        ({"start": "soon"}, "a number, or a date"),
        ({"dt": 1e-9}, "substeps"),
        ({"parameter_sets": {"decay": [0.5, 2]}}, "decay must be from 0 to 1"),
        ({"parameter_sets": {"rate": [1]}}, "choose from decay"),
    ],
)
def test_bad_input_is_refused_with_its_cause(load, tb, given, cause):
    with pytest.raises(tb.InputError, match=cause):
        load(**given)()
