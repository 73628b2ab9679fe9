import pytest

import checker as c
from checker import Dirichlet, Normal, Wishart, delta, det, digamma, exp, gamma, half, integral, log, pi, sqrt, tr

D, L, K = c.size("D"), c.size("L"), c.size("K")
i, j, k, l = c.index("i", D), c.index("j", D), c.index("k", K), c.index("l", K)
x, m, u, w = (c.vector(name, D) for name in "xmuw")
y = c.vector("y", L)
S, V, P = (c.definite(name, D) for name in "SVP")
A, B, G, R = c.matrix("A", D, D), c.symmetric("B", D), c.matrix("G", L, D), c.definite("R", L)
means, shares = c.vector("mu", D, over=K), c.simplex("p", K)
weights, alpha, counts = c.simplex("pi", K), c.positives("alpha", K), c.counts("n", K)
nu, a = c.positive("nu"), c.positive("a")
total = k.sum(alpha[k])
normal, dirichlet, wishart = Normal(m, S).of(x), Dirichlet(alpha).of(weights), Wishart(V, nu).of(P)
prior = Normal(m, S).density(x)

# An expectation, its value, a near miss, and the premises.
VALUES = {
    "linear": (normal(G * x + y), G * m + y, G * m),
    "outer product": (normal(x * x.T), S + m * m.T, S),
    "quadratic form": (normal(x.T * A * x), tr(A * S) + m.T * A * m, tr(A * S)),
    "entries": (normal(x[i] * x[j]), S[i, j] + m[i] * m[j], S[i, j]),
    "entry times the vector": (normal((x - m)[i] * (x - m))[j], S[i, j], S[i, i]),
    "cubic": (normal(x * x.T * x), 2 * S * m + (tr(S) + m.T * m) * m, S * m + (tr(S) + m.T * m) * m),
    "quartic": (normal.var(x.T * B * x), 2 * tr(B * S * B * S) + 4 * m.T * B * S * B * m, 2 * tr(B * S * B * S)),
    "MGF": (normal(exp(u.T * x)), exp(u.T * m + half * u.T * S * u), exp(u.T * m + u.T * S * u)),
    "tilted mean": (normal(x * exp(u.T * x)) / normal(exp(u.T * x)), m + S * u, m),
    "entropy": (-normal(log(prior)), half * log(det(S)) + D * half * (1 + log(2 * pi)), half * log(det(S))),
    "KL": (
        normal(log(prior / Normal(u, V).density(x))),
        half * (tr(V.I * S) + (u - m).T * V.I * (u - m) - D + log(det(V) / det(S))),
        half * (tr(V.I * S) + (u - m).T * V.I * (u - m) - D + log(det(S) / det(V))),
    ),
    "projection": (normal(c.normal_cdf(w.T * x)), c.normal_cdf(w.T * m / sqrt(1 + w.T * S * w)), c.normal_cdf(w.T * m)),
    "normaliser": (integral(exp(-half * x.T * S * x), x), (2 * pi) ** (D / 2) / sqrt(det(S)), (2 * pi) ** (D / 2)),
    "second moment": (integral(prior * x * x.T, x), S + m * m.T, S.I + m * m.T),
    "product of densities": (integral(prior * Normal(u, V).density(x), x), Normal(u, S + V).density(m), 1),
    "evidence": (
        integral(Normal(G * x, R).density(y) * prior, x),
        Normal(G * m, R + G * S * G.T).density(y),
        Normal(G * m, R).density(y),
    ),
    "mixture": (integral(k.sum(shares[k] * Normal(means[k], S).density(x)) * x, x), k.sum(shares[k] * means[k]), m),
    "separate coordinates": (integral(exp(-a * i.sum(x[i] ** 2)), x), (pi / a) ** (D / 2), (pi / a) ** D),
    "Dirichlet mean": (dirichlet(weights[k]), alpha[k] / total, 1 / K),
    "Dirichlet covariance": (
        dirichlet.cov(weights[k], weights[l]),
        alpha[k] * (delta(k, l) * total - alpha[l]) / (total**2 * (total + 1)),
        -alpha[k] * alpha[l] / (total**2 * (total + 1)),
    ),
    "Dirichlet logarithm": (dirichlet(log(weights[k])), digamma(alpha[k]) - digamma(total), log(alpha[k] / total)),
    "Dirichlet entropy of the weights": (
        dirichlet(k.sum(weights[k] * log(weights[k]))),
        k.sum(alpha[k] / total * (digamma(alpha[k] + 1) - digamma(total + 1))),
        k.sum(alpha[k] / total * (digamma(alpha[k]) - digamma(total))),
    ),
    "Dirichlet evidence": (
        dirichlet(k.product(weights[k] ** counts[k])),
        gamma(total) / gamma(total + k.sum(counts[k])) * k.product(gamma(alpha[k] + counts[k]) / gamma(alpha[k])),
        k.product((alpha[k] / total) ** counts[k]),
    ),
    "Wishart mean": (wishart(u.T * P * u), nu * u.T * V * u, u.T * V * u, nu > D - 1),
    "Wishart square": (wishart(P * P), nu * (nu + 1) * V * V + nu * tr(V) * V, nu**2 * V * V, nu > D - 1),
    "Wishart inverse": (wishart(P.I), V.I / (nu - D - 1), V.I / nu, nu > D + 1),
    "Wishart log det": (
        wishart(log(det(P))), i.sum(digamma((nu + 1 - i) / 2)) + D * log(2) + log(det(V)), log(det(nu * V)), nu > D - 1,
    ),
}  # fmt: skip

DIVERGENT = {
    "indefinite precision": (integral(exp(-half * x.T * B * x), x) ** 2, (2 * pi) ** D / det(B)),
    "singular precision": (integral(exp(-half * x.T * G.T * G * x), x) ** 2 * det(G.T * G), (2 * pi) ** D),
    "inverse with too few degrees of freedom": (wishart(P.I), V.I / (nu - D - 1), nu > D - 1),
    "reciprocal of a weight": (dirichlet(1 / weights[k]), (total - 1) / (alpha[k] - 1)),
}


@pytest.mark.parametrize("name", VALUES)
def test_value_is_proved_and_its_near_miss_is_not(name, assert_proves_only_expected):
    assert_proves_only_expected(VALUES[name])


@pytest.mark.parametrize("name", DIVERGENT)
def test_no_value_without_convergence(name, proof):
    assert proof(*DIVERGENT[name]) is None
