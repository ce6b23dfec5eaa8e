"""Random integrands with known integrals, of the kinds that fool integrators.

Each function takes a generator and the draw's number, and gives a point of the problem `cubature`.
"""

import math
import random
from collections.abc import Callable

Point = dict[str, object]
EVERYWHERE: Point = {"lower": "-.inf", "upper": ".inf"}


def mixture(chance: random.Random, draw: int) -> Point:
    """Two to four normals of unit width. The first two are as far apart as they may be, on every
    other turn through the dimensions."""
    dimensions = 1 + draw % 5
    reach = {1: 120, 2: 20}.get(dimensions, 8)
    first = [chance.uniform(-2, 2) for _ in range(dimensions)]
    ways = [chance.choice((-1, 1)) for _ in first]
    terms, total = [], 0.0
    for mode in range(chance.randint(2, 4)):
        is_furthest = mode == 1 and draw // 5 % 2 == 0
        shares = [min(mode, 1) * (1 if is_furthest else chance.random()) for _ in first]
        centre = (
            x + way * reach * share for x, way, share in zip(first, ways, shares, strict=True)
        )
        squares = "+".join(f"(x{axis}-({x:.4f}))^2" for axis, x in enumerate(centre, 1))
        weight = round(chance.uniform(0.1, 1), 3)
        terms.append(f"{weight}*exp(-({squares})/2)")
        total += weight * (2 * math.pi) ** (dimensions / 2)
    return {"expression": "+".join(terms), "exact": total, **EVERYWHERE}


def singular(chance: random.Random, draw: int) -> Point:
    """In one to three dimensions, a power from -0.95 to -0.1 at one end of each axis or at both,
    sometimes with a logarithm."""
    factors, total = [], 1.0
    for axis in range(1, 2 + draw % 3):
        a, b = (round(chance.uniform(0.05, 0.9), 3) for _ in range(2))
        x = f"x{axis}"
        factor, integral = chance.choice(
            [
                (f"{x}^({a}-1)*(1+{x})", 1 / a + 1 / (a + 1)),
                (f"(1-{x})^({a}-1)*(1+{x})", 2 / a - 1 / (a + 1)),
                (f"{x}^({a}-1)*(1-{x})^({b}-1)", math.gamma(a) * math.gamma(b) / math.gamma(a + b)),
                (f"{x}^({a}/2-0.5)*log(1/{x})", 4 / (a + 1) ** 2),
            ]
        )
        factors.append(factor)
        total *= integral
    return {"expression": "*".join(factors), "exact": total}


def heavy_tail(chance: random.Random, draw: int) -> Point:
    """In one to three dimensions: a product of Pareto tails, or a Student's t about any centre."""
    dimensions = 1 + draw % 3
    axes = range(1, dimensions + 1)
    if draw // 3 % 2 == 0:
        rates = [round(chance.uniform(0.1, 2), 3) for _ in axes]
        text = "*".join(f"(1+x{axis})^(-1-{rate})" for axis, rate in zip(axes, rates, strict=True))
        return {"expression": text, "exact": 1 / math.prod(rates), "upper": ".inf"}
    freedom = round(chance.uniform(0.3, 3), 3)
    squares = "+".join(f"(x{axis}-({chance.uniform(-5, 5):.3f}))^2" for axis in axes)
    power = (freedom + dimensions) / 2
    exact = math.pi ** (dimensions / 2) * math.gamma(freedom / 2) / math.gamma(power)
    return {"expression": f"(1+{squares})^(-{power})", "exact": exact, **EVERYWHERE}


FAMILIES: dict[str, Callable[[random.Random, int], Point]] = {
    "mixture": mixture,
    "singular": singular,
    "heavy_tail": heavy_tail,
}
