"""The forward marginal and the posterior of a denoising diffusion model (Ho, Jain and Abbeel, 2020)."""

from checker import Derivation, Normal, identity, index, integral, let, reals, size, sqrt, unit, units, vector

ex = Derivation("diffusion", "The DDPM marginal and posterior")

# One step, where abar is the product of the earlier alphas.
D, alpha, abar = size("D"), unit("alpha"), unit("alpha_bar")
start, previous, current, I = vector("x_0", D), vector("x_s", D), vector("x_t", D), identity(D)
joint = Normal(sqrt(alpha) * previous, (1 - alpha) * I)(current) * Normal(sqrt(abar) * start, (1 - abar) * I)(previous)
ex.equal(integral(joint, previous), Normal(sqrt(alpha * abar) * start, (1 - alpha * abar) * I)(current), at="step")

mean = (sqrt(abar) * (1 - alpha) * start + sqrt(alpha) * (1 - abar) * current) / (1 - alpha * abar)
variance = (1 - alpha) * (1 - abar) / (1 - alpha * abar)
ex.posterior(joint, Normal(mean, variance * I), of=previous, at="posterior")

# Any number of steps: x[T] as a function of x[0] and of independent noise.
T = size("T")
t, s, alphas, x, noise = index("t", T), index("s", T), units("alpha", T), reals("x"), reals("epsilon", T)
product = let("alpha_bar_T", t.product(alphas[t]))
total_noise = t.sum(sqrt((1 - alphas[t]) * s.product(alphas[s], t + 1, T)) * noise[t])
forward_process = t.all(x[t].eq(sqrt(alphas[t]) * x[t - 1] + sqrt(1 - alphas[t]) * noise[t]))
ex.equal(x[T], sqrt(product) * x[0] + total_noise, given=[forward_process], at="unrolled")
ex.equal(Normal(0, 1).of(noise).var(total_noise), 1 - product, at="variance")
