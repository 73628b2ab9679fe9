from checker import Derivation, Normal, at, d, half, index, integral, let, log, oo, positive, real, reals, size

N = size("N")
n, x = index("n", N), reals("x", N)
mu, m, s, sigma = real("mu"), real("m"), positive("s"), positive("sigma")
likelihood = let("p(X | mu)", n.product(Normal(mu, sigma**2)(x[n])))
joint = let("p(mu)", Normal(m, s**2)(mu)) * likelihood

ex = Derivation("4.14", "MAP estimation for 1d Gaussians")

ex.proportional(let("p(mu | X)", joint / integral(joint, mu)), joint, of=mu, at=1)
ex.equal(half * d(log(joint), mu, mu), -1 / (2 * s**2) - N / (2 * sigma**2), at=2)
ex.equal(at(d(log(joint), mu), mu, 0), m / s**2 + n.sum(x[n]) / sigma**2, at=3)

variance = s**2 * sigma**2 / (sigma**2 + N * s**2)
ex.equal(-1 / d(log(joint), mu, mu), variance, at=4)
variance = let("sigma_post^2", variance)
mean = (m / s**2 + n.sum(x[n]) / sigma**2) * variance
ex.posterior(joint, Normal(mean, variance), of=mu, at=5)

ex.notation("xᵢ stands for xₙ.", at=6)
ex.maximum(likelihood, {mu: n.sum(x[n]) / N}, at=6)
estimate = let("mu_ML", n.sum(x[n]) / N)
ex.holds(
    abs(let("mu_post", mean) - estimate) <= sigma**2 * abs(m - estimate) / (N * s**2),
    at=0,
    checked_as="The two means differ by a multiple of 1/N, so they converge for any data whose mean stays bounded.",
)
ex.limit(mean, s, oo, n.sum(x[n]) / N, at=0)
ex.limit(mean, s, 0, m, at=0)
