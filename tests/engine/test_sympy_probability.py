"""Random variables of `sympy.stats`, and recurrences in SymPy's premises."""

import pytest
from sympy import Eq, Function, Idx, IndexedBase, Le, Product, Rational, Sum, Symbol, exp, stats, symbols

from checker import verify

mu, a = symbols("mu a", real=True)
s, rate, p = symbols("s rate p", positive=True)
T, t = symbols("T t", integer=True, positive=True)
n, step = Symbol("n", integer=True, nonnegative=True), Idx("step", (1, T))
m, g, f = IndexedBase("m"), IndexedBase("g"), Function("f")
X, Y, wait = stats.Normal("X", mu, s), stats.Normal("Y", 0, rate), stats.Exponential("W", rate)

# By name: a left side, its value, a near miss, and any premises.
ROWS = {
    "a moment": (stats.Expectation(X**2), mu**2 + s**2, mu**2 + s),
    "independence": (stats.Variance(X + 2 * Y), s**2 + 4 * rate**2, s**2 + 2 * rate**2),
    "a covariance": (stats.Covariance(X, X + Y), s**2, 0),
    "a condition": (stats.Probability(wait > s + p, wait > s), exp(-rate * p), exp(-rate * s)),
    "a finite variable": (stats.Variance(stats.Die("D", 6)), Rational(35, 12), 3),
    "a symbolic range": (stats.Expectation(stats.Binomial("B", T, p)), T * p, p, p < 1),
    "a random parameter": (stats.Variance(stats.Normal("C", X, rate)), s**2 + rate**2, rate**2),
    "nested operators": (stats.Expectation((X - stats.Expectation(X)) ** 2), stats.CentralMoment(X, 2), 0),
    "a recurrence": (m[T], Sum(a ** (T - t) * g[t], (t, 1, T)), g[T], Eq(m[0], 0), Eq(m[t], a * m[t - 1] + g[t])),
    "the same index": (m[n], a**n * m[0], a * m[0], Eq(m[n + 1], a * m[n])),
    "a function": (f(T), 2**T - 1, 2**T, Eq(f(0), 0), Eq(f(n + 1), 2 * f(n) + 1)),
    "a bounded index": (m[T], Product(g[t], (t, 1, T)), g[T], Eq(m[0], 1), Eq(m[step], g[step] * m[step - 1])),
    "a literal index": (m[5], 32, 16, Eq(m[0], 1), Eq(m[n + 1], 2 * m[n])),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_value_is_proved_and_near_miss_is_refuted(name):
    lhs, rhs, near_miss, *given = ROWS[name]
    assert verify(Eq(lhs, rhs, evaluate=False), given).verdict == "proved"
    assert verify(Eq(lhs, near_miss, evaluate=False), given).verdict == "refuted"


def test_result_states_the_range_of_a_recurrence():
    result = verify(Le(m[T], m[0], evaluate=False), [m[n + 1] <= m[n]])
    assert result.domain == ("m[n + 1] <= m[n] holds for every n from 0",)


def test_premise_at_the_index_of_the_claim_is_about_one_step():
    assert verify(Le(m[n + 2], m[n], evaluate=False), [m[n + 1] <= m[n]]).verdict == "refuted"


def test_range_of_a_recurrence_ends_at_its_bound():
    assert verify(Le(m[T + 1], m[0], evaluate=False), [m[n + 1] <= m[n], n < T]).verdict == "refuted"


@pytest.mark.parametrize("side", [X, stats.Expectation(stats.MultivariateNormal("V", [0, 0], [[1, 0], [0, 1]])[0])])
def test_unsupported_random_value_is_undecided(side):
    result = verify(Eq(side, 0, evaluate=False))
    assert result.verdict == "undecided" and "not read" in result.reason
