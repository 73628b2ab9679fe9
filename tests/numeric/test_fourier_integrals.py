"""Oscillatory integrals in closed form. Each half must accept the value and reject the near miss by itself."""

import pytest
from sympy import Abs, Eq, Integral, Max, Min, Mul, Rational, atan, cos, exp, log, oo, pi, sin, sinc, sqrt, symbols

from checker import engine, numeric, symbolic

x, t, m = symbols("x t m", real=True)
a, b = symbols("a b", positive=True)
BORWEIN = Mul(*(sinc(x / (2 * i + 1)) for i in range(8)))

INTEGRALS = {
    "Dirichlet": (sin(a * x) / x, 0, pi / 2, pi * a / 2),
    "two sines": (sin(a * x) * sin(b * x) / x**2, 0, pi * Min(a, b) / 2, pi * Max(a, b) / 2),
    "fourth power": (sinc(x) ** 4, -oo, 2 * pi / 3, pi / 2),
    "normalised": (sinc(pi * x) ** 2, -oo, 1, pi),
    "cancelling poles": ((1 - cos(t * x)) / x**2, 0, pi * Abs(t) / 2, pi * t / 2),
    "Borwein": (BORWEIN, 0, pi * Rational(467807924713440738696537864469, 935615849440640907310521750000), pi / 2),
    "Cauchy": (
        cos(t * x) / ((x - m) ** 2 + b**2),
        -oo,
        pi * exp(-b * Abs(t)) * cos(t * m) / b,
        pi * exp(-b * Abs(t)) / b,
    ),
    "odd Cauchy": (x * sin(a * x) / (x**2 + b**2), 0, pi * exp(-a * b) / 2, pi * exp(-a * b)),
    "Matern": (cos(a * x) / (1 + x**2) ** 3, -oo, pi * (3 + 3 * a + a**2) * exp(-a) / 8, 3 * pi * exp(-a) / 8),
    "odd Matern": (x * sin(a * x) / (1 + x**2) ** 2, 0, pi * a * exp(-a) / 4, pi * exp(-a) / 4),
    "Frullani": ((cos(a * x) - cos(b * x)) / x, 0, log(b / a), log(a / b)),
    "odd power": (sin(x) ** 3 / x**2, 0, 3 * log(3) / 4, pi / 4),
    "Gaussian": (exp(-(x**2)) * cos(a * x) ** 2, -oo, sqrt(pi) * (1 + exp(-(a**2))) / 2, sqrt(pi) / 2),
    "damped": (exp(-a * x) * sin(x) / x, 0, atan(1 / a), atan(a)),
    "Fresnel": (sin(x) / sqrt(x), 0, sqrt(pi / 2), sqrt(pi)),
}


@pytest.mark.slow
def test_quartic_denominator_is_confirmed_without_sympy():
    value = pi * exp(-1 / sqrt(2)) * sin(1 / sqrt(2) + pi / 4)
    assert engine.verify(Eq(Integral(cos(x) / (1 + x**4), (x, -oo, oo)), value, evaluate=False)).verdict.holds


def build_claim(body, low, value):
    (obligation,) = engine.reduce_claim(Eq(Integral(body, (x, low, oo)), value, evaluate=False))
    return obligation.claim


@pytest.mark.parametrize(("body", "low", "value", "near_miss"), INTEGRALS.values(), ids=INTEGRALS)
def test_prover_accepts_only_the_value(body, low, value, near_miss):
    assert symbolic.prove(build_claim(body, low, value))
    assert not symbolic.prove(build_claim(body, low, near_miss))


@pytest.mark.parametrize(("body", "low", "value", "near_miss"), INTEGRALS.values(), ids=INTEGRALS)
def test_evaluation_accepts_only_the_value(body, low, value, near_miss):
    evidence = numeric.RandomTester(build_claim(body, low, value)).probe_points()
    assert evidence.points
    assert evidence.counterexample is None
    assert numeric.RandomTester(build_claim(body, low, near_miss), shrink=False).search_points().counterexample


@pytest.mark.parametrize(
    ("body", "low", "formal_value"),
    [
        (cos(x) / x**2, 0, -pi / 2),
        (sin(x) / x**3, -oo, -pi / 2),
        (cos(x) / x, -oo, 0),
        (cos(x) / x, 0, 0),
        ((1 - cos(x)) / x, 0, 0),
        (sin(t * x) / x, 0, pi / 2),
        (sin(x) * sqrt(x), 0, sqrt(pi / 8)),
        (cos(x) / (x**2 - 1), -oo, -pi * sin(1)),
        (x * sin(x) ** 2 / (1 + x**2), -oo, 0),
        (exp(-t * x) * sin(x) / x, 0, atan(1 / t)),
    ],
)
def test_prover_declines_outside_the_conditions(body, low, formal_value):
    assert not symbolic.prove(build_claim(body, low, formal_value))


@pytest.mark.parametrize(("body", "finite_part"), [(cos(x) / x**2, -pi), (sin(x) / x**3, -pi / 2)])
def test_evaluation_does_not_return_a_finite_part(body, finite_part):
    assert not numeric.RandomTester(build_claim(body, -oo, finite_part)).probe_points().points
