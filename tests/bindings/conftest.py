import os
import sys

import pytest
from program import ROOT, Program

MODULES = str(ROOT / "share/twinbench/python")
sys.path.insert(0, MODULES)


@pytest.fixture
def twinbench(tmp_path, monkeypatch):
    """This process and its children work in the program's folder, with its environment."""
    pytest.importorskip("numpy")
    program = Program(tmp_path)
    program.environment |= {
        "TWINBENCH_PYTHON": sys.executable,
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
