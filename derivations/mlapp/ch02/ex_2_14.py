from checker import Derivation, Joint, at_most, index, let, outcome, positives, size, total

X, Y = outcome("X"), outcome("Y")
p = Joint(X, Y)

ex = Derivation("2.14", "A measure of correlation")

ex.equal(1 - p.H(Y | X) / p.H(X), (p.H(X) - p.H(Y | X)) / p.H(X), at=1)
# X and Y take the same values. Their table is any positive one whose two marginals are equal.
K = size("K")
U, V, table = index("X", K), index("Y", K), positives("t", K, K)
same = Joint(U, V, mass=table[U, V] / total(table[U, V], U, V))
k = index("k", K)
ex.equal(
    (same.H(U) - same.H(V | U)) / same.H(U),
    (same.H(V) - same.H(V | U)) / same.H(U),
    at=1,
    given=[k.all(V.sum(table[k, V]).eq(U.sum(table[U, k])))],
    textbook="X and Y are identically distributed.",
)
ex.equal((p.H(Y) - p.H(Y | X)) / p.H(X), p.I(X, Y) / p.H(X), at=1)

r = let("r", p.I(X, Y) / p.H(X))
ex.chain(0, at_most(r), at_most(1), at=0)
ex.notation("The two strict signs are read as weak ones, since the next line allows r = 0.", at=0)
ex.holds(p.I(X, Y) >= 0, at=0)
ex.holds(p.H(X | Y) <= p.H(X), at=0)
apart = Joint(X, Y, parents={})
ex.equal(let("r", apart.I(X, Y) / apart.H(X)), 0, at=0, case="the half that takes X and Y to be independent")
