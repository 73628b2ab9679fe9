from checker import Derivation, Normal, d, index, is_invertible, let, log, positive, positives, reals, size, vector

N, D = size("N"), size("D")
n, x, y, z = index("n", N), vector("x", D, over=N), reals("y", N), positives("z", N)
w, s2 = vector("w", D), positive("sigma^2")
L = let("L_N", -n.sum(log(Normal(w.T * x[n], s2 / z[n])(y[n]))))

ex = Derivation("11.12", "EM for robust linear regression with a Student t likelihood")
ex.premise("Given zₙ, yₙ is Gaussian about the product of w and xₙ, with variance σ² / zₙ.")

ex.notation("The prose calls L_N the likelihood. It is minus the log-likelihood, less a constant.", at=1)
ex.up_to_constant(L, 1 / (2 * s2) * n.sum(z[n] * (y[n] - w.T * x[n]) ** 2), of=w, at=1)
ex.equal(s2 * d(L, w).T, w.T * n.sum(z[n] * x[n] * x[n].T) - n.sum(z[n] * y[n] * x[n].T), at=2)
scatter = n.sum(z[n] * x[n] * x[n].T)
ex.minimum(L, {w: (n.sum(z[n] * y[n] * x[n].T) * scatter.I).T}, given=[is_invertible(scatter)], at=3)
