from checker import Derivation, Normal, definite, det, index, let, log, pi, positive, positives, size, tr, vector

N, D = size("N"), size("D")
n, i, j = index("n", N), index("i", D), index("j", D)
x, Sigma = vector("x", D, over=N), definite("Sigma", D)
mean = let("x_bar", n.sum(x[n]) / N)
scatter = let("S", n.sum((x[n] - mean) * (x[n] - mean).T) / N)

ex = Derivation("4.12", "BIC for a Gaussian")
ex.solution(
    "BIC is the maximal log-likelihood, less half the number of parameters times log N. Find it for N points in D "
    "dimensions under a Gaussian with a full covariance, and under one with a diagonal covariance.",
    of="mlapp",
)


def log_likelihood(covariance, S):
    return -N / 2 * (D * log(2 * pi) + log(det(covariance)) + tr(covariance.I * S))


ex.premise("At the sample mean, the log-likelihood depends on the data only through the sample covariance S.", at=1)
ex.equal(n.sum(log(Normal(mean, Sigma)(x[n]))), log_likelihood(Sigma, scatter), at=1)

ex.premise("A full covariance has a parameter for each entry on or below the diagonal. S must be invertible.", at=2)
S = definite("S", D)
ex.maximum(log_likelihood(Sigma, S), {Sigma: S}, at=2)
ex.equal(
    let("BIC", log_likelihood(S, S) - (D + i.sum(j.sum(1, 1, i))) / 2 * log(N)),
    -N / 2 * (D * log(2 * pi) + log(det(S)) + D) - D * (D + 3) / 4 * log(N),
    at=2,
)

ex.premise("A diagonal covariance fits each coordinate by itself, with two parameters. sᵢ is Sᵢᵢ.", at=3)
s, v = positives("s", D), positive("v")
coordinate = -N / 2 * (log(2 * pi) + log(v) + s[i] / v)
ex.maximum(coordinate, {v: s[i]}, at=3)
ex.equal(
    let("BIC", i.sum(coordinate.subs(v, s[i]) - log(N))),
    -N / 2 * (D * log(2 * pi) + i.sum(log(s[i])) + D) - D * log(N),
    at=3,
)
