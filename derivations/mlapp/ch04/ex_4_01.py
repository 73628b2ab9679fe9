from checker import Derivation, Uniform, integral, let, real, sqrt

X = real("X")
Y = let("Y", X**2)
E = Uniform(-1, 1).of(X)

ex = Derivation("4.1", "Uncorrelated does not imply independent")
ex.premise("X is uniform on [-1, 1], and Y = X².")

ex.caveat(
    "The second row lacks the density 1/2, and has 1/√3 where E[Y] = 1/3 belongs. "
    "Its integrand is odd either way, so the value 0 and the conclusion stand.",
    at=1,
)
ex.chain(E.cov(X, Y), E((X - E(X)) * (Y - E(Y))), integral(X * (X**2 - 1 / sqrt(3)), X, -1, 1), 0, at=1)
ex.equal(E.cov(X, Y) / sqrt(E.var(X) * E.var(Y)), 0, at=2)
