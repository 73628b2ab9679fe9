"""Antiderivatives, remainders and Dirac deltas, through `verify`."""

import pytest
import sympy

from checker import (
    ClaimError,
    antiderivative,
    besseli,
    besselj,
    big_o,
    cos,
    cosh,
    d,
    det,
    digamma,
    dirac,
    e,
    exp,
    factorial,
    floor,
    function,
    harmonic,
    heaviside,
    identity,
    index,
    integral,
    little_o,
    log,
    matrix,
    normal_cdf,
    normal_pdf,
    oo,
    pi,
    positive,
    real,
    reals,
    sec,
    sign,
    simplex,
    sin,
    size,
    sqrt,
    tan,
    tr,
    vector,
    verify,
)

x, y, a, h, t = map(real, "xyaht")
p, n, D, K = positive("p"), size("n"), size("D"), size("K")
k, j = index("k", n), index("j", K)
f, g = function("f"), function("g")
M, v, w = matrix("M", D, D), vector("v", D), vector("w", D)
weights, data = simplex("weights", K), reals("data", K)


def integrate(body):
    return antiderivative(body, x)


STIRLING = sqrt(2 * pi * n) * (n / e) ** n
BY_PARTS = f(x) * integrate(g(x)), integrate(d(f(x), x) * integrate(g(x)))

# The left side, a true right side, a false one, and any premises.
CLAIMS = {
    "antiderivative": (integrate(x * exp(x)), (x - 1) * exp(x) + 3, (x + 1) * exp(x)),
    "each interval has its own constant": (integrate(1 / x), log(abs(x)), log(abs(x)) + x),
    "nested": (integrate(integrate(sin(x))), x - sin(x), x**2 - sin(x)),
    "two variables": (antiderivative(integrate(x * y), y), x**2 * y**2 / 4, x**2 * y**2 / 2),
    "integrating factor": (exp(antiderivative(1 / p, p)), 2 * p, p**2),
    "variable coefficient": (exp(-x) * integrate(x * exp(x)), x - 1 + exp(-x), x),
    "by parts": (integrate(f(x) * g(x)), BY_PARTS[0] - BY_PARTS[1], BY_PARTS[0] + BY_PARTS[1]),
    "a derivative removes the constant": (d(integrate(f(x)), x), f(x), f(x) + 1),
    "a zero coefficient removes the constant": (0 * integrate(x), 0, 5),
    "an antiderivative has no jump": (integrate(1), x, x + floor(x)),
    "an integrand may jump": (integrate(sign(x)), abs(x), abs(x) + sign(x)),
    "secant": (integrate(sec(x) ** 2), tan(x), sec(x)),
    "Bessel": (antiderivative(p * besselj(0, p), p), p * besselj(1, p), -p * besselj(1, p)),
    "matrix": (integrate(M * x), M * x**2 / 2, M * x**2),
    "Taylor coefficient": (exp(x), 1 + x + x**2 / 2 + big_o(x**3), 1 + x + x**2 / 3 + big_o(x**3)),
    "Taylor order": (sin(x), x - x**3 / 6 + big_o(x**5), x - x**3 / 6 + big_o(x**6)),
    "at a point": (log(p), p - 1 + big_o((p - 1) ** 2, p, 1), p - 1 + big_o((p - 1) ** 3, p, 1)),
    "Stirling": (factorial(n), STIRLING * (1 + big_o(1 / n, n, oo)), STIRLING * (1 + big_o(1 / n**2, n, oo))),
    "harmonic number": (harmonic(n), log(n) + big_o(1, n, oo), log(n) + big_o(1 / n, n, oo)),
    "power sum": (k.sum(k**2), n**3 / 3 + big_o(n**2, n, oo), n**3 / 3 + big_o(n, n, oo)),
    "sum of step sizes": (k.sum(1 / sqrt(k)), 2 * sqrt(n) + big_o(1, n, oo), sqrt(n) + big_o(1, n, oo)),
    "oscillation": (sin(p) / p, big_o(1 / p, p, oo), big_o(1 / p**2, p, oo)),
    "logarithmic factor": (p**2 * log(p), big_o(p), big_o(p**2)),
    "defined on one side": (sqrt(x + x**2), sqrt(x) + big_o(x), sqrt(x) + big_o(x**2)),
    "uninterpreted": (f(x + h), f(x) + h * d(f(x), x) + big_o(h**2), f(x) + h * d(f(x), x) + big_o(h**3)),
    "central difference": ((f(x + h) - f(x - h)) / (2 * h), d(f(x), x) + big_o(h**2), d(f(x), x) + big_o(h**3)),
    "determinant": (log(det(identity(D) + t * M)), t * tr(M) + big_o(t**2), t * tr(M) + big_o(t**3)),
    "Neumann": ((identity(D) - t * M).I, identity(D) + t * M + big_o(t**2), identity(D) - t * M + big_o(t**2)),
    "KL divergence": (
        j.sum(weights[j] * log(weights[j] / (weights[j] + t * data[j]))),
        t**2 * j.sum(data[j] ** 2 / weights[j]) / 2 + big_o(t**3),
        t**2 * j.sum(data[j] ** 2 / weights[j]) + big_o(t**3),
        j.sum(data[j]).eq(0),
    ),
    "remainders on both sides": (x + big_o(x**3), x + big_o(x**2), x + big_o(x**4)),
    "little o": (sin(x), x + little_o(x**2), x + little_o(x**3)),
    "Mills ratio": (
        1 - normal_cdf(p),
        normal_pdf(p) / p * (1 + big_o(1 / p**2, p, oo)),
        normal_pdf(p) / p * (1 + big_o(1 / p**3, p, oo)),
    ),
    "digamma": (digamma(p), log(p) - 1 / (2 * p) + big_o(p**-2, p, oo), log(p) + 1 / (2 * p) + big_o(p**-2, p, oo)),
    "Bessel ratio": (besseli(1, p) / besseli(0, p), 1 + big_o(1 / p, p, oo), 1 + big_o(p**-2, p, oo)),
    "sifting": (integral(f(x) * dirac(2 * x - a), x), f(a / 2) / 2, f(a / 2)),
    "two roots": (integral(exp(x) * dirac(x**2 - p**2), x), cosh(p) / p, 2 * cosh(p) / p),
    "derivative of a delta": (integral(f(x) * d(dirac(x - a), x), x), -d(f(a), a), d(f(a), a)),
    "empirical mean": (integral(x * j.sum(dirac(x - data[j])) / K, x), j.sum(data[j]) / K, j.sum(data[j])),
    "root outside the range": (integral(dirac(x - 2) * cos(x), x, 0, 1), 0, cos(2)),
    "reversed range": (integral(dirac(x) * exp(x), x, 1, -1), -1, 1),
    "vector delta": (integral(dirac(v - w) * (v.T * M * v), v), w.T * M * w, -w.T * M * w),
    "pushforward": (integral(integral(dirac(y - 2 * x) * normal_pdf(x) * y**2, x), y), 4, 2),
    "log-normal": (integral(dirac(y - exp(x)) * normal_pdf(x), x), normal_pdf(log(y)) / y, normal_pdf(log(y)), y > 0),
    "chi-squared": (integral(dirac(p - x**2), x), 1 / sqrt(p), 1 / (2 * sqrt(p))),
    "convolution": (integral(dirac(t - a) * dirac(t - x), t), dirac(x - a), 2 * dirac(x - a)),
    "scaled delta": (dirac(2 * x), dirac(x) / 2, dirac(x)),
    "derivative of a step": (d(heaviside(x), x), dirac(x), 2 * dirac(x)),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_claim_is_proved_and_its_near_miss_is_refuted(name):
    left, right, wrong, *given = CLAIMS[name]
    assert verify(left.eq(right), given).verdict == "proved"
    assert verify(left.eq(wrong), given).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (integrate(1 / x).eq(log(x)), "add the premise x > 0"),
        (integrate(x) >= 0, "no single value"),
        ((integrate(x) ** 2).eq(x**4 / 4), "constant of integration"),
        (abs(x).eq(x + big_o(x**2)), "add the premise x > 0"),
        (exp(big_o(x)).eq(1 + big_o(x)), "must be a term or a factor"),
        (integral(dirac(x), x, 0, 1).eq(1), "both sides are defined"),
        (integral(dirac(x) * sign(x), x).eq(0), "may jump"),
        (integral(dirac(x) ** 2, x).eq(1), "Dirac delta"),
        (integrate(x).eq(antiderivative(y**2, y)), "different variables"),
        (exp(1j * x).eq(1 + 1j * x + big_o(x**2)), "complex values"),
    ],
)
def test_claim_without_one_meaning_is_undecided(claim, reason):
    result = verify(claim)
    assert result.verdict == "undecided"
    assert reason in result.reason


