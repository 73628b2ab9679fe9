from checker import Derivation, Normal, at, d, exp, half, index, let, log, positive, real, reals, size

N1, N2 = size("N_1"), size("N_2")
n1, n2 = index("n_1", N1), index("n_2", N2)
Y1, Y2 = reals("Y^(1)", N1), reals("Y^(2)", N2)
mu, v1, v2 = real("mu"), positive("v_1"), positive("v_2")
likelihood = n1.product(Normal(mu, v1)(Y1[n1])) * n2.product(Normal(mu, v2)(Y2[n2]))

ex = Derivation("4.9", "Sensor fusion with known variances in 1d")
ex.premise("Each sensor reads μ with Gaussian noise of known variance, v₁ or v₂.")

A = let("A", -N1 / (2 * v1) - N2 / (2 * v2))
B = let("B", 1 / v1 * n1.sum(Y1[n1]) + 1 / v2 * n2.sum(Y2[n2]))
ex.proportional(likelihood, exp(A * mu**2 + B * mu), of=mu, at=1)
ex.equal(half * d(log(likelihood), mu, mu), -N1 / (2 * v1) - N2 / (2 * v2), at=2)
ex.equal(at(d(log(likelihood), mu), mu, 0), 1 / v1 * n1.sum(Y1[n1]) + 1 / v2 * n2.sum(Y2[n2]), at=2)
ex.maximum(likelihood, {mu: -B / (2 * A)}, at=3)

a, b = real("a"), real("b")
prior = exp(a * mu**2 + b * mu)
ex.proportional(Normal(-b / (2 * a), -1 / (2 * a))(mu), prior, of=mu, given=[a < 0], at=4)
ex.proportional(prior * likelihood, exp((A + a) * mu**2 + (B + b) * mu), of=mu, at=5)
mode = -(B + b) / (2 * (A + a))
ex.maximum(prior * likelihood, {mu: mode}, given=[a < 0], at=6)

estimate = let("mu_ML", -B / (2 * A))
ex.holds(
    abs(let("mu_MAP", mode) - estimate) <= abs(b + 2 * a * estimate) / (N1 / v1 + N2 / v2),
    given=[a < 0],
    at=7,
    checked_as="The bound falls to 0 as either data set grows, for any data whose estimate stays bounded.",
)
ex.posterior(prior * likelihood, Normal(let("mu_MAP", mode), -1 / (2 * (A + a))), of=mu, given=[a < 0], at=8)
