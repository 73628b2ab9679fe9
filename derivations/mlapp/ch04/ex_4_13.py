from checker import (
    Derivation,
    Normal,
    d,
    erratum,
    exp,
    index,
    integral,
    let,
    log,
    normal_cdf,
    positive,
    propto,
    real,
    reals,
    size,
    sqrt,
    term,
)

n = size("n")
i, x = index("i", n), reals("x", n)
mu, mu0, sigma, sigma0 = real("mu"), real("mu_0"), positive("sigma"), positive("sigma_0")
joint = Normal(mu0, sigma0**2)(mu) * i.product(Normal(mu, sigma**2)(x[i]))

ex = Derivation("4.13", "Gaussian posterior credible interval")

ex.premise("The model, with σ₀² = 9 and σ² = 4.", at=[1, 2])
ex.notation("xₙ stands for xᵢ in the product. The dots are terms of lower order in μ, filled in here.", at=3)
dots = (mu0 / sigma0**2 + i.sum(x[i]) / sigma**2) * mu - mu0**2 / (2 * sigma0**2) - i.sum(x[i] ** 2) / (2 * sigma**2)
ex.chain(
    let("p(mu | D)", joint / integral(joint, mu)),
    propto(joint, of=mu),
    propto(exp(-1 / (2 * sigma0**2) * (mu - mu0) ** 2) * i.product(exp(-1 / (2 * sigma**2) * (x[i] - mu) ** 2)), of=mu),
    exp((-1 / (2 * sigma0**2) - n / (2 * sigma**2)) * mu**2 + let(r"\ldots", dots)),
    at=3,
)

variance = let("sigma_post^2", -1 / d(log(joint), mu, mu))
ex.equal(variance, sigma0**2 * sigma**2 / (sigma**2 + n * sigma0**2), at=4)

ex.equal(normal_cdf(1.96) - normal_cdf(-1.96), "0.95", at=0)
enough = erratum(
    printed=611,
    correct=62,
    why="The width 2 * 1.96 * sqrt(36 / (4 + 9n)) is at most 1 from n = 61.02 on, so 62 observations are enough.",
)
ex.equivalent(
    2 * term(1.96) * sqrt(term(9) * 4 / (4 + n * 9)) <= 1,
    n >= enough,
    at=5,
    printed=n >= enough,
    checked_as="The display is the condition under which the 95% interval is at most 1 wide.",
)
