"""False claims that random points miss, and true neighbors that must stay confirmed. They are model-labelled."""

import pytest
from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Function,
    Identity,
    IndexedBase,
    Integral,
    Le,
    Limit,
    MatrixSymbol,
    Max,
    Piecewise,
    Product,
    Rational,
    Sum,
    Trace,
    ceiling,
    cos,
    exp,
    floor,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)  # fmt: skip

import checker
from checker import verify

pytestmark = pytest.mark.slow

x, y, t = symbols("x y t", real=True)
a, b = symbols("a b", positive=True)
n, p = symbols("n p", integer=True, positive=True)
k, m = symbols("k m", integer=True)
u, w = IndexedBase("u", real=True), IndexedBase("w", real=True)
A, v = MatrixSymbol("A", n, n), MatrixSymbol("v", n, 1)
f = Function("f")
EPSILON = Rational(1, 10**9)


def build_sum(body):
    return Sum(body, (k, 1, n))


def build_equation(lhs, rhs, *given):
    return Eq(lhs, rhs, evaluate=False), given


def build_bound(lhs, rhs, *given):
    return Le(lhs, rhs, evaluate=False), given


def build_indicator(*conditions):
    return Piecewise((1, And(*conditions)), (0, True))


REFUTED = {
    "Cauchy-Schwarz constant": build_bound(build_sum(u[k]) ** 2, 8 * build_sum(u[k] ** 2)),
    "l1 norm": build_bound(build_sum(Abs(u[k])), 30 * sqrt(build_sum(u[k] ** 2))),
    "inner product": build_bound(build_sum(u[k]) * build_sum(w[k]), 50 * build_sum(u[k] ** 2 + w[k] ** 2)),
    "trace": build_bound(Trace(A) ** 2, 20 * Trace(A.T * A)),
    "difference operator": build_bound(
        Sum((u[k + 1] - u[k]) ** 2, (k, 1, n - 1)), Rational(399, 100) * build_sum(u[k] ** 2)
    ),
    "harmonic sum": build_bound(build_sum(1 / k), 10),
    "regret": build_bound(build_sum(1 / sqrt(k)), Rational(199, 100) * sqrt(n)),
    "sum of roots": build_bound(build_sum(sqrt(k)), 100 * n),
    "Basel constant": build_bound(build_sum(1 / k**2), Rational(16449, 10000)),
    "discounted return": build_bound(build_sum(a**k), 500, a < 1),
    "iterated logarithm": build_bound(log(log(a)), 8, a > 2),
    "limit at zero rate": build_equation(Limit(x * t / (1 + x * t), t, oo), 1),
    "limit at shifted rate": build_equation(Limit((3 * x - 17) * t / (1 + (3 * x - 17) * t), t, oo), 1),
    "resonance": build_equation(Integral(cos((n - 17) * t), (t, 0, pi)), 0),
    "orthogonality": build_equation(Integral(cos(n * t) * cos((p + 60) * t), (t, 0, pi)), 0),
    "roots of unity": build_equation(Sum(cos(2 * pi * k * 30 / n), (k, 0, n - 1)), 0, n > 10),
    "geometric series": build_equation(Sum(a**k, (k, 0, oo)), 1 / (1 - a), a < Rational(101, 100)),
    "step size": build_equation(Limit((1 - 7 * a) ** n, n, oo), 0, a < Rational(2001, 7000)),
    "power tail": build_equation(Integral(t**-a, (t, 1, oo)), 1 / (a - 1), a > Rational(99, 100)),
    "moment generating function": build_equation(
        Integral(exp((x - 5) * t), (t, 0, oo)), 1 / (5 - x), x < Rational(5001, 1000)
    ),
    "ceiling": build_equation(ceiling(x / 7 + Rational(3, 11)), floor(x / 7 + Rational(3, 11)) + 1),
    "floor": build_equation(floor(x / 7 + Rational(3, 11) + EPSILON), floor(x / 7 + Rational(3, 11))),
    "cosine roots": build_equation(x, 0, Eq(cos(x), 1)),
    "slow sine roots": build_equation(x, 0, Eq(sin(x / 50), 0)),
    "sine maxima": build_bound(Abs(x), 20, Eq(sin(x), 1)),
    "square window": build_equation(build_indicator(x > 137, x < 137 + EPSILON, y > 59, y < 59 + EPSILON), 0),
    "rotated window": build_equation(build_indicator(Abs(x + y - 137) < EPSILON, Abs(x - y - 59) < EPSILON), 0),
    "disc": build_equation(Max(0, EPSILON**2 - (x - 137) ** 2 - (y + 59) ** 2), 0),
    "Lipschitz constant": build_bound(Abs(f(x) - f(y)), 1000 * Abs(x - y), Abs(x) < 1, Abs(y) < 1),
    "derivative bound": build_bound(Derivative(f(x), x), 500, Abs(x) < 1, Abs(f(x)) < 1),
    "integral bound": build_bound(Integral(f(t), (t, 0, 1)), f(0) + 200),
}

