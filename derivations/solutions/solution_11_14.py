from checker import (
    Derivation,
    Normal,
    Outcomes,
    half,
    index,
    is_invertible,
    let,
    log,
    nonnegatives,
    normal_cdf,
    normal_pdf,
    pi,
    positive,
    real,
    reals,
    size,
    vector,
)

mu, sigma, c, z = real("mu"), positive("sigma"), real("c"), real("z")
a = let("a", (c - mu) / sigma)
H = let("H", normal_pdf(a) / (1 - normal_cdf(a)))
E = Normal(mu, sigma**2).of(z)

ex = Derivation("11.14", "EM for censored linear regression")
ex.solution(
    "A response zₙ is Gaussian about w'xₙ with variance σ², but of some responses only a lower bound c is seen. "
    "Derive the EM algorithm for w and σ².",
    of="mlapp",
)

ex.premise("The E step finds two moments of each censored response, with μ = w'xₙ at the old parameters.", at=1)
ex.equal(E(z | (z >= c)), mu + sigma * H, at=1)
ex.equal(E(z**2 | (z >= c)), mu**2 + sigma**2 + sigma * (c + mu) * H, at=1)

ex.premise("mₙ and vₙ are the mean and the variance from the E step. For a response that is seen, vₙ = 0.", at=2)
N, D = size("N"), size("D")
n, x, w, s2 = index("n", N), vector("x", D, over=N), vector("w", D), positive("sigma^2")
E = Outcomes()
z = E.variable(reals("z", N))[n]
ex.equal(
    E(log(Normal(w.T * x[n], s2)(z))),
    -half * log(2 * pi * s2) - ((let("m", E(z), n) - w.T * x[n]) ** 2 + let("v", E.var(z), n)) / (2 * s2),
    at=2,
)

ex.premise("The M step maximises the sum of these terms.", at=3)
m, v = reals("m", N), nonnegatives("v", N)
squares, scatter = n.sum((m[n] - w.T * x[n]) ** 2 + v[n]), n.sum(x[n] * x[n].T)
Q = let("Q", -N / 2 * log(2 * pi * s2) - squares / (2 * s2))
ex.maximum(Q, {w: scatter.I * n.sum(m[n] * x[n])}, given=[is_invertible(scatter)], at=3)
ex.maximum(Q, {s2: squares / N}, given=[squares > 0], at=3)
