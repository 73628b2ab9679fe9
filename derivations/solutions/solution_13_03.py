from checker import (
    Derivation,
    Normal,
    definite,
    det,
    half,
    identity,
    integral,
    let,
    log,
    matrix,
    nonzero,
    norm_squared,
    pi,
    positive,
    size,
    tr,
    vector,
    zeros,
)

N, D = size("N"), size("D")
X, y, w = matrix("X", N, D), vector("y", N), vector("w", D)
A, b = definite("A", D), positive("beta")
Sigma = let("Sigma", (A + b * X.T * X).I)
m = let("m", b * Sigma * X.T * y)
L = let("L", half * (N * log(b) + log(det(A)) - log(det(A + b * X.T * X)) - b * y.T * y + b * y.T * X * m))

ex = Derivation("13.3", "Fixed-point updates for the evidence")
ex.solution(
    "In linear regression with the noise precision β, weight j has a Gaussian prior of precision αⱼ. Set the "
    "derivatives of the log evidence to zero, and derive fixed-point updates of αⱼ and β.",
    of="mlapp",
)

ex.premise("A is the precision of the prior, with the αⱼ on its diagonal. m and Σ are the posterior's moments.", at=1)
joint = Normal(X * w, identity(N) / b)(y) * Normal(zeros(D), A.I)(w)
ex.equal(log(integral(joint, w)), L - N / 2 * log(2 * pi), at=1)
ex.gradient(L, A, half * (A.I - Sigma - m * m.T), at=2)
ex.gradient(L, b, half * (N / b - tr(Sigma * X.T * X) - norm_squared(y - X * m)), at=3)
ex.equal(b * tr(Sigma * X.T * X), D - tr(Sigma * A), at=3)

ex.premise("Entry (j, j) of display 2 is the derivative by αⱼ. With γⱼ = 1 - αⱼ Σⱼⱼ, it is zero at this update.", at=4)
alpha, variance, mean = positive("alpha_j"), positive("Sigma_jj"), nonzero("m_j")
ex.equivalent((1 / alpha - variance - mean**2).eq(0), alpha.eq(let("gamma_j", 1 - alpha * variance) / mean**2), at=4)

ex.premise("In display 3, D - tr(ΣA) is γ, the sum of the γⱼ. R is the sum of the squared residuals.", at=5)
g, R = positive("gamma"), positive("R")
ex.solves((N / b - g / b - R).eq(0), {b: (N - g) / R}, given=[g < N], at=5)
