from checker import Beta, Derivation, erratum, let, positive, term, unit

a1, a2, theta = positive("alpha_1"), positive("alpha_2"), unit("theta")
E = Beta(a1, a2).of(theta)
A, B = let("A", a1), let("B", a1 + a2)

ex = Derivation("3.15", "Setting the hyper-parameters I")

ex.equal(E(theta), a1 / (a1 + a2), at=1)
ex.equal(E.var(theta), a1 * a2 / ((a1 + a2) ** 2 * (a1 + a2 + 1)), at=1)

m, v = let("m", E(theta)), let("v", E.var(theta))
ex.equal(m, A / B, at=2)
ex.equal(v, A * (B - A) / (B**2 * (B + 1)), at=3)
ex.equal(B, m * (1 - m) / v - 1, at=4)
ex.equal(A, m * B, at=5)

figures = "The exercise gives m = 0.7 and v = 0.2². ArthurZC23's public solutions of the textbook use the same figures."
m, v = let("m", 0.7), let("v", term(0.2) ** 2)
B = let("B", m * (1 - m) / v - 1)
A = let("A", m * B)
why = "With m = 0.7 and v = 0.04, B = 0.21 / 0.04 - 1 = 4.25. The printed value is what v = 0.04² would give."
inherited = "This follows correctly from B = 130, but B is 4.25."
ex.equal(B, erratum(printed="130", correct=4.25, why=why), at=6, textbook=figures)
ex.equal(A, erratum(printed="91", correct=2.975, why=inherited, follows=6), at=7, textbook=figures)
ex.equal(let("alpha_1", A), erratum(printed="91", correct=2.975, why=inherited, follows=6), at=8, textbook=figures)
ex.equal(let("alpha_2", B - A), erratum(printed="39", correct=1.275, why=inherited, follows=6), at=9, textbook=figures)
