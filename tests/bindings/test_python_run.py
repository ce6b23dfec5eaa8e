"""`run` and `tune`, from a script or a notebook."""

import html
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from languages import GRID, np, output_of
from program import echo_spec, eventually, is_alive

QUICK = {"rounds": 2, "min_time": 0}


def test_a_run_gives_its_cases_a_frame_and_the_report(twinbench, tb, capsys):
    pytest.importorskip("pandas")
    twinbench.write("study.yaml", echo_spec("good, off_by_one", "[1, 2]", name="<b>"))
    run = tb.run("study.yaml", overrides={"seed": 5})
    assert "[2/2]" in capsys.readouterr().err
    assert not run.passed
    assert run.cases == twinbench.json("show")["cases"]
    frame = run.to_frame()
    assert frame[["length", "status", "seed"]].to_numpy().tolist()[:2] == [
        [1, "passed", 5],
        [1, "wrong", 5],
    ]
    assert frame["compute_seconds"][0] == run.cases[0]["seconds"]["compute"]["median"]
    assert frame["odd"][0][1] == np.inf
    assert "off_by_one" in repr(run)
    assert "&lt;b&gt;" in html.unescape(run._repr_html_())


def test_a_dict_is_a_spec_whose_paths_start_here(tb):
    np.save("rates é.npy", np.ones(1000))
    study = {
        "problem": "poisson",
        "implementations": "cpu",
        "parameters": {"rates": Path("rates é.npy")},
    }
    run = tb.run({"seed": np.arange(2), "studies": study}, check_only=True)
    assert [case["parameters"]["rates"] for case in run.cases] == ["rates é.npy"] * 2
    with pytest.raises(tb.InputError, match="there is no problem 'poison'; did you mean"):
        tb.run({"studies": {"problem": "poison"}})


def test_functions_of_a_script_need_no_file(twinbench):
    script = """
scale = 1

@tb.implementation("grid")
def mine(call):
    return {"y": scale * plain(call)["y"]}

for scale in (1, 1.02):
    print(tb.run({"studies": {"problem": "grid"}}, check_only=True).cases[1]["status"])
print(tb.load("grid", "mine")(x=np.ones((2, 3)))["y"][0, 0])
"""
    assert output_of(sys.executable, "-c", GRID + script).split() == ["passed", "wrong", "1.02"]


def test_a_file_that_is_imported_and_named_counts_once(twinbench):
    twinbench.write("grid.py", GRID)
    script = """
import grid, twinbench as tb
for plugins in ([], ["grid.py"]):
    print(tb.run({"studies": {"problem": "grid"}}, plugins=plugins, check_only=True).passed)
"""
    assert output_of(sys.executable, "-c", script).split() == ["True", "True"]


def test_tune_names_the_best(tb):
    @tb.implementation("echo", settings={"step": 0})
    def shifted(call):
        return {"copy": call.inputs["values"] + call.settings["step"] - 2}

    study = {"problem": "echo", "implementations": "shifted", "settings": {"step": range(4)}}
    assert tb.tune({"measure": QUICK, "studies": study})["best"][0]["settings"] == {"step": 2}


def test_an_interrupt_stops_the_run_and_keeps_what_has_finished(twinbench):
    twinbench.write("study.yaml", echo_spec("held"))
    twinbench.write("hold", "")
    script = """
import signal, twinbench as tb
signal.signal(signal.SIGINT, signal.default_int_handler)
tb.run("study.yaml")
"""
    python = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)
    worker = eventually(lambda: Path("worker.pid").exists() and Path("worker.pid").read_text())
    python.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in python.communicate(timeout=60)[1]
    assert not is_alive(int(worker))
    assert len(twinbench.json("show")["cases"]) == 2
