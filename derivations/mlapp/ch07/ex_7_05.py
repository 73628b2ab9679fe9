from checker import (
    Derivation,
    Normal,
    d,
    index,
    is_invertible,
    let,
    log,
    matrix,
    norm_squared,
    ones,
    positive,
    real,
    reals,
    size,
    vector,
)

N, D = size("N"), size("D")
n, x, y = index("n", N), vector("x", D, over=N), reals("y", N)
w, w0, s2 = vector("w", D), real("w_0"), positive("sigma^2")
NLL = let("NLL(w, w_0)", -n.sum(log(Normal(w0 + w.T * x[n], s2)(y[n]))))

ex = Derivation("7.5", "MLE for the offset term in linear regression")

ex.notation("Besides the factor 1 / (2 σ²), an added constant is dropped.", at=1)
ex.up_to_constant(2 * s2 * NLL, n.sum((y[n] - w0 - w.T * x[n]) ** 2), of=[w, w0], at=1)
ex.notation("The factor that is dropped, -1 / σ², is negative.", at=2)
ex.proportional(d(NLL, w0), -N * w0 + n.sum(y[n] - w.T * x[n]), of=[w, w0], at=2)
ex.minimum(NLL, {w0: 1 / N * n.sum(y[n] - w.T * x[n])}, at=3)
ex.equal(1 / N * n.sum(y[n] - w.T * x[n]), let("y_bar", n.sum(y[n]) / N) - w.T * let("x_bar", n.sum(x[n]) / N), at=3)

ex.premise("The definitions of the centred data.", at=[4, 5])
X, y = matrix("X", N, D), vector("y", N)
xbar, ybar = let("x_bar", X.T * ones(N) / N), let("y_bar", ones(N).T * y / N)
Xc, yc = let("X_c", X - ones(N) * xbar.T), let("y_c", y - ones(N) * ybar)
best_offset = let("w_0", ybar - w.T * xbar)
residual = y - ones(N) * best_offset - X * w
ex.minimum(norm_squared(residual), {w: (Xc.T * Xc).I * Xc.T * yc}, given=[is_invertible(Xc.T * Xc)], at=6)
