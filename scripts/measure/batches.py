"""Times batches of integrals beside quadax and scipy, and the default method beside `adaptive`.

usage: python3 scripts/measure/batches.py PROGRAM {cuda | cpu}

A batch integrates exp(-p^2 |x - 0.3|^2) over the unit cube to a relative 1e-6, for p from 1 to 10.
With `cpu`, ours has one thread. Each time is a whole call's, from the host to the host.
"""

import math
import sys

import numpy as np
from measuring import median_time, module_of, program_argument, warm_up


def main() -> None:
    tb = module_of(program_argument(__doc__))
    on_gpu = sys.argv[2:] == ["cuda"]
    sizes = {1: 100_000, 3: 10_000} if on_gpu else {1: 100_000}
    calls = {
        (dimensions, name): tb.load(
            "cubature",
            name,
            expression="exp(-p1^2 * sum((x - 0.3)^2))",
            dimensions=dimensions,
            rtol=1e-6,
            vary="p1",
            values=np.linspace(1, 10, members),
            **({"threads": 1} if name == "cpu" else {}),
        )
        for dimensions, members in sizes.items()
        for name in (("cuda", "quadax") if on_gpu else ("cpu", "scipy"))
    }
    warm_up(calls.values())
    for (dimensions, name), call in calls.items():
        seconds, outputs = median_time(call)
        lines = [
            (math.erf(0.7 * p) + math.erf(0.3 * p)) * math.sqrt(math.pi) / (2 * p)
            for p in np.linspace(1, 10, sizes[dimensions])
        ]
        errors = np.asarray(outputs["integral"])[:, 0] / np.array(lines) ** dimensions - 1
        missed = np.sum(~(np.abs(errors) <= 1e-6))
        print(f"{len(lines)} in {dimensions} dimensions, {name}: {seconds:.4g} s; {missed} missed")
    for device in ("cuda", "cpu") if on_gpu else ("cpu",):
        for dimensions in (1, 8):
            for method in ("auto", "adaptive"):
                one = tb.load("cubature", device, dimensions=dimensions, rtol=1e-6, method=method)
                seconds = min(median_time(one)[0] for _ in range(5))
                print(f"gaussian in {dimensions} dimensions, {device}, {method}: {seconds:.3g} s")


if __name__ == "__main__":
    main()
