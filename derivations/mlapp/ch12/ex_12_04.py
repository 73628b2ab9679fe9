from checker import Derivation, column, diag, index, indicator, let, orthogonal, reals, size, vector

N, D = size("N"), size("D")
n, m, i, j = index("n", N), index("m", N), index("i", D), index("j", D)
x, v1, v2 = vector("x", D, over=N), vector("v_1", D), vector("v_2", D)
z1, z2 = reals("z_1", N), reals("z_2", N)
error = x[n] - z1[n] * v1 - z2[n] * v2
J = let("J", 1 / N * n.sum(error.T * error))

ex = Derivation("12.4", "Deriving the second principal component")

ex.premise("The definition of the reconstruction error.", at=1)
ex.gradient(J, z2[m], 1 / N * (2 * z2[m] * v2.T * v2 - 2 * v2.T * (x[m] - z1[m] * v1)), at=2)
ex.stationary(J, {z2[m]: v2.T * x[m]}, given=[(v2.T * v2).eq(1), (v2.T * v1).eq(0)], at=3)

ex.premise("The eigendecomposition of C, with its eigenvalues in decreasing order.", at=[4, 5, 6])
O, lam = orthogonal("O", D), vector("lambda", D, "positive")
Lambda = let("Lambda", diag(lam))
C = let("C", O.T * Lambda * O)


def u(place):
    return let("u", O[place, :].T, place)


ex.notation("I(i = h) stands for I(i = j).", at=0)
ex.equal(u(i).T * u(j), indicator(i.eq(j)), at=0)
ex.equal(v2.T * C * v2, (O * v2).T * Lambda * (O * v2), at=7, textbook="The second component maximises v₂'C v₂.")

ex.caveat("The prose says to minimise this form. It is to be maximised, as the argument that follows does.", at=7)
ordered = [D >= 2, lam[1] >= lam[2], i.all(lam[i] <= lam[2], 2, D)]
c = vector("c", D)  # c_i is the product of u_i and v_2
ex.maximum(c.T * Lambda * c, {c: column(i, indicator(i.eq(2)))}, given=[*ordered, (c.T * c).eq(1), c[1].eq(0)], at=8)
ex.maximum(v2.T * C * v2, {v2: u(2)}, given=[*ordered, (v2.T * v2).eq(1), (v2.T * u(1)).eq(0)], at=9)
