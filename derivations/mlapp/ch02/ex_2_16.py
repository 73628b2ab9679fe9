from checker import Beta, Derivation, beta, gamma, integral, positive, size, unit

a, b, x, N = positive("a"), positive("b"), unit("x"), size("N")
E = Beta(a, b).of(x)

ex = Derivation("2.16", "Mean, mode, variance for the beta distribution")

ex.gradient(
    x ** (a - 1) * (1 - x) ** (b - 1),
    x,
    ((1 - x) * (a - 1) - (b - 1) * x) * x ** (a - 2) * (1 - x) ** (b - 2),
    at=1,
)
ex.maximum(
    Beta(a, b)(x),
    {x: (a - 1) / (a + b - 2)},
    given=[a > 1, b > 1],
    at=2,
    textbook="a > 1 and b > 1, so that the mode is inside (0, 1).",
)
ex.chain(
    E(x**N),
    1 / beta(a, b) * integral(x ** (a + N - 1) * (1 - x) ** (b - 1), x),
    beta(a + N, b) / beta(a, b),
    gamma(a + N) * gamma(b) / gamma(a + N + b) * (gamma(a + b) / (gamma(a) * gamma(b))),
    at=3,
)
ex.equal(E(x), a / (a + b), at=4)
ex.equal(E(x**2), a * (a + 1) / ((a + b) * (a + b + 1)), at=4)
ex.equal(E(x), a / (a + b), at=5)
ex.chain(E.var(x), E(x**2) - E(x) ** 2, a * b / ((a + b) ** 2 * (a + b + 1)), at=5)
