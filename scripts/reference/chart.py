"""The README's chart: each headline case's speed over that of the best CPU case, as SVG."""

import math
from html import escape

from reference.points import HEADLINES
from reference.record import Run, speedup
from reference.wording import factor

WIDTH, LEFT, RIGHT, TOP = 800, 150, 630, 52
BAR, GAP = 15, 14
# Three steps of lightness, for print and for colour-blind readers.
SERIES = {"cuda": "#0b4f7d", "cuda, with transfers": "#56a5d8", "fastest peer": "#f0b85c"}


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def bars_of(run: Run) -> dict[str, list[tuple[float, str, str]]]:
    """By headline, each bar's ratio, colour and caption."""
    groups = {}
    for item in HEADLINES:
        point = run.find(item.where)
        gpu, best, peer = point.case("cuda"), point.best_cpu(), point.best_peer()
        ratios = [speedup(gpu, best), speedup(gpu, best, "total"), speedup(peer, best)]
        names = ["", "", peer.implementation if peer else ""]
        bars = [
            (ratio.median, colour, f"{factor(ratio)} {name}".strip())
            for ratio, colour, name in zip(ratios, SERIES.values(), names, strict=True)
            if ratio
        ]
        if bars:
            groups[item.title] = bars
    return groups


def chart(run: Run) -> str:
    groups = bars_of(run)
    powers = [math.log10(ratio) for bars in groups.values() for ratio, _, _ in bars]
    low, high = math.floor(min([0, *powers])), math.ceil(max([1, *powers]))

    def place(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(ratio) - low) / (high - low)

    bottom = TOP + sum(len(bars) * BAR + GAP for bars in groups.values())
    title = "Times as fast as the best CPU case"
    parts = [f"<title>{title}</title>", box(0, 0, WIDTH, bottom + 44, "#fff")]
    for index, (name, colour) in enumerate(SERIES.items()):
        left = LEFT + 170 * index
        parts += [box(left, 14, 12, 12, colour), text(left + 18, 24, name)]
    for power in range(low, high + 1):
        ratio = 10.0**power
        parts.append(box(place(ratio), TOP - 10, 1, bottom - TOP + 10, "#ddd" if power else "#222"))
        parts.append(text(place(ratio), bottom + 15, f"{ratio:,g}", "middle"))
    parts.append(text((LEFT + RIGHT) / 2, bottom + 34, title, "middle"))
    top = TOP
    for name, bars in groups.items():
        parts.append(text(LEFT - 12, top + len(bars) * BAR / 2 + 3, name, "end"))
        for ratio, colour, caption in bars:
            start, end = sorted((place(1), place(ratio)))
            parts += [
                box(start, top, end - start, BAR - 2, colour),
                text(end + 5, top + 11, caption),
            ]
            top += BAR
        top += GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" '
        f'viewBox="0 0 {WIDTH} {bottom + 44}" font-family="sans-serif" font-size="12" fill="#222">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
