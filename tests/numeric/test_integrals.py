import pytest
from sympy import (
    Abs,
    Catalan,
    Derivative,
    EulerGamma,
    Heaviside,
    Integral,
    Max,
    Min,
    Piecewise,
    Rational,
    S,
    Sum,
    atan,
    besselk,
    beta,
    cos,
    cosh,
    erf,
    exp,
    floor,
    gamma,
    log,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    symbols,
    tan,
    zeta,
)  # fmt: skip

import checker

x, y, z, mu, r = symbols("x y z mu r", real=True)
a, b, s = symbols("a b s", positive=True)
k, n = symbols("k n", integer=True, positive=True)
LINE, HALF_LINE, UNIT = (x, -oo, oo), (x, 0, oo), (x, 0, 1)
R = Rational


def build_normal_density(at, mean, sd):
    return exp(-((at - mean) ** 2) / (2 * sd**2)) / (sd * sqrt(2 * pi))


def build_cauchy_density(at, centre, width):
    return width / (pi * (width**2 + (at - centre) ** 2))


VALUES = {
    "far mode": (Integral(exp(-50 * (x - 100) ** 2), LINE), sqrt(pi / 50)),
    "far mode on a half line": (Integral(build_normal_density(x, 10**5, R(1, 100)), HALF_LINE), 1),
    "spike in a finite range": (Integral(build_normal_density(x, R(1, 3), R(1, 10**9)), UNIT), 1),
    "two spikes": (Integral(build_normal_density(x, 0, 1) + build_cauchy_density(x, 10**6, R(1, 1000)), LINE), 2),
    "spike under a root": (
        Integral(sqrt(build_normal_density(x, 0, 1) ** 2 + build_normal_density(x, 900, R(1, 50)) ** 2), LINE),
        2,
    ),
    "mixture as a sum": (Integral(Sum(build_cauchy_density(x, 1000 * k, 1), (k, 1, n)), LINE), n),
    "narrow lognormal": (Integral(build_normal_density(log(x), 20, R(1, 10**4)) / x, HALF_LINE), 1),
    "two scales": (Integral(exp(-x) + exp(-x / 10**20) / 10**20, HALF_LINE), 2),
    "sharp gamma": (Integral(x**5000 * exp(-x), HALF_LINE), gamma(5001)),
    "sharp beta": (Integral(x**3000 * (1 - x) ** 10, UNIT), beta(3001, 11)),
    "beta": (Integral(x ** (a - 1) * (1 - x) ** (b - 1), UNIT), beta(a, b)),
    "tiny": (Integral(exp(-x), (x, 1000, oo)), exp(-1000)),
    "normal tail": (Integral(build_normal_density(x, mu, s), (x, -oo, r)), (1 + erf((r - mu) / (s * sqrt(2)))) / 2),
    "heavy tail": (Integral(x ** R(-1001, 1000), (x, 1, oo)), 1000),
    "logarithmic tail": (Integral(1 / (x * log(x) ** 2), (x, 2, oo)), 1 / log(2)),
    "cauchy": (Integral(build_cauchy_density(x, mu, s), LINE), 1),
    "cauchy entropy": (
        Integral(-build_cauchy_density(x, 0, s) * log(build_cauchy_density(x, 0, s)), LINE),
        log(4 * pi * s),
    ),
    "logistic variance": (Integral(x**2 * exp(-x) / (1 + exp(-x)) ** 2, LINE), pi**2 / 3),
    "narrow logistic": (Integral(exp(500 - 10 * x) / (1 + exp(500 - 10 * x)) ** 2, LINE), R(1, 10)),
    "very far tail": (Integral(x * exp(-(10**14) * x**2), (x, 20, oo)), exp(-4 * 10**16) / (2 * 10**14)),
    "gumbel mean": (Integral(x * exp(-x - exp(-x)), LINE), EulerGamma),
    "sech": (Integral(1 / cosh(x - mu), LINE), pi),
    "bessel": (Integral(exp(-a * cosh(x)), HALF_LINE), besselk(0, a)),
    "planck": (Integral(x**3 / (exp(x) - 1), HALF_LINE), pi**4 / 15),
    "frullani": (Integral((exp(-a * x) - exp(-b * x)) / x, HALF_LINE), log(b / a)),
    "logarithms at both ends": (Integral(log(x) * log(1 - x), UNIT), 2 - pi**2 / 6),
    "logarithm of a sine": (Integral(log(sin(x)), (x, 0, pi / 2)), -pi * log(2) / 2),
    "catalan": (Integral(atan(x) / x, UNIT), Catalan),
    "inner singularity": (Integral(1 / sqrt(Abs(x - R(1, 3))), UNIT), 2 * sqrt(R(1, 3)) + 2 * sqrt(R(2, 3))),
    "arcsine": (Integral(1 / sqrt(a - x**2), (x, -sqrt(a), sqrt(a))), pi),
    "laplace": (Integral(Abs(x - mu) * exp(-Abs(x - mu) / b), LINE), 2 * b**2),
    "rectified": (Integral(Max(x, 0) * build_normal_density(x, 0, s), LINE), s / sqrt(2 * pi)),
    "crossing": (Integral(Min(exp(-x), x), HALF_LINE), exp(-(w := S("LambertW(1)"))) + w**2 / 2),
    "bound variable forgets its sign": (Integral(Abs(a, evaluate=False), (a, -1, 1)), 1),
    "thin window": (Integral(Piecewise((1, Abs(x - 77) < R(1, 10**9)), (0, True)), LINE), R(2, 10**9)),
    "step": (Integral(Heaviside(x - r) * exp(-x), LINE), exp(-r)),
    "sign of a wave": (Integral(sign(sin(x)) * x, (x, 0, 3 * pi)), 3 * pi**2 / 2),
    "staircase": (Integral(floor(x), (x, 0, R(11, 2))), R(25, 2)),
    "reversed limits": (Integral(x**2, (x, r, mu)), (mu**3 - r**3) / 3),
    "many periods": (Integral(x * sin(40 * x), (x, 0, pi)), -pi / 40),
    "damped wave": (Integral(exp(-a * x) * cos(b * x), HALF_LINE), a / (a**2 + b**2)),
    "characteristic function": (Integral(cos(r * x) * build_normal_density(x, 0, 1), LINE), exp(-(r**2) / 2)),
    "dirichlet": (Integral(sin(x) / x, HALF_LINE), pi / 2),
    "dirichlet on the line": (Integral(sin(3 * x) / x, LINE), pi),
    "fejer": (Integral(sin(x) ** 2 / x**2, HALF_LINE), pi / 2),
    "slow wave": (Integral(cos(x) / sqrt(x), HALF_LINE), sqrt(pi / 2)),
    "cauchy transform": (Integral(cos(x) / (1 + x**2), LINE), pi / exp(1)),
    "fresnel": (Integral(sin(x**2), LINE), sqrt(pi / 2)),
    "wave at zero": (Integral(sin(1 / x) / x, UNIT), pi / 2 - S("Si(1)")),
    "triangle": (Integral(x * y, (y, 0, x), UNIT), R(1, 8)),
    "kinked square": (Integral(Abs(x - y), (y, 0, 1), UNIT), R(1, 3)),
    "correlated": (Integral(x * y * exp(-(x**2) - y**2 + x * y), (y, -oo, oo), LINE), 2 * pi / (3 * sqrt(3))),
    "apery": (Integral(-log(x * y) / (1 - x * y), (y, 0, 1), UNIT), 2 * zeta(3)),
    "simplex": (Integral(x * y * z, (z, 0, 1 - x - y), (y, 0, 1 - x), UNIT), R(1, 720)),
    "moving jump": (Derivative(Integral(Piecewise((1, x < a / (1 + a)), (0, True)), UNIT), a), 1 / (1 + a) ** 2),
    "derivative inside": (Integral(Derivative(atan(x), x), HALF_LINE), pi / 2),
    "derivative outside": (Derivative(Integral(exp(-a * x), HALF_LINE), a), -1 / a**2),
}

