from checker import Bernoulli, Derivation, count, frac, half, let, log

N1, N0 = count("N_1"), count("N_0")


def joint(theta):
    return let("p(theta = #1) p(D | theta = #1)", half * Bernoulli(theta)(1) ** N1 * Bernoulli(theta)(0) ** N0, theta)


ex = Derivation("3.12", "MAP estimation for the Bernoulli with non-conjugate priors")
ex.premise("The prior puts probability 1/2 on each of θ = 0.5 and θ = 0.4.")

ex.notation("Each exponent belongs to the whole fraction.", at=[1, 2])
ex.equal(joint(0.5), half ** (1 + N1 + N0), at=1)
ex.equal(joint(0.4), half**1 * frac(2, 5) ** N1 * frac(3, 5) ** N0, at=2)

odds = N1 * log(frac(5, 4)) + N0 * log(frac(5, 6))
ex.equal(log(joint(0.5) / joint(0.4)), odds, at=3)

threshold = let("t", log(frac(6, 5)) / log(frac(5, 4)))
ex.equivalent(odds > 0, N1 / N0 > threshold, given=[N0 > 0], at=4)
ex.equal(threshold, "0.817", at=4)
