import pytest
from sympy import (
    Abs,
    EulerGamma,
    KroneckerDelta,
    Mod,
    Piecewise,
    Product,
    Rational,
    Sum,
    binomial,
    cos,
    cosh,
    exp,
    factorial,
    harmonic,
    log,
    oo,
    pi,
    sin,
    sinh,
    sqrt,
    symbols,
    tanh,
    zeta,
)  # fmt: skip

import checker

x = symbols("x", real=True)
a = symbols("a", positive=True)
n, k = symbols("n k", integer=True)
m = symbols("m", integer=True, positive=True)
FROM_0, FROM_1, ALL = (n, 0, oo), (n, 1, oo), (n, -oo, oo)
R = Rational
p = a / (1 + a)

VALUES = {
    "geometric": (Sum(p**n, FROM_0), 1 + a),
    "slow geometric": (Sum(R(999_999, 10**6) ** n, FROM_0), 10**6),
    "exponential": (Sum(x**n / factorial(n), FROM_0), exp(x)),
    "far poisson": (Sum(n * exp(-3000) * 3000**n / factorial(n), FROM_0), 3000),
    "negative binomial": (Sum(binomial(n + m - 1, n) * p**n, FROM_0), (1 + a) ** m),
    "ending": (Sum(binomial(m, n) * a**n, FROM_0), (1 + a) ** m),
    "starting late": (Sum(Piecewise((R(1, 2) ** (n - 700), n > 700), (0, True)), FROM_0), 1),
    "a short stretch": (Sum(binomial(3, 23 - n) * binomial(23, n), FROM_0), binomial(26, 3)),
    "one far term": (Sum(KroneckerDelta(n, 777) + R(1, 2) ** n, FROM_0), 3),
    "far bump": (Sum(exp(-Abs(n - 5000)), FROM_0), 1 / tanh(R(1, 2)) - exp(-5001) / (1 - exp(-1))),
    "basel": (Sum(1 / n**2, FROM_1), pi**2 / 6),
    "barely convergent": (Sum(n ** R(-101, 100), FROM_1), zeta(R(101, 100))),
    "any power": (Sum(n ** (-1 - a), FROM_1), zeta(1 + a)),
    "harmonic numbers": (Sum(harmonic(n) / n**2, FROM_1), 2 * zeta(3)),
    "cancelling parts": (Sum(1 / n - log(1 + 1 / n), FROM_1), EulerGamma),
    "central binomial": (Sum(binomial(2 * n, n) / (4**n * (n + 1)), FROM_0), 2),
    "alternating": (Sum((-1) ** (n + 1) / n, FROM_1), log(2)),
    "slowly alternating": (Sum((-1) ** (n + 1) / sqrt(n), FROM_1), (1 - sqrt(2)) * zeta(R(1, 2))),
    "leibniz": (Sum((-1) ** n / (2 * n + 1), FROM_0), pi / 4),
    "every other term": (Sum((1 + (-1) ** n) / n**2, FROM_1), pi**2 / 12),
    "every third term": (Sum(Piecewise((1 / n**2, Mod(n, 3) < 1), (0, True)), FROM_1), pi**2 / 54),
    "fourier": (Sum(sin(n) / n, FROM_1), (pi - 1) / 2),
    "squared wave": (Sum(sin(n) ** 2 / n**2, FROM_1), (pi - 1) / 2),
    "cosine of multiples of pi": (Sum(cos(pi * n) / n**2, FROM_1), -(pi**2) / 12),
    "two-sided": (Sum(1 / (n**2 + a**2), ALL), pi / (a * tanh(pi * a))),
    "two-sided geometric": (Sum(p ** Abs(n), ALL), 1 + 2 * a),
    "theta": (Sum(exp(-pi * a * n**2), ALL), Sum(exp(-pi * n**2 / a), ALL) / sqrt(a)),
    "double": (Sum(R(1, 2) ** (n + k), (k, 0, oo), FROM_0), 4),
    "cauchy product": (Sum(1 / (factorial(k) * factorial(n - k)), (k, 0, n), FROM_0), exp(2)),
    "wallis": (Product(4 * n**2 / (4 * n**2 - 1), FROM_1), pi / 2),
    "sinh product": (Product(1 + a**2 / n**2, FROM_1), sinh(pi * a) / (pi * a)),
    "viete": (Product(cosh(a / 2**n), FROM_1), sinh(a) / a),
}

DIVERGENT = {
    "harmonic": (Sum(1 / n, FROM_1), 30),
    "double logarithm": (Sum(1 / (n * log(n)), (n, 2, oo)), 4),
    "continued zeta": (Sum(1 / sqrt(n), FROM_1), zeta(R(1, 2))),
    "grandi": (Sum((-1) ** n, FROM_0), R(1, 2)),
    "naturals": (Sum(n, FROM_1), R(-1, 12)),
    "geometric beyond its radius": (Sum(x**n, FROM_0), 1 / (1 - x)),
    "asymptotic": (Sum(factorial(n) * R(-1, 100) ** n, FROM_0), R(99, 100)),
    "two-sided": (Sum(n / (1 + n**2), ALL), 0),
    "hidden under a wave": (Sum((-1) ** n / sqrt(n) + 1 / n, FROM_1), 1),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", VALUES)
def test_a_value_holds_and_a_near_miss_does_not(verify_numerically, name):
    series, value = VALUES[name]
    assert verify_numerically((series, value)).verdict == "numeric"
    assert verify_numerically((series, value * R(1001, 1000))).verdict == "refuted"


@pytest.mark.parametrize("name", DIVERGENT)
def test_a_divergent_series_equals_nothing_finite(verify_numerically, name):
    assert "diverges" in verify_numerically(DIVERGENT[name]).counterexample.note


def test_difference_at_digit_thirty_is_detected(verify_numerically):
    assert verify_numerically((Sum(1 / n**2, FROM_1), pi**2 / 6 + R(1, 10**30))).verdict == "refuted"


def test_a_sum_whose_limits_cross_is_empty(verify_numerically):
    assert verify_numerically((Sum(n, (n, 3, 1)), 0)).verdict == "numeric"


@pytest.mark.slow
def test_derivative_by_a_vanishing_member_does_not_crash():
    i, j = checker.index("i", checker.oo), checker.index("j", checker.oo)
    u, v = checker.reals("u"), checker.reals("v")
    claim = i.sum(checker.d(j.sum(u[j] * v[j]), v[i]) ** 2).eq(i.sum(u[i] ** 2))
    result = checker.verify(claim, prove=False, steps=300_000)
    assert result.verdict != "refuted"
    assert "a bug" not in result.reason
