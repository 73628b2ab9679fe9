from checker import (
    Derivation,
    Normal,
    Outcomes,
    d,
    definite,
    det,
    diag,
    group,
    half,
    identity,
    index,
    is_invertible,
    let,
    log,
    matrix,
    notation,
    pi,
    size,
    tr,
    vector,
    zeros,
)

N, D, L = size("N"), size("D"), size("L")
n, W, Psi = index("n", N), matrix("W", D, L), definite("Psi", D)

ex = Derivation("12.1", "M-step for FA")

ex.premise("The factor analysis model.", at=1)
x, z = vector("x", D), vector("z", L)
Sigma = let("Sigma", (identity(L) + W.T * Psi.I * W).I)
m = Sigma * W.T * Psi.I * x
ex.posterior(
    Normal(zeros(L), identity(L))(z) * Normal(W * z, Psi)(x), Normal(m, (identity(L) + W.T * Psi.I * W).I), of=z, at=2
)

E = Normal(let("m", m), Sigma).of(z)
ex.notation("x stands for xₙ.", at=[2, 5])
ex.equal(E(z), Sigma * W.T * Psi.I * x, at=5)
ex.chain(E(z * z.T), E.var(z) + E(z) * E(z).T, Sigma + group(m) * m.T, at=5)

E = Outcomes()
x, z = vector("x", D, over=N)[n], E.variable(vector("z", L, over=N))[n]
prior, emission = Normal(zeros(L), identity(L))(z), Normal(W * z, Psi)(x)
ex.equal(log(n.product(prior * emission)), n.sum(log(prior) + log(emission)), at=3)

c = let("c", -D / 2 * log(2 * pi))
head = let("C", N * c) - N / 2 * log(det(Psi))
residual = (x - W * z).T * Psi.I * (x - W * z)
cross = n.sum(x.T * Psi.I * W * E(z))
ex.chain(
    E(n.sum(log(emission))),
    E(n.sum(c - half * log(det(Psi)) - half * residual)),
    head - half * n.sum(E(residual)),
    head - half * n.sum(x.T * Psi.I * x) - half * n.sum(E(z.T * W.T * Psi.I * W * z)) + cross,
    head - half * n.sum(x.T * Psi.I * x) - half * n.sum(tr(W.T * Psi.I * W * E(z * z.T))) + cross,
    at=4,
)


def Q(noise, loadings=W):
    return let("Q", E(n.sum(log(Normal(loadings * z, noise)(x)))))


ex.gradient(Q(Psi), W, n.sum(Psi.I * x * E(z).T) - n.sum(Psi.I * W * E(z * z.T)), at=6)
best = n.sum(x * E(z).T) * n.sum(E(z * z.T)).I
has_inverse = is_invertible(n.sum(E(z * z.T)))  # display 7 prints this inverse
ex.maximum(Q(Psi), {W: best}, given=[has_inverse], at=7)

precision = definite("Lambda", D)
symmetric_part = notation(r"\operatorname{sym}\left(#1\right)", lambda A: (A + A.T) / 2)
ex.notation("The last xₙ stands for its transpose.", at=8)
moments = -half * n.sum(x * x.T), -half * n.sum(W * E(z * z.T) * W.T)
ex.equal(
    symmetric_part(d(Q(precision.I), precision)),
    symmetric_part(N / 2 * precision.I + moments[0] + moments[1] + n.sum(W * E(z) * x.T)),
    at=8,
    printed=notation(r"\frac{\partial}{\partial \Psi^{-1}} Q = #1", group)(
        N / 2 * Psi + moments[0] + moments[1] + n.sum(W * E(z) * x)
    ),
    checked_as="Λ is the inverse of Ψ. It is symmetric, so the symmetric parts of the two sides are compared.",
)
fitted = let("W", best)
ex.notation("The sum over n is read as covering both terms.", at=[3, 9, 10])
unexplained = n.sum(x * x.T - fitted * E(z) * x.T)
ex.stationary(Q(Psi, fitted), {Psi: 1 / N * unexplained}, given=[has_inverse], at=9)
ex.solves(diag(d(Q(Psi, fitted), Psi)).eq(0), {Psi: 1 / N * diag(unexplained)}, given=[has_inverse], at=10)
