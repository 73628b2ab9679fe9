from checker import Bernoulli, Derivation, Normal, bit, d, half, let, real

X, B, a = real("X"), bit("B"), real("a")
W = let("W", 2 * B - 1)
Y = let("Y", W * X)
normal = Normal(0, 1)
E_W, E_X = Bernoulli(half).of(B), normal.of(X)
E = E_W * E_X

ex = Derivation("4.2", "Uncorrelated and Gaussian does not imply independent unless jointly Gaussian")
ex.premise("X is standard normal, W is -1 or 1 with equal probability and independent of X, and Y = W X.")

ex.chain(let("p(Y = a)", d(E.P(Y <= a), a)), 0.5 * normal(a) + 0.5 * normal(-a), normal(a), at=1)

ex.caveat(
    "The first row subtracts E(X) and E(Y), where the covariance subtracts their product. "
    "Both means are 0, so the value and the conclusion stand.",
    at=2,
)
ex.chain(
    E.cov(X, Y),
    E(X * Y) - E(X) - E(Y),
    E_W(E_X(X * Y)) - 0,
    0.5 * E(X**2) + 0.5 * E(-(X**2)),
    0,
    at=2,
)
