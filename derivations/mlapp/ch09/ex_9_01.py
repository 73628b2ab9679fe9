from checker import (
    Derivation,
    Gamma,
    Normal,
    at,
    d,
    erratum,
    exp,
    group,
    half,
    index,
    let,
    log,
    pi,
    positive,
    real,
    reals,
    size,
    sqrt,
    stack,
)

x, mu, s2, lam = real("x"), real("mu"), positive("sigma^2"), positive("lambda")

ex = Derivation("9.1", "Conjugate prior for univariate Gaussian in exponential family form")

ex.equal(Normal(mu, s2)(x), 1 / sqrt(2 * pi * s2) * exp(-1 / (2 * s2) * (x - mu) ** 2), at=1)
linear = erratum(printed=1 / s2, correct=mu / s2, why="The linear term has lost its factor μ.", kind="step")
ex.equal(Normal(mu, s2)(x), exp(-1 / (2 * s2) * x**2 + linear * x - (mu**2 / (2 * s2) + log(2 * pi * s2) / 2)), at=2)

theta = let("theta", stack(-lam / 2, lam * mu))
A = let("A(theta)", lam * mu**2 / 2 + log(2 * pi) / 2 - log(lam) / 2)
ex.equal(Normal(mu, 1 / lam)(x), exp(theta.T * let("phi(x)", stack(x**2, x)) - A), at=0)
N = size("N")
n, data = index("n", N), reals("x", N)
exponent = theta.T * n.sum(let("phi(#1)", stack(data[n] ** 2, data[n]), data[n])) - N * A
both = erratum(
    printed=exp(exponent),
    correct=exponent,
    why="The left side is a logarithm, so the right side is the exponent alone.",
    kind="step",
)
ex.equal(log(n.product(Normal(mu, 1 / lam)(data[n]))), both, at=3)

M, v1, v2 = positive("M"), real("v_1"), real("v_2")
ex.caveat(
    "The prose calls v₁ the mean and v₂ the mean of the squares. The formulas use them the other way round.", at=4
)
prior = theta[1] * M * v1 + theta[2] * M * v2 - M * A
ex.equal(
    exp(prior),
    exp(-lam / 2 * M * v1 + lam * mu * M * v2 - M / 2 * lam * mu**2 - M / 2 * log(2 * pi) + M / 2 * log(lam)),
    at=4,
)

alpha, rate, g = positive("alpha"), real("beta"), real("gamma")
ex.notation("Constants are dropped, so = is read as proportional.", at=[4, 5])
first = (alpha - 1) * log(lam) - rate * lam - lam * (2 * alpha - 1) / 2 * mu**2 - lam * (2 * alpha - 1) / 2 * g**2
second = lam * (2 * alpha - 1) * mu * g + half * log(lam)
ex.proportional(
    Normal(g, 1 / (lam * (2 * alpha - 1)))(mu) * Gamma(alpha, rate)(lam),
    exp(first) * exp(second),
    of=[mu, lam],
    given=[alpha > half, rate > 0],
    at=5,
)


def coefficients(f, name):
    """Of lambda mu^2, lambda mu, lambda and log lambda, each picked out by differentiation."""
    return (
        let(rf"[\lambda \mu^2] \log {name}", half * d(f, lam, mu, mu)),
        let(rf"[\lambda \mu] \log {name}", at(d(f, lam, mu), mu, 0)),
        let(rf"[\lambda] \log {name}", at(d(f, lam) + lam * d(f, lam, lam), mu, 0)),
        let(rf"[\log \lambda] \log {name}", -(lam**2) * d(f, lam, lam)),
    )


left, right = coefficients(first + second, r"p(\mu, \lambda)"), coefficients(prior, r"p(\theta)")
square = erratum(
    printed=(2 * alpha - 1) / 2 * g**2,
    correct=-(2 * alpha - 1) / 2 * g**2,
    why="The term in γ² enters the exponent with a minus sign.",
)
compared = "A row equates a coefficient of display 5 with that of display 4. Each side is compared with its source."
ex.equal(left[0], -(2 * alpha - 1) / 2, at=6, checked_as=compared)
ex.equal(right[0], -M / 2, at=6, checked_as=compared)
ex.equal(left[1], g * (2 * alpha - 1), at=6, checked_as=compared)
ex.equal(right[1], M * v2, at=6, checked_as=compared)
ex.equal(left[2], square - rate, at=6, printed=(square - rate).eq(-half * M * v1), checked_as=compared)
ex.equal(right[2], -half * M * v1, at=6, checked_as=compared)
ex.equal(left[3], group(alpha - 1) + half, at=6, checked_as=compared)
ex.equal(right[3], M / 2, at=6, checked_as=compared)

spread = erratum(
    printed=v2**2 + v1, correct=v1 - v2**2, why="The square of the mean is subtracted, as in a variance.", follows=6
)
alpha, rate, g = (M + 1) / 2, M / 2 * spread, v2
ex.proportional(
    exp(prior),
    Normal(g, 1 / (lam * (2 * alpha - 1)))(mu) * Gamma(alpha, rate)(lam),
    of=[mu, lam],
    given=[v1 > v2**2],
    printed=real("beta").eq(rate),
    checked_as="With the three printed values, the two densities must be proportional.",
    at=7,
)
