from checker import Derivation, half, index, let, log, real, reals, size, symmetric, tanh

N = size("N")
i, j, k = index("i", N), index("j", N), index("k", N)
W, h, means, mu = symmetric("W", N), reals("h", N), reals("mu", N), real("mu_k")

ex = Derivation("21.6", "Mean field for the Ising model")
ex.solution(
    "Spins take the values -1 and 1, and log p(x) is the sum of Wᵢⱼxᵢxⱼ over pairs plus that of hᵢxᵢ, up to a "
    "constant. Derive the update of the mean μₖ of one spin by maximising the lower bound over a factorised q.",
    of="mlapp",
)

ex.given(mu > -1, mu < 1)
ex.premise("Under a factorised q, the expectation of log p has each spin replaced by its mean.", at=1)
energy = half * i.sum(j.sum(W[i, j] * means[i] * means[j], where=j.ne(i))) + i.sum(h[i] * means[i])
ex.gradient(energy, means[k], j.sum(W[k, j] * means[j], where=j.ne(k)) + h[k], at=1)

ex.premise("Call that field a. The terms of the bound with μₖ are a μₖ and the entropy of spin k.", at=2)
a, up, down = real("a"), (1 + mu) / 2, (1 - mu) / 2
bound = let("L", a * mu - up * log(up) - down * log(down))
ex.gradient(bound, mu, a - half * log((1 + mu) / (1 - mu)), at=2)
ex.hessian(bound, mu, -1 / (1 - mu**2), at=2)
ex.maximum(bound, {mu: tanh(a)}, at=3)
