from checker import (
    Derivation,
    Joint,
    Normal,
    Outcomes,
    definite,
    erratum,
    group,
    half,
    log,
    notation,
    outcome,
    real,
    size,
    vector,
    zeros,
)

ex = Derivation("21.10", "VB for binary FA with probit link")

ex.premise("The factorisation of the approximation.", at=1)
ex.premise("The first row is the mean-field update.", at=[2, 4])
ex.notation("wᵢ stands for xᵢ in the condition of zᵢ.", at=2)
X, W, Z, Y = outcome("x_i"), outcome("w"), outcome("z_i"), outcome("y_i")
p = Joint(X, W, Z, Y, parents={Z: [X, W], Y: [Z]})
E = Joint(Z, W, parents={}, name="q").E
ex.equal(E(log(p(X, W, Z, Y))), E(log(p(X)) + log(p(W)) + log(p(Z | X, W)) + log(p(Y | Z))), at=2)
E = Joint(X, W, parents={}, name="q").E
ex.up_to_constant(E(log(p(X, W, Z, Y))), E(log(p(Z | X, W)) + log(p(Y | Z))), of=Z, at=4)

L = size("L")
Ez, Ew, Ex = Outcomes("z"), Outcomes("w"), Outcomes("x")
x, Lambda = vector("x_i", L), definite("Lambda_1", L)
z, w = Ez.variable("z"), Ew.variable(vector("w", L))
probit = "zᵢ is normal about the product of w and xᵢ, with variance 1."
ex.notation("A constant is dropped. The display is read with Λ₁ as the precision of the prior.", at=3)
ex.up_to_constant(
    (Ez * Ew)(log(Normal(zeros(L), Lambda.I)(x)) + log(Normal(w.T * x, 1)(z))),
    -half * x.T * Lambda * x - half * Ez(z**2) - half * x.T * Ew(w * w.T) * x + Ez(z) * Ew(w).T * x,
    of=x,
    at=3,
    textbook=probit,
)

covariance = erratum(
    printed=Lambda,
    correct=Lambda.I,
    why="The prose calls Λ₁ the covariance of the prior. It is the precision.",
    kind="step",
)
ex.up_to_constant(
    log(Normal(zeros(L), covariance)(x)),
    -half * x.T * Lambda * x,
    of=x,
    at=0,
    printed=notation(r"#1 \text{ is the covariance of the prior}", group)(covariance),
    checked_as="The logarithm of the prior must be the first term of display 3.",
)

x, z = Ex.variable(vector("x", L)), real("z_i")
ex.notation("The display is the first term of display 4.", at=5)
ex.caveat(
    "The prose concludes that q(zᵢ) is Gaussian. The second term of display 4 restricts zᵢ to one sign, so it is "
    "a truncated Gaussian, as the page itself says before display 3.",
    at=5,
)
ex.up_to_constant(
    (Ex * Ew)(log(Normal(w.T * x, 1)(z))), -half * z**2 + Ew(w).T * Ex(x) * z, of=z, at=5, textbook=probit
)
