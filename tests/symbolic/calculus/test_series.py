import pytest
import sympy as sp
from sympy import Abs, Product, Rational, Sum, binomial, cos, digamma, exp, factorial, gamma, log, oo, sqrt

x, y = sp.symbols("x y", real=True)
a, b, p = sp.symbols("a b p", positive=True)
n, m = sp.symbols("n m", integer=True, positive=True)
k, z = sp.symbols("k z", integer=True)
r = sp.Symbol("r", integer=True, nonnegative=True)
every, positives, first = (k, 0, oo), (k, 1, oo), (k, 1, n)

# A series, its value, a near miss, and the premises.
VALUES = {
    "cubes": (Sum(k**3, first), (n * (n + 1) / 2) ** 2, n**4 / 4),
    "geometric": (Sum(x**k, every), 1 / (1 - x), x / (1 - x), Abs(x) < 1),
    "geometric with a square": (Sum(k**2 * p**k, positives), p * (1 + p) / (1 - p) ** 3, p / (1 - p) ** 3, p < 1),
    "geometric tail": (Sum(p * (1 - p) ** k, (k, n, oo)), (1 - p) ** n, (1 - p) ** (n + 1), p < 1),
    "geometric at a sure success": (Sum(k * p * (1 - p) ** (k - 1), positives), 1 / p, 1 / p - 1, p <= 1),
    "partition function": (Sum(exp(-a * k), every), 1 / (1 - exp(-a)), 1 / (exp(a) - 1)),
    "finite geometric": (Sum(k * x**k, first), x * (1 - (n + 1) * x**n + n * x ** (n + 1)) / (1 - x) ** 2, x**n),
    "two-sided": (Sum(p ** Abs(k), (k, -oo, oo)), (1 + p) / (1 - p), 2 / (1 - p), p < 1),
    "exponential": (Sum(x**k / factorial(k), positives), exp(x) - 1, exp(x)),
    "shifted factorial": (Sum(k * a**k / factorial(k - 1), positives), a * (1 + a) * exp(a), a * exp(a)),
    "cosine": (Sum((-1) ** k * x ** (2 * k) / factorial(2 * k), every), cos(x), sp.cosh(x)),
    "sinh": (Sum(a ** (2 * k + 1) / factorial(2 * k + 1), every), sp.sinh(a), sp.sin(a)),
    "Poisson CDF": (Sum(a**k / factorial(k), (k, 0, r)), exp(a) * sp.uppergamma(r + 1, a) / factorial(r), exp(a)),
    "binomial theorem": (Sum(binomial(n, k) * x**k * y ** (n - k), (k, 0, n)), (x + y) ** n, (x - y) ** n),
    "binomial mean at the ends": (Sum(k * binomial(n, k) * p**k * (1 - p) ** (n - k), (k, 0, n)), n * p, p, p <= 1),
    "binomial from one": (Sum(k * binomial(n, k), first), n * 2 ** (n - 1), n * 2**n),
    "binomial by factorials": (Sum(1 / (factorial(k) * factorial(n - k)), (k, 0, n)), 2**n / factorial(n), 2**n),
    "binomial reciprocal": (Sum(binomial(n, k) / (k + 1), (k, 0, n)), (2 ** (n + 1) - 1) / (n + 1), 2**n / n),
    "alternating binomial": (Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0, 1),
    "negative binomial": (Sum(gamma(k + a) / factorial(k) * p**k, every), gamma(a) / (1 - p) ** a, gamma(a), p < 1),
    "trials to a success": (Sum(binomial(k - 1, n - 1) * p**n * (1 - p) ** (k - n), (k, n, oo)), 1, p, p < 1),
    "central binomial": (Sum(binomial(2 * k, k) * p**k, every), 1 / sqrt(1 - 4 * p), 1 / (1 - 4 * p), 4 * p < 1),
    "squared binomials": (Sum(binomial(n, k) ** 2, (k, 0, n)), binomial(2 * n, n), 4**n),
    "hockey stick": (Sum(binomial(k + m, k), (k, 0, n)), binomial(n + m + 1, n), binomial(n + m, n)),
    "beta-binomial mean": (
        Sum(k * binomial(n, k) * sp.beta(k + a, n - k + b), (k, 0, n)) / sp.beta(a, b), n * a / (a + b), n / 2,
    ),
    "Yule-Simon": (Sum(a * sp.beta(k, a + 1), positives), 1, a),
    "logarithm": (Sum((-1) ** (k + 1) * x**k / k, positives), log(1 + x), log(1 - x), x > -1, x < 1),
    "alternating harmonic": (Sum((-1) ** (k + 1) / k, positives), log(2), 1),
    "harmonic": (Sum(1 / k, positives), oo, 0),
    "binomial from two": (Sum(k * (k - 1) * binomial(n, k), (k, 2, n)), n * (n - 1) * 2 ** (n - 2), 2**n),
    "Newton": (Sum(binomial(a, k) * x**k, every), (1 + x) ** a, (1 - x) ** a, Abs(x) < 1),
    "zeta": (Sum(k**-a, positives), sp.zeta(a), sp.zeta(a) - 1, a > 1),
    "digamma": (Sum(1 / (k + 1) - 1 / (k + a), every), digamma(a) + sp.EulerGamma, digamma(a)),
    "harmonic from the top": (Sum(1 / (n - k + 1), first), sp.harmonic(n), log(n)),
    "rational": (Sum(k / ((k + 2) * (k + 4) * (k + 8)), positives), Rational(4, 35), Rational(521, 25200)),
    "unfactored": (Sum(1 / (4 * k**2 - 1), positives), sp.S.Half, 1),
    "logarithms": (Sum(log(k), first), log(factorial(n)), n * log(n)),
    "telescoping": (Sum(sqrt(k + 1) - sqrt(k), first), sqrt(n + 1) - 1, sqrt(n)),
    "induction on the upper limit": (Sum(k * factorial(k), first), factorial(n + 1) - 1, factorial(n + 1)),
    "odd numbers": (Product(2 * k - 1, first), factorial(2 * n) / (2**n * factorial(n)), factorial(2 * n) / 2**n),
    "falling factorial": (Product(n - k, (k, 0, m - 1)), factorial(n) / factorial(n - m), factorial(n), m <= n),
    "powers": (Product(a**k, first), a ** (n * (n + 1) / 2), a ** (n**2 / 2)),
    "telescoping product": (Product(1 - 1 / k**2, (k, 2, oo)), sp.S.Half, 1),
}  # fmt: skip

