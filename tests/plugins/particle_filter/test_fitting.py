"""The examples of fitting and of tau-leaping."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import CHECKOUT


def assert_recovers_the_truth(*words):
    text = subprocess.run(words, capture_output=True, text=True, check=False)
    assert text.returncode == 0, text.stderr
    for line, truth in zip(text.stdout.splitlines(), (0.45, 0.18), strict=True):
        low, high = (float(line.split()[place].rstrip(";")) for place in (4, 6))
        assert truth / 2 < low < truth < high < truth * 1.5


def test_python_fits_the_outbreak(twinbench, device):
    pytest.importorskip("matplotlib")
    assert_recovers_the_truth(sys.executable, CHECKOUT / "examples/fitting/fit.py", device)
    assert (twinbench.folder / "posterior.png").stat().st_size > 10_000


@pytest.mark.skipif(not shutil.which("R"), reason="R is not installed")
def test_r_fits_the_outbreak(twinbench, monkeypatch):
    shutil.copytree(CHECKOUT / "bindings/r", "package")
    shutil.copy(CHECKOUT / "examples/fitting/outbreak.cpp", ".")
    monkeypatch.setenv("R_LIBS", str(Path.cwd()))
    subprocess.run(["R", "CMD", "INSTALL", "--library=.", "package"], check=True)
    assert_recovers_the_truth("Rscript", CHECKOUT / "examples/fitting/fit.R")
    assert (twinbench.folder / "posterior.pdf").stat().st_size > 10_000


def test_tau_leaping_has_the_exact_mean(tb, twinbench, device):
    folder = CHECKOUT / "examples/tau_leaping"
    words = [folder / "experiment.yaml", "--plugin-path", folder / "gene.cpp", "--check-only"]
    (case,) = twinbench.json("run", *words, "--only", f"*/{device}/*")["cases"]
    assert case["status"] == "passed"
    assert "simulated" in [check["name"] for check in case["checks"]]

    # Every rate is linear in the state, so the means take the same leaps without the noise.
    messengers, proteins = 100, 1000
    for _ in range(100):
        messengers, proteins = 4 + 0.98 * messengers, 0.5 * messengers + 0.99 * proteins
    cells = tb.load("gene", device, plugins=folder / "gene.cpp", simulate=True, steps=10)()
    for drawn in (cells["states"][-1, 0, :, 1], cells["simulated"][-1, 0, :, 0]):
        assert drawn.mean() == pytest.approx(proteins, abs=5 * drawn.std() / drawn.size**0.5)
