from checker import Derivation, d, index, let, reals, size, vector

N, D = size("N"), size("D")
n, i, j = index("n", N), index("i", D), index("j", D)
x, y, w = vector("x", D, over=N), reals("y", N), vector("w", D)
RSS = let("RSS(w)", n.sum((y[n] - w.T * x[n]) ** 2))
others = i.sum(w[i] * x[n][i], where=i.ne(j))

ex = Derivation("13.1", "Partial derivative of the RSS")

ex.premise("The definition of the residual sum of squares.", at=1)
ex.chain(
    d(RSS, w[j]),
    n.sum(2 * (y[n] - w.T * x[n]) * -x[n][j]),
    -n.sum(2 * (x[n][j] * y[n] - x[n][j] * i.sum(w[i] * x[n][i]))),
    -n.sum(2 * (x[n][j] * y[n] - x[n][j] * others - x[n][j] ** 2 * w[j])),
    at=2,
)

a, c = 2 * n.sum(x[n][j] ** 2), 2 * n.sum(x[n][j] * (y[n] - others))
ex.equal(d(RSS, w[j], w[j]), a, at=3)
ex.equal(let("a", a, j) * w[j] - d(RSS, w[j]), c, at=4)
ex.equal(
    w[j] - d(RSS, w[j]) / d(RSS, w[j], w[j]),
    let("c", c, j) / let("a", a, j),
    at=5,
    printed=w[j].eq(let("c", c, j) / let("a", a, j)),
    checked_as="RSS is quadratic in wⱼ, so one Newton step from any point reaches its minimum.",
)
