"""Runs a study through the program, and holds its results."""

import html
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinbench._call import Error, InputError
from twinbench._installation import program
from twinbench._json import to_json
from twinbench._session import Paths, as_paths, declared_here, write_plugin

Spec = str | os.PathLike[str] | Mapping[str, Any]
FINDING, BAD_INPUT = 1, 2  # the program's exit codes


def stop(process: subprocess.Popen[str]) -> None:
    """A terminal's Ctrl-C has reached the program too, but a notebook's may not have."""
    with suppress(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.send_signal(signal.SIGINT)
    process.communicate()


def call_program(words: list[str], given: str, *, progress: bool) -> tuple[int, str]:
    """Gives its exit code and its output, unless that code says that the job was not done."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as spec,
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
    ):
        print(given, file=spec, flush=True)
        spec.seek(0)
        messages = []
        with subprocess.Popen(
            [program(), *words],
            stdin=spec,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    messages.append(line)
                    print(line if progress else "", end="", file=sys.stderr, flush=True)
                code = process.wait()
            except BaseException:
                stop(process)
                raise
        if code not in (0, FINDING):
            message = "".join(["\n", *messages]).rpartition("\ntwinbench: ")[2].strip()
            raise (InputError if code == BAD_INPUT else Error)(
                message or f"twinbench ended with {code}"
            )
        output.seek(0)
        return code, output.read()


def study(
    command: str, spec: Spec, plugins: Paths, options: Mapping[str, Any], progress: bool
) -> tuple[int, str, Any]:
    paths = as_paths(plugins)
    with tempfile.TemporaryDirectory(prefix="twinbench-") as folder:
        answer = Path(folder, "answer.json")
        paths += write_plugin(declared_here(paths), Path(folder))
        words = [
            command,
            "-" if isinstance(spec, Mapping) else str(Path(spec).absolute()),
            f"--json={answer}",
        ]
        for name, value in {**options, "plugin-path": paths}.items():
            for one in value if isinstance(value, list) else [value]:
                if one is not None and one is not False:
                    words.append(f"--{name}" if one is True else f"--{name}={one}")
        given = to_json({"name": "study", **spec}) if isinstance(spec, Mapping) else ""
        code, text = call_program(words, given, progress=progress)
        return code, text, json.loads(answer.read_bytes())


def selection(only: str | Iterable[str], overrides: Mapping[str, Any] | None) -> dict[str, Any]:
    return {
        "only": [only] if isinstance(only, str) else list(only),
        "set": [f"{key}={to_json(value)}" for key, value in (overrides or {}).items()],
    }


def as_number(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(as_number, value))
    return float(value) if value in ("nan", "inf", "-inf") else value


def row_of(case: Mapping[str, Any]) -> dict[str, Any]:
    row = {
        key: case[key] for key in ("name", "problem", "implementation", "device", "seed", "status")
    }
    for kind in ("compute", "total", "device"):
        for group, column in (("seconds", f"{kind}_seconds"), ("speedup", f"{kind}_speedup")):
            estimate = (case.get(group) or {}).get(kind, {})
            for key, suffix in (("median", ""), ("low", "_low"), ("high", "_high")):
                row[column + suffix] = float("nan" if estimate.get(key) is None else estimate[key])
    row |= {
        "reason": case["reason"],
        "flags": " ".join(flag["kind"] for flag in case.get("flags", ())),
    }
    for group, suffix in (("parameters", ".given"), ("settings", ".given"), ("metrics", ".metric")):
        for name, value in case[group].items():
            row[name + suffix if name in row else name] = as_number(value)
    return row


@dataclass(frozen=True, repr=False)
class Run:
    """A study's results. It prints as the terminal's tables, and a notebook shows its report."""

    record: dict[str, Any]
    """All of the run's JSON."""
    passed: bool
    """False if a case failed, or is wrong and not tolerated."""
    text: str

    @property
    def cases(self) -> list[dict[str, Any]]:
        return list(self.record["cases"])

    def to_frame(self) -> Any:
        """A pandas frame with a row for each case: its verdict, times, parameters and metrics."""
        return importlib.import_module("pandas").DataFrame(map(row_of, self.cases))

    def report(self) -> str:
        """The report, as one page of HTML."""
        with tempfile.TemporaryDirectory(prefix="twinbench-") as folder:
            record, page = Path(folder, "run.json"), Path(folder, "report.html")
            record.write_text(json.dumps(self.record))
            call_program(
                [
                    "report",
                    str(record),
                    "--no-history",
                    f"--output={page}",
                    f"--store={folder}/none.db",
                ],
                "",
                progress=False,
            )
            return page.read_text("utf-8")

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{html.escape(self.report())}" sandbox="allow-scripts" '
            'style="width: 100%; height: 48em; border: 0"></iframe>'
        )


def run(
    spec: Spec,
    *,
    plugins: Paths = (),
    only: str | Iterable[str] = (),
    overrides: Mapping[str, Any] | None = None,
    check_only: bool = False,
    store: str | os.PathLike[str] | None = None,
    save_outputs: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Run:
    """Runs a spec, a file or a dict, as ``twinbench run`` does. ``overrides`` is ``--set``.

    What this script or notebook has declared takes part, beside ``plugins``. A wrong answer is a
    result and raises nothing. Ctrl-C stops the run, and the store keeps the points that finished.
    """
    options = {"check-only": check_only, "store": store, "save-outputs": save_outputs}
    code, text, record = study("run", spec, plugins, options | selection(only, overrides), progress)
    return Run(record, code != FINDING, text)


def tune(
    spec: Spec,
    *,
    plugins: Paths = (),
    only: str | Iterable[str] = (),
    overrides: Mapping[str, Any] | None = None,
    budget: str | None = None,
    time: str | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Searches a spec's settings as ``twinbench tune`` does, and returns its JSON."""
    options = {"budget": budget, "time": time} | selection(only, overrides)
    return dict(study("tune", spec, plugins, options, progress)[2])
