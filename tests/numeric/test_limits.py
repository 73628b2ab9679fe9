import pytest
from sympy import (
    Abs,
    E,
    EulerGamma,
    Integral,
    Limit,
    Rational,
    Sum,
    atan,
    binomial,
    cos,
    exp,
    factorial,
    floor,
    gamma,
    harmonic,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)  # fmt: skip

x, r, t = symbols("x r t", real=True)
a, b = symbols("a b", positive=True)
n, k = symbols("n k", integer=True, positive=True)
R = Rational

VALUES = {
    "sinc": (Limit(sin(a * x) / x, x, 0, "+-"), a),
    "deep cancellation": (Limit((sin(x) - x + x**3 / 6) / x**5, x, 0), R(1, 120)),
    "from the right": (Limit(Abs(x) / x, x, 0, "+"), 1),
    "from the left": (Limit(Abs(x) / x, x, 0, "-"), -1),
    "floor from the left": (Limit(floor(x), x, 2, "-"), 1),
    "arctangent": (Limit(atan(1 / x), x, 0, "-"), -pi / 2),
    "at an irrational point": (Limit(cos(x) / (x - pi / 2), x, pi / 2, "+-"), -1),
    "compound interest": (Limit((1 + r / n) ** n, n, oo), exp(r)),
    "stirling": (Limit(factorial(n) * E**n / n ** (n + R(1, 2)), n, oo), sqrt(2 * pi)),
    "poisson": (Limit(binomial(n, k) * (a / n) ** k * (1 - a / n) ** (n - k), n, oo), a**k * exp(-a) / factorial(k)),
    "gamma ratio": (Limit(gamma(x + a) / (gamma(x) * x**a), x, oo), 1),
    "power mean": (Limit(((a**x + b**x) / 2) ** (1 / x), x, 0), sqrt(a * b)),
    "x to the x": (Limit(x**x, x, 0), 1),
    "x log x": (Limit(x * log(x), x, 0), 0),
    "any power beats the logarithm": (Limit(log(x) / x**a, x, oo), 0),
    "a tiny power does": (Limit(log(x) / x ** R(1, 10**6), x, oo), 0),
    "exponential decay": (Limit(x**a * exp(-x), x, oo), 0),
    "slow": (Limit(log(x + 1) / log(2 * x), x, oo), 1),
    "slow with cancellation": (Limit(sqrt(x**2 + x) - x + 1 / log(x), x, oo), R(1, 2)),
    "late": (Limit(x / (x + 10**100), x, oo), 1),
    "squeezed": (Limit(x * sin(1 / x), x, 0, "+-"), 0),
    "towards minus infinity": (Limit(x / sqrt(x**2 + 1), x, -oo), -1),
    "on the integers": (Limit(cos(2 * pi * n), n, oo), 1),
    "euler": (Limit(harmonic(n) - log(n), n, oo), EulerGamma),
    "euler by a sum": (Limit(Sum(1 / k, (k, 1, n)) - log(n), n, oo), EulerGamma),
    "riemann sum": (Limit(Sum(sin(k / n), (k, 1, n)) / n, n, oo), 1 - cos(1)),
    "of an integral": (Limit(Integral(exp(-(t**2)), (t, 0, x)) / x, x, 0), 1),
    "constant": (Limit(sin(x) ** 2 + cos(x) ** 2, x, oo), 1),
}

NONE = {
    "jump": (Limit(Abs(x) / x, x, 0, "+-"), 1),
    "pole": (Limit(1 / x, x, 0, "+-"), 0),
    "logarithm": (Limit(log(x), x, oo), 1000),
    "double logarithm": (Limit(log(log(x)), x, oo), 10),
    "exponential": (Limit(exp(x) / x**9, x, oo), 0),
    "wave": (Limit(sin(1 / x), x, 0), 0),
    "wave over the reals": (Limit(cos(2 * pi * x), x, oo), 1),
    "alternating": (Limit((-1) ** n, n, oo), 1),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", VALUES)
def test_a_value_holds_and_a_near_miss_does_not(verify_numerically, name):
    limit, value = VALUES[name]
    assert verify_numerically((limit, value)).verdict == "numeric"
    assert verify_numerically((limit, value + R(1, 1000))).verdict == "refuted"


@pytest.mark.parametrize("name", NONE)
def test_a_limit_that_does_not_exist_equals_nothing_finite(verify_numerically, name):
    assert "diverges" in verify_numerically(NONE[name]).counterexample.note


def test_infinity_can_be_a_side(verify_numerically):
    assert verify_numerically((Limit(1 / x, x, 0, "-"), -oo)).verdict == "numeric"
    assert verify_numerically((Limit(1 / x, x, 0, "-"), oo)).verdict == "refuted"
