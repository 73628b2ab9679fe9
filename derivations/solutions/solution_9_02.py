from checker import Derivation, Normal, definite, det, half, let, log, pi, size, tr, vector

D = size("D")
x, xi, Lambda = vector("x", D), vector("xi", D), definite("Lambda", D)
mu = let("mu", Lambda.I * xi)
A = let("A", half * xi.T * Lambda.I * xi - half * log(det(Lambda)) + D / 2 * log(2 * pi))

ex = Derivation("9.2", "The Gaussian as an exponential family")
ex.solution(
    "Write the multivariate Gaussian with natural parameters, sufficient statistics and a log partition function A, "
    "and recover its moments from A.",
    of="mlapp",
)

ex.premise("Λ is the precision. The natural parameters are ξ and -Λ/2, and the statistics are x and x x'.", at=1)
ex.chain(
    log(Normal(mu, Lambda.I)(x)),
    -half * (x - mu).T * Lambda * (x - mu) + half * log(det(Lambda)) - D / 2 * log(2 * pi),
    xi.T * x - half * x.T * Lambda * x - A,
    xi.T * x + tr(-half * Lambda * x * x.T) - A,
    at=1,
)
ex.gradient(A, xi, mu, at=2)
ex.hessian(A, xi, Lambda.I, at=2)
