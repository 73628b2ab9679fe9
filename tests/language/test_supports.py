"""The support of a posterior over a simplex, a cone or a table of counts, and tuples beside a bar."""

import pytest

from checker import (
    Derivation,
    Dirichlet,
    Joint,
    Multinomial,
    Wishart,
    bits,
    column,
    counts,
    definite,
    det,
    factorial,
    half,
    index,
    outcome,
    positive,
    positives,
    simplex,
    size,
    symmetric,
    verify,
)

K, N = size("K"), size("N")
k, alpha, observed, nu = index("k", K), positives("alpha", K), counts("c", K), positive("nu")
weights, free_weights, V = simplex("pi", K), positives("pi", K), definite("V", K)


def update_dirichlet(theta, *given):
    posterior = Dirichlet(column(k, alpha[k] + observed[k]))
    return Dirichlet(alpha)(theta) * k.product(theta[k] ** observed[k]), posterior, theta, given


def update_wishart(precision):
    return Wishart(V, K + nu)(precision) * det(precision), Wishart(V, K + nu + 2), precision, ()


def condition_on_total(x):
    return k.product(weights[k] ** x[k] / factorial(x[k])), Multinomial(N, weights), x, [k.sum(x[k]).eq(N)]


POSTERIORS = {
    "a simplex": (update_dirichlet(weights), True),
    "a simplex by a premise": (update_dirichlet(free_weights, k.sum(free_weights[k]).eq(1)), True),
    "an orthant": (update_dirichlet(free_weights), False),
    "part of a simplex": (update_dirichlet(weights, weights[1] < half), False),
    "a cone": (update_wishart(definite("L", K)), True),
    "diagonal matrices": (update_wishart(definite("L", K, "diagonal")), False),
    "symmetric matrices": (update_wishart(symmetric("L", K)), False),
    "counts": (condition_on_total(counts("x", K)), True),
    "bits": (condition_on_total(bits("x", K)), False),
}


@pytest.mark.parametrize("name", POSTERIORS)
def test_posterior_needs_the_support_of_the_named_distribution(name):
    (joint, named, variable, given), holds = POSTERIORS[name]
    derivation = Derivation("1", "Supports")
    derivation.posterior(joint, named, of=variable)
    assert verify(derivation.assertions[0].statement, given).verdict == ("proved" if holds else "refuted")


def test_tuple_beside_a_bar_stands_for_its_items():
    x, y, z = outcome("x"), outcome("y"), outcome("z")
    p = Joint(x, y, z)
    assert verify(p(z | (x, y)).eq(p(x, y, z) / p(x, y))).verdict == "proved"
    assert verify(p((x, y) | z).eq(p(x, y, z) / p(z))).verdict == "proved"
    assert verify(p(z | (x, y)).eq(p(z | x))).verdict == "refuted"
