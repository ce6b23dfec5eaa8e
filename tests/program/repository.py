"""A user's repository, whose plugin does as much work as its file `tuning` says."""

import os
import shlex
import subprocess

from program import FIXTURES

SPEC = "measure: {rounds: 2, min_time: 1ms}\nstudies: {problem: chain, implementations: plain}\n"
BUILD = (
    f"echo $PWD >>$BUILD_LOG && test ! -e broken && mkdir build && "
    f"cp tuning {shlex.quote(str(FIXTURES / 'tunable.so'))} build"
)
OWN = ("--build", BUILD, "--plugin-path", "build")


class Repository:
    def __init__(self, twinbench):
        self.twinbench = twinbench
        self.log = twinbench.folder / "builds.log"
        twinbench.environment["BUILD_LOG"] = str(self.log)
        twinbench.write("spec.yaml", SPEC)
        self.git("init", "--initial-branch=main")
        self.commits = []

    def git(self, *words):
        return subprocess.run(
            ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *words],
            cwd=self.twinbench.folder,
            env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull},
            capture_output=True,
            text=True,
            check=True,
        ).stdout.strip()

    def commit(self, tuning=10, subject="Tidy up", broken=False):
        self.twinbench.write("tuning", str(tuning))
        self.twinbench.write("notes", str(len(self.commits)))
        self.git("add", "tuning", "notes", "spec.yaml")
        if broken:
            self.twinbench.write("broken", "")
            self.git("add", "broken")
        else:
            self.git("rm", "--quiet", "--ignore-unmatch", "broken")
        self.git("commit", "--message", subject)
        self.commits.append(self.git("rev-parse", "HEAD"))
        return self.commits[-1]

    def builds(self):
        return len(self.log.read_text().splitlines())
