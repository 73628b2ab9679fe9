from checker import (
    Cauchy,
    Derivation,
    Gamma,
    Normal,
    definite,
    det,
    gamma,
    half,
    integral,
    oo,
    pi,
    positive,
    real,
    size,
    term,
    vector,
)

D = size("D")
x, mu, Sigma, nu, u = vector("x", D), vector("mu", D), definite("Sigma", D), positive("nu"), positive("u")
t, m, s = real("t"), real("m"), positive("s")


def student(nu, D, determinant, distance):
    constant = gamma((nu + D) / 2) / (gamma(nu / 2) * (nu * pi) ** (D / 2) * determinant**half)
    return constant * (1 + 1 / nu * distance) ** (-(nu + D) / 2)


S = student(nu, D, det(Sigma), (x - mu).T * Sigma.I * (x - mu))
line = "in one dimension, with centre m and Sigma = s^2"

ex = Derivation("1.6", "Multivariate Student-t distribution")
ex.normalised(S, of=x, at=1)
ex.equal(Cauchy(m, s)(t), student(term(1), term(1), s**2, (t - m) ** 2 / s**2), at=0, case=line)
ex.limit(S, nu, oo, Normal(mu, Sigma)(x), at=0)
ex.equal(integral(Normal(mu, Sigma / u)(x) * Gamma(nu / 2, nu / 2)(u), u, 0, oo), S, at=2)
