"""The Markdown that describes the machine of a run."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from reference.points import ARITHMETIC
from reference.record import Run, speedup
from reference.wording import duration, factor, prefixed, table

LIMIT_TITLES = {
    "fill": "Fill",
    "copy": "Copy, counting the read and the write",
    "multiply_add float": "Multiply-add in float",
    "multiply_add double": "Multiply-add in double",
    "transfer upload pinned": "Pinned upload",
    "transfer download pinned": "Pinned download",
    "launch": "An empty launch, with its wait",
}


def summary(run: Run) -> str:
    hardware = run.header["machines"][0]
    cpu, gpu = hardware["cpu"], hardware.get("gpu")
    cases = [case for point in run.points for case in point.cases]
    verdicts = Counter(case.status for case in cases) + Counter(skipped=run.skipped)
    flags = Counter(flag["kind"] for case in cases for flag in case.record.get("flags", []))
    named = {name for case in cases for name in case.record.get("library", "").split(", ")}
    libraries = sorted(named - {""})
    chains = run.find(ARITHMETIC)
    rows = [
        ["GPU", f"{gpu['name']}, driver {gpu['driver']}, CUDA {gpu['cuda']}" if gpu else "None"],
        ["CPU", f"{cpu['model']}, {cpu['threads']} cores, {cpu['instruction_set']}"],
        ["Scaling of bare arithmetic", factor(speedup(chains.all_cores(), chains.one_core()))],
        ["Python peers", ", ".join(libraries)],
        ["Date", run.header["started"][:10] + ("" if run.header["complete"] else ", cut short")],
        ["Commit", run.header["commit"][:12]],
        ["Cases", ", ".join(f"{count} {status}" for status, count in verdicts.most_common())],
        ["With a flagged round", ", ".join(f"{count} `{kind}`" for kind, count in flags.items())],
    ]
    return table(["Part", "In this run"], [row for row in rows if row[1]])


def limit_text(limit: Mapping[str, Any] | None) -> str:
    if limit is None:
        return ""
    work, seconds = limit["work"], limit["seconds"]
    if work["unit"] == "launches":
        return duration(seconds)
    if work["unit"] == "operations":
        return f"{prefixed(work['count'] / seconds)}FLOP/s"
    size = work["count"] if work["unit"] == "bytes" else limit["cost"]["bytes"]
    return f"{prefixed(size / seconds)}B/s"


def limits(run: Run) -> str:
    measured = run.header["machines"][0].get("limits", [])
    found = {(limit["name"], limit["device"]): limit for limit in measured}
    rows = [
        [title, *(limit_text(found.get((name, device))) for device in ("cuda", "cpu"))]
        for name, title in LIMIT_TITLES.items()
    ]
    return table(["Limit", "GPU", "CPU"], [row for row in rows if any(row[1:])])
