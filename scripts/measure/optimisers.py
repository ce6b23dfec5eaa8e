"""Times differential evolution to a cost of 1e-8, beside other libraries.

usage: python3 scripts/measure/optimisers.py PROGRAM {cuda | cpu}

Each run has 100 individuals of 10 genes, and at most 5,000 generations. The GPU takes 1,024 runs
at once, and one core 8 in turn. The time to the target is that of all runs, shared among those that
reach it. The peers need their packages in this interpreter.
"""

import sys
import warnings
from typing import Any

import numpy as np
from measuring import median_time, module_of, program_argument, warm_up

RIVALS: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "cuda": [("cuda", {}), ("evosax", {}), ("evosax", {"algorithm": "cma_es"})],
    "cpu": [
        ("cpu", {"threads": 1}),
        ("pagmo", {}),
        ("scipy", {}),
        ("scipy", {"strategy": "rand1exp"}),
    ],
}


def main() -> None:
    tb = module_of(program_argument(__doc__))
    device = "cuda" if sys.argv[2:] == ["cuda"] else "cpu"
    runs = 1024 if device == "cuda" else 8
    point = {"method": "differential_evolution", "population": 100, "generations": 5000}
    calls = [
        (
            f"{objective}, {' '.join([name, *map(str, settings.values())])}",
            tb.load(
                "genetic",
                name,
                objective=objective,
                target_cost=1e-8,
                runs=runs,
                **point,
                **settings,
            ),
        )
        for objective in ("rastrigin", "rosenbrock")
        for name, settings in RIVALS[device]
    ]
    warnings.simplefilter("ignore")  # of the runs that fall short, which are counted
    warm_up(call for _, call in calls)
    for label, call in calls:
        seconds, outputs = median_time(call)
        reached = np.sum(np.asarray(outputs["best_fitness"]) >= 1 / (1 + 1e-8))
        each = f"{seconds / reached:.3g} s each" if reached else "never"
        print(f"{label}: {seconds:.4g} s; {reached} of {runs} reach the target, {each}")


if __name__ == "__main__":
    main()
