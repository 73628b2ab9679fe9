import pytest

from checker import d, exp, function, index, integer, log, matrix, positive, positives, real, reals, size, sqrt, vector

N, K, M, N1 = size("N"), size("K"), size("M"), size("N1")
n, m, k, j, i = index("n", N), index("m", N), index("k", K), index("j", K), integer("i")
x, y, w, r, seq = reals("x", N), reals("y", N), positives("w", K), reals("r", N, K), reals("s")
a, b, c, mu, v, f = real("a"), real("b"), real("c"), real("mu"), positive("v"), function("f")
A, centre = matrix("A", M, M), vector("m", M, over=K)

ROWS = {
    "a symbol's value": (n.sum(x[n] - mu), 0, 1, mu.eq(n.sum(x[n]) / N)),
    "an equation solved for a symbol": (mu, n.sum(x[n]) / N, n.sum(x[n]), n.sum(x[n] - mu).eq(0)),
    "a rate from its equation": (v, N / n.sum(x[n]), n.sum(x[n]) / N, (N / v - n.sum(x[n])).eq(0)),
    "a divisor that may be zero": (a * b, c, b * c, (a * b - c).eq(0)),
    "a factor that may be zero": (a * b, a * c, a * c + b - c, (a * b).eq(a * c)),
    "centred data": (n.sum((x[n] + a) ** 2), n.sum(x[n] ** 2) + N * a**2, n.sum(x[n] ** 2), m.sum(x[m]).eq(0)),
    "a member's value": (log(w[k]), a, exp(a), w[k].eq(exp(a))),
    "one member says nothing of the others": (w[k], 2, j.sum(w[j]) * 2 / K + w[k] - 2 + 1, w[k].eq(2)),
    "values for all members": (
        n.sum(y[n]) + y[1],
        a * n.sum(x[n]) + (N + 1) * b + a * x[1],
        a * n.sum(x[n]),
        m.all(y[m].eq(a * x[m] + b)),
    ),
    "values for some members": (y[N], x[N], x[N] + y[1] - x[1], N > 1, i.all(y[i].eq(x[i]), 2, N)),
    "rows that sum to one": (k.sum(n.sum(r[n, k])), N, K, m.all(j.sum(r[m, j]).eq(1))),
    "a recurrence": (seq[3], 4 * seq[1], 8 * seq[1], N > 3, i.all(seq[i + 1].eq(2 * seq[i]), 1, N)),
    "a circle": ((a + b) ** 2, 1 + 2 * a * b, 1, (a**2 + b**2).eq(1)),
    "a circle under a root": (sqrt(4 * a**2 + 4 * b**2), 2, 4, (a**2 + b**2).eq(1)),
    "a square has two roots": (a**4, b**4, a * b**3, (a**2).eq(b**2)),
    "sizes that add up": (n.sum(a), a * N1 + a * M, a * N1, N.eq(N1 + M)),
    "a function's value": (f(a) + f(0), f(a) + 1, 2, f(0).eq(1)),
    "a premise holds at a point only": (d(a**2, a), 2, 0, a.eq(1)),
    "a logarithm's value": (v, exp(a), a, log(v).eq(a)),
    "a logarithm's equation": (w[k], exp(a - 1), exp(a), (log(w[k]) + 1 - a).eq(0)),
    "an exponential's equation": (a, log(v / (1 - v)), log(v), (1 / (1 + exp(-a)) - v).eq(0)),
    "a positive root": (v, sqrt(a), a, (v**2).eq(a)),
    "a family of vectors": (
        k.sum(centre[k].T * centre[k]),
        k.sum(w[k] ** 2) * (A[:, 1].T * A[:, 1]),
        k.sum(w[k]),
        j.all(centre[j].eq(w[j] * A[:, 1])),
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])
