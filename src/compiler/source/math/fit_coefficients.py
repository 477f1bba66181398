#!/usr/bin/env python3
"""Write coefficients.h: the constants and polynomials of the device math library.

Usage: fit_coefficients.py | clang-format > coefficients.h    (needs mpmath)
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore

mp.dps = 90
Real = Any
Function = Callable[[Real], Real]
PRECISION = {"float": 24, "double": 53}


@dataclass
class Polynomial:
    """Approximates `function`, with the least degree that keeps error * weight under the goal."""

    name: str
    meaning: str
    function: Function
    low: float
    high: float
    weight: Function
    bits: dict[str, float]  # The goal for each type, as a negative power of two.


def rounded(value: Real, kind: str) -> Real:
    with mp.workprec(PRECISION[kind]):
        return +value


def fit(polynomial: Polynomial, kind: str) -> list[Real]:
    """Weighted least squares on Chebyshev nodes, which is close to minimax."""
    middle, radius = (polynomial.low + polynomial.high) / 2, (polynomial.high - polynomial.low) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / 240) for i in range(120)]
    weights = [polynomial.weight(x) for x in nodes]
    wanted = [polynomial.function(x) * weight for x, weight in zip(nodes, weights, strict=True)]
    columns = [
        [weight * x**power for x, weight in zip(nodes, weights, strict=True)] for power in range(32)
    ]
    products = mp.matrix([[mp.fdot(a, b) for b in columns] for a in columns])

    def solve(first: int, count: int, rest: list[Real]) -> Real:
        right = [mp.fdot(column, rest) for column in columns[first:count]]
        return mp.lu_solve(products[first:count, first:count], right)

    def error(terms: Real) -> Real:
        return max(
            abs(y - mp.fdot(terms, row))
            for y, row in zip(wanted, zip(*columns, strict=True), strict=True)
        )

    goal = mp.mpf(2) ** -polynomial.bits[kind]
    count = next(n for n in range(2, 33) if error(list(solve(0, n, wanted))) < goal)
    # Round one coefficient at a time, so that the later ones make up for it.
    terms: list[Real] = []
    rest = wanted
    for power in range(count):
        terms.append(rounded(solve(power, count, rest)[0], kind))
        rest = [y - terms[-1] * x for y, x in zip(rest, columns[power], strict=True)]
    return terms


def odd_tail(function: Function) -> Function:
    """The P for which function(x) = x + x^3 P(x^2)."""
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def erfcx_tail(t: Real) -> Real:
    x = 4 * (1 + t) / (1 - t)
    return (1 + 2 * x) * mp.erfc(x) * mp.exp(x * x) - 1


def inverse_erf(w: Real) -> Real:
    """erfinv(y), where w = -log(1 - y^2)."""
    rest = mp.exp(-w) / (1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / rest), mp.sqrt(w))


def stirling_tail(u: Real) -> Real:
    x = 1 / mp.sqrt(u)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def same(x: Real) -> Real:
    return x


def one(_: Real) -> Real:
    return 1


BOTH = {"float": 26.0, "double": 56.0}
POLYNOMIALS = [
    Polynomial("kExp", "exp(r) = 1 + r + r^2 P(r)", lambda r: (mp.expm1(r) - r) / r**2,
               -0.35, 0.35, lambda r: r * r, {"float": 26, "double": 57}),
    Polynomial("kLogNearOne", "log(1 + f) = f + f^2 P(f)", lambda f: (mp.log1p(f) - f) / f**2,
               -0.293, 0.415, same, {"float": 26}),
    Polynomial("kLogRatio", "atanh(s) = s + s^3 P(s^2)", odd_tail(mp.atanh),
               0, 0.0295, same, {"double": 58}),
    Polynomial("kLogWide", "atanh(s) = s + s^3 / 3 + s^5 P(s^2)",
               lambda z: (odd_tail(mp.atanh)(z) - mp.mpf(1) / 3) / z,
               0, 0.0295, lambda z: z * z, {"float": 33, "double": 68}),
    Polynomial("kSinh", "sinh(x) = x + x^3 P(x^2)", odd_tail(mp.sinh), 0, 1, same, BOTH),
    Polynomial("kTanh", "tanh(x) = x + x^3 P(x^2)", odd_tail(mp.tanh),
               0, 0.36, same, {"float": 24.5}),
    Polynomial("kSin", "sin(r) = r + r^3 P(r^2)", odd_tail(mp.sin), 0, 0.63, same, BOTH),
    Polynomial("kCos", "cos(r) = 1 + r^2 P(r^2)", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
               0, 0.63, same, BOTH),
    Polynomial("kAsin", "asin(x) = x + x^3 P(x^2)", odd_tail(mp.asin), 0, 0.25, same, BOTH),
    Polynomial("kAtan", "atan(x) = x + x^3 P(x^2)", odd_tail(mp.atan),
               0, 1, same, {"float": 25, "double": 55}),
    Polynomial("kErf", "erf(x) = x + x P(x^2)", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
               0, 1, one, BOTH),
    Polynomial("kErfTail", "erfc(1 + d) = exp(P(d))", lambda d: mp.log(mp.erfc(1 + d)),
               0, 5, lambda d: mp.erfc(1 + min(d, 3)) + mp.mpf(10) ** -8, BOTH),
    Polynomial("kErfcx", "(1 + 2x) erfcx(x) = 1 + P((x - 4) / (x + 4))", erfcx_tail,
               -1, 1, one, {"float": 25, "double": 54}),
    Polynomial("kErfinv", "erfinv(y) = y P(w - 3), where w = -log(1 - y^2)",
               lambda d: inverse_erf(d + 3) / mp.sqrt(-mp.expm1(-d - 3)),
               -3, 3.25, one, {"double": 26}),
    Polynomial("kErfinvTail", "erfinv(y) = sqrt(w) P(1 / sqrt(w))",
               lambda u: inverse_erf(1 / u**2) * u, 1 / 27.5, 0.4, one, {"double": 26}),
    Polynomial("kStirling", "the rest of Stirling's series = P(1 / x^2) / x", stirling_tail,
               0, 0.01, mp.sqrt, {"double": 62}),
    Polynomial("kGammaNearOne", "lgamma(1 + t) = t P(t)", lambda t: mp.loggamma(1 + t) / t,
               -0.125, 0.125, one, {"double": 56}),
    Polynomial("kGammaNearTwo", "lgamma(2 + t) = t P(t)", lambda t: mp.loggamma(2 + t) / t,
               -0.125, 0.125, one, {"double": 56}),
]  # fmt: skip

CONSTANTS = {
    "kPi": mp.pi,
    "kTwoOverPi": 2 / mp.pi,
    "kLn2": mp.log(2),
    "kLn10": mp.log(10),
    "kLog2E": 1 / mp.log(2),
    "kLog10E": 1 / mp.log(10),
    "kLog10Of2": mp.log10(2),
    "kThird": mp.mpf(1) / 3,
    "kEuler": mp.euler,
    "kLnPi": mp.log(mp.pi),
    "kLnRootTwoPi": mp.log(2 * mp.pi) / 2,
}


def literals(values: list[Real], kind: str) -> str:
    digits = "{:.8e}f" if kind == "float" else "{:.16e}"
    return "{" + ", ".join(digits.format(float(value)) for value in values) + "}"


def parts(value: Real, kind: str, count: int) -> list[Real]:
    """Numbers whose sum is `value`, each much smaller than the last."""
    found: list[Real] = []
    for _ in range(count):
        found.append(rounded(value - sum(found), kind))
    return found


def two_over_pi() -> list[Real]:
    with mp.workprec(1400):
        return [mp.floor(2 / mp.pi * 2 ** (53 * i)) % 2**53 / mp.mpf(2) ** (53 * i - 200)
                for i in range(1, 24)]  # fmt: skip


def main() -> None:
    print("// Written by fit_coefficients.py. Polynomials start with the constant term.")
    print('#pragma once\n\n#include "numbers.h"\n\nnamespace hostwarp::math {\n')
    print("template <class Real>\nstruct Table;\n")
    for kind in PRECISION:
        print(f"template <>\nstruct Table<{kind}> {{")
        for name, value in CONSTANTS.items():
            print(f"static constexpr Wide<{kind}> {name}{literals(parts(value, kind, 2), kind)};")
        print(f"static constexpr {kind} kHalfPi[] = {literals(parts(mp.pi / 2, kind, 3), kind)};")
        for polynomial in POLYNOMIALS:
            if kind in polynomial.bits:
                terms = literals(fit(polynomial, kind), kind)
                print(f"// {polynomial.meaning}")
                print(f"static constexpr {kind} {polynomial.name}[] = {terms};")
        print("};\n")
    print("// The bits of 2 / pi, 53 at a time, times 2^200 so that none underflows.")
    print(f"constexpr double kTwoOverPiDigits[] = {literals(two_over_pi(), 'double')};")
    print("\n}  // namespace hostwarp::math")


if __name__ == "__main__":
    main()
