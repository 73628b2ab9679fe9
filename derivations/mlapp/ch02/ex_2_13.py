from checker import (
    Derivation,
    Joint,
    Normal,
    block,
    definite,
    density,
    det,
    e,
    entropy,
    erratum,
    half,
    index,
    integral,
    let,
    log,
    pi,
    positive,
    real,
    size,
    total,
    tr,
    vector,
    zeros,
)

ex = Derivation("2.13", "Mutual information for correlated normals")

X1, X2 = real("X_1"), real("X_2")
p = Joint(X1, X2, mass=density("f")(X1) * density("g", conditions=1)(X2, X1))
ex.chain(p.I(X1, X2), p.H(X1) - p.H(X1 | X2), p.H(X1) + p.H(X2) - p.H(X1, X2), at=1)

sigma, rho, t, pair = positive("sigma"), real("rho"), real("t"), vector("X", 2)
joint = Normal(zeros(2), block([[sigma**2, rho * sigma**2], [rho * sigma**2, sigma**2]]))
H1 = H2 = entropy(Normal(0, sigma**2)(t), t)
H12 = -joint.of(pair)(log(joint(pair)))
ex.notation("Each entropy has lost the e of 2 π e. These constants cancel.", at=1)
joint_term = half * log((2 * pi) ** 2 * sigma**4 * (1 - rho**2))
slip = erratum(printed=joint_term, correct=-joint_term, why="The joint entropy is subtracted, not added.", kind="step")
ex.chain(
    let("H(X_1)", H1) + let("H(X_2)", H2) - let("H(X_1, X_2)", H12),
    half * log(2 * pi * sigma**2) + half * log(2 * pi * sigma**2) + slip,
    -half * log(1 - rho**2),
    at=1,
    given=[rho > -1, rho < 1],
    textbook="The two variables are jointly Gaussian, with variances σ² and correlation ρ.",
)

n = size("n")
i, j = index("i", n), index("j", n)
x, mu, Sigma = vector("x", n), vector("mu", n), definite("Sigma", n)
px, E = let("p(x)", Normal(mu, Sigma)(x)), Normal(mu, Sigma).of(x)
quadratic = (x - mu).T * Sigma.I * (x - mu)
constant = n / 2 * log(2 * pi) + half * log(det(Sigma))
ex.chain(
    -integral(px * log(px), x),
    -integral(px * (-n / 2 * log(2 * pi) - half * log(det(Sigma)) - half * quadratic), x),
    constant + half * integral(px * quadratic, x),
    constant + half * E(total((x[i] - mu[i]) * Sigma.I[i, j] * (x[j] - mu[j]), i, j)),
    constant + half * total(E((x[i] - mu[i]) * (x[j] - mu[j])) * Sigma.I[i, j], i, j),
    constant + half * total(Sigma[j, i] * Sigma.I[i, j], i, j),
    constant + half * tr(Sigma * Sigma.I),
    constant + n / 2,
    half * log((2 * pi * e) ** n * det(Sigma)),
    at=2,
)
