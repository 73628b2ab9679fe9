"""Bounds that fail only where several variables are extreme together, and poles that sampling would miss."""

import pytest
from sympy import Eq, Integral, Le, Limit, Min, Sum, beta, exp, factorial, gamma, log, oo, sin, sqrt, symbols

import checker

x, y = symbols("x y", real=True)
a, b, c = symbols("a b c", positive=True)
n, m = symbols("n m", integer=True, positive=True)
k = symbols("k", integer=True)
ENTROPY_DIFFERENCE = abs(a * log(a) - b * log(b))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [
        (ENTROPY_DIFFERENCE, 900 * abs(a - b), (a < 1, b < 1)),
        (ENTROPY_DIFFERENCE, 900 * (b - a), (a < b, b < 1)),
        (abs(sqrt(abs(x - 3)) - sqrt(abs(y - 3))), 10**5 * abs(x - y), ()),
        (log(n * m), 800 + log(n + m), ()),
        (Min(log(a), log(b), log(c)), 1000, ()),
        (a * b, 800 * (a + exp(b)), ()),
        (Sum(a**k, (k, 1, n)), 500, (a < 1,)),
        (Sum(k * a**k, (k, 1, n)), 50 / (1 - a), (a < 1,)),
        (abs(Sum(sin(k * x), (k, 1, n))), 300, ()),
        (Integral(1 / (x + a), (x, 0, 1)), 100, ()),
    ],
)
def test_bound_that_fails_at_a_joint_extreme_is_refuted(verify_numerically, lhs, rhs, given):
    assert verify_numerically(Le(lhs, rhs, evaluate=False), *given).verdict == "refuted"


@pytest.mark.slow
def test_violation_beyond_the_samples_is_undecided(verify_numerically):
    result = verify_numerically(Le(ENTROPY_DIFFERENCE, 10**7 * abs(a - b)), a < 1, b < 1)
    assert result.verdict == "undecided"
    assert "a tends to 0 and b tends to 0" in result.reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [(ENTROPY_DIFFERENCE, 2 * sqrt(abs(a - b)), (a < 1, b < 1)), (log(n * m), 2 * log(n + m), ())],
)
def test_true_bound_stays_confirmed(verify_numerically, lhs, rhs, given):
    assert verify_numerically(Le(lhs, rhs, evaluate=False), *given).verdict == "numeric"


@pytest.mark.parametrize("limit", [Limit(factorial(x), x, -oo), Limit(gamma(-1 / x), x, 0)])
def test_limit_across_infinitely_many_poles_is_undecided(verify_numerically, limit):
    assert "poles" in verify_numerically((limit, 0)).reason


@pytest.mark.slow
def test_poles_at_all_but_one_integer_are_a_region():
    total = checker.size("N")
    heads = checker.index("h", 0, total)
    claim = checker.beta(1 - heads, total + 1).eq(1 / (total + 1))
    assert not checker.verify(claim).verdict.holds
    assert checker.verify(checker.beta(heads, 1).eq(1 / heads)).verdict.holds
    assert not checker.verify(Eq(beta(2 - n, a, evaluate=False), 1 / a, evaluate=False)).verdict.holds
