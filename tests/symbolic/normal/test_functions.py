import pytest

from checker import (
    atan,
    beta,
    binomial,
    ceiling,
    cos,
    count,
    digamma,
    erf,
    exp,
    factorial,
    floor,
    frac,
    gamma,
    half,
    index,
    integer,
    log,
    normal_cdf,
    pi,
    polygamma,
    positive,
    real,
    sin,
    size,
    sqrt,
    tan,
    term,
    unit,
)
from checker.ir.build import call

x, y = map(real, "xy")
a, b = map(positive, "ab")
n, j, N, t = count("n"), integer("j"), size("N"), unit("t")
k = index("k", 0, N)

ROWS = {
    "gamma's recurrence": (gamma(a + 2), a * (a + 1) * gamma(a), a**2 * gamma(a)),
    "a recurrence at any argument": (gamma(x + 1), x * gamma(x), (x + 1) * gamma(x)),
    "a recurrence downwards": (gamma(a), (a - 1) * gamma(a - 1), a * gamma(a - 1)),
    "factorials": (factorial(n + 2) / factorial(n), (n + 1) * (n + 2), n * (n + 1)),
    "huge factorials": (factorial(10**7 + 1) / factorial(10**7), 10**7 + 1, 10**7),
    "half-integers": (gamma(frac(5, 2)) * gamma(-half), -3 * pi / 2, 3 * pi / 2),
    "duplication": (gamma(a) * gamma(a + half), 2 ** (1 - 2 * a) * sqrt(pi) * gamma(2 * a), sqrt(pi) * gamma(2 * a)),
    "duplication of a factorial": (
        gamma(n + half),
        factorial(2 * n) * sqrt(pi) / (4**n * factorial(n)),
        factorial(2 * n) * sqrt(pi) / (2**n * factorial(n)),
    ),
    "reflection": (gamma(t) * gamma(1 - t), pi / sin(pi * t), pi / cos(pi * t)),
    "beta": (beta(a + 1, b) / beta(a, b), a / (a + b), b / (a + b)),
    "a binomial as factorials": (
        binomial(N, k),
        factorial(N) / (factorial(k) * factorial(N - k)),
        factorial(N) / factorial(k),
    ),
    "a binomial as factorials where these exist": (
        binomial(n, j),
        factorial(n) / (factorial(j) * factorial(n - j)),
        factorial(n) / factorial(j),
    ),
    "a binomial's symmetry": (binomial(n, j), binomial(n, n - j), binomial(n, j + 1)),
    "Pascal's rule": (binomial(n, j) + binomial(n, j + 1), binomial(n + 1, j + 1), binomial(n + 1, j)),
    "absorption": (k * binomial(N, k), N * binomial(N - 1, k - 1), N * binomial(N - 1, k)),
    "a literal binomial": (binomial(x, 2), x * (x - 1) / 2, x * (x + 1) / 2),
    "digamma": (digamma(a + 1) - digamma(a), 1 / a, 1 / (a + 1)),
    "digamma's values": (digamma(3) - digamma(half), frac(3, 2) + 2 * log(2), frac(3, 2)),
    "digamma's duplication": (digamma(2 * a), (digamma(a) + digamma(a + half)) / 2 + log(2), digamma(a) + log(2)),
    "trigamma": (polygamma(1, 2), pi**2 / 6 - 1, pi**2 / 6),
    "log gamma": (call("loggamma", a + 1), log(a) + log(gamma(a)), log(gamma(a))),
    "a rising factorial": (call("rf", a, n), gamma(a + n) / gamma(a), gamma(a + n)),
    "a double factorial": (
        call("factorial2", 2 * N - 1),
        factorial(2 * N) / (2**N * factorial(N)),
        factorial(2 * N) / factorial(N),
    ),
    "incomplete gammas": (call("uppergamma", term(2), a), (1 + a) * exp(-a), exp(-a)),
    "the normal distribution's symmetry": (normal_cdf(y - x), 1 - normal_cdf(x - y), normal_cdf(x - y)),
    "erfc": (call("erfc", -x), 1 + erf(x), 1 - erf(x)),
    "erf's inverse": (erf(call("erfinv", 2 * t - 1)), 2 * t - 1, t),
    "the addition formula": (sin(x + y), sin(x) * cos(y) + cos(x) * sin(y), sin(x) * cos(y) - cos(x) * sin(y)),
    "a half angle": (tan(x / 2), sin(x) / (1 + cos(x)), sin(x) / (1 - cos(x))),
    "Pythagoras under a root": (sqrt((a * cos(x)) ** 2 + (a * sin(x)) ** 2), a, a**2),
    "a quarter turn": (cos(x + pi / 2), -sin(x), sin(x)),
    "whole turns": (cos(j * pi), term(-1) ** j, 1),
    "special angles": (sin(pi / 3) * atan(1), sqrt(3) * pi / 8, pi / 8),
    "the tangent's inverse": (tan(atan(x)), x, -x),
    "reciprocal arctangents": (atan(a) + atan(1 / a), pi / 2, pi),
    "arctangents subtract": (atan(a) - atan(b), atan((a - b) / (1 + a * b)), atan((a + b) / (1 + a * b))),
    "arctangents add within a quarter turn": (atan(frac(1, 2)) + atan(frac(1, 3)), pi / 4, pi / 2),
    "an arcsine as an arctangent": (call("asin", x / sqrt(1 + x**2)), atan(x), atan(-x)),
    "a negative binomial": (binomial(-a, n), term(-1) ** n * binomial(a + n - 1, n), binomial(a + n - 1, n)),
    "triplication": (
        gamma(a) * gamma(a + frac(1, 3)) * gamma(a + frac(2, 3)),
        2 * pi * 3 ** (half - 3 * a) * gamma(3 * a),
        2 * pi * gamma(3 * a),
    ),
    "digamma's reflection": (digamma(1 - t) - digamma(t), pi / tan(pi * t), pi * tan(pi * t)),
    "incomplete betas": (call("betainc", a, b, t) + call("betainc", b, a, 1 - t), beta(a, b), 1),
    "beta at any arguments": (beta(x, y), gamma(x) * gamma(y) / gamma(x + y), gamma(x) * gamma(y) / gamma(x + y + 1)),
    "halves": (floor(j / 2) + ceiling(j / 2), j, 2 * floor(j / 2)),
    "parity": ((1 - term(-1) ** j) / 2, call("mod", j, term(2)), 0),
    "floor": (floor(x + j + 1) + ceiling(-x), j + 1, j),
}


@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])


def test_a_shift_never_lands_on_a_pole(proof):
    bit = index("b", 0, 1)
    assert proof(bit * factorial(1 - bit), 0) is None
    assert proof(bit * factorial(1 - bit), bit) is not None


def test_reciprocal_arctangents_need_a_sign(proof):
    assert proof(atan(x) + atan(1 / x), pi / 2) is None
