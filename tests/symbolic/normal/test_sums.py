import pytest

from checker import (
    cases,
    count,
    counts,
    delta,
    density,
    exp,
    factorial,
    function,
    gamma,
    index,
    indicator,
    integer,
    integral,
    labels,
    log,
    nonnegatives,
    oo,
    pi,
    positive,
    positives,
    real,
    reals,
    sigmoid,
    simplex,
    size,
    sqrt,
)

N, M, K, D = map(size, "NMKD")
n, m, k, j, d = index("n", N), index("m", N), index("k", K), index("j", K), index("d", D)
i, l, L = integer("i"), integer("l"), count("L")
x, y, w, A, B = reals("x"), reals("y"), reals("w", K), reals("A", N, K), reals("B", N, N)
p, c, u, z = positives("p"), counts("c", N), nonnegatives("u", N), labels("z", N, of=K)
weights, r, phi = simplex("pi", K), simplex("r", N, K), positives("phi", N, K)
mu, t, s, a = real("mu"), real("t"), real("s"), positive("a")
f, g, q = function("f"), function("g", arguments=2), density("q")


def mean(data, length):
    return i.sum(data[i], 1, length) / length


def softmax(at):
    return exp(w[at]) / j.sum(exp(w[j]))


def responsibility(at):
    return weights[at] * phi[n, at] / j.sum(weights[j] * phi[n, j])