EXTRAPOLATED = {
    "harmonic sum": build_bound(build_sum(1 / k), 100),
    "slow power": build_bound(build_sum(k ** Rational(-11, 10)), 10),
    "log-harmonic sum": build_bound(build_sum(1 / ((k + 1) * log(k + 1))), 6),
    "rate without logarithm": build_bound(build_sum(1 / k) / sqrt(n), 50 / sqrt(n)),
    "iterated logarithm": build_bound(log(log(a)), 50, a > 2),
}

CONFIRMED = {
    "Cauchy-Schwarz": build_bound(build_sum(u[k]) ** 2, n * build_sum(u[k] ** 2)),
    "bounded dimension": build_bound(build_sum(u[k]) ** 2, 8 * build_sum(u[k] ** 2), n <= 8),
    "trace": build_bound(Trace(A) ** 2, n * Trace(A.T * A)),
    "quadratic form": build_bound((v.T * A * v)[0, 0] ** 2, Trace(A.T * A) * (v.T * v)[0, 0] ** 2),
    "difference operator": build_bound(Sum((u[k + 1] - u[k]) ** 2, (k, 1, n - 1)), 4 * build_sum(u[k] ** 2)),
    "harmonic sum": build_bound(build_sum(1 / k), 1 + log(n)),
    "sharp harmonic sum": build_bound(log(n + 1), build_sum(1 / k)),
    "bounded harmonic sum": build_bound(build_sum(1 / k), 22, n <= 10**9),
    "harmonic sum against a power": build_bound(build_sum(1 / k), 10 * n ** Rational(1, 10)),
    "regret": build_bound(build_sum(1 / sqrt(k)), 2 * sqrt(n)),
    "Basel": build_bound(build_sum(1 / k**2), pi**2 / 6),
    "slow power": build_bound(build_sum(k ** Rational(-11, 10)), 11),
    "squared logarithm": build_bound(build_sum(1 / ((k + 1) * log(k + 1) ** 2)), 3),
    "discounted return": build_bound(build_sum(a**k), 1 / (1 - a), a < 1),
    "Wallis": build_bound(Product(4 * k**2 / (4 * k**2 - 1), (k, 1, n)), pi / 2),
    "compound interest": build_bound((1 + 1 / n) ** n, exp(1)),
    "contraction": build_bound((1 - a) ** n, exp(-a * n), a < 1),
    "logarithm against a power": build_bound(log(a), 100 * a ** Rational(1, 100)),
    "softplus": build_bound(Abs(log(1 + exp(x)) - log(1 + exp(y))), Abs(x - y)),
    "entropy": build_bound(-a * log(a), sqrt(a)),
    "limit": build_equation(Limit(a * t / (1 + a * t), t, oo), 1),
    "geometric series": build_equation(Sum(a**k, (k, 0, oo)), 1 / (1 - a), a < 1),
    "power tail": build_equation(Integral(t**-a, (t, 1, oo)), 1 / (a - 1), a > 1),
    "Hermite": build_equation(floor(x) + floor(x + Rational(1, 2)), floor(2 * x)),
    "sine roots": build_equation(cos(x) ** 2, 1, Eq(sin(x), 0)),
    "Jensen": build_bound(Integral(f(t), (t, 0, 1)) ** 2, Integral(f(t) ** 2, (t, 0, 1))),
    "Gauss": build_equation(Sum(k, (k, 1, m)), m * (m + 1) / 2, m >= 0),
    "product of sines": build_equation(Integral(Product(sin(t / k), (k, 1, 2)) / t**2, (t, 0, oo)), pi / 4),
}

