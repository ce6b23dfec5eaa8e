"""Fits the polynomials of the portable math and of Poisson inversion, and writes their headers.

Each function is evaluated to 40 digits at Chebyshev nodes, and its Chebyshev series is cut where
the terms fall below a tolerance. It needs mpmath. Run `scripts/lint --format` afterwards. New
coefficients change the bits of results, so the recorded digests must be recorded again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mpmath import mp

Real = Any  # an mpmath number
PROBLEMS = Path(__file__).resolve().parent.parent / "problems"
NODES = 48
RECIPROCAL_NODES = 12
LOWEST_SCORE = -0.8
CENTRAL_LIMIT = 6.25
TAIL_PIVOT = 4.0


@dataclass(frozen=True)
class Precision:
    suffix: str
    digits: int
    tolerance: float
    smallest_tail: float  # that a uniform of this precision can have
    least_expanded_rate: int
    summed_terms: int

    def literal(self, number: Real) -> str:
        return f"{float(number):.{self.digits - 1}e}{self.suffix}"


PRECISIONS = [
    Precision("F", 9, 3e-8, 2.0**-33, 10, 24),
    Precision("", 17, 6e-17, 2.0**-54, 20, 40),
]


def nodes(low: Real, high: Real, count: int) -> list[Real]:
    return [
        (low + high + (high - low) * mp.cospi((k + 0.5) / mp.mpf(count))) / 2 for k in range(count)
    ]


def chebyshev_series(values: Sequence[Real]) -> list[Real]:
    count = mp.mpf(len(values))
    return [
        mp.fsum(value * mp.cospi(degree * (k + 0.5) / count) for k, value in enumerate(values))
        * (2 if degree else 1)
        / count
        for degree in range(len(values))
    ]


def cut(series: list[Real], tolerance: float) -> list[Real]:
    kept = [degree for degree, term in enumerate(series) if abs(term) > tolerance]
    return series[: max(kept, default=-1) + 1]


def powers(series: Sequence[Real], low: Real, high: Real, centre: Real) -> list[Real]:
    """The same polynomial in powers of x - centre."""
    scale, shift = 2 / mp.mpf(high - low), (2 * mp.mpf(centre) - low - high) / (high - low)
    result = [mp.zero] * len(series)
    earlier, current = [shift, scale], [mp.one]  # the recurrence holds with T(-1) = T(1)
    for term in series:
        for power, coefficient in enumerate(current):
            result[power] += term * coefficient
        following = [
            2 * (shift * a + scale * b) for a, b in zip([*current, 0], [0, *current], strict=True)
        ]
        for power, coefficient in enumerate(earlier):
            following[power] -= coefficient
        earlier, current = current, following
    return result


def polynomial(variable: str, coefficients: Sequence[Real], precision: Precision) -> str:
    return f"polynomial({variable}, {', '.join(map(precision.literal, coefficients))})"


def fit(
    function: Callable[[Real], Real],
    low: Real,
    high: Real,
    centre: float,
    precision: Precision,
    slack: float = 1,
) -> str:
    series = chebyshev_series([function(x) for x in nodes(mp.mpf(low), mp.mpf(high), NODES)])
    variable = f"x - {precision.literal(centre)}" if centre else "x"
    return polynomial(
        variable, powers(cut(series, precision.tolerance * slack), low, high, centre), precision
    )


def normal_ratio(width: Real) -> Real:
    """The normal quantile over 2u - 1, where width = -ln(4u(1 - u))."""
    centred = mp.sqrt(-mp.expm1(-width))
    return mp.sqrt(2) * mp.erfinv(centred) / centred


def count_ratio(score: Real) -> Real:
    """The ratio r of count to rate at which the signed root deviance, per unit rate, is `score`."""
    return mp.findroot(
        lambda r: mp.sign(r - 1) * mp.sqrt(2 * (1 - r + r * mp.log(r))) - score,
        1 + score + score**2 / 6,
    )


def quantile_rest(score: Real, reciprocal: Real) -> Real:
    """The continuous Poisson quantile, less rate * r. Its floor is the count."""
    rate = 1 / reciprocal
    limits = (0, rate) if score > 0 else (rate, mp.inf)
    target = mp.log(mp.ncdf(-abs(score) * mp.sqrt(rate)))
    start = rate * count_ratio(score)
    return mp.findroot(
        lambda rest: mp.log(mp.gammainc(start + rest, *limits, regularized=True)) - target,
        (0.3, 0.4),
        tol=1e-44,
    )


def highest_score(precision: Precision) -> Real:
    return (
        1.001
        * mp.sqrt(2)
        * mp.erfinv(1 - 2 * mp.mpf(precision.smallest_tail))
        / mp.sqrt(precision.least_expanded_rate)
    )


def fit_rest(precision: Precision) -> str:
    low, high, centre = mp.mpf(LOWEST_SCORE), highest_score(precision), 0.5
    most = mp.one / precision.least_expanded_rate
    by_score = [
        chebyshev_series([quantile_rest(score, t) for t in nodes(0, most, RECIPROCAL_NODES)])
        for score in nodes(low, high, NODES)
    ]
    slack = 10 if precision.suffix else 1000
    rows = [
        cut(chebyshev_series(row), precision.tolerance * slack)
        for row in zip(*by_score, strict=True)
    ]
    rows = [powers(row, low, high, centre) for row in rows if row]
    # Column i holds the powers of the reciprocal that multiply the i-th power of the score.
    columns = [
        powers(cut([row[i] if i < len(row) else mp.zero for row in rows], 0), 0, most, 0)
        for i in range(max(map(len, rows)))
    ]
    parts = [
        polynomial(
            f"x - {precision.literal(centre)}",
            cut([column[j] if j < len(column) else mp.zero for column in columns], 0),
            precision,
        )
        for j in range(len(rows))
    ]
    return f"polynomial(reciprocal, {', '.join(parts)})"


def function(comment: str, signature: str, body: Callable[[Precision], str]) -> str:
    single, double = map(body, PRECISIONS)
    return (
        f"/// {comment}\ntemplate <class Real>\nTWINBENCH_INLINE Real {signature} {{\n"
        f"if constexpr (is_single<Real>) {{ return {single}; }} else {{ return {double}; }}\n}}\n"
    )


def write_header(path: str, namespace: str, parts: Sequence[str]) -> None:
    (PROBLEMS / path).write_text(
        "// Written by scripts/fit_coefficients.py. Change that script, not this file.\n"
        "#pragma once\n\n#include <twinbench/common/real_lanes.hpp>\n\n"
        f"namespace {namespace} {{\n\n" + "\n".join(parts) + f"\n}}  // namespace {namespace}\n"
    )


def write_math() -> None:
    def tail(precision: Precision) -> str:
        highest = mp.sqrt(-mp.log(4 * precision.smallest_tail))
        return fit(
            lambda x: normal_ratio(x * x),
            mp.sqrt(CENTRAL_LIMIT),
            highest,
            3.5 if precision.suffix else 4.25,
            precision,
            4,
        )

    write_header(
        "common/include/twinbench/common/detail/math_coefficients.hpp",
        "twinbench::detail",
        [
            function(
                "(exp(x) - 1) / x, for |x| <= ln(2) / 2.",
                "exp_series(Real x)",
                partial(fit, lambda x: mp.expm1(x) / x, -0.347, 0.347, 0),
            ),
            function(
                "(ln(1 + x) - x) / x^2, for 1 + x within a factor of sqrt(2) of 1.",
                "log_series(Real x)",
                partial(fit, lambda x: (mp.log1p(x) - x) / x**2, -0.293, 0.415, 0),
            ),
            f"inline constexpr float central_limit = {CENTRAL_LIMIT}F;\n",
            function(
                "The normal quantile of u over 2u - 1, for x = -ln(4u(1 - u)) <= central_limit.",
                "normal_centre_series(Real x)",
                partial(fit, normal_ratio, 0, CENTRAL_LIMIT, 2),
            ),
            function(
                "The same beyond that limit, with x the square root of what it is there.",
                "normal_tail_series(Real x)",
                tail,
            ),
        ],
    )


def write_trigonometry() -> None:
    write_header(
        "common/include/twinbench/common/detail/trigonometry_coefficients.hpp",
        "twinbench::detail",
        [
            function(
                "(sin(r) - r) / r^3, for x = r^2 and |r| <= pi / 2.",
                "sine_series(Real x)",
                partial(
                    fit, lambda x: (mp.sin(mp.sqrt(x)) / mp.sqrt(x) - 1) / x, 0, 2.6, 0, slack=0.1
                ),
            )
        ],
    )


def write_special() -> None:
    def scaled_tail(x: Real) -> Real:
        z = TAIL_PIVOT * (1 + x) / (1 - x)
        return mp.ncdf(-z) * mp.exp(z * z / 2) * (z + TAIL_PIVOT)

    write_header(
        "common/include/twinbench/common/detail/special_coefficients.hpp",
        "twinbench::detail",
        [
            function(
                "ln Gamma(2 + x) / x, for |x| <= 1 / 2.",
                "log_gamma_series(Real x)",
                partial(fit, lambda x: mp.loggamma(2 + x) / x, -0.5, 0.5, 0, slack=0.25),
            ),
            f"inline constexpr float tail_pivot = {TAIL_PIVOT}F;\n",
            function(
                "Phi(-z) exp(z^2 / 2) (z + p), for z from 0 to 40, with x = (z - p) / (z + p) and "
                "p = tail_pivot.",
                "normal_cdf_series(Real x)",
                partial(fit, scaled_tail, -1, 0.82, 0),
            ),
        ],
    )


def write_inversion() -> None:
    def curve(precision: Precision) -> str:
        return fit(
            lambda s: (count_ratio(s) - 1 - s) / s**2,
            LOWEST_SCORE,
            highest_score(precision),
            0.5,
            precision,
            2 if precision.suffix else 30,
        )

    def constant(comment: str, name: str) -> str:
        single, double = (getattr(precision, name) for precision in PRECISIONS)
        return (
            f"/// {comment}\ntemplate <class Real>\n"
            f"inline constexpr int {name} = is_single<Real> ? {single} : {double};\n"
        )

    write_header(
        "poisson/include/twinbench/poisson/detail/inversion_coefficients.hpp",
        "twinbench::poisson::detail",
        [
            constant("The fits hold from this rate up.", "least_expanded_rate"),
            "/// They hold for a normal quantile over the root of the rate from here up.\n"
            f"inline constexpr float lowest_score = {LOWEST_SCORE}F;\n",
            constant("Enough terms of the distribution to cover what they do not.", "summed_terms"),
            function(
                "(r - 1 - x) / x^2, where 2 (1 - r + r ln r) = x^2.",
                "quantile_curve(Real x)",
                curve,
            ),
            function(
                "The continuous quantile less rate * r, given 1 / rate.",
                "quantile_rest(Real x, Real reciprocal)",
                fit_rest,
            ),
        ],
    )


if __name__ == "__main__":
    mp.dps = 40
    write_math()
    write_trigonometry()
    write_special()
    write_inversion()
