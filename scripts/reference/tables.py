"""The Markdown of the tables of speeds."""

from reference.points import HEADLINES, STREAMING, at
from reference.record import Case, Point, Run, speedup
from reference.wording import (
    digits,
    duration,
    factor,
    is_time,
    label,
    percent,
    speed,
    table,
)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def cores(run: Run) -> int:
    return int(run.header["machines"][0]["cpu"]["threads"])


def name_of(case: Case) -> str:
    """With where it ran."""
    cpu = "one core" if case.threads == 1 else f"{case.threads} cores"
    algorithm = case.record["settings"].get("algorithm")
    variant = f" with `{algorithm}`" if algorithm else ""
    return f"`{case.implementation}`{variant} on {'the GPU' if case.on_gpu else cpu}"


def unit_of(case: Case | None) -> str:
    return "" if not case or not case.timed or is_time(case) else f"{case.record['work']['unit']}/s"


def headline(run: Run) -> str:
    rows = []
    for item in HEADLINES:
        point = run.find(item.where)
        gpu, peer = point.case("cuda"), point.best_peer()
        rows.append(
            [
                f"[{item.title}](docs/{item.page}.md)",
                item.case,
                speed(gpu, unit_of(gpu), with_interval=True) or "not measured",
                speed(point.all_cores(), with_interval=True),
                f"{speed(peer, with_interval=True)}, {name_of(peer)}" if peer else "",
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
    return [f"{name_of(case)} {speed(case)}" for case in peers if not listed]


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
        cpu = f"{speed(best)}, {name_of(best)}"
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


def has_target(point: Point) -> bool:
    return "target_cost" in point.parameters


def is_one_decision(point: Point) -> bool:
    return point.problem == "pomcp" and point.parameters["horizon"] == 1


def problem(run: Run, name: str) -> str:
    points = [
        point
        for point in run.points
        if point.problem == name and not has_target(point) and not is_one_decision(point)
    ]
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
    unit = f"Rates are in {units.pop()}." if units else ""
    return paragraphs(unit, on_gpu, on_cpu, defeats) or "The run has no case of this problem."


def targets(run: Run) -> str:
    rows = []
    for point in filter(has_target, run.points):
        ours = point.case("cuda") or point.case("cpu")
        rows += [
            [
                f"`{point.parameters['objective']}`, {point.parameters['runs']:,} runs",
                name_of(case),
                f"{case.done:,.0f}" if case.timed else "",
                speed(case, with_interval=True),
                factor(speedup(ours, case)) if case is not ours else "",
            ]
            for case in point.cases
        ]
    headings = ["Point", "Optimiser", "Runs that arrive", "Time for each", "Times as long as ours"]
    return table(headings, rows)


def move_time(case: Case | None) -> str:
    return duration(case.done / case.rate()) if case and case.passed else speed(case)


def decisions(run: Run) -> str:
    rows = []
    for point in filter(is_one_decision, run.points):
        simulations = point.parameters["simulations"]
        play = run.find(at("pomcp", episodes=1000, simulations=simulations)).case("cuda")
        found = play.record["metrics"] if play and play.passed else None
        gpu, cpu = point.case("cuda"), point.case("cpu")
        rows.append(
            [
                f"{simulations:,}",
                f"{found['mean_return']:.1f} ± {found['standard_error']:.1f}" if found else "",
                move_time(gpu),
                move_time(cpu),
                factor(speedup(gpu, cpu)),
            ]
        )
    return table(["Simulations", "Mean return", "A move by `cuda`", "By `cpu`", "Speed-up"], rows)


def shares(run: Run) -> str:
    found = [
        (case.share, [f"`{point.problem}`", name_of(case), label(point), percent(case.share)])
        for point in map(run.find, STREAMING)
        for case in (point.case("cuda"), point.all_cores())
        if case and case.share is not None
    ]
    return table(["Problem", "Path", "Point", "Of the limit"], [row for _, row in sorted(found)])
