"""For tests that call problems through the module. Those of the program have their own."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from program import ROOT, Program

MODULES = str(ROOT / "share/twinbench/python")
sys.path.insert(0, MODULES)


@pytest.fixture
def twinbench(tmp_path, tmp_path_factory, monkeypatch):
    """This process and its children work in the program's folder, with its environment."""
    pytest.importorskip("numpy")
    program = Program(tmp_path)
    program.environment |= {
        "TWINBENCH_PYTHON": sys.executable,
        "XDG_CACHE_HOME": str(tmp_path_factory.getbasetemp() / "cache"),
        "PYTHONPATH": MODULES,
        "PATH": f"{ROOT / 'bin'}:{ROOT / 'julia/bin'}:{os.environ['PATH']}",
    }
    monkeypatch.chdir(tmp_path)
    for name, value in program.environment.items():
        monkeypatch.setenv(name, value)
    return program


@pytest.fixture
def tb(twinbench):
    import twinbench as module
    from twinbench._declarations import Plugin, collecting

    collecting[0] = Plugin()
    return module


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not shutil.which("nvidia-smi"):
        pytest.skip("there is no GPU")
    return request.param


@pytest.fixture
def public_data():
    if "TWINBENCH_TEST_DATA" not in os.environ:
        pytest.skip("TWINBENCH_TEST_DATA is unset")
    return Path(os.environ["TWINBENCH_TEST_DATA"])
