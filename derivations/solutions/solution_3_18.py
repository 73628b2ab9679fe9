from checker import Binomial, Derivation, beta, binomial, frac, half, index, integral, let, size, unit

N, theta = size("N"), unit("theta")
N1 = index("N_1", 0, N)
biased = let("p(N_1 | M_1)", integral(Binomial(N, theta)(N1), theta))
fair = let("p(N_1 | M_0)", Binomial(N, half)(N1))

ex = Derivation("3.18", "A Bayes factor for a coin")
ex.solution(
    "A coin shows N₁ heads in N tosses. Find the Bayes factor of a coin with a uniform prior on its bias against a "
    "fair coin, and its value for 9 heads in 10 tosses.",
    of="mlapp",
)

ex.chain(biased, binomial(N, N1) * beta(N1 + 1, N - N1 + 1), 1 / (N + 1), at=1)
ex.equal(fair, binomial(N, N1) / 2**N, at=2)
ex.equal(biased / fair, 2**N / ((N + 1) * binomial(N, N1)), at=3)
ex.equal(integral(Binomial(10, theta)(9), theta) / Binomial(10, half)(9), frac(512, 55), at=4)
