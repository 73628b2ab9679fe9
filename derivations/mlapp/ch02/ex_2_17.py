from checker import Derivation, Min, Uniform, d, frac, integral, let, unit

X, Y, x = unit("X"), unit("Y"), unit("x")
E = Uniform(0, 1).of(X) * Uniform(0, 1).of(Y)
m = let("m", Min(X, Y))

ex = Derivation("2.17", "Expected value of the minimum")
ex.premise("X and Y are independent and uniform on [0, 1].")

ex.chain(E.P(m > x), E.P((X > x) & (Y > x)), E.P(X > x) * E.P(Y > x), (1 - x) ** 2, at=1)

beyond = let("p(m > x)", integral(integral(1, X, x, 1), Y, x, 1))
ex.chain(
    E(m),
    integral(x * let("p(m = x)", -d(beyond, x)), x),
    integral(beyond, x),
    integral((1 - x) ** 2, x, 0, 1),
    frac(1, 3),
    at=2,
)
