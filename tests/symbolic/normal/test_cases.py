import pytest

from checker import (
    And,
    Max,
    Min,
    Or,
    bit,
    bits,
    cases,
    delta,
    exp,
    index,
    indicator,
    integer,
    labels,
    log,
    one_hot,
    positive,
    positives,
    real,
    reals,
    sigmoid,
    sign,
    size,
    sqrt,
    unit,
    units,
)

x, y, z = map(real, "xyz")
a, t, b, s = positive("a"), unit("t"), bit("b"), integer("s")
N, K = size("N"), size("K")
n, i, k, j = index("n", N), index("i", N), index("k", K), index("j", K)
xs, ys, ps, hot, hots, w = (
    reals("xs", N),
    bits("ys", N),
    units("ps", N),
    one_hot("hot", K),
    one_hot("hots", N, K),
    positives("w", K),
)

labelled = labels("z", N, of=K)
members = i.sum(indicator(labelled[i].eq(k)))
class_mean = i.sum(indicator(labelled[i].eq(k)) * xs[i]) / members

ROWS = {
    "max by abs": (Max(x, y), (x + y + abs(x - y)) / 2, (x + y - abs(x - y)) / 2),
    "max and min": (Max(x, y) + Min(x, y), x + y, 2 * x),
    "nested maxima": (Max(x, Max(y, z)) + 1, Max(x + 1, y + 1, z + 1), Max(x + 1, y + 1)),
    "soft thresholding": (
        sign(x) * Max(abs(x) - a, 0),
        cases((x - a, x > a), (x + a, x < -a), (0, True)),
        cases((x - a, x > a), (0, True)),
    ),
    "sign": (x * sign(x), abs(x), x),
    "sign at zero": (sign(x) ** 2, indicator(x.ne(0)), 1),
    "a boundary": (indicator(x >= y) + indicator(x < y), 1, indicator(x > y) + indicator(x < y)),
    "a conjunction": (indicator(x > 0) * indicator(x > 1), indicator(x > 1), indicator(x > 0)),
    "a disjunction": (indicator(Or(x > 1, x < -1)), indicator(abs(x) > 1), indicator(abs(x) >= 1)),
    "a guarded division": (x * cases((1 / x, x.ne(0)), (0, True)), indicator(x.ne(0)), 1),
    "an untaken branch implies nothing": (
        cases((log(x), x > 0), (abs(x), True)),
        cases((log(x), x > 0), (-x, True)),
        cases((log(x), x > 0), (x, True)),
    ),
    "a power of zero": (indicator(x.eq(y)) * (x - y) ** (N - 1), indicator(x.eq(y)) * indicator(N.eq(1)), 0),
    "a power of zero as a divisor": (
        indicator(x.eq(0)) / (x ** (N - 1) + 1),
        indicator(x.eq(0)) / (indicator(N.eq(1)) + 1),
        0,
    ),
    "an indicator switches off a root": (indicator(x > 0) * sqrt(x) ** 2, Max(x, 0), x),
    "an indicator switches off a pole": (indicator(x.eq(0)) * (indicator(x.ne(0)) / x + 1), indicator(x.eq(0)), 0),
    "a case does not leak under another sum": (
        n.sum(delta(n, i) * abs(xs[n]) * k.sum(w[k] * i)),
        i * abs(xs[i]) * k.sum(w[k]),
        abs(xs[i]) * k.sum(w[k] * k),
    ),
    "an indicator does not cancel": (indicator(x <= y) * a / (a * indicator(x <= y)), indicator(x <= y), 1),
    "the mean of a class": (n.sum(indicator(labelled[n].eq(k)) * (xs[n] - class_mean)), 0, n.sum(xs[n]), members > 0),
    "the means of all classes": (k.sum(members * class_mean), n.sum(xs[n]), K * n.sum(xs[n])),
    "a choice picks a term": (i.sum(cases((1 / xs[i], i.eq(n)), (0, True))), 1 / xs[n], i.sum(1 / xs[i])),
    "a delta moves a subscript": (delta(n, i) * xs[n], delta(i, n) * xs[i], xs[i]),
    "a bit is its own square": (b**2, b, 1),
    "a Bernoulli mass": (t**b * (1 - t) ** (1 - b), b * t + (1 - b) * (1 - t), b * t),
    "labels of either sign": (sigmoid((2 * b - 1) * x), sigmoid(x) ** b * (1 - sigmoid(x)) ** (1 - b), sigmoid(x)),
    "a premise with two cases": (s**2, 1, s, Or(s.eq(1), s.eq(-1))),
    "bits under a sum": (
        n.sum(log(ys[n] * ps[n] + (1 - ys[n]) * (1 - ps[n]))),
        n.sum(ys[n] * log(ps[n]) + (1 - ys[n]) * log(1 - ps[n])),
        n.sum(ys[n] * log(ps[n])),
    ),
    "bits under a product": (
        n.product(sigmoid((2 * ys[n] - 1) * xs[n])),
        n.product(exp(ys[n] * xs[n]) / (1 + exp(xs[n]))),
        n.product(sigmoid(xs[n])),
    ),
    "counting bits": (n.sum(indicator(ys[n].eq(0))), N - n.sum(ys[n]), n.sum(ys[n])),
    "absolute values under a sum": (
        n.sum(abs(xs[n] - x)),
        n.sum(Max(xs[n] - x, 0)) + n.sum(Max(x - xs[n], 0)),
        n.sum(xs[n] - x),
    ),
    "one-hot products": (hot[k] * hot[j], delta(k, j) * hot[k], hot[k]),
    "a categorical mass": (k.product(w[k] ** hot[k]), k.sum(w[k] * hot[k]), k.sum(w[k])),
    "one-hot rows": (n.sum(log(k.sum(hots[n, k] * w[k]))), k.sum(n.sum(hots[n, k]) * log(w[k])), N * k.sum(log(w[k]))),
    "the largest term": (n.max(2 * xs[n] + x), x - 2 * n.min(-xs[n]), x + 2 * n.min(xs[n])),
    "a box": (
        indicator(And(x > 0, x < a)) / a,
        cases((1 / a, And(x < a, x > 0)), (0, True)),
        cases((1 / a, x < a), (0, True)),
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])


def test_shares_of_a_count_that_may_be_zero_do_not_sum_to_one(proof):
    assert proof(n.sum(indicator(xs[n] > 0) / i.sum(indicator(xs[i] > 0))), 1) is None
    assert proof(n.sum(indicator(xs[n] > 0)) / i.sum(indicator(xs[i] > 0)), 1) is not None
