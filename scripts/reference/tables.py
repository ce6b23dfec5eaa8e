"""The Markdown of the tables of speeds."""

from reference.points import HEADLINES, STREAMING
from reference.record import Case, Point, Run, speedup
from reference.wording import (
    digits,
    factor,
    is_time,
    label,
    percent,
    speed,
    table,
)

PATH_NAMES = {
    "cuda": "`cuda`",
    "cpu": "`cpu`, one core",
    "avx2": "`cpu`, one core, AVX2",
    "threads": "`cpu`, all cores",
}


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def cores(run: Run) -> int:
    return int(run.header["machines"][0]["cpu"]["threads"])


def cores_of(case: Case) -> str:
    return "one core" if case.threads == 1 else f"{case.threads} cores"


def unit_of(case: Case | None) -> str:
    return "" if not case or not case.timed or is_time(case) else f"{case.record['work']['unit']}/s"


def headline(run: Run) -> str:
    rows = []
    for item in HEADLINES:
        point = run.find(item.where)
        gpu, peer = point.case("cuda"), point.best_peer()
        device = "" if not peer or peer.on_gpu else f" on {cores_of(peer)}"
        rows.append(
            [
                f"[{item.title}](docs/{item.page}.md)",
                item.case,
                speed(gpu, unit_of(gpu)) or "not measured",
                speed(point.all_cores()),
                f"{speed(peer)}, `{peer.implementation}`{device}" if peer else "",
            ]
        )
    headings = [
        "Problem",
        "Case",
        "`cuda`",
        f"`cpu`, {cores(run)} cores",
        "Fastest peer that passes",
    ]
    return table(headings, rows)


def rivals(point: Point, ours: Case) -> list[Case]:
    """The other implementations on the same device. Those on the CPU have one thread."""
    return [
        case
        for case in point.cases
        if case.on_gpu == ours.on_gpu and case.implementation != ours.implementation
    ]


def unlisted(point: Point) -> list[str]:
    """The peers on the CPU, where the point has no row for one core."""
    peers = [case for case in point.cases if case.is_peer and not case.on_gpu]
    listed = point.one_core() is not None
    return [f"`{case.implementation}` {speed(case)}, on one core" for case in peers if not listed]


def against(point: Point, ours: Case) -> str:
    cells = []
    for case in rivals(point, ours):
        ratio = speedup(ours, case)
        lead = f" ({factor(ratio)})" if ratio else ""
        work = ", other work" if case.record.get("other_work") else ""
        cells.append(f"`{case.implementation}` {speed(case)}{lead}{work}")
    return "; ".join(cells)


def gpu_row(point: Point, gpu: Case) -> list[str]:
    best = point.best_cpu()
    if best is None or best is point.all_cores():
        cpu = speed(best)
    else:
        cpu = f"{speed(best)}, `{best.implementation}` on one core"
    return [
        label(point),
        speed(gpu),
        cpu,
        factor(speedup(gpu, best)),
        factor(speedup(gpu, best, "total")),
        "; ".join(filter(None, [against(point, gpu), *unlisted(point)])),
    ]


def cpu_row(point: Point, one: Case) -> list[str]:
    many = point.all_cores()
    return [
        label(point),
        speed(one),
        speed(point.one_core(avx2=True)),
        speed(many),
        factor(speedup(many, one)),
        against(point, one),
    ]


def losses(point: Point) -> list[str]:
    found = []
    gpu, best = point.case("cuda"), point.best_cpu()
    for time, proviso in (("compute", ""), ("total", ", once transfers count")):
        if (ratio := speedup(gpu, best, time)) and ratio.median < 1:
            lead = f"{digits(1 / ratio.median)} times as fast{proviso}"
            if ratio.interval and ratio.interval[1] >= 1:
                lead += ", which is within the noise"
            found.append(f"- **The CPU wins** at {label(point)}: {lead}.")
            break
    for ours in filter(None, (gpu, point.one_core())):
        for rival in rivals(point, ours):
            if (ratio := speedup(ours, rival)) and ratio.median < 1:
                found.append(
                    f"- **`{rival.implementation}` wins** at {label(point)}: "
                    f"{digits(1 / ratio.median)} times as fast as `{ours.implementation}`."
                )
    return found


def problem(run: Run, name: str) -> str:
    points = [point for point in run.points if point.problem == name]
    units = {unit_of(case) for point in points for case in point.cases} - {""}
    on_gpu = table(
        ["Point", "`cuda`", "Best CPU", "Speed-up", "With transfers", "Others"],
        [gpu_row(point, gpu) for point in points if (gpu := point.case("cuda"))],
    )
    on_cpu = table(
        [
            "Point",
            "`cpu`, one core",
            "With AVX2",
            f"{cores(run)} cores",
            "Scaling",
            "Others on one core",
        ],
        [cpu_row(point, one) for point in points if (one := point.one_core())],
    )
    defeats = "\n".join(line for point in points for line in losses(point))
    unit = f"In {units.pop()}." if units else ""
    return paragraphs(unit, on_gpu, on_cpu, defeats) or "The run has no case of this problem."


def shares(run: Run) -> str:
    found = [
        (case.share, [f"`{point.problem}`", PATH_NAMES[path], label(point), percent(case.share)])
        for point in map(run.find, STREAMING)
        for path, case in (("cuda", point.case("cuda")), ("threads", point.all_cores()))
        if case and case.share is not None
    ]
    return table(["Problem", "Path", "Point", "Of the limit"], [row for _, row in sorted(found)])
