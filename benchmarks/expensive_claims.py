"""Claims that need the full search: they have no proof, or fail only at rare points (model-labelled)."""

from typing import Any

from sympy import (
    Abs,
    Catalan,
    Eq,
    Ge,
    Integral,
    Le,
    Product,
    Rational,
    Sum,
    atan,
    besseli,
    besselk,
    cos,
    cosh,
    erf,
    erfc,
    exp,
    factorial,
    floor,
    gamma,
    log,
    oo,
    pi,
    sin,
    sinh,
    sqrt,
    zeta,
)

from benchmarks.claims import Case, N, a, b, data, half_line, k, line, n, normal_density, t, unit, ws, x, xs, y


def _make_equation(name: str, left: Any, right: Any, *given: Any, is_true: bool = True) -> Case:
    return Case(name, Eq(left, right, evaluate=False), is_true, given)


def _make_bound(name: str, smaller: Any, larger: Any, *, is_true: bool = True) -> Case:
    return Case(name, Le(smaller, larger, evaluate=False), is_true)


EXPENSIVE_CASES = [
    _make_equation("von Mises normaliser", Integral(exp(a * cos(x)), (x, 0, 2 * pi)), 2 * pi * besseli(0, a)),
    _make_equation("Bessel K", Integral(exp(-a * cosh(t)), half_line), besselk(0, a)),
    _make_equation("Bose integral", Integral(t**a / (exp(t) - 1), half_line), gamma(a + 1) * zeta(a + 1)),
    _make_equation("Frullani", Integral((atan(a * t) - atan(b * t)) / t, half_line), pi / 2 * log(a / b)),
    _make_equation("Catalan", Integral(atan(t) / t, unit), Catalan),
    _make_equation("sech transform", Integral(cos(y * x) / cosh(x), line), pi / cosh(pi * y / 2)),
    _make_equation("probit integral", Integral(erf(x) * normal_density(x, y, a), line), erf(y / sqrt(1 + 2 * a**2))),
    _make_equation("Craig", Integral(exp(-(a**2) / sin(x) ** 2), (x, 0, pi / 2)), pi / 2 * erfc(a)),
    _make_equation("sinh product", Product(1 + a**2 / n**2, (n, 1, oo)), sinh(pi * a) / (pi * a)),
    _make_equation("sawtooth series", Sum(sin(n * a) / n, (n, 1, oo)), (pi - a) / 2, a < 6),
    _make_equation("sawtooth series, any angle", Sum(sin(n * a) / n, (n, 1, oo)), (pi - a) / 2, a < 7, is_true=False),
    _make_equation("Hermite's identity", Sum(floor(x + k / N), (k, 0, N - 1)), floor(N * x)),
    _make_bound("Stirling", sqrt(2 * pi * N) * (N / exp(1)) ** N, factorial(N)),
    _make_bound("Mills ratio", erfc(a), exp(-(a**2)) / (a * sqrt(pi))),
    _make_bound("Hardy", Sum((Sum(ws[k], (k, 1, n)) / n) ** 2, data), 4 * Sum(ws[n] ** 2, data)),
    _make_bound("sum of sines", Abs(Sum(sin(n * x) / n, data)), 2),
    _make_bound("sum of sines, too tight", Abs(Sum(sin(n * x) / n, data)), Rational(9, 5), is_true=False),
    _make_bound("norm ratio", Sum(Abs(xs[n]), data), 5 * sqrt(Sum(xs[n] ** 2, data)), is_true=False),
    Case("gamma above a constant", Ge(gamma(a), Rational(886, 1000), evaluate=False), False),
]
