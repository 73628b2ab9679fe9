import pytest

from checker import (
    Max,
    cosh,
    count,
    e,
    exp,
    frac,
    half,
    integer,
    log,
    nonnegative,
    pi,
    positive,
    real,
    sigmoid,
    sinh,
    sqrt,
    tanh,
    term,
    unit,
)
from checker.ir.build import call

x, y, z = map(real, "xyz")
a, b, c = map(positive, "abc")
t, u, n, k = unit("t"), nonnegative("u"), count("n"), integer("k")
two, minus_one = term(2), term(-1)

ROWS = {
    "partial fractions": (1 / (x * (x + 1)), 1 / x - 1 / (x + 1), 1 / x + 1 / (x + 1)),
    "a cancelled factor inside a function": (exp((x**2 - y**2) / (x - y)), exp(x) * exp(y), exp(x - y)),
    "exponents add": (t ** (a - 1) * t ** (b + 1), t ** (a + b), t ** (a * b)),
    "exponents add for any base": (x**k * x**n, x ** (k + n), x ** (k * n)),
    "fractions in exponents": (exp(a / (a + b)) * exp(b / (a + b)), e, 1),
    "fractions in the exponents of a base": (t ** (a / (a + b)) * t ** (b / (a + b)), t, 1),
    "completing the square": (
        exp(-(x**2) / (2 * a) - (x - y) ** 2 / (2 * b)),
        exp(-((x - a * y / (a + b)) ** 2) * (a + b) / (2 * a * b) - y**2 / (2 * (a + b))),
        exp(-(y**2) / (2 * (a + b))),
    ),
    "a whole power of a product": ((x * y) ** n, x**n * y**n, x**n * y),
    "the root of a square": (sqrt(x**2), abs(x), x),
    "a power of a square": ((x**2) ** a, abs(x) ** (2 * a), x ** (2 * a)),
    "a perfect square": (sqrt(a**2 + 2 * a * b + b**2), a + b, a - b),
    "a square of known sign": (sqrt(t**2 - 2 * t + 1), 1 - t, t - 1),
    "the root of an even power": (sqrt(x ** (2 * n)), abs(x) ** n, x**n),
    "roots of numbers": (sqrt(8) + sqrt(18), 5 * sqrt(2), sqrt(26)),
    "a root as a divisor": (1 / (sqrt(a + 1) + sqrt(a)), sqrt(a + 1) - sqrt(a), sqrt(a) - sqrt(a + 1)),
    "the square of a root": (sqrt(x * y) ** 2, x * y, x * abs(y)),
    "a normaliser": (
        sqrt(2 * pi * a**2) * (1 / a + 1 / b) ** half,
        sqrt(2 * pi * a * (a + b) / b),
        sqrt(2 * pi * (a + b)),
    ),
    "alternating signs": (minus_one ** (2 * n + 1) * minus_one**n, -(minus_one**n), -1),
    "a negative base": ((-a) ** n, minus_one**n * a**n, -(a**n)),
    "powers of numbers": (term(6) ** x / two**x, term(3) ** x, term(4) ** x),
    "a power of zero": (term(0) ** (n + 1), 0, 1),
    "the logarithm of a product": (log(12 * a**2 / b), 2 * log(2 * a) + log(3) - log(b), log(12) + log(a / b)),
    "the logarithm of a square": (log(x**2), 2 * log(abs(x)), log(abs(x))),
    "the logarithm of a polynomial": (log(1 - t**2), log(1 - t) + log(1 + t), 2 * log(1 - t)),
    "the logarithm of two negative factors": (log(x * y), log(-x) + log(-y), log(-x) - log(-y)),
    "the exponential of logarithms": (exp(x * log(a) - 2 * log(b)), a**x / b**2, a**x / b),
    "a logarithm in an exponent": (a ** log(b), b ** log(a), a**b),
    "the logit": (log(sigmoid(x) / (1 - sigmoid(x))), x, -x),
    "softplus": (log(1 + exp(x)) - log(1 + exp(-x)), x, 0),
    "stable softplus": (log(1 + exp(x)), Max(x, 0) + log(1 + exp(-abs(x))), Max(x, 0) + log(1 + exp(-x))),
    "tanh": (tanh(x), 2 * sigmoid(2 * x) - 1, 2 * sigmoid(x) - 1),
    "hyperbolic squares": (sqrt(1 + sinh(x) ** 2), cosh(x), sinh(x)),
    "asinh": (call("asinh", sinh(x)), x, abs(x)),
    "atanh": (tanh(call("atanh", t)), t, 2 * t),
    "a sum of squares under a root": (
        sqrt(a * (x - y) ** 2 + a * b),
        sqrt(a) * sqrt((x - y) ** 2 + b),
        a * sqrt((x - y) ** 2 + b),
    ),
    "a Student kernel": (
        (1 + (x - y) ** 2 / a) ** (-(a + 1) / 2),
        a ** ((a + 1) / 2) * (a + (y - x) ** 2) ** (-a / 2 - half),
        (a + (y - x) ** 2) ** (-a / 2 - half),
    ),
    "a base that may be zero": (u**a * u**b, u ** (a + b), u**a),
    "nested powers": ((a**x) ** y, a ** (x * y), a ** (x + y)),
    "a cube root": ((a**3 * 27) ** frac(1, 3), 3 * a, 9 * a),
    "a nested root": (sqrt(3 + 2 * sqrt(2)) ** 2, (1 + sqrt(2)) ** 2, 3),
    "a root that denests": (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2), -1 - sqrt(2)),
    "conjugates under logarithms": (log(sqrt(a + 1) + 1) + log(sqrt(a + 1) - 1), log(a), log(a + 2)),
    "conjugates under powers": ((sqrt(a) + sqrt(b)) ** c * (sqrt(a) - sqrt(b)) ** c, (a - b) ** c, (a + b) ** c, a > b),
    "the root of a reciprocal": (1 / sqrt(1 / x + 1 / y), sqrt(x * y / (x + y)), sqrt(x + y)),
    "long products": (
        (x + y + z + 1) ** 400 * (x - y) ** 3,
        -((y - x) ** 3) * (1 + z + y + x) ** 400,
        (y - x) ** 3 * (1 + z + y + x) ** 400,
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])


def test_a_domain_narrower_than_the_premises_is_named(proof):
    assert proof(log(x**2), 2 * log(x)).domain == ("x > 0",)
    assert proof(log(a**2), 2 * log(a)).domain == ()
    assert proof(x / x, 1).domain == ()


@pytest.mark.parametrize("huge", [(a + b + c) ** 1000, term(10) ** term(10) ** 10, (x + 1) ** (10**30)])
def test_huge_terms_are_declined(huge, proof):
    assert proof(huge, a + 1) is None
