import pytest
import sympy as sp
from sympy import Abs, Limit, Sum, atan, cos, exp, gamma, log, oo, pi, sin, sqrt

x, y, t = sp.symbols("x y t", real=True)
a, b = sp.symbols("a b", positive=True)
n, N = sp.symbols("n N", integer=True, positive=True)
k = sp.Symbol("k", integer=True)
ps = sp.IndexedBase("ps", positive=True)
A = sp.MatrixSymbol("A", N, N)
eye = sp.Identity(N)
each = (k, 1, N)

# A limit, its value, a near miss, and the premises.
VALUES = {
    "continuity": (Limit(gamma(a + x) * cos(x), x, 0, "+-"), gamma(a), 0),
    "cancellation": (Limit((x - sin(x)) / x**3, x, 0, "+-"), sp.Rational(1, 6), sp.Rational(1, 3)),
    "deep cancellation": (Limit((sp.tan(x) - sin(x) - x**3 / 2) / x**5, x, 0, "+-"), sp.Rational(1, 8), 0),
    "difference quotient": (Limit((exp(y + t) - exp(y)) / t, t, 0, "+-"), exp(y), 1),
    "from the right": (Limit(Abs(x) / x, x, 0, "+"), 1, -1),
    "from the left": (Limit(Abs(x) / x, x, 0, "-"), -1, 1),
    "pole": (Limit(1 / x, x, 0, "-"), -oo, oo),
    "even pole": (Limit(1 / x**2, x, 0, "+-"), oo, 0),
    "symbolic power": (Limit(x**a * log(x), x, 0, "+"), 0, 1),
    "exponential beats a power": (Limit(x**a * exp(-b * x), x, oo), 0, oo),
    "x to the x": (Limit(x**x, x, 0, "+"), 1, 0),
    "roots": (Limit(sqrt(x**2 + y * x) - x, x, oo), y / 2, 0),
    "minus infinity": (Limit(sqrt(x**2 + 1) / x, x, -oo), -1, 1),
    "bounded factor": (Limit(sin(x) / x, x, oo), 0, 1),
    "geometric": (Limit(n * y**n, n, oo), 0, 1, Abs(y) < 1),
    "arctangent": (Limit(x * (pi / 2 - atan(x)), x, oo), 1, 0),
    "tanh": (Limit(sp.tanh(a * x), x, -oo), -1, 1),
    "gamma ratio": (Limit(gamma(x + a) / (gamma(x) * x**a), x, oo), 1, a),
    "gamma at zero": (Limit(x * gamma(x), x, 0, "+"), 1, 0),
    "Euler's constant": (Limit(Sum(1 / k, (k, 1, n)) - log(n), n, oo), sp.EulerGamma, 0),
    "Riemann sum": (Limit(Sum(k**2, (k, 1, n)) / n**3, n, oo), sp.Rational(1, 3), sp.S.Half),
    "cold softmax": (Limit(exp(x / t) / (exp(x / t) + exp(y / t)), t, 0, "+"), 1, 0, x > y),
    "log-sum-exp": (Limit(log(exp(b * x) + exp(b * y)) / b, b, oo), sp.Max(x, y), x),
    "maximum norm": (Limit((a**t + b**t) ** (1 / t), t, oo), a, b, a > b),
    "geometric mean": (Limit((Sum(ps[k] ** t, each) / N) ** (1 / t), t, 0, "+"), exp(Sum(log(ps[k]), each) / N), 1),
    "improper integral": (Limit(sp.Integral(exp(-x), (x, 0, t)), t, oo), 1, 0),
    "ridge": (Limit(sp.Trace((A + t * eye).I), t, 0, "+"), sp.Trace(A.I), N, sp.Q.positive_definite(A)),
}

# Limits that do not exist, or that differ between the values that the premises allow.
UNFOUNDED = {
    "jump": (Limit(Abs(x) / x, x, 0, "+-"), 1),
    "odd pole": (Limit(1 / x, x, 0, "+-"), oo),
    "essential singularity": (Limit(exp(-1 / x), x, 0, "+-"), 0),
    "oscillation": (Limit(sin(1 / x), x, 0, "+"), 0),
    "growing oscillation": (Limit(x * sin(x), x, oo), oo),
    "alternation": (Limit((-1) ** n, n, oo), 1),
    "step": (Limit(sp.floor(x), x, 1, "-"), 1),
    "rate of unknown sign": (Limit(exp(-y * x), x, oo), 0),
    "ratio of unknown size": (Limit(a**n, n, oo), 0),
    "leading coefficient that may vanish": (Limit((y * x + 1) / (y * x + 2), x, oo), 1),
    "tie": (Limit(exp(x / t) / (exp(x / t) + exp(y / t)), t, 0, "+"), 1, x >= y),
    "growing number of terms": (Limit(Sum(1 / (n + k), (k, 1, n)), n, oo), 0),
}


@pytest.mark.parametrize("name", VALUES)
def test_value_is_proved_and_its_near_miss_is_not(name, assert_proves_only_expected):
    assert_proves_only_expected(VALUES[name])


@pytest.mark.parametrize("name", UNFOUNDED)
def test_no_value_where_there_is_no_one_limit(name, proof):
    assert proof(*UNFOUNDED[name]) is None
