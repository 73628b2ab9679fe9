from checker import Bernoulli, Derivation, Joint, Normal, bit, cases, exp, half, index, pi, real, sqrt, term

y, i, x1, x2 = index("y", 3), index("i", 3), bit("x_1"), real("x_2")
prior = cases((0.5, y.eq(1)), (0.25, True))
p = Joint(y, x1, x2, mass=prior * Bernoulli(0.5)(x1) * Normal(y - 2, 1)(x2))
a, b = x1.eq(0), x2.eq(0)

ex = Derivation("4.18", "Naive Bayes with mixed features")
recalled = "In each class x₁ is Bernoulli(0.5), and x₂ is normal with variance 1 and mean -1, 0 or 1."

ex.premise("The prior of the class.", at=1)
first = term(0.5) * 0.5 * (1 / sqrt(2 * pi)) * exp(-half)
ex.chain(
    p(y.eq(1) | a, b),
    p(y.eq(1)) * p(a | y.eq(1)) * p(b | y.eq(1)) / i.sum(p(y.eq(i)) * p(a | y.eq(i)) * p(b | y.eq(i))),
    first
    / (first + term(0.25) * 0.5 * (1 / sqrt(2 * pi)) * exp(0) + term(0.25) * 0.5 * (1 / sqrt(2 * pi)) * exp(-half)),
    "0.43",
    at=2,
    textbook=recalled,
)
ex.equal(p(y.eq(2) | a, b), "0.35", at=3, textbook=recalled)
ex.equal(p(y.eq(3) | a, b), "0.22", at=4, textbook=recalled)
ex.equal(p(y | x1), prior, at=0)
ex.equal(p(y | b), p(y | a, b), at=0)
