"""Each entry of the table, by evaluation alone: its mass is 1, and its mean is the known one."""

import pytest

import checker
from checker import definite, exp, index, integral, positive, positives, real, simplex, size, term, unit, vector, verify

a, b, m, p, n, x = positive("a"), positive("b"), real("m"), unit("p"), size("n"), real("x")

MEANS = {
    "Normal": ((m, a), m),
    "StudentT": ((m, a, b + 2), m),
    "Laplace": ((m, a), m),
    "LogNormal": ((m, p), exp(m + p / 2)),
    "Exponential": ((a,), 1 / a),
    "Gamma": ((a, b), a / b),
    "InverseGamma": ((a + 2, b), b / (a + 1)),
    "ChiSquared": ((a,), a),
    "Beta": ((a, b), a / (a + b)),
    "Uniform": ((m, m + a), m + a / 2),
    "Pareto": ((a + 2, b), (a + 2) * b / (a + 1)),
    "Bernoulli": ((p,), p),
    "Binomial": ((n, p), n * p),
    "BetaBinomial": ((a, b, n), n * a / (a + b)),
    "Poisson": ((a,), a),
    "Geometric": ((p,), (1 - p) / p),
}


def holds_numerically(lhs, rhs):
    return verify(term(lhs).eq(rhs), prove=False).verdict == "numeric"


@pytest.mark.slow
@pytest.mark.parametrize("name", MEANS)
def test_mass_and_mean(name):
    parameters, mean = MEANS[name]
    E = getattr(checker, name)(*parameters).of(x)
    assert holds_numerically(E(1), 1)
    assert holds_numerically(E(x), mean)


@pytest.mark.slow
def test_cauchy_by_its_quartile():
    assert holds_numerically(checker.Cauchy(m, a).cdf(m + a), 0.75)


@pytest.mark.slow
def test_the_vector_densities_reduce_to_the_scalar_ones():
    pair, y = vector("pair", 2), real("y")
    covariance = checker.block([[a, 0], [0, b]])
    Normal, StudentT = checker.Normal, checker.StudentT
    assert holds_numerically(Normal(checker.zeros(2), covariance)(pair), Normal(0, a)(pair[1]) * Normal(0, b)(pair[2]))
    assert holds_numerically(
        integral(StudentT(checker.zeros(2), covariance, 3)(checker.stack(x, y)), y), StudentT(0, a, 3)(x)
    )


@pytest.mark.slow
def test_dirichlet_and_multinomial_reduce_to_beta_and_binomial():
    both, k = checker.stack(p, 1 - p), index("k", 0, n)
    assert holds_numerically(checker.Dirichlet(checker.stack(a, b))(both), checker.Beta(a, b)(p))
    assert holds_numerically(checker.Multinomial(n, both)(checker.stack(k, n - k)), checker.Binomial(n, p)(k))
    alpha, weights, j = positives("alpha", n), simplex("w", n), index("j", n)
    assert holds_numerically(checker.Dirichlet(alpha).of(weights)(weights[j]), alpha[j] / j.sum(alpha[j]))


@pytest.mark.slow
def test_wishart_and_its_inverse():
    t, S, X = positive("t"), definite("S", n), definite("X", n)
    assert holds_numerically(checker.Wishart(a, b)(t), checker.Gamma(b / 2, 1 / (2 * a))(t))
    assert holds_numerically(
        checker.InverseWishart(S, n + a)(X), checker.Wishart(S.I, n + a)(X.I) / checker.det(X) ** (n + 1)
    )
    assert holds_numerically(checker.Wishart(S, n + a).of(X)(X), (n + a) * S)


@pytest.mark.slow
def test_a_density_says_nothing_outside_its_support():
    density = checker.Exponential(a)(x)
    assert verify(density.eq(a * exp(-a * x))).domain
    assert verify(integral(density, x).eq(1)).verdict != "refuted"
    assert holds_numerically(checker.Exponential(a).cdf(-b), 0)
    assert holds_numerically(checker.Beta(a, b).cdf(2), 1)
    assert holds_numerically(checker.Bernoulli(p).cdf(0.5), 1 - p)


@pytest.mark.parametrize("value", [2, -1, 0.5])
def test_a_value_that_a_variable_cannot_take_has_probability_zero(value):
    g = checker.bit("g")
    fair = checker.Joint(g, mass=checker.half)
    assert verify(fair(g.eq(value)).eq(0)).verdict == "proved"
    assert verify(fair(g.eq(value)).eq(0.5)).verdict == "refuted"


def test_a_divergence_takes_named_distributions_and_a_mean_of_0_fits_a_vector():
    D = checker.size("D")
    mu, z, V = checker.vector("mu", D), checker.vector("z", D), checker.definite("V", D)
    standard = checker.Normal(0, checker.identity(D))
    twice = checker.tr(V) + mu.T * mu - D - checker.log(checker.det(V))
    assert checker.verify(checker.KL(checker.Normal(mu, V), standard, z).eq(twice / 2)).verdict.holds
    assert checker.verify(standard.of(z)(z.T * z).eq(D)).verdict.holds