SUBEXPONENTIAL = log(n) ** (n / log(n))
LATE_REVERSALS = {
    "subexponential": build_equation(Limit(SUBEXPONENTIAL / (1 + a) ** n, n, oo), 0),
    "smaller base": build_equation(Limit(SUBEXPONENTIAL / (1 + EPSILON) ** n, n, oo), 0),
    "close powers": build_equation(Limit(exp(100 * t ** Rational(9999, 10000) - t), t, oo), 0),
    "late growth": build_equation(Limit(exp(t - 100 * t ** Rational(9999, 10000)), t, oo), oo),
    "large scale": build_equation(Limit(1 / (1 + t / 10**900), t, oo), 0),
    "slow geometric series": build_equation(Sum((1 - EPSILON**30) ** k, (k, 0, oo)), 10**270),
    "late divergent series": build_equation(Sum(exp(k - 100 * k ** Rational(9999, 10000)), (k, 1, oo)), oo),
    "late divergent integral": build_equation(Integral(exp(t - 100 * t ** Rational(9999, 10000)), (t, 1, oo)), oo),
    "late convergent integral": build_bound(
        Integral(exp(2 * t ** Rational(9999, 10000) - t), (t, 1, oo)), exp(exp(10**4, evaluate=False), evaluate=False)
    ),
}


@pytest.mark.parametrize("name", REFUTED)
def test_false_claim_is_refuted(name):
    assert verify(*REFUTED[name], prove=False).verdict == "refuted"


@pytest.mark.parametrize("name", EXTRAPOLATED)
def test_violation_beyond_the_step_limit_is_undecided(name):
    assert "slack extrapolates" in verify(*EXTRAPOLATED[name], prove=False).reason


@pytest.mark.parametrize("name", CONFIRMED)
def test_true_claim_is_confirmed(name):
    result = verify(*CONFIRMED[name], prove=False)
    assert result.verdict == "numeric", str(result)


@pytest.mark.parametrize("name", LATE_REVERSALS)
def test_late_reversal_is_not_refuted(name):
    result = verify(*LATE_REVERSALS[name], prove=False)
    assert result.verdict != "refuted" and "a bug" not in result.reason, str(result)


@pytest.mark.parametrize("body", [exp(t), exp(t) / t**9, exp(t) / log(t), t**t / exp(t), log(t), sin(t)])
def test_divergent_limit_is_refuted(body):
    assert verify(*build_equation(Limit(body, t, oo), 0), prove=False).verdict == "refuted"


def test_failure_at_a_negative_upper_limit_names_the_premise():
    assert "declare `m` nonnegative" in verify(*build_equation(Sum(k, (k, 1, m)), m * (m + 1) / 2)).reason


def test_divergence_with_a_squared_weight_is_refuted():
    z, first, second = checker.real("z"), checker.density("p"), checker.density("q")
    assert verify(checker.integral(second(z) ** 2 * checker.log(second(z) / first(z)), z) >= 0).verdict == "refuted"


def test_matrix_series_ends_within_the_step_limit():
    result = verify(*build_equation(Sum(A**k, (k, 0, oo)), (Identity(n) - A).I), steps=1_000_000)
    assert not result.verdict.holds and "a bug" not in result.reason
