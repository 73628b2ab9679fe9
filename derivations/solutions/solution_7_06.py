from checker import Derivation, at, index, let, real, reals, size

N = size("N")
n, x, y, w0, w1 = index("n", N), reals("x", N), reals("y", N), real("w_0"), real("w_1")
xbar, ybar = let("x_bar", n.sum(x[n]) / N), let("y_bar", n.sum(y[n]) / N)
Sxx, Sxy = let("S_xx", n.sum((x[n] - xbar) ** 2)), let("S_xy", n.sum((x[n] - xbar) * (y[n] - ybar)))
RSS = let("RSS", n.sum((y[n] - w0 - w1 * x[n]) ** 2))

ex = Derivation("7.6", "Least squares with one input")
ex.solution(
    "Fit y = w₀ + w₁x to N points by least squares, and express both weights through the sample means, variance and "
    "covariance.",
    of="mlapp",
)

ex.gradient(RSS, w0, -2 * N * (ybar - w0 - w1 * xbar), at=1)
ex.minimum(RSS, {w0: ybar - w1 * xbar}, at=1)
centred = n.sum((y[n] - ybar - w1 * (x[n] - xbar)) ** 2)
ex.chain(at(RSS, w0, ybar - w1 * xbar), centred, n.sum((y[n] - ybar) ** 2) - 2 * w1 * Sxy + w1**2 * Sxx, at=2)
ex.minimum(centred, {w1: Sxy / Sxx}, given=[Sxx > 0], at=3)
ex.equal(Sxy / Sxx, (n.sum(x[n] * y[n]) - N * xbar * ybar) / (n.sum(x[n] ** 2) - N * xbar**2), given=[Sxx > 0], at=4)
