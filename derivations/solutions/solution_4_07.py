from checker import Derivation, Normal, block, let, positive, real, stack

x1, x2, m1, m2 = real("x_1"), real("x_2"), real("mu_1"), real("mu_2")
s1, s2, rho = positive("sigma_1"), positive("sigma_2"), real("rho")
Sigma = let("Sigma", block([[s1**2, rho * s1 * s2], [rho * s1 * s2, s2**2]]))
x, mu = let("x", stack(x1, x2)), let("mu", stack(m1, m2))
u, v = let("u", (x1 - m1) / s1), let("v", (x2 - m2) / s2)

ex = Derivation("4.7", "Conditioning a bivariate Gaussian")
ex.solution(
    "Two variables are jointly Gaussian with correlation ρ. Find the distribution of the second given the first.",
    of="mlapp",
)

ex.given(rho > -1, rho < 1)

ex.chain(
    (x - mu).T * Sigma.I * (x - mu),
    (u**2 + v**2 - 2 * rho * u * v) / (1 - rho**2),
    u**2 + (v - rho * u) ** 2 / (1 - rho**2),
    at=1,
)
conditional = Normal(m2 + rho * s2 / s1 * (x1 - m1), s2**2 * (1 - rho**2))
ex.equal(Normal(mu, Sigma)(x), Normal(m1, s1**2)(x1) * conditional(x2), at=2)