ROWS = {
    "linearity": (
        n.sum((x[n] - mu) ** 2),
        m.sum(x[m] ** 2) - 2 * mu * n.sum(x[n]) + N * mu**2,
        m.sum(x[m] ** 2) - 2 * mu * n.sum(x[n]) + mu**2,
    ),
    "a free index is not captured": (m.sum(x[m] * x[n]), x[n] * n.sum(x[n]), n.sum(x[n] ** 2)),
    "interchange": (
        n.sum(x[n] * k.sum(A[n, k] * w[k])),
        k.sum(w[k] * n.sum(A[n, k] * x[n])),
        k.sum(w[k]) * n.sum(x[n]),
    ),
    "tied indices": (
        n.sum(m.sum(B[n, m] * x[n] * y[m])),
        n.sum(m.sum(B[m, n] * x[m] * y[n])),
        n.sum(m.sum(B[m, n] * x[n] * y[m])),
    ),
    "a square of a sum": (
        n.sum(k.sum(A[n, k] * w[k]) ** 2),
        k.sum(j.sum(w[k] * w[j] * n.sum(A[n, k] * A[n, j]))),
        k.sum(w[k] ** 2 * n.sum(A[n, k] ** 2)),
    ),
    "pairwise differences": (
        n.sum(m.sum((x[n] - x[m]) ** 2)),
        2 * N * n.sum((x[n] - mean(x, N)) ** 2),
        N * n.sum((x[n] - mean(x, N)) ** 2),
    ),
    "antisymmetry": (n.sum(m.sum((x[n] - x[m]) / (p[n] + p[m]))), 0, 1),
    "a running mean": (
        mean(x, N + 1),
        mean(x, N) + (x[N + 1] - mean(x, N)) / (N + 1),
        mean(x, N) + (x[N + 1] - mean(x, N)) / N,
    ),
    "peeling inside a logarithm": (
        log(i.sum(p[i], 1, N + 1)),
        log(p[1] + i.sum(p[i], 2, N + 1)),
        log(i.sum(p[i], 2, N + 1)),
    ),
    "a shift": (i.sum(x[i + 1] * y[i], 0, N - 1), n.sum(x[n] * y[n - 1]), n.sum(x[n] * y[n])),
    "a reversal": (n.sum(x[N + 1 - n]), n.sum(x[n]), n.sum(x[N - n])),
    "a convolution": (i.sum(x[i] * y[N - i], 0, N), i.sum(x[N - i] * y[i], 0, N), i.sum(x[i] * y[i], 0, N)),
    "telescoping": (n.sum(x[n + 1] - x[n]), x[N + 1] - x[1], x[N] - x[1]),
    "a split": (i.sum(x[i], 1, N + M), n.sum(x[n]) + i.sum(x[N + i], 1, M), n.sum(x[n]) + i.sum(x[i], N, N + M)),
    "a split at a premise": (i.sum(x[i], 1, M) + i.sum(x[i], M + 1, N), n.sum(x[n]), i.sum(x[i], 1, M), M <= N),
    "an empty range": (i.sum(x[i], 3, 1), 0, -x[2]),
    "a range that may be empty": (i.sum(1, 1, l), l * indicator(l > 0), l),
    "an empty sum divides by nothing": (i.sum(1 / L, 1, L), indicator(L > 0), 1),
    "shares of an empty sum": (i.sum((x[i] - mu) / l.sum(x[l] - mu, 1, L), 1, L), indicator(L > 0), 1),
    "a literal range": (i.sum(i * x[i], 1, 3), x[1] + 2 * x[2] + 3 * x[3], x[1] + 2 * x[2]),
    "a delta": (m.sum(delta(m, n) * x[m]), x[n], x[1]),
    "a delta that may be out of range": (m.sum(delta(m, i) * x[m]), indicator(i >= 1) * indicator(i <= N) * x[i], x[i]),
    "off the diagonal": (
        n.sum(m.sum(indicator(m.ne(n)) * x[n] * x[m])),
        n.sum(x[n]) ** 2 - n.sum(x[n] ** 2),
        n.sum(x[n]) ** 2,
    ),
    "all but one term": (
        m.sum(cases((x[m], m.ne(n)), (0, True))),
        i.sum(x[i], 1, n - 1) + i.sum(x[i], n + 1, N),
        m.sum(x[m]),
    ),
    "a step": (m.sum(indicator(m <= n) * x[m]), i.sum(x[i], 1, n), i.sum(x[i], 1, n - 1)),
    "a triangle": (n.sum(i.sum(B[n, i], 1, n)), m.sum(i.sum(B[i, m], m, N)), m.sum(i.sum(B[m, i], m, N))),
    "pairs": (
        n.sum(x[n]) ** 2,
        n.sum(x[n] ** 2) + 2 * n.sum(i.sum(x[n] * x[i], n + 1, N)),
        n.sum(x[n] ** 2) + n.sum(i.sum(x[n] * x[i], n + 1, N)),
    ),
    "summation by parts": (n.sum(i.sum(x[i], 1, n)), n.sum((N + 1 - n) * x[n]), n.sum((N - n) * x[n])),
    "counts of labels": (k.sum(n.sum(indicator(z[n].eq(k))) * w[k]), n.sum(w[z[n]]), N * k.sum(w[k])),
    "a product over labels": (
        n.product(weights[z[n]]),
        k.product(weights[k] ** n.sum(indicator(z[n].eq(k)))),
        k.product(weights[k]),
    ),
    "softmax sums to one": (k.sum(softmax(k)), 1, K),
    "softmax ignores a shift": (exp(w[k] - mu) / j.sum(exp(w[j] - mu)), softmax(k), softmax(k) * exp(-mu)),
    "log-sum-exp": (log(k.sum(exp(w[k]))), mu + log(k.sum(exp(w[k] - mu))), log(k.sum(exp(w[k] - mu)))),
    "responsibilities": (k.sum(n.sum(responsibility(k))), N, K),
    "denominators under a sum": (
        n.sum(sigmoid(x[n]) * (1 - sigmoid(x[n])) * y[n]),
        n.sum(y[n] / (2 + exp(x[n]) + exp(-x[n]))),
        n.sum(y[n] / (1 + exp(x[n]))),
    ),
    "fractions that add up": (n.sum(p[n] / (p[n] + a)), N - a * n.sum(1 / (p[n] + a)), N - n.sum(1 / (p[n] + a))),
    "weights": (k.sum(weights[k] * (w[k] + mu)), k.sum(weights[k] * w[k]) + mu, k.sum(weights[k] * w[k]) + K * mu),
    "the last weight": (i.sum(weights[i], 1, K - 1), 1 - weights[K], 1),
    "rows of weights": (k.sum(n.sum(r[n, k] * x[n])), n.sum(x[n]), K * n.sum(x[n])),
    "a Gaussian likelihood": (
        n.product(exp(-((x[n] - mu) ** 2) / (2 * a)) / sqrt(2 * pi * a)),
        (2 * pi * a) ** (-N / 2) * exp(-n.sum((x[n] - mu) ** 2) / (2 * a)),
        (2 * pi * a) ** (-N) * exp(-n.sum((x[n] - mu) ** 2) / (2 * a)),
    ),
    "a Poisson log-likelihood": (
        log(n.product(a ** c[n] * exp(-a) / factorial(c[n]))),
        log(a) * n.sum(c[n]) - N * a - n.sum(log(gamma(c[n] + 1))),
        log(a) * n.sum(c[n]) - N * a,
    ),
    "products of any sign": (
        n.product(2 * x[n] ** 2 * y[n]),
        2**N * n.product(x[n]) ** 2 * n.product(y[n]),
        2 * n.product(x[n]) ** 2 * n.product(y[n]),
    ),
    "the root of a product": (sqrt(n.product(x[n] ** 2)), n.product(abs(x[n])), n.product(x[n])),
    "a product that may vanish": (n.product(u[n] ** a), n.product(u[n]) ** a, n.product(u[n])),
    "a longer product": (i.product(x[i], 1, N + 1), x[N + 1] * n.product(x[n]), x[N] * n.product(x[n])),
    "a shifted product": (i.product(x[i + 1], 0, N - 1), n.product(x[n]), n.product(x[n + 1])),
    "a telescoping product": (n.product(p[n + 1] / p[n]), p[N + 1] / p[1], p[N] / p[1]),
    "products interchange": (n.product(k.product(A[n, k])), k.product(n.product(A[n, k])), n.product(A[n, 1])),
    "all but one factor": (m.product(cases((p[m], m.ne(n)), (1, True))), m.product(p[m]) / p[n], m.product(p[m])),
    "an integral is linear": (
        integral((t - mu) ** 2 * q(t), t),
        integral(s**2 * q(s), s) - 2 * mu * integral(t * q(t), t) + mu**2,
        integral(s**2 * q(s), s) - mu**2,
    ),
    "adjacent integrals": (
        integral(f(t), t, 0, a) + integral(f(t), t, a, oo),
        integral(f(t), t, 0, oo),
        integral(f(t), t, 0, a),
    ),
    "a density's tail": (integral(q(t), t, mu, oo), 1 - integral(q(t), t, -oo, mu), integral(q(t), t, -oo, mu)),
    "an integral of a sum": (
        integral(k.sum(w[k] * g(t, k)), t),
        k.sum(w[k] * integral(g(t, k), t)),
        k.sum(integral(g(t, k), t)),
    ),
    "integrals interchange": (
        integral(f(t) * integral(g(t, s), s), t),
        integral(integral(f(t) * g(t, s), t), s),
        integral(integral(f(t) * g(s, t), t), s),
    ),
    "a discounted return": (
        i.sum(a**i * x[N + i], 0, oo),
        x[N] + a * i.sum(a**i * x[N + i + 1], 0, oo),
        x[N] + i.sum(a**i * x[N + i + 1], 0, oo),
    ),
    "breaking a stick": (n.sum(x[n] * i.product(1 - x[i], 1, n - 1)), 1 - n.product(1 - x[n]), 1 - n.product(x[n])),
    "the multivariate gamma function": (
        i.product(gamma(a + (1 - i) / 2), 1, N + 1),
        gamma(a) * n.product(gamma(a - n / 2)),
        n.product(gamma(a - n / 2)),
        a > N,
    ),
    "induction": (n.sum(n * factorial(n)), factorial(N + 1) - 1, factorial(N + 1)),
    "a series is linear": (
        i.sum(2 * x[i] + y[i], 1, oo),
        2 * i.sum(x[i], 1, oo) + i.sum(y[i], 1, oo),
        i.sum(x[i] + y[i], 1, oo),
    ),
    "a series loses its first term": (i.sum(x[i], 0, oo), x[0] + i.sum(x[i], 1, oo), i.sum(x[i], 1, oo)),
}


@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])


def test_nothing_divergent_equals_a_number(proof):
    harmonic = i.sum(1 / sqrt(i), 1, oo)
    assert proof(harmonic - harmonic, 0) is None
    assert proof(i.sum(i - (i - 1), 1, oo) - i.sum(1, 2, oo), 1) is None


def test_a_sum_of_very_many_terms_is_not_written_out(proof):
    assert proof(i.sum(x[i], 1, 10**12), x[1]) is None
    assert proof(i.sum(2 * x[i], 1, 10**12), 2 * i.sum(x[i], 1, 10**12)) is not None