def test_remainder_in_an_inequality_bounds_only_the_excess():
    assert verify(log(1 + x) <= x + big_o(x**3)).verdict == "proved"
    assert verify(log(1 + x) >= x + big_o(x**3)).verdict == "refuted"


def test_counterexample_names_the_failed_order():
    assert str(verify(sin(x).eq(x + big_o(x**7))).counterexample).startswith("the remainder is not O(x^7)")


def test_substitution_in_a_premise_is_not_refuted():
    assert verify(integrate(2 * x * cos(x**2)).eq(sin(y)), [y.eq(x**2)]).verdict == "undecided"


def test_remainder_needs_its_variable():
    with pytest.raises(ClaimError, match="Name it"):
        big_o(a * h**2)


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        ("Integral(erf(x), x)", "x*erf(x) + exp(-x**2)/sqrt(pi)", "x*erf(x)"),
        ("1/cos(x)", "1 + x**2/2 + O(x**4)", "1 + x**2/2 + O(x**5)"),
        ("x*log(1 + 1/x)", "1 + O(1/x, (x, oo))", "1 + O(1/x**2, (x, oo))"),
        ("Integral(DiracDelta(x - 1)*x**2, (x, 0, 3))", "1", "2"),
        ("hyper((1,), (2,), x**2 + 1)", "(exp(x**2 + 1) - 1)/(x**2 + 1)", "exp(x**2 + 1)/(x**2 + 1)"),
        ("Derivative(fresnels(x), x)", "sin(pi*x**2/2)", "sin(x**2)"),
    ],
)
def test_plain_sympy(left, right, wrong):
    left, right, wrong = map(sympy.sympify, (left, right, wrong))
    assert verify(sympy.Eq(left, right, evaluate=False)).verdict == "proved"
    assert verify(sympy.Eq(left, wrong, evaluate=False)).verdict == "refuted"
