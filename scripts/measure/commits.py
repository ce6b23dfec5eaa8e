"""Measures `bisect`, `nightly` and a large `import`, for docs/nightly.md and docs/tracking.md.

Usage: python3 scripts/measure/commits.py BUILD [bisect|quiet_nights|first_night|large_import]...
It needs a build with the tests, for their plugin `tunable`, which does as much work as a file says.
"""

import json
import os
import random
import shlex
import subprocess
import sys
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from measuring import ask, program_argument, take_measures

PROGRAM = program_argument(__doc__, "bin/twinbench")
PLUGIN = PROGRAM.parents[1] / "lib/twinbench/tests/tunable.so"
BUILD = f"test ! -e broken && mkdir build && cp tuning {shlex.quote(str(PLUGIN))} build"
SPEC = "measure: {min_time: 5ms}\nstudies: {problem: chain, implementations: plain}\n"


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.count = 0
        folder.mkdir(exist_ok=True)
        (folder / "spec.yaml").write_text(SPEC)
        self.git("init", "--initial-branch=main")

    def git(self, *words: str) -> str:
        command = ["git", "-c", "user.name=measure", "-c", "user.email=measure@example.org", *words]
        return subprocess.check_output(command, cwd=self.folder, text=True).strip()

    def commit(self, percent: int, broken: bool = False) -> str:
        self.count += 1
        (self.folder / "tuning").write_text(f"{percent} 1 1 {self.count}")
        (self.folder / "broken").unlink(missing_ok=True)
        if broken:
            (self.folder / "broken").touch()
        self.git("add", "--all", "--", ":!results", ":!cache")
        self.git("commit", "--message", f"Change {self.count}")
        return self.git("rev-parse", "HEAD")

    def ask(self, command: str, *words: str) -> Any:
        own = ["--build", BUILD, "--plugin-path", "build"]
        cache = str(self.folder / "cache")
        return ask(PROGRAM, self.folder, command, "spec.yaml", *words, *own, XDG_CACHE_HOME=cache)

    def night(self) -> Any:
        return self.ask("nightly", "--allow-new")["series"][0]


def bisect(folder: Path) -> str:
    """A commit that does not build would hide the culprit only as its parent, so it never is."""
    rng = random.Random(1)
    outcomes: Counter[str] = Counter()
    start = time.perf_counter()
    for attempt in range(20):
        slow = rng.randrange(1, 30)
        broken = rng.choice([at for at in range(1, 29) if at not in (slow - 1, slow)])
        repository = Repository(folder / str(attempt))
        commits = [repository.commit(100 + 5 * (at >= slow), at == broken) for at in range(30)]
        named = repository.ask("bisect", commits[0], commits[-1])["commit"]
        outcomes[{commits[slow]: "right", None: "not named"}.get(named, "wrong")] += 1
    return f"{dict(outcomes)}, in {(time.perf_counter() - start) / 20:.0f} s each"


def quiet_nights(folder: Path) -> str:
    """Each night has a new commit of equal speed. On every fifth, all cores are kept busy."""
    repository = Repository(folder)
    standings: Counter[str] = Counter()
    for night in range(50):
        repository.commit(100)
        spinners = len(os.sched_getaffinity(0)) if night % 5 == 4 else 0
        load = [subprocess.Popen([sys.executable, "-c", "while 1: pass"]) for _ in range(spinners)]
        try:
            series = repository.night()
        finally:
            for process in load:
                process.kill()
                process.wait()
        standings[series["standing"]] += 1
        standings["blamed"] += bool(series["paired"] and series["paired"]["commit"])
    return str(dict(standings))


def first_night(folder: Path) -> str:
    """Five slowdowns of 5% among three commits a night, each mended on the night after."""
    repository = Repository(folder)
    for _ in range(8):
        repository.commit(100)
        repository.night()
    named = cleared = 0
    for _ in range(5):
        commits = [repository.commit(percent) for percent in (100, 105, 105)]
        series = repository.night()
        named += series["standing"] == "slower" and series["paired"]["commit"] == commits[1]
        repository.commit(100)
        cleared += repository.night()["standing"] != "slower"
    return f"{named} of 5 named on their first night, and {cleared} cleared once mended"


def large_import(folder: Path) -> str:
    """1,095 nights of 300 cases with ten rounds each, as twinbench writes them."""
    (folder / "spec.yaml").write_text(
        "measure: {min_time: 0}\nstudies: {problem: poisson, implementations: cpu, "
        "parameters: {samples: 1000, rate: 30}}"
    )
    run = ask(PROGRAM, folder, "run", "spec.yaml", "--store", "model.db")
    case = run["cases"][0]
    run["cases"] = [case | {"name": f"{case['name']},n={number}"} for number in range(300)]
    run["run"] |= {"id": "@id", "started": "@day"}
    text = json.dumps(run, indent=1)
    files = [folder / f"{night}.json" for night in range(1095)]
    for night, file in enumerate(files):
        day = str(date(2023, 1, 1) + timedelta(night))
        file.write_text(text.replace("@id", str(night)).replace("@day", day))
    start = time.perf_counter()
    process = subprocess.Popen([PROGRAM, "import", *files], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    size = len(text) * len(files) / 1e6
    return f"{size:.0f} MB in {seconds:.1f} s and {usage.ru_maxrss / 1024:.0f} MB; status {status}"


if __name__ == "__main__":
    take_measures(__doc__, [bisect, quiet_nights, first_night, large_import])
