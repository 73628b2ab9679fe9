from checker import (
    Derivation,
    Dirichlet,
    Joint,
    Normal,
    Outcomes,
    Wishart,
    column,
    definite,
    delta,
    det,
    erratum,
    gamma,
    half,
    index,
    let,
    log,
    multibeta,
    multigamma,
    one_hot,
    ones,
    outcome,
    pi,
    positive,
    positives,
    simplex,
    size,
    total,
    tr,
    under,
    vector,
)

ex = Derivation("21.4", "Variational lower bound for VB for GMMs")
ex.premise(
    "The model is a mixture of Gaussians with precisions Λₖ, and Dirichlet and Gaussian-Wishart priors. "
    "q is a product of factors of the same families."
)

ex.notation("In the tables of p and q, m stands for the means and the precisions together.", at=1)
w, m, z, x = outcome("pi"), outcome("m"), outcome("z"), outcome("x")
p = Joint(w, m, z, x, parents={z: [w], x: [z, m]})
q = Joint(w, m, z, parents={}, name="q")
E, everything = q.E, let("q(theta)", q(z, m, w))
joint, prior = let("p(theta, D)", p(z, m, w, x)), let("p(theta)", p(z, m, w))
likelihood, q_m = let("p(D | theta)", p(x | z, m, w)), let("q(mu, Lambda)", q(m))
logarithm = erratum(printed=everything, correct=log(everything), why="The logarithm of q is missing.", kind="step")
why = "The expectation of log q is subtracted, not added."
plus = erratum(printed=E(log(everything)), correct=-E(log(everything)), why=why, kind="step")
parts = erratum(
    printed=E(log(q(z))) + E(log(q(w))) + E(log(q_m)),
    correct=-E(log(q(z))) - E(log(q(w))) - E(log(q_m)),
    why="The three expectations of log q are subtracted, not added.",
)
fit = E(log(let("p(x | z, mu, Lambda, pi)", p(x | z, m, w))))
ex.chain(
    E(log(joint / everything)),
    E(log(joint)) - E(logarithm),
    E(log(likelihood)) + E(log(prior)) + plus,
    fit + E(log(let("p(z, mu, Lambda, pi)", p(z, m, w)))) - E(log(let("q(z, mu, Lambda, pi)", q(z, m, w)))),
    fit + E(log(p(z | w))) + E(log(p(w))) + E(log(let("p(mu, Lambda)", p(m)))) + parts,
    at=1,
)

ex.premise("Each first row names the factors of q that the expectation needs.", at=[2, 3, 4, 5, 6, 7, 8])
N, K, D = size("N"), size("K"), size("D")
n, k = index("n", N), index("k", K)
Ez, Ew, Em = Outcomes("z"), Outcomes("w"), Outcomes("m")
z, w = Ez.variable(one_hot("z", N, K))[n, k], Ew.variable(simplex("pi", K))[k]
mu, Lambda = Em.variable(vector("mu", D, over=K))[k], Em.variable(definite("Lambda", D, over=K))[k]
x = vector("x", D, over=N)[n]
normal = -D / 2 * log(2 * pi) + half * log(det(Lambda)) - half * (x - mu).T * Lambda * (x - mu)
weighted = erratum(
    printed=normal, correct=z * normal, why="Each term counts only where z_nk is 1: that factor is missing."
)
E = Ez * Em
ex.equal(E(log(n.product(k.product(Normal(mu, Lambda.I)(x) ** z)))), total(E(weighted), n, k), at=2)

E, r, log_weight = Ez * Ew, let("r", Ez(z), n, k), let(r"\log \bar{\pi}_k", Ew(log(w)))
ex.chain(
    E(log(n.product(k.product(w**z)))),
    total(E(z * log(w)), n, k),
    total(Ez(z) * Ew(log(w)), n, k),
    total(r * log_weight, n, k),
    at=3,
)

a0, weights = positive("alpha_0"), column(k, w)
C = let("C", gamma(K * a0) / gamma(a0) ** K)
ex.chain(
    Ew(log(Dirichlet(a0 * ones(K))(weights))),
    Ew(log(C * k.product(w ** (a0 - 1)))),
    log(C) + (a0 - 1) * k.sum(log_weight),
    at=4,
)

L0, v0, b0, m0 = definite("L_0", D), positive("v_0"), positive("beta_0"), vector("m_0", D)
C = let("C", 1 / (2 ** (v0 * D / 2) * det(L0) ** (v0 / 2) * multigamma(D, v0 / 2)))
volume = erratum(
    printed=-half * log(det(b0 * Lambda)),
    correct=half * log(det(b0 * Lambda)),
    why="β₀ Λₖ is a precision, so the logarithm of its determinant is added.",
)
ex.equal(
    Em(log(k.product(Wishart(L0, v0)(Lambda) * Normal(m0, (b0 * Lambda).I)(mu)))),
    k.sum(
        Em(
            log(C)
            + half * (v0 - D - 1) * log(det(Lambda))
            - half * tr(Lambda * L0.I)
            - D / 2 * log(2 * pi)
            + volume
            - half * (mu - m0).T * (b0 * Lambda) * (mu - m0)
        )
    ),
    given=[v0 > D - 1],
    at=5,
)

r = simplex("r", N, K)[n, k]
ex.chain(Ez(log(n.product(k.product(r**z)))), Ez(total(z * log(r), n, k)), total(Ez(z) * log(r), n, k), at=6)
label = index("j", K)
ex.equal(
    total(under(simplex("r", N, K)[n, label], label)(delta(label, k)) * log(r), n, k), total(r * log(r), n, k), at=6
)

alpha = positives("alpha", K)
C = let("C", 1 / multibeta(alpha))
ex.chain(
    Ew(log(Dirichlet(alpha)(weights))),
    Ew(log(C) + k.sum((alpha[k] - 1) * log(w))),
    log(C) + k.sum((alpha[k] - 1) * log_weight),
    at=7,
)

b, centre, marginal = positives("beta", K)[k], vector("m", D, over=K)[k], Em.variable(positives("q_Lambda", K))[k]
ex.equal(
    Em(log(k.product(marginal * Normal(centre, (b * Lambda).I)(mu)))),
    k.sum(
        Em(
            log(marginal)
            - D / 2 * log(2 * pi)
            + half * log(det(b * Lambda))
            - half * (mu - centre).T * (b * Lambda) * (mu - centre)
        )
    ),
    at=8,
)

mu, Lambda, centre, b = vector("mu_k", D), definite("Lambda_k", D), vector("m_k", D), positive("beta_k")
E = Wishart(L0, v0).of(Lambda)
ex.equal(E(Lambda), v0 * L0, given=[v0 > D - 1], at=0)
ex.equal(Normal(centre, (b * Lambda).I).of(mu)((mu - centre).T * (b * Lambda) * (mu - centre)), D, at=0)
