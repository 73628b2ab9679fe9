"""Integrals, series and limits that need a substitution or a special function, for the prover alone."""

import pytest
from sympy import (
    Ci,
    Ei,
    EulerGamma,
    Integral,
    KroneckerDelta,
    LambertW,
    Limit,
    Rational,
    Si,
    Sum,
    asin,
    atan,
    besseli,
    besselk,
    beta,
    cos,
    coth,
    erfi,
    exp,
    factorial,
    floor,
    hyper,
    log,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    symbols,
    tan,
    uppergamma,
)

from checker import term

x, t = symbols("x t", real=True)
a, b, z = symbols("a b z", positive=True)
n, m = symbols("n m", integer=True, positive=True)
k = symbols("k", integer=True)

# A term, its value, a near miss, and any premises.
VALUES = {
    "tangent": (Integral(tan(x), (x, 0, pi / 4)), log(2) / 2, log(2)),
    "root": (Integral(exp(sqrt(x)), (x, 0, 1)), 2, 1),
    "two quadratics": (Integral(1 / ((x**2 + 1) * (x**2 + x + 1)), (x, -oo, oo)), pi / sqrt(3), pi / 3),
    "half angle": (Integral(1 / (2 + cos(x)), (x, 0, 2 * pi)), 2 * pi / sqrt(3), 0),
    "von Mises-Fisher": (Integral(exp(a * cos(x)), (x, 0, pi)), pi * besseli(0, a), pi * besseli(1, a)),
    "orthogonality": (Integral(sin(n * x) * sin(m * x), (x, 0, pi)), pi * KroneckerDelta(n, m) / 2, 0),
    "dilogarithm": (Integral(log(x) / (1 - x), (x, 0, 1)), -(pi**2) / 6, pi**2 / 6),
    "sine integral": (Integral(sin(x) / x, (x, 0, z)), Si(z), Si(z) + 1),
    "imaginary error function": (Integral(exp(x**2), (x, 0, z)), sqrt(pi) * erfi(z) / 2, sqrt(pi) * erfi(z)),
    "Kummer": (
        Integral(x ** (a - 1) * (1 - x) ** (b - 1) * exp(t * x), (x, 0, 1)),
        beta(a, b) * hyper((a,), (a + b,), t),
        beta(a, b) * hyper((b,), (a + b,), t),
    ),
    "antiderivative from the other side": (
        Integral(x / (1 + x**4) + besseli(1, x), (x, 0, z)),
        atan(z**2) / 2 + besseli(0, z) - 1,
        atan(z**2) / 2 + besseli(0, z),
    ),
    "cotangent series": (Sum(1 / (k**2 + 1), (k, 1, oo)), (pi * coth(pi) - 1) / 2, (pi * coth(pi) + 1) / 2),
    "Bessel series": (Sum(z**k / factorial(k) ** 2, (k, 0, oo)), besseli(0, 2 * sqrt(z)), besseli(0, sqrt(z))),
    "Riemann sum": (Limit(Sum(n / (n**2 + k**2), (k, 1, n)), n, oo), pi / 4, pi / 2),
    "floor from below": (Limit(floor(sin(x) / x), x, 0), 0, 1),
    "iterated logarithm": (Limit(log(log(x**2)) / log(log(x)), x, oo), 1, 2),
    "bounded base": (Limit((2 + cos(x)) ** (1 / x), x, oo), 1, 2),
    "branch point": (Limit((pi / 2 - asin(1 - x)) / sqrt(x), x, 0), sqrt(2), 1),
    "Bessel at infinity": (Limit(x * (1 - besseli(1, x) / besseli(0, x)), x, oo), Rational(1, 2), 1),
    "Bessel at zero": (Limit(besselk(0, x) + log(x), x, 0), log(2) - EulerGamma, -EulerGamma),
    "exponential integral": (Limit(x * exp(-x) * Ei(x), x, oo), 1, 0),
    "cosine integral": (Limit(Ci(x) - log(x), x, 0), EulerGamma, 0),
    "upper gamma": (Limit(uppergamma(a, x) * exp(x) * x ** (1 - a), x, oo), 1, a),
    "Lambert": (Limit(LambertW(x) / log(x), x, oo), 1, 0),
}

# The value that a rule would give if it ignored its side condition.
INVALID = {
    "pole inside the range": (Integral(1 / (x**2 - 2), (x, 0, 2)), log((2 - sqrt(2)) / (2 + sqrt(2))) / sqrt(8)),
    "pole of the tangent": (Integral(1 / cos(x) ** 2, (x, 0, pi)), 0),
    "jump of the antiderivative": (Integral(1 / (1 + x**2), (x, -1, z)), -atan(1 / z) - pi / 4),
    "step in the other side": (Integral(besseli(1, x), (x, 0, z)), besseli(0, z) + sign(z - 1)),
    "outside the radius": (Sum((-1) ** k * z ** (2 * k + 1) / (2 * k + 1), (k, 0, oo)), atan(z)),
    "singular Riemann sum": (Limit(Sum(1 / k, (k, 1, n)), n, oo), 0),
    "resonant frequency": (Integral(cos((n - m) * x), (x, 0, pi)), 0),
}


@pytest.mark.parametrize("name", VALUES)
def test_value_is_proved_and_its_near_miss_is_not(name, assert_proves_only_expected):
    assert_proves_only_expected(VALUES[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", INVALID)
def test_no_value_outside_the_conditions(name, proof):
    assert proof(term(INVALID[name][0]), INVALID[name][1]) is None


@pytest.mark.slow
def test_failed_searches_leave_steps_for_linearity(proof):
    integrands = [atan(rate * x) / (1 + exp(rate * x)) for rate in (a, b, z, a + b)]
    separate = sum(Integral(integrand, (x, 0, 1)) for integrand in integrands)
    assert proof(Integral(sum(integrands), (x, 0, 1)), separate) is not None
