"""Random Fourier features (Rahimi and Recht, 2007): a stationary kernel is a characteristic function."""

from checker import (
    Cauchy,
    Derivation,
    I,
    Normal,
    conjugate,
    cos,
    exp,
    integral,
    pi,
    positive,
    real,
    real_part,
    sin,
    sqrt,
)

ex = Derivation("fourier_features", "Random Fourier features")

x, y, w, b, length = real("x"), real("y"), real("omega"), real("b"), positive("ell")
product = exp(I * w * x) * conjugate(exp(I * w * y))

ex.equal(real_part(product), cos(w * x) * cos(w * y) + sin(w * x) * sin(w * y), at="real features")
ex.equal(integral(Normal(0, 1 / length**2)(w) * product, w), exp(-((x - y) ** 2) / (2 * length**2)), at="Gaussian")
ex.equal(integral(Cauchy(0, 1 / length)(w) * product, w), exp(-abs(x - y) / length), at="Laplace")

features = sqrt(2) * cos(w * x + b) * sqrt(2) * cos(w * y + b)
ex.equal(integral(features, b, 0, 2 * pi) / (2 * pi), cos(w * (x - y)), at="random phase")