DIVERGENT = {
    "pole inside": (Integral(1 / (x - R(1, 2)) ** 2, UNIT), -4),
    "principal value": (Integral(1 / x, (x, -1, 2)), log(2)),
    "cauchy mean": (Integral(x * build_cauchy_density(x, 0, 1), LINE), 0),
    "harmonic": (Integral(1 / x, (x, 1, oo)), 1000),
    "double logarithm": (Integral(1 / (x * log(x)), (x, 2, oo)), 10),
    "at an end": (Integral(1 / (1 - x), UNIT), 40),
    "tangent": (Integral(tan(x), (x, 0, pi / 2)), 40),
    "growing": (Integral(exp(x**2), LINE), 1),
    "lognormal generating function": (Integral(exp(x / 100) * build_normal_density(log(x), 0, 1) / x, HALF_LINE), 1),
    "back far out": (Integral((1 + exp(x)) * exp(-200 * log(x) ** 2), HALF_LINE), R(468, 1000)),
    "undamped": (Integral(sin(x), HALF_LINE), 1),
    "positive wave": (Integral(sin(x) ** 2 / x, (x, 1, oo)), 5),
    "for some values": (Integral(exp(-r * x), HALF_LINE), 1 / r),
    "pareto mean": (Integral(x * a * x ** (-a - 1), (x, 1, oo)), a / (a - 1)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", VALUES)
def test_a_value_holds_and_a_near_miss_does_not(verify_numerically, name):
    integral, value = VALUES[name]
    assert verify_numerically((integral, value)).verdict == "numeric"
    assert verify_numerically((integral, value * R(1001, 1000))).verdict == "refuted"


@pytest.mark.parametrize("name", DIVERGENT)
def test_a_divergent_integral_equals_nothing_finite(verify_numerically, name):
    assert "diverges" in verify_numerically(DIVERGENT[name]).counterexample.note


@pytest.mark.slow
def test_difference_at_digit_thirty_is_detected(verify_numerically):
    result = verify_numerically((Integral(x ** (a - 1) * exp(-x), HALF_LINE), gamma(a) + R(1, 10**30)))
    assert result.verdict == "refuted"
    assert not result.counterexample.certified


def test_infinity_can_be_a_side(verify_numerically):
    assert verify_numerically((Integral(1 / x, UNIT), oo)).verdict == "numeric"
    assert verify_numerically((Integral(1 / sqrt(x), UNIT), oo)).verdict == "refuted"


def test_an_integral_of_zero_holds(verify_numerically):
    assert verify_numerically((Integral(x * exp(-Abs(x)), LINE), 0)).verdict == "numeric"
    assert verify_numerically((Integral(sin(x) ** 2 + cos(x) ** 2 - 1, UNIT), 0)).verdict == "numeric"


@pytest.mark.parametrize("integral", [Integral(sin(exp(x)), HALF_LINE), Integral(Abs(sin(x)) / x**2, (x, 1, oo))])
def test_unreliable_estimate_is_undecided(verify_numerically, integral):
    assert verify_numerically((integral, 1)).verdict == "undecided"


def test_matrix_as_a_limit_gets_a_reason():
    variable = checker.real("x")
    claim = checker.integral(checker.exp(variable), variable, 0, checker.vector("v", 2)).eq(1)
    assert "must be a scalar" in checker.verify(claim, prove=False).reason
