from checker import Derivation, Normal, block, det, exp, half, let, pi, positive, real, sqrt, stack

x1, x2, m1, m2 = real("x_1"), real("x_2"), real("mu_1"), real("mu_2")
s1, s2, rho = positive("sigma_1"), positive("sigma_2"), real("rho")
Sigma = let("Sigma", block([[s1**2, rho * s1 * s2], [rho * s1 * s2, s2**2]]))
x, mu = let("x", stack(x1, x2)), let("mu", stack(m1, m2))
u, v = let("u", (x1 - m1) / s1), let("v", (x2 - m2) / s2)

ex = Derivation("4.6", "The bivariate Gaussian density")
ex.solution(
    "Write the density of two jointly Gaussian variables in terms of their means, their standard deviations and "
    "their correlation ρ.",
    of="mlapp",
)

ex.given(rho > -1, rho < 1)

ex.equal(det(Sigma), s1**2 * s2**2 * (1 - rho**2), at=1)
ex.equal(Sigma.I, 1 / (1 - rho**2) * block([[1 / s1**2, -rho / (s1 * s2)], [-rho / (s1 * s2), 1 / s2**2]]), at=2)
distance = (u**2 + v**2 - 2 * rho * u * v) / (1 - rho**2)
ex.equal((x - mu).T * Sigma.I * (x - mu), distance, at=3)
ex.equal(Normal(mu, Sigma)(x), 1 / (2 * pi * s1 * s2 * sqrt(1 - rho**2)) * exp(-half * distance), at=4)
