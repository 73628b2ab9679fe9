from checker import (
    Bernoulli,
    Beta,
    Derivation,
    beta,
    bit,
    erratum,
    gamma,
    index,
    integral,
    let,
    log,
    positive,
    size,
    unit,
)

a1, a2, p, g = positive("alpha_1"), positive("alpha_2"), unit("pi_d"), bit("gamma_d")


def marginal(value):
    return let("p(#1 | alpha_1, alpha_2)", integral(Bernoulli(p)(value) * Beta(a1, a2)(p), p), value)


ex = Derivation("13.7", "Prior for the Bernoulli rate parameter in the spike and slab model")

ex.premise("Each γ_d has a rate of its own, so they are independent.", at=1)
early = erratum(
    printed=1 / beta(a1, a2),
    correct=1,
    why="The density of π_d already holds the factor 1 / B, so it stands in front only from the next row on.",
    kind="step",
)
ex.chain(
    marginal(g),
    early * integral(let("p(gamma_d | pi_d)", Bernoulli(p)(g)) * let("p(pi_d | alpha_1, alpha_2)", Beta(a1, a2)(p)), p),
    1 / beta(a1, a2) * integral(p**g * (1 - p) ** (1 - g) * p ** (a1 - 1) * (1 - p) ** (a2 - 1), p),
    1 / beta(a1, a2) * integral(p ** (a1 + g - 1) * (1 - p) ** (a2 + 1 - g - 1), p),
    beta(a1 + g, a2 + 1 - g) / beta(a1, a2),
    gamma(a1 + a2) / (gamma(a1) * gamma(a2)) * (gamma(a1 + g) * gamma(a2 + 1 - g) / gamma(a1 + a2 + 1)),
    at=2,
)

N = size("N")
N1 = index("N_1", 0, N)
prior = let("p(gamma | alpha_1, alpha_2)", marginal(1) ** N1 * marginal(0) ** (N - N1))
ex.notation("N stands for D, the number of features.", at=[3, 4])
factors = erratum(
    printed=gamma(a1 + 1) ** N1 * gamma(a2 + 1) ** (N - N1),
    correct=(gamma(a1 + 1) * gamma(a2)) ** N1 * (gamma(a1) * gamma(a2 + 1)) ** (N - N1),
    why="Each factor of display 2 holds two gamma functions, and one of them is lost.",
)
answer = erratum(
    printed=(a1 + 1) ** N1 * (a2 + 1) ** (N - N1) / (a1 + a2 + 1) ** N,
    correct=a1**N1 * a2 ** (N - N1) / (a1 + a2) ** N,
    why="Gamma(a + 1) / Gamma(a) is a, not a + 1.",
)
ex.chain(
    prior, gamma(a1 + a2) ** N / (gamma(a1) ** N * gamma(a2) ** N) * (factors / gamma(a1 + a2 + 1) ** N), answer, at=3
)
logarithm = erratum(
    printed=N * log((a2 + 1) / (a1 + a2 + 1)) + N1 * log((a1 + 1) / (a2 + 1)),
    correct=N * log(a2 / (a1 + a2)) + N1 * log(a1 / a2),
    why="This is the logarithm of display 3 as printed.",
    follows=3,
)
ex.equal(log(prior), logarithm, at=4)
