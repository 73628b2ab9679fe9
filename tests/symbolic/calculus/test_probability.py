"""Independent samples and uninterpreted densities. Each row is a term, its value, a near miss, and any premises."""

import pytest

from checker import (
    Bernoulli,
    ClaimError,
    Exponential,
    Gamma,
    Normal,
    Poisson,
    Uniform,
    bits,
    d,
    definite,
    delta,
    density,
    det,
    digamma,
    entropy,
    exp,
    function,
    identity,
    index,
    integral,
    invertible,
    log,
    oo,
    positive,
    positives,
    real,
    reals,
    simplex,
    size,
    sqrt,
    under,
    unit,
    vector,
    verify,
)

N, D = size("N"), size("D")
n, k = index("n", N), index("k", N)
x, y, z, mu, c, theta = map(real, ("x", "y", "z", "mu", "c", "theta"))
a, b, u, alpha, abar = positive("a"), positive("b"), positive("u"), unit("alpha"), unit("abar")
data, weights, times, coins = reals("y", N), reals("w", N), positives("t", N), bits("s", N)
X, Z, m, points = vector("X", D), vector("Z", D), vector("m", D), vector("v", D, over=N)
A, S = invertible("A", D), definite("S", D)
p, q, f = density("p", conditions=1), density("q"), function("f")
normal, bernoulli, policy = Normal(mu, a).of(data), Bernoulli(alpha).of(coins), under(p(x, theta), x)
mean, centroid, score = n.sum(data[n]) / N, n.sum(points[n]) / N, d(log(p(x, theta)), theta)

ROWS = {
    "the variance of a mean": (normal.var(mean), a / N, a / N**2),
    "the biased variance": (normal(k.sum((data[k] - mean) ** 2) / N), (N - 1) * a / N, a),
    "two members": (normal.cov(data[n], data[k]), a * delta(n, k), 0),
    "a generating function": (normal(exp(c * mean)), exp(c * mu + c**2 * a / (2 * N)), exp(c * mu + c**2 * a / 2)),
    "a tilted mean": (Normal(0, 1).of(data)(data[k] * exp(n.sum(data[n]))), exp(N / 2), N * exp(N / 2)),
    "a product": (bernoulli(n.product(coins[n])), alpha**N, alpha),
    "a binomial count": (bernoulli.P(n.sum(coins[n]).eq(1)), N * alpha * (1 - alpha) ** (N - 1), alpha),
    "a Poisson count": (Poisson(a).of(data).P(n.sum(data[n]).eq(0)), exp(-N * a), exp(-a)),
    "logarithms": (Gamma(a, b).of(times)(log(n.product(times[n]))), N * (digamma(a) - log(b)), N * digamma(a)),
    "a discrete maximum": (bernoulli(n.max(coins[n])), 1 - (1 - alpha) ** N, alpha),
    "a maximum": (Uniform(0, a).of(times)(n.max(times[n])), N * a / (N + 1), a / 2),
    "unequal distributions": (
        Normal(0, times[n]).of(data[n]).var(n.sum(weights[n] * data[n])),
        n.sum(weights[n] ** 2 * times[n]),
        n.sum(weights[n] * times[n]),
    ),
    "Monte Carlo": (
        under(q(data[n]), data[n]).var(n.sum(f(data[n])) / N), under(q(x), x).var(f(x)) / N, under(q(x), x).var(f(x)),
    ),
    "a scatter matrix": (
        Normal(m, S).of(points)(k.sum((points[k] - centroid) * (points[k] - centroid).T)), (N - 1) * S, N * S,
    ),
    "a baseline": (d(policy(f(x)), theta), policy((f(x) - c) * score), policy((f(x) - c * x) * score)),
    "Fisher information": (policy(score**2), -policy(d(score, theta)), policy(d(score, theta))),
    "Stein's identity": (under(q(x), x)(x * d(log(q(x)), x)), -1, 0),
    "a vector density": (integral(q(A * X + m) * abs(det(A)), X), 1, det(A)),
    "a scale": (entropy(q(x / a) / a, x), entropy(q(x), x) + log(a), entropy(q(x), x) - log(a)),
    "a scale of either sign": (integral(q(c * x), x), 1 / abs(c), 1 / c, c.ne(0)),
    "a logarithm": (integral(q(log(u)) / u, u), 1, 2),
    "a convolution": (integral(q(x) * f(y - x), x), integral(q(y - x) * f(x), x), integral(q(x - y) * f(x), x)),
    "reparametrisation": (
        Normal(mu, a**2).of(x)(f(x)), Normal(0, 1).of(z)(f(mu + a * z)), Normal(0, 1).of(z)(f(mu + a**2 * z)),
    ),
    "a Gaussian convolution": (
        integral(Normal(sqrt(alpha) * x, 1 - alpha)(y) * Normal(sqrt(abar) * z, 1 - abar)(x), x),
        Normal(sqrt(alpha * abar) * z, 1 - alpha * abar)(y),
        Normal(sqrt(alpha * abar) * z, 2 - alpha - abar)(y),
    ),
    "a moment generating function": (Gamma(a, b).mgf(c), (1 - c / b) ** -a, (1 - c / b) ** a, c < b),
}  # fmt: skip


@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_evaluation_refutes_only_the_near_miss(name):
    lhs, rhs, near_miss, *given = ROWS[name]
    assert verify(lhs.eq(rhs), given).verdict == "proved"
    assert verify(lhs.eq(near_miss), given, prove=False).verdict == "refuted"


def test_normal_vector_is_reparametrised(assert_proves_only_expected):
    standard = Normal(0, identity(D)).of(Z)
    assert_proves_only_expected((Normal(m, A * A.T).of(X)(f(X)), standard(f(m + A * Z)), standard(f(m + A.T * Z))))


def test_score_has_no_zero_mean_on_part_of_the_support_or_on_a_moving_one(proof):
    assert proof(integral(d(p(x, theta), theta), x, 0, oo), 0) is None
    assert proof(integral(d(density("h", 0, a, conditions=1)(x, a), a), x, 0, a), 0) is None


def test_substitution_needs_an_injective_function(proof):
    assert proof(integral(q(x**2), x), integral(q(u) / (2 * sqrt(u)), u)) is None


def test_divergent_moment_has_no_value(proof):
    assert proof(Exponential(a).of(times)(1 / n.sum(times[n])) * (N - 1), a) is None


@pytest.mark.parametrize("variable", [simplex("pi", N), data[1]])
def test_dependent_or_partial_sample_is_refused(variable):
    with pytest.raises(ClaimError, match="sample"):
        Normal(0, 1).of(variable)
