from checker import (
    Bernoulli,
    Derivation,
    Joint,
    Normal,
    bits,
    d,
    erratum,
    function,
    group,
    identity,
    index,
    let,
    log,
    notation,
    outcome,
    positive,
    sigmoid,
    size,
    vector,
    zeros,
)

ex = Derivation("8.6", "Elementary properties of l2 regularized logistic regression")

W, data = outcome("w"), outcome("D")
p = Joint(W, data)
ex.proportional(p(W | data), p(data | W) * p(W), of=W, at=1)

M = size("M")
w, sigma, lam, likelihood = vector("w", M), positive("sigma"), positive("lambda"), function("L", "positive")
variance = erratum(
    printed=sigma**-2,
    correct=sigma**2,
    why="The penalty w'w / (2 σ²) of the last row comes from a prior of variance σ², not of that precision.",
    kind="step",
)
ex.notation("L(w) is the likelihood p(D | w). The third row defines NLL.", at=1)
ex.up_to_constant(
    -log(likelihood(w) * Normal(zeros(M), variance * identity(M))(w)),
    -log(likelihood(w)) + 1 / (2 * sigma**2) * w.T * w,
    of=w,
    at=1,
    printed=notation(r"p(\mathbf{w}) = #1", group)(Normal(zeros(M), variance * identity(M))(w)),
    checked_as="The last row must follow from this prior.",
)
ex.solves(
    d(lam * w.T * w, w).eq(d(-log(Normal(zeros(M), sigma**2 * identity(M))(w)), w)),
    {lam: 1 / (2 * sigma**2)},
    at=2,
    textbook="The penalty of J is λ times the squared norm of w.",
)

N = size("N")
n, x, y = index("n", N), vector("x", M, over=N), bits("y", N)
J = let("J(w)", -n.sum(log(Bernoulli(sigmoid(w.T * x[n]))(y[n]))) + lam * w.T * w)
ex.definite(d(J, w, w), at=0, textbook="J is the negative log-likelihood of logistic regression, plus the penalty.")
