"""Writes the figures of README.md and docs/performance.md from the reference study's record.

It replaces what lies between the lines `<!-- figures: NAME -->` and `<!-- end -->`, and draws
docs/speedups.svg. It exits with 1 if --check finds a stale file, and with 2 if it cannot work.
"""

import argparse
import re
import sys
from pathlib import Path

from reference import machine, tables
from reference.chart import chart
from reference.record import Run, read_run
from reference.wording import ALWAYS_SHOWN

CHART = "docs/speedups.svg"


def blocks_of(run: Run) -> dict[str, dict[str, str]]:
    """By page, and by name."""
    picture = f"![The same cases, as speed-ups over the best CPU case]({CHART})"
    return {
        "README.md": {"headline": tables.paragraphs(tables.headline(run), picture)},
        "docs/performance.md": {
            "machine": machine.summary(run),
            "limits": machine.limits(run),
            **{name: tables.problem(run, name) for name in ALWAYS_SHOWN},
            "decisions": tables.decisions(run),
            "targets": tables.targets(run),
            "shares": tables.shares(run),
        },
    }


def filled(path: Path, blocks: dict[str, str]) -> str:
    page = path.read_text(encoding="utf-8")
    for name, block in blocks.items():
        opening = f"<!-- figures: {name} -->\n"
        found = re.search(f"{opening}((?:(?!<!-- figures:).)*?)<!-- end -->", page, re.DOTALL)
        if found is None:
            raise ValueError(f"{path} needs the lines {opening.strip()} and <!-- end -->")
        page = f"{page[: found.start(1)]}\n{block}\n\n{page[found.end(1) :]}"
    return page


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    parser.add_argument(
        "--root", type=Path, default=Path(__file__).resolve().parent.parent, help="the checkout"
    )
    options = parser.parse_args()
    try:
        run = read_run(options.root / "results/reference.json")
        wanted = {
            options.root / name: filled(options.root / name, blocks)
            for name, blocks in blocks_of(run).items()
        }
        wanted[options.root / CHART] = chart(run)
    except (OSError, ValueError) as error:
        print(f"figures: {error}", file=sys.stderr)
        return 2
    stale = [
        path
        for path, content in wanted.items()
        if not path.exists() or path.read_text(encoding="utf-8") != content
    ]
    for path in stale:
        if options.check:
            print(f"figures: {path} is stale; run scripts/figures.py", file=sys.stderr)
        else:
            path.write_text(wanted[path], encoding="utf-8")
    return 1 if options.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
