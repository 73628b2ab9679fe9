from checker import Derivation, Normal, integral, let, normal_cdf, normal_pdf, oo, positive, real

mu, sigma, cut, z, eps, w = real("mu_i"), positive("sigma"), real("c_i"), real("z_i"), real("epsilon_i"), real("w")
A = let("A", (cut - mu) / sigma)
H = let("H(A)", normal_pdf(A) / (1 - normal_cdf(A)))
standard = Normal(0, 1)
Ez, E = Normal(mu, sigma**2).of(z), standard.of(eps)
seen, tail = z >= cut, eps >= A

ex = Derivation("11.15", "Posterior mean and variance of a truncated Gaussian")
ex.premise("zᵢ is μᵢ plus σ times εᵢ, which is standard normal.")

ex.equal(Ez(z | seen), mu + sigma * E(eps | tail), at=1)
ex.notation("The integral is over εᵢ.", at=2)
ex.chain(
    E(eps | tail), 1 / E.P(tail) * integral(eps * standard(eps), eps, A, oo), normal_pdf(A) / (1 - normal_cdf(A)), at=2
)
ex.equal(Ez(z | seen), mu + sigma * H, at=3)
ex.equal(Ez(z**2 | seen), mu**2 + 2 * mu * sigma * E(eps | tail) + sigma**2 * E(eps**2 | tail), at=4)
ex.gradient(w * standard(w), w, standard(w) - w**2 * standard(w), at=5)

b, c = real("b"), real("c")
ex.equal(integral(w**2 * standard(w), w, b, c), normal_cdf(c) - normal_cdf(b) - c * standard(c) + b * standard(b), at=6)
second = (1 - normal_cdf(A) + A * normal_pdf(A)) / (1 - normal_cdf(A))
ex.chain(E(eps**2 | tail), 1 / E.P(tail) * integral(w**2 * standard(w), w, A, oo), second, at=7)
ex.chain(
    Ez(z**2 | seen),
    mu**2 + 2 * mu * sigma * H + sigma**2 * second,
    mu**2 + sigma**2 + H * (sigma * cut + sigma * mu),
    at=8,
)
