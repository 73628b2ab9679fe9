import pytest
import sympy as sp
from sympy import Abs, Integral, Max, Min, Piecewise, Rational, Sum, atan, cos, erf, exp, gamma, log, oo, pi, sin, sqrt

from checker import d, density, function, integral, term

x, y, m, t = sp.symbols("x y m t", real=True)
a, b, c, s = sp.symbols("a b c s", positive=True)
N, n = sp.symbols("N n", integer=True, positive=True)
xs, ws = sp.IndexedBase("xs", real=True), sp.IndexedBase("ws", positive=True)
f, p, given = function("f"), density("p"), density("q", conditions=1)
half = sp.S.Half
line, ray, unit = (x, -oo, oo), (x, 0, oo), (x, 0, 1)
bell = exp(-(x**2) / 2) / sqrt(2 * pi)
cdf = (1 + erf(x / sqrt(2))) / 2

# An integral, its value, a near miss, and the premises.
VALUES = {
    "Gaussian": (Integral(exp(-a * x**2 + t * x), line), sqrt(pi / a) * exp(t**2 / (4 * a)), sqrt(pi / a)),
    "half Gaussian": (Integral(x**3 * exp(-a * x**2), ray), 1 / (2 * a**2), 1 / a**2),
    "Gaussian between any ends": (Integral(x * exp(-(x**2)), (x, m, t)), (exp(-(m**2)) - exp(-(t**2))) / 2, 0),
    "even Gaussian moment": (Integral(x ** (2 * n) * exp(-(x**2)), line), gamma(n + half), gamma(n + half) / 2),
    "absolute Gaussian moment": (Integral(Abs(x) ** a * exp(-(x**2)), line), gamma((a + 1) / 2), gamma(a / 2)),
    "Gaussian with a wave": (Integral(x * sin(t * x) * bell, line), t * exp(-(t**2) / 2), exp(-(t**2) / 2)),
    "Gaussian with its CDF": (Integral(x * cdf * bell, line), 1 / (2 * sqrt(pi)), 1 / sqrt(pi)),
    "power of a CDF": (Integral(cdf**n * bell, line), 1 / (n + 1), 1 / n),
    "Gaussian in the data": (
        Integral(exp(-Sum((xs[n] - x) ** 2, (n, 1, N))), line),
        sqrt(pi / N) * exp(Sum(xs[n], (n, 1, N)) ** 2 / N - Sum(xs[n] ** 2, (n, 1, N))), sqrt(pi / N),
    ),
    "mixture": (Integral(Sum(ws[n] * exp(-ws[n] * x), (n, 1, N)), ray), N, 1),
    "generalised gamma": (Integral(x ** (a - 1) * exp(-(x**b)), ray), gamma(a / b) / b, gamma(a / b)),
    "inverse gamma": (Integral(x ** (-a - 1) * exp(-b / x), ray), gamma(a) / b**a, gamma(a) * b**a),
    "shifted gamma": (Integral((x - m) ** a * exp(m - x), (x, m, oo)), gamma(a + 1), gamma(a)),
    "gamma with a squared log": (Integral(log(x) ** 2 * exp(-x), ray), sp.EulerGamma**2 + pi**2 / 6, pi**2 / 6),
    "gamma with a compound rate": (
        Integral(x**a * exp(-x * (y - m) ** 2 / s - b * x), ray), gamma(a + 1) / (b + (y - m) ** 2 / s) ** (a + 1), 1,
    ),
    "upper incomplete gamma": (Integral(x ** (a - 1) * exp(-x), (x, b, oo)), sp.uppergamma(a, b), sp.lowergamma(a, b)),
    "constant base": (Integral(2**-x, ray), 1 / log(2), log(2)),
    "Bessel": (Integral(x ** (t - 1) * exp(-x - 1 / x), ray), 2 * sp.besselk(t, 2), sp.besselk(t, 2)),
    "Kumaraswamy": (Integral(x**a * (1 - x**a) ** (b - 1), unit), sp.beta(1 + 1 / a, b) / a, sp.beta(1 + 1 / a, b)),
    "semicircle": (Integral(sqrt(a**2 - x**2), (x, -a, a)), pi * a**2 / 2, pi * a**2),
    "arcsine law": (Integral(1 / sqrt(x * (1 - x)), unit), pi, 2),
    "incomplete beta": (Integral(x ** (a - 1) * (1 - x) ** (b - 1), (x, 0, c)), sp.betainc(a, b, 0, c), 1, c < 1),
    "beta prime": (Integral(x ** (a - 1) * (1 + x) ** (-a - b), ray), sp.beta(a, b), sp.beta(a, b + 1)),
    "odd Student moment": (Integral(x * (1 + (x - m) ** 2) ** -2, line), m * pi / 2, 0),
    "Pareto": (Integral(x ** (-a), (x, b, oo)), b ** (1 - a) / (a - 1), b ** (1 - a) / a, a > 1),
    "log-normal": (Integral(x**t * exp(-log(x) ** 2), ray), sqrt(pi) * exp((t + 1) ** 2 / 4), sqrt(pi)),
    "logistic": (Integral(x * exp((m - x) / s) / (s * (1 + exp((m - x) / s)) ** 2), line), m, 0),
    "sigmoid": (Integral(1 / (1 + exp(-x)), (x, -oo, t)), log(1 + exp(t)), log(1 + exp(-t))),
    "hyperbolic secant": (Integral(1 / sp.cosh(x), line), pi, 2),
    "Bose": (Integral(x / (exp(a * x) - 1), ray), pi**2 / (6 * a**2), pi**2 / (12 * a**2)),
    "Fermi": (Integral(x**a / (exp(x) + 1), ray), (1 - 2**-a) * gamma(a + 1) * sp.zeta(a + 1), gamma(a + 1)),
    "Frullani": (Integral((exp(-a * x) - exp(-b * x)) / x, ray), log(b / a), log(a / b)),
    "reversed ends": (Integral(x, (x, 1, 0)), -half, half),
    "reciprocal": (Integral(1 / x, (x, a, b)), log(b / a), log(a / b)),
    "damped wave": (Integral(exp(-a * x) * cos(t * x), ray), a / (a**2 + t**2), t / (a**2 + t**2)),
    "product of waves": (Integral(sin(x) ** 2 * cos(x) ** 2, (x, 0, 2 * pi)), pi / 4, pi / 2),
    "Wallis": (Integral(sin(x) ** a, (x, 0, pi / 2)), sp.beta((a + 1) / 2, half) / 2, 1),
    "rectified wave": (Integral(Abs(sin(x) * cos(x)), (x, 0, 2 * pi)), 2, 1),
    "von Mises": (Integral(cos(x - m) * exp(a * cos(x - m)), (x, -pi, pi)), 2 * pi * sp.besseli(1, a), 0),
    "partial fractions": (Integral(1 / ((x + 1) * (x + 2)), ray), log(2), 1),
    "two quadratics": (Integral(1 / ((x**2 + 1) * (x**2 + 4)), line), pi / 6, pi / 3),
    "arctangent": (Integral(atan(x), unit), pi / 4 - log(2) / 2, pi / 4),
    "logarithm": (Integral(log(x), (x, 1, a)), a * log(a) - a + 1, a * log(a) - a),
    "tail of a CDF": (Integral(1 - cdf, ray), 1 / sqrt(2 * pi), half),
    "exponential over a range": (Integral(x * exp(-a * x), (x, 0, t)), (1 - exp(-a * t) * (1 + a * t)) / a**2, 1),
    "bound variable forgets its sign": (Integral(Abs(a, evaluate=False), (a, -1, 1)), 1, 0),
    "corner at a parameter": (Integral(Abs(x - c), unit), c**2 - c + half, half - c, c < 1),
    "corner anywhere": (Integral(Piecewise((1, x < t), (0, True)), unit), Max(0, Min(t, 1)), t),
    "corner of an exponential": (Integral(Max(exp(x) - a, 0) * exp(-2 * x), line), 1 / (2 * a), 1 / a),
    "condition on a square": (Integral(Piecewise((bell, x**2 < a), (0, True)), line), erf(sqrt(a / 2)), erf(a)),
    "tanh between any ends": (Integral(sp.tanh(x), (x, 0, t)), log(sp.cosh(t)), log(sp.sinh(t))),
    "exponential of any rate": (Integral(exp(t * x), (x, a, b)), (exp(t * b) - exp(t * a)) / t, exp(t * b) / t),
    "Cauchy variance": (Integral(x**2 / (1 + x**2), line), oo, -pi),
    "pole at an end": (Integral(exp(x) / x, unit), oo, -oo),
    "two corners": (Integral(Abs(x**2 - 1), (x, -2, 2)), 4, Rational(4, 3)),
    "minimum": (Integral(Min(x, y), unit, (y, 0, 1)), Rational(1, 3), Rational(1, 4)),
    "triangle": (Integral(x * y, (y, 0, x), unit), Rational(1, 8), Rational(1, 4)),
    "order of integration": (integral(integral(given(x, y) * p(y), y, -oo, oo), x, -oo, oo), 1, 0),
    "variable in its own limit": (Integral(x, (x, 0, x)), x**2 / 2, x**2),
    "adjacent ranges": (integral(f(x), x, m, t) + integral(f(x), x, t, y), integral(f(x), x, m, y), 0),
    "tail of a density": (integral(p(x), x, t, oo), 1 - integral(p(x), x, -oo, t), integral(p(x), x, -oo, t)),
    "by parts": (integral(d(f(x), x) * x, x, 0, 1), f(1) - integral(f(x), x, 0, 1), f(1)),
    "Stein's lemma": (integral(d(f(x), x) * bell, x, -oo, oo), integral(f(x) * x * bell, x, -oo, oo), 0),
}  # fmt: skip

