"""Fits the curve of growth.cpp to counts.csv, in this process."""

from pathlib import Path

import twinbench as tb

here = Path(__file__).parent
fit = tb.load(
    "growth",
    plugins=[here / "growth.cpp"],
    data=here / "counts.csv",  # or a frame with the same columns
    method="differential_evolution",
    patience=50,
)
found = fit(seed=1)
capacity, rate, midpoint = found["best_genome"][0]
print(f"capacity {capacity:.0f}, rate {rate:.3f}, midpoint {midpoint:.1f}")
print(f"chi squared {found['best_cost'][0]:.3f} after {found['generations'][0]} generations")
