from checker import (
    Derivation,
    Gamma,
    Normal,
    Outcomes,
    definite,
    diag,
    erratum,
    half,
    identity,
    index,
    let,
    log,
    matrix,
    norm_squared,
    plus_constant,
    positive,
    size,
    vector,
    zeros,
)

N, D = size("N"), size("D")
i, j = index("i", D), index("j", D)
X, y, w = matrix("X", N, D), vector("y", N), vector("w", D)
alpha, precision = vector("alpha", D, "positive"), positive("beta")
A = let("A", diag(alpha))


def joint(w):
    return Normal(X * w, identity(N) / precision)(y), Normal(zeros(D), A.I)(w)


ex = Derivation("13.2", "Derivation of M-step for EB for linear regression")

ex.premise("The model; the covariance 1/β stands for I/β.", at=[1, 2, 3])
likelihood, prior = joint(w)
Sigma = (A + precision * X.T * X).I
ex.posterior(likelihood * prior, Normal(let("Sigma", Sigma) * (precision * X.T * y), Sigma), of=w, at=4)

mu, Sigma = vector("mu", D), definite("Sigma", D)
E = Normal(mu, Sigma).of(w)
ex.equal(E(w), mu, at=5)
ex.equal(E(w * w.T), Sigma + mu * mu.T, at=5)

E = Outcomes()
w = E.variable(w)
likelihood, prior = joint(w)
Q = let("Q", E(log(likelihood * prior)))
ex.notation("A constant is dropped in the last row.", at=[6, 8])
weight = erratum(printed=A.I, correct=A, why="The prior has covariance A⁻¹, so its exponent holds A.", kind="step")
ex.chain(
    Q,
    E(log(likelihood) + log(prior)),
    plus_constant(
        half
        * E(N * log(precision) - precision * (y - X * w).T * (y - X * w) + j.sum(log(alpha[j])) - w.T * weight * w),
        of=[alpha, precision],
    ),
    at=6,
)

ex.premise("The priors of the precisions.", at=7)
a, b, c, rate = positive("a"), positive("b"), positive("c"), positive("d")
posterior = Q + log(j.product(Gamma(a + 1, b)(alpha[j])) * Gamma(c + 1, rate)(precision))
ex.up_to_constant(
    posterior,
    Q + j.sum(a * log(alpha[j]) - b * alpha[j]) + (c * log(precision) - rate * precision),
    of=[alpha, precision],
    at=8,
)

posterior = let("Q'", posterior)
ex.gradient(posterior, alpha[i], 1 / (2 * alpha[i]) - E(w[i] ** 2) / 2 + a / alpha[i] - b, at=9)
shift = erratum(printed=-b, correct=2 * b, why="Setting display 9 to zero gives (1 + 2a) / αᵢ = E[wᵢ²] + 2b.")
update = (1 + 2 * a) / (E(w[i] ** 2) + shift)
ex.stationary(posterior, {alpha[i]: update}, at=10, printed=alpha[i].eq(update))

squares = E(norm_squared(y - X * w))
halved = erratum(
    printed=squares, correct=half * squares, why="The factor 1/2 of Q is lost from this term.", kind="step"
)
ex.gradient(posterior, precision, N / (2 * precision) - halved + c / precision - rate, at=11)
ex.maximum(posterior, {precision: (N + 2 * c) / (squares + 2 * rate)}, at=12)
