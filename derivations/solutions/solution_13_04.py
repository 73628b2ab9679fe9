from checker import (
    Derivation,
    Normal,
    definite,
    det,
    exp,
    gamma,
    identity,
    integral,
    is_invertible,
    let,
    matrix,
    pi,
    positive,
    size,
    vector,
    zeros,
)

N, D = size("N"), size("D")
X, y, w = matrix("X", N, D), vector("y", N), vector("w", D)
g, s2 = positive("g"), positive("sigma^2")
G = X.T * X

ex = Derivation("13.4", "The marginal likelihood under a g-prior")
ex.solution(
    "In linear regression, w has Zellner's prior with mean 0 and covariance gσ²(X'X)⁻¹, and σ² has a prior "
    "proportional to 1/σ². Integrate out both.",
    of="mlapp",
)

ex.given(is_invertible(G))
ex.premise("Given σ², y is Gaussian with mean 0 and covariance σ²C.", at=1)
V = definite("V", D)
ex.equal(
    integral(Normal(X * w, s2 * identity(N))(y) * Normal(zeros(D), s2 * V)(w), w),
    Normal(zeros(N), s2 * (identity(N) + X * V * X.T))(y),
    at=1,
)
C = let("C", identity(N) + g * X * G.I * X.T)
ex.equal(det(C), (1 + g) ** D, at=2)
ex.equal(let("S", y.T * C.I * y), y.T * y - g / (1 + g) * y.T * X * G.I * X.T * y, at=3)

ex.premise("With that determinant and that S, the integral over σ² is a gamma integral.", at=4)
S = positive("S")
ex.equal(
    integral((2 * pi * s2) ** (-N / 2) * (1 + g) ** (-D / 2) * exp(-S / (2 * s2)) / s2, s2),
    gamma(N / 2) * (1 + g) ** (-D / 2) * (pi * S) ** (-N / 2),
    at=4,
)
