from checker import Bernoulli, Derivation, Joint, Normal, bit, exp, half, real, term, total

G1, G2, G3, X2, X3 = bit("G_1"), bit("G_2"), bit("G_3"), real("X_2"), real("X_3")


def branch(G, X):
    return Bernoulli(0.1 + 0.8 * G1)(G) * Normal(60 - 10 * G, 10)(X)


p = Joint(G1, G2, G3, X2, X3, mass=half * branch(G2, X2) * branch(G3, X3))
healthy, ill = G1.eq(1), G1.eq(0)

ex = Derivation("20.3", "Message passing on a tree")
recalled = (
    "G₁ is 0 or 1 with equal probability, and each child keeps its value with probability 0.9. "
    "X is normal with variance 10, and mean 50 or 60. As in the page's numbers, G = 1 is the value with mean 50."
)

ex.equal(p(X2.eq(50)), total(p(G1) * p(G2 | G1) * p(X2.eq(50) | G2), G1, G2), at=1)
ex.notation("p(G₁) stands for p(G₁ = 1) in the second row.", at=1)
ex.equal(p(healthy, X2.eq(50)), p(healthy) * G2.sum(p(G2 | healthy) * p(X2.eq(50) | G2)), at=1)
ex.chain(p(healthy | X2.eq(50)), (0.45 + 0.05 * exp(-5)) / (0.5 + 0.5 * exp(-5)), "0.9", at=2, textbook=recalled)

a, b, c = X2.eq(50), X3.eq(50), X3.eq(60)
ex.chain(
    p(healthy | a, b),
    p(healthy, a, b) / p(a, b),
    p(healthy)
    * p(a | healthy)
    * p(b | healthy)
    / (p(ill) * p(a | ill) * p(b | ill) + p(healthy) * p(a | healthy) * p(b | healthy)),
    p(a | healthy) ** 2 / (p(a | ill) ** 2 + p(a | healthy) ** 2),
    "0.99",
    at=3,
    textbook=recalled,
)
ex.equal(term(0.9) ** 2 / (term(0.1) ** 2 + term(0.9) ** 2), "0.99", at=3)
ex.equal(p(ill | X2.eq(60), c), "0.99", at=0, textbook=recalled)

ex.equal(
    p(healthy | a, c),
    p(a | healthy) * p(c | healthy) / (p(a | ill) * p(c | ill) + p(a | healthy) * p(c | healthy)),
    at=4,
)
ex.equal(p(a | healthy), p(c | ill), at=5, textbook=recalled)
ex.equal(p(a | ill), p(c | healthy), at=6, textbook=recalled)
ex.equal(p(healthy | a, c), 0.5, at=7, textbook=recalled)
