import json
import os
import subprocess
from pathlib import Path

import pytest


class Program:
    """The real program, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.root = Path(os.environ["TWINBENCH_ROOT"])
        self.environment = {**os.environ, "TWINBENCH_PLUGIN_PATH": ""}

    def __call__(self, *words, code=0):
        done = subprocess.run(
            [self.root / "bin/twinbench", *words],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == code, done.stderr
        return done.stdout if code == 0 else done.stderr

    def on(self, run, command, *words, code=0):
        (self.folder / "run.json").write_text(json.dumps(run))
        return self(command, "run.json", *words, code=code)


@pytest.fixture
def twinbench(tmp_path):
    return Program(tmp_path)
