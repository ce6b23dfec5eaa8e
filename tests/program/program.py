"""The real program, in a folder of its own."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

ROOT = Path(os.environ.get("TWINBENCH_ROOT", "build")).resolve()
FIXTURES = ROOT / "lib/twinbench/tests"
CHECKOUT = Path(__file__).parents[2]


class Program:
    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "results/twinbench.db"
        self.started = []
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("SLURM_")},
            "TWINBENCH_PLUGIN_PATH": str(FIXTURES / "echo.so"),
            "TWINBENCH_LOCK_FILE": str(folder / "turns.lock"),
            "XDG_CACHE_HOME": str(folder / "cache"),
            "ASAN_OPTIONS": "handle_segv=0:exitcode=70",
            "UBSAN_OPTIONS": "exitcode=70",
        }

    def start(self, *words, before=()):
        process = subprocess.Popen(
            [*before, ROOT / "bin/twinbench", *words],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.started.append(process)
        return process

    def __call__(self, *words, code=0):
        """Its output, or its messages if it is meant to fail."""
        out, self.messages = finish(self.start(*words), code)
        return out if code == 0 else self.messages

    def json(self, *words, code=0):
        out, self.messages = finish(self.start(words[0], "--json", "-", *words[1:]), code)
        return json.loads(out)

    def cases(self, spec, *words, code=0):
        """Those of a run of this spec."""
        self.write("spec.yaml", spec)
        return self.json("run", "spec.yaml", *words, code=code)["cases"]

    def on(self, run, command, *words, code=0):
        self.write("run.json", json.dumps(run))
        return self(command, "run.json", *words, code=code)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def query(self, sql):
        """Nothing until there is a store with tables."""
        if not self.store.exists():
            return []
        with closing(sqlite3.connect(self.store, timeout=60)) as store:
            blank = store.execute("PRAGMA user_version").fetchone() == (0,)
            return [] if blank else store.execute(sql).fetchall()


def finish(process, code=0):
    out, messages = process.communicate(timeout=300)
    assert process.returncode == code, messages
    return out, messages


def echo_spec(implementations="good", lengths="[1, 2, 3, 4]", measure="rounds: 1", name="study"):
    return (
        f"name: {json.dumps(name)}\nmeasure: {{min_time: 0, {measure}}}\n"
        f"studies: {{problem: echo, implementations: [{implementations}], "
        f"parameters: {{length: {lengths}}}}}"
    )


def outcomes(run):
    """What two runs of one spec have in common."""
    return [
        [case[key] for key in ("name", "seed", "point", "status", "digest")]
        for case in run["cases"]
    ]


def eventually(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def children(pid):
    try:
        return [
            int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        ]
    except OSError:
        return []


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except OSError:
        return False
