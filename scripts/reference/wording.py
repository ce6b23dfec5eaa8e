"""How numbers, cases and points are written."""

import math
from collections.abc import Iterable
from typing import Any

from reference.record import Case, Figure, Point, summary_of

# These describe a point even at their defaults.
ALWAYS_SHOWN = {
    "poisson": ("rate", "rate_max", "samples"),
    "particle_filter": ("model", "particles"),
    "cholera": ("particles", "steps", "filters"),
    "measles": ("particles", "steps", "filters"),
    "cubature": ("integrand", "expression", "dimensions", "rtol"),
    "pomdp_rollout": ("model", "episodes"),
    "pomcp": ("model", "episodes"),
    "genetic": ("objective", "population", "dimensions"),
}


def digits(value: float) -> str:
    """Three significant ones."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def prefixed(value: float) -> str:
    rounded = float(f"{value:.3g}")
    for scale, prefix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if rounded >= scale:
            return f"{digits(rounded / scale)} {prefix}"
    return digits(rounded)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{digits(seconds)} s"
    return f"{digits(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{digits(seconds * 1e6)} µs"


def is_time(case: Case) -> bool:
    """Whether the time for one answer says more than the rate does."""
    return case.done == 1 or "runs_at_target" in case.record["metrics"]


def speed(case: Case | None, unit: str = "", *, with_interval: bool = False) -> str:
    if case is None:
        return ""
    if not case.timed:
        return case.status
    if not case.done:
        return "never"
    as_time = is_time(case)
    found = summary_of([1 / rate if as_time else rate for rate in case.rates()])
    text = duration(found.median) if as_time else f"{prefixed(found.median)} {unit}".strip()
    if with_interval and found.interval:
        scale = 1000 ** math.floor(math.log(float(f"{found.median:.3g}"), 1000) + 1e-9)
        text += f" [{digits(found.interval[0] / scale)}, {digits(found.interval[1] / scale)}]"
    return text if case.comparable else f"{text}, {case.status}"


def factor(ratio: Figure | None) -> str:
    if ratio is None:
        return ""
    if ratio.interval is None:
        return digits(ratio.median)
    return f"{digits(ratio.median)} [{digits(ratio.interval[0])}, {digits(ratio.interval[1])}]"


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.0f}%"


def value_text(value: Any) -> str:
    if isinstance(value, str):
        return f"`{value}`"
    if isinstance(value, int) and value >= 2**14 and value.bit_count() == 1:
        return f"2^{value.bit_length() - 1}"
    if value >= 1e4 or 0 < value <= 1e-3:
        mantissa, exponent = f"{value:e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    return f"{value:,g}"


def label(point: Point) -> str:
    """Without the vectors that vary by axis, which the spec has."""
    parts: list[str] = []
    given = sorted(point.given(), key=lambda key: key == "values")  # which follow `vary`
    for key in dict.fromkeys([*ALWAYS_SHOWN.get(point.problem, ()), *given]):
        value = point.parameters.get(key)
        if key == "values" and value:
            parts[-1] = f"{len(value):,} values of {parts[-1]}"
            continue
        if isinstance(value, list):
            value = value[0] if len(set(value)) == 1 else None
        if value is not None:
            parts.append(
                value_text(value) if isinstance(value, str) else f"{key} {value_text(value)}"
            )
    return ", ".join(parts)


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    """Columns with nothing in them are left out, and so is a table without rows."""
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    lines = [f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]]) if lines else ""
