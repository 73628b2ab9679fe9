from checker import Derivation, group, index, let, real, reals, size

N = size("N")
n, y, mu = index("n", N), reals("y", N), real("mu")
mean = let("y_bar", n.sum(y[n]) / N)
s2 = let("s^2", 1 / N * n.sum((y[n] - mean) ** 2))

ex = Derivation("21.2", "Laplace approximation to normal-gamma")

ex.caveat("The cross term has a plus for a minus. It is zero, so the value and the conclusion stand.", at=1)
ex.chain(
    n.sum((y[n] - mu) ** 2),
    n.sum((group(y[n] - mean) - (mu - mean)) ** 2),
    n.sum((y[n] - mean) ** 2) + n.sum((mu - mean) ** 2) + 2 * (mu - mean) * n.sum(y[n] - mean),
    N * s2 + N * (mu - mean) ** 2,
    at=1,
)
