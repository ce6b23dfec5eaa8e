"""The example's curve fit: a cost, data from a file, and genes of very different widths."""

import subprocess
import sys

import numpy as np
import pytest
from program import CHECKOUT

EXAMPLE = CHECKOUT / "examples/own_objective"
PLUGIN = EXAMPLE / "growth.cpp"
COUNTS = EXAMPLE / "counts.csv"


@pytest.fixture(scope="module")
def least_cost():
    optimize = pytest.importorskip("scipy.optimize")
    day, count, error = np.loadtxt(COUNTS, delimiter=",", skiprows=1).T

    def misfits(genes):
        return (genes[0] / (1 + np.exp(genes[1] * (genes[2] - day))) - count) / error

    return 2 * optimize.least_squares(misfits, [1e5, 0.2, 30], x_scale="jac").cost


@pytest.mark.parametrize(("method", "fewest"), [("genetic", 90), ("differential_evolution", 99)])
def test_the_defaults_find_the_least_cost(tb, device, least_cost, method, fewest):
    fit = tb.load("growth", device, plugins=[PLUGIN], data=COUNTS, method=method, runs=100)
    costs = np.asarray(fit(seed=1)["best_cost"])
    assert costs.min() > least_cost * (1 - 1e-6)
    print(f"{np.sum(costs <= 1.01 * least_cost)} of 100 are within 1% of {least_cost:.3f}")
    assert np.sum(costs <= 1.01 * least_cost) >= fewest


def test_a_study_stops_at_a_cost_or_when_it_stalls(twinbench, device, least_cost):
    twinbench.write(
        "s.yaml",
        f"""
        measure: {{rounds: 2, min_time: 1ms}}
        studies:
          problem: growth
          implementations: [reference, {device}]
          parameters: {{data: {COUNTS}, method: differential_evolution, runs: 3,
                       keep_populations: true}}
          points: [{{target_cost: {2 * least_cost}}}, {{patience: 10}}]
        """,
    )
    cases = twinbench.json("run", "s.yaml", "--plugin-path", PLUGIN)["cases"]
    assert [case["status"] for case in cases] == ["passed"] * 4
    to_cost, stalled = (case["metrics"] for case in cases[::2])
    assert least_cost < to_cost["best_cost"] <= 2 * least_cost
    assert (to_cost["runs_at_target"], to_cost["share_at_target"]) == (3, 1)
    assert to_cost["cost_so_far"][0] > to_cost["cost_so_far"][-1] == to_cost["best_cost"]
    assert 10 <= stalled["generations"] < 500
    report = twinbench("report", "-o", "-")
    assert "Best cost against evaluations" in report
    targets = report.split('id="targets-table"')[1].split("</table>")[0]
    assert targets.count(">100%<") == 2


def test_a_file_without_a_column_is_refused(twinbench):
    twinbench.write("few.csv", "day,count\n1,2\n")
    twinbench.write("s.yaml", "studies: {problem: growth, parameters: {data: few.csv}}")
    twinbench("run", "s.yaml", "--plugin-path", PLUGIN, code=2)
    assert "error" in twinbench.messages
    assert "few.csv" in twinbench.messages


@pytest.mark.usefixtures("tb")
def test_the_script_prints_the_fit(least_cost):
    text = subprocess.run(
        [sys.executable, EXAMPLE / "fit_growth.py"], capture_output=True, text=True, check=True
    )
    assert f"chi squared {least_cost:.3f}" in text.stdout