# The value that a formula gives where its condition of convergence fails, or is not known to hold.
DIVERGENT = {
    "Gaussian of unknown sign": (Integral(exp(-t * x**2), line) ** 2, pi / t),
    "gamma at a negative shape": (Integral(x ** Rational(-3, 2) * exp(-x), ray), -2 * sqrt(pi)),
    "inverse gamma mean": (Integral(x**-a * exp(-1 / x), ray), gamma(a - 1)),
    "beta at a negative shape": (Integral(x ** (a - 2), unit), 1 / (a - 1)),
    "Cauchy mean": (Integral(x / (1 + x**2), line), 0),
    "odd pole": (Integral(1 / x, (x, -1, 1)), 0),
    "even pole": (Integral(1 / x**2, (x, -1, 1)), -2),
    "pole at a parameter": (Integral(1 / (x - t) ** 2, unit), 1 / (t * (t - 1))),
    "pole between unordered ends": (Integral(1 / x**2, (x, m, t)), 1 / m - 1 / t),
    "pole of the tangent": (Integral(1 / cos(x) ** 2, (x, 0, pi)), 0),
    "Pareto mean": (Integral(x**-a, (x, 1, oo)), 1 / (a - 1)),
    "integrable pole": (Integral(exp(x) / sqrt(x), unit), oo),
    "undamped wave": (Integral(sin(x), ray), 1),
    "exponential of unknown sign": (Integral(exp(-t * x), ray), 1 / t),
    "odd polynomial": (Integral(x, line), 0),
    "conditional double integral": (
        Integral((x**2 - y**2) / (x**2 + y**2) ** 2, (y, 0, 1), unit),
        Integral((x**2 - y**2) / (x**2 + y**2) ** 2, unit, (y, 0, 1)),
    ),
    "boundary term of any function": (integral(d(f(x), x), x, -oo, oo), 0),
}


@pytest.mark.parametrize("name", VALUES)
def test_value_is_proved_and_its_near_miss_is_not(name, assert_proves_only_expected):
    assert_proves_only_expected(VALUES[name])


@pytest.mark.parametrize("name", DIVERGENT)
def test_no_value_without_convergence(name, proof):
    assert proof(*DIVERGENT[name]) is None


def test_the_proof_names_its_kernel_and_its_condition(proof):
    result = proof(Integral(x**-a * exp(-1 / x), ray), gamma(a - 1), term(a) > 1)
    assert "gamma integral" in result.method
    assert {"a - 1 > 0", "-1 + a > 0"} & set(result.conditions)
