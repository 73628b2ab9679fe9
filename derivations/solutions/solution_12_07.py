from checker import Derivation, identity, let, matrix, real, size, symmetric, vector

N, D = size("N"), size("D")
X, v, u = matrix("X", N, D), vector("v", D), vector("u", D)
lam, other = real("lambda"), real("kappa")
P = let("P", identity(D) - v * v.T)

ex = Derivation("12.7", "PCA by deflation")
ex.solution(
    "C = X'X / N has the unit eigenvector v with the eigenvalue λ. Remove the component along v from each row of X, "
    "and show that the new covariance has the same eigenvectors, with 0 in place of λ.",
    of="mlapp",
)

C = let("C", X.T * X / N)
ex.equal((X * P).T * (X * P) / N, P * C * P, at=1)

ex.premise("From here on, C is any symmetric matrix with that eigenvector.", at=2)
C = symmetric("C", D)
eigenvector = [(v.T * v).eq(1), (C * v).eq(lam * v)]
deflated = C - lam * v * v.T
ex.chain(
    P * C * P,
    C - v * v.T * C - C * v * v.T + (v.T * C * v) * v * v.T,
    deflated,
    given=eigenvector,
    at=2,
)
ex.equal(deflated * v, 0, given=eigenvector, at=3)

ex.premise("An eigenvector u orthogonal to v keeps its eigenvalue, so the second component is now first.", at=4)
ex.equal(deflated * u, other * u, given=[(C * u).eq(other * u), (v.T * u).eq(0)], at=4)
