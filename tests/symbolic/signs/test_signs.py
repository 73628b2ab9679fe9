from fractions import Fraction
from itertools import product

import pytest

import checker
from checker import engine, symbolic
from checker.engine import reduce_claim
from checker.ir.build import PI, call, symbol
from checker.ir.operators import Op
from checker.ir.terms import make_term, term
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.signs.intervals import Interval

x, y, z = (symbol(name) for name in "xyz")
a, b = symbol("a", "positive"), symbol("b", "positive")
c, t = symbol("c", "nonnegative"), symbol("t", "unit")
N, M = symbol("N", "integer", "positive"), symbol("M", "integer")
n, k = (symbol(name, "integer", bounds=(term(1), N)) for name in "nk")
data, weights = symbol("d", axes=(N,)), symbol("w", "positive", axes=(N,), simplex=1)
bits = symbol("u", "integer", axes=(N,), bounds=(term(0), term(1)))
S = symbol("S", "positive_definite", shape=(N, N))
v = symbol("v", shape=(N, 1))


def build_call(name, *arguments):
    return call(name, *map(term, arguments))


def decide_condition(condition, given):
    claim = engine.reduce_claim(condition, given)[0].claim
    return signs.decide_condition(claim.statement, Context(claim.given))


# A condition that follows, a near miss that does not, and the premises of both.
PAIRS = [
    (a + c > 0, a * c > 0, []),
    (1 - t > 0, 1 - 2 * t > 0, []),
    (x**2 >= 0, x**2 > 0, []),
    (x**2 > 0, x**3 > 0, [x.ne(0)]),
    (N - k + 1 > 0, N - k > 0, []),
    (N * a - a >= 0, N * a - a > 0, []),
    (a - a * t > 0, x - x * t > 0, []),
    (x < z, z < y + 1, [x < y, y <= z]),
    (M + 1 <= N, M + 2 <= N, [M < N]),
    (x + 0.5 < y + 1, x + 1 <= y, [x < y]),
    (x > 0, y > 0, [a * x > 0, y * z > 0]),
    (x.ne(0), z.ne(0), [(x * y).ne(0), x * z >= 0]),
    (build_call("log", a / b) > 0, build_call("log", a) > 0, [a > b]),
    (a / (a + b) < 1, a / (a + c) < 1, []),
    (1 / (1 + build_call("exp", x)) < 1, 1 / (1 + build_call("exp", x)) < 0.5, []),
    (a**x > 0, c**a > 0, []),
    (t**a < 1, t**c < 1, []),
    (c**c >= 0, x**M >= 0, []),
    (build_call("gamma", a) > 0, build_call("gamma", x) > 0, []),
    (build_call("max", x, y) >= x, build_call("max", x, y) > x, []),
    (abs(x) + x >= 0, abs(x) + 2 * x >= 0, []),
    (build_call("binomial", N, k) > 0, build_call("binomial", k, N) > 0, []),
    (Fraction(355, 113) > PI, Fraction(333, 106) > PI, []),
    (build_call("exp", -(10**7)) > 0, build_call("exp", -(10**7)) <= 0, []),
    (n.sum(build_call("exp", data[n])) > 0, n.sum(build_call("exp", data[n]), 2, N) > 0, []),
    (n.sum(bits[n]) <= N, n.sum(bits[n]) < N, []),
    (n.sum(build_call("exp", data[n]) + data[n]) > n.sum(data[n]), a + 1 / n.sum(data[n]) > n.sum(data[n]), []),
    (n.max(data[n]) <= x, n.max(data[n]) < x, [n.all(data[n] <= x)]),
    (N >= 5, N >= 6, [build_call("sqrt", 1 / N) < 0.5]),
    (weights[k] <= 1, weights[k] < 1, []),
    (build_call("exp", data[k]) <= n.sum(build_call("exp", data[n])), data[k] <= n.sum(data[n]), []),
    (data[k] > 0, data[k] > 1, [n.all(data[n] > 0)]),
    (data[N] > 0, data[1] > 0, [N > 1, n.all(data[n] > 0, 2, N)]),
    (n.sum(data[n]) > 0, n.sum(data[n]) > 1, [k.sum(data[k]) > 0]),
    (
        make_term(Op.INTEGRAL, (build_call("exp", x), x, term(0), a)) > 0,
        make_term(Op.INTEGRAL, (build_call("exp", x), x, term(0), y)) >= 0,
        [],
    ),
    (make_term(Op.DET, (S,)) > 0, make_term(Op.DET, (S,)) > 1, []),
    (v.T * S.I * v >= 0, v.T * S.I * v > 0, []),
    (S[k, k] > 0, S[k, n] > 0, []),
]


@pytest.mark.parametrize(("valid", "near_miss", "given"), PAIRS)
def test_sign_is_proved_and_near_miss_is_declined(valid, near_miss, given):
    assert decide_condition(valid, given) is True
    assert decide_condition(near_miss, given) is not True


def test_unsatisfiable_condition_is_false():
    assert decide_condition(t >= 1, []) is False
    assert decide_condition(x.eq(y), [x < y]) is False


def test_premises_on_both_marginals_terminate():
    table = symbol("p", axes=(N, N))
    margins = [n.all(k.sum(table[n, k]) > 0), k.all(n.sum(table[n, k]) > 0)]
    assert decide_condition(n.sum(k.sum(table[n, k])) > 0, margins) is True
    assert decide_condition(table[n, k] < n.sum(table[n, k]) * k.sum(table[n, k]), margins) is None


def test_power_is_integer_only_for_nonnegative_exponent():
    ctx = Context()
    assert signs.is_integer(make_term(Op.POW, (M, N)), ctx)
    assert not signs.is_integer(make_term(Op.POW, (N, M)), ctx)


def test_interval_arithmetic_contains_every_result():
    ends = [-float("inf"), -2, 0, 1, float("inf")]
    grid = [Fraction(i, 2) for i in (-5, -4, -1, 0, 1, 2, 3)]
    flags = [(False, False, False), (True, False, False), (False, True, False), (False, False, True)]
    intervals = [Interval(low, high, *flag) for low, high in product(ends, ends) if low < high for flag in flags]

    def is_member(value, i):
        above, below = (value, not i.low_open) > (i.low, False), (value, i.high_open) < (i.high, True)
        return above and below and not (i.punctured and value == 0)

    members = {i: [value for value in grid if is_member(value, i)] for i in intervals}
    for i in intervals:
        for value, exponent in product(members[i], (-2, -1, 2, 3)):
            assert value == 0 and exponent < 0 or is_member(value**exponent, i.power(exponent))
        for j in intervals:
            total, products = i.add(j), i.multiply(j)
            assert all(
                is_member(p + q, total) and is_member(p * q, products) for p, q in product(members[i], members[j])
            )


def test_only_weights_inside_their_range_sum_to_at_most_one():
    count = checker.size("count")
    k, weights = checker.index("k", count), checker.simplex("weights", count)

    def is_proved(low, high):
        return symbolic.prove(reduce_claim(k.sum(weights[k], low, high) <= 1)[0].claim) is not None

    assert is_proved(2, count)
    assert not is_proved(0, count - 1)
