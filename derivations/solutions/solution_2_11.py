from checker import Derivation, exp, integral, let, oo, pi, positive, real, sqrt

x, y, r, theta, sigma = real("x"), real("y"), positive("r"), real("theta"), positive("sigma")
Z = let("Z", integral(exp(-(x**2) / (2 * sigma**2)), x))
kernel = exp(-(r**2) / (2 * sigma**2))

ex = Derivation("2.11", "The normaliser of a Gaussian")
ex.solution(
    "Find Z, the integral of exp(-x² / (2σ²)) over the real line, by writing its square in polar coordinates.",
    of="mlapp",
)

ex.gradient(-(sigma**2) * kernel, r, r * kernel, at=1)
ex.chain(
    Z**2,
    integral(integral(exp(-(x**2 + y**2) / (2 * sigma**2)), x), y),
    integral(integral(r * kernel, r, 0, oo), theta, 0, 2 * pi),
    integral(sigma**2, theta, 0, 2 * pi),
    2 * pi * sigma**2,
    at=2,
)
ex.equal(Z, sigma * sqrt(2 * pi), at=3)
