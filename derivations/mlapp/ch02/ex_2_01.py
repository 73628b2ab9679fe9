from checker import Bernoulli, Derivation, Joint, bit, frac, half, let

A, B = bit("A"), bit("B")  # 1 is a boy
p = Joint(A, B, mass=Bernoulli(half)(A) * Bernoulli(half)(B), name="P")
E1, E2, E3 = let("P(E_1)", p(A.eq(1), B.eq(0))), let("P(E_2)", p(A.eq(0), B.eq(1))), let("P(E_3)", p(A.eq(1), B.eq(1)))

ex = Derivation("2.1", "Probability are sensitive to the form of the question that was used to generate the answer")
ex.premise("Each child is a boy or a girl with equal probability, independently.")

ex.chain(E1, E2, E3, frac(1, 4), at=1)
ex.chain(p((A + B <= 1) | (A + B >= 1)), (E1 + E2) / (E1 + E2 + E3), frac(2, 3), at=2)
ex.equal(p(B.eq(0) | A.eq(1)), frac(1, 2), at=3)
