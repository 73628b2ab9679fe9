"""The KL divergence to second order is the Fisher metric: the step behind natural gradients and trust regions."""

from checker import Derivation, big_o, exp, index, log, positive, real, reals, simplex, size, unit

epsilon = real("epsilon")

ex = Derivation("kl_expansion", "The second-order expansion of the KL divergence")

# A categorical distribution, moved along a direction that keeps its sum at 1.
K = size("K")
k, p, v = index("k", K), simplex("p", K), reals("v", K)
ex.equal(
    k.sum(p[k] * log(p[k] / (p[k] + epsilon * v[k]))),
    epsilon**2 / 2 * k.sum(v[k] ** 2 / p[k]) + big_o(epsilon**3),
    given=[k.sum(v[k]).eq(0)],
)

# The same distribution with its logits moved. The Fisher information is the variance of the direction.
mean = k.sum(p[k] * v[k])
ex.equal(
    log(k.sum(p[k] * exp(epsilon * v[k]))) - epsilon * mean,
    epsilon**2 / 2 * (k.sum(p[k] * v[k] ** 2) - mean**2) + big_o(epsilon**3),
)

# A Bernoulli distribution.
theta = unit("theta")
ex.equal(
    theta * log(theta / (theta + epsilon)) + (1 - theta) * log((1 - theta) / (1 - theta - epsilon)),
    epsilon**2 / (2 * theta * (1 - theta)) + big_o(epsilon**3),
)

# Two normal distributions with standard deviations sigma and sigma + epsilon.
sigma = positive("sigma")
ex.equal(
    log((sigma + epsilon) / sigma) + sigma**2 / (2 * (sigma + epsilon) ** 2) - 1 / 2,
    epsilon**2 / sigma**2 - 5 * epsilon**3 / (3 * sigma**3) + big_o(epsilon**4),
)