# The value that a formula gives outside its radius or its range, or where those are not known to be respected.
UNFOUNDED = {
    "geometric of any ratio": (Sum(a**k, every), 1 / (1 - a)),
    "geometric below -1": (Sum(x**k, every), 1 / (1 - x), x < 1),
    "Grandi": (Sum((-1) ** k, every), sp.S.Half),
    "harmonic": (Sum(1 / k, positives), sp.EulerGamma),
    "zeta below 1": (Sum(k**-a, positives), sp.zeta(a)),
    "logarithm of any argument": (Sum((-a) ** k / k, positives), -log(1 + a)),
    "negative binomial of any ratio": (Sum(binomial(k + n - 1, k) * a**k, every), (1 - a) ** -n),
    "empty range": (Sum(k, (k, 1, z)), z * (z + 1) / 2),
    "empty sum of undefined terms": (Sum(k / r, (k, 1, r)), (r + 1) / 2),
    "short binomial": (Sum(binomial(n, k), (k, 0, m)), 2**n),
    "alternating binomial at zero": (Sum((-1) ** k * binomial(r, k), (k, 0, r)), 0),
    "short Vandermonde": (Sum(binomial(n, k) * binomial(m, r - k), (k, 0, m)), binomial(n + m, r)),
    "induction without its base": (Sum(k * factorial(k), (k, 2, n)), factorial(n + 1) - 1),
}


@pytest.mark.parametrize("name", VALUES)
def test_value_is_proved_and_its_near_miss_is_not(name, assert_proves_only_expected):
    assert_proves_only_expected(VALUES[name])


@pytest.mark.parametrize("name", UNFOUNDED)
def test_no_value_outside_the_conditions(name, proof):
    assert proof(*UNFOUNDED[name]) is None
