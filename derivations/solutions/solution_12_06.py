from checker import Derivation, at, definite, let, size, vector

D = size("D")
w, m, S = vector("w", D), vector("m", D), definite("S", D)
J = let("J", (w.T * m) ** 2 / (w.T * S * w))
best = let("w_star", S.I * m)

ex = Derivation("12.6", "Fisher's linear discriminant")
ex.solution(
    "Two classes have means that differ by m, and the within-class scatter S. Find the direction w that maximises "
    "J, the ratio of (w'm)² to w'Sw.",
    of="mlapp",
)

ex.given(m.ne(0))
ex.premise("The gradient is zero where m m'w = J S w, a generalised eigenvalue problem.", at=1)
ex.gradient(J, w, 2 / (w.T * S * w) * (m * m.T * w - J * S * w), given=[w.ne(0)], at=1)
ex.equal(m * m.T * best, (m.T * S.I * m) * S * best, at=2)

ex.premise("The Cauchy-Schwarz inequality bounds J, and this solution attains the bound.", at=3)
ex.holds((w.T * m) ** 2 <= (w.T * S * w) * (m.T * S.I * m), at=3)
ex.equal(at(J, w, best), m.T * S.I * m, at=3)
