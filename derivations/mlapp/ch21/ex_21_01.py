from checker import (
    Derivation,
    Joint,
    Normal,
    at,
    block,
    corrected,
    d,
    erratum,
    exp,
    half,
    index,
    let,
    log,
    outcome,
    pi,
    plus_constant,
    real,
    reals,
    size,
    sqrt,
    stack,
    vector,
)

N = size("N")
n, y, mu, l = index("n", N), reals("y", N), real("mu"), real("l")
sigma, mean, squares = let("sigma", exp(l)), let("y_bar", n.sum(y[n]) / N), n.sum((y[n] - mu) ** 2)
f = let("f", log(n.product(Normal(mu, sigma**2)(y[n]))))

ex = Derivation("21.1", "Laplace approximation to p(μ, log σ | D) for a univariate Gaussian")
ex.premise("The prior of μ and l is flat, so the log-posterior is the log-likelihood f plus a constant.")

theta, data = outcome("theta"), outcome("D")
p = Joint(theta, data)
ex.chain(
    log(p(theta | data)),
    log(p(theta, data)) - log(p(data)),
    plus_constant(log(p(theta)) + log(p(data | theta)), of=theta),
    at=1,
)
ex.premise("The third row drops the flat prior.", at=1)
flipped = erratum(printed=half, correct=-half, why="The minus sign of the row above is lost.", kind="step")
ex.chain(
    f,
    n.sum(log(1 / sqrt(2 * pi * sigma**2) * exp(-1 / (2 * sigma**2) * (y[n] - mu) ** 2))),
    plus_constant(-N * log(sigma) + n.sum(-1 / (2 * sigma**2) * (y[n] - mu) ** 2), of=[mu, l]),
    -N * l + flipped * (1 / exp(2 * l)) * squares,
    at=1,
)

ex.chain(d(f, mu), half * (1 / exp(2 * l)) * n.sum(2 * (y[n] - mu)), N / sigma**2 * (mean - mu), at=2)
kept = erratum(
    printed=half,
    correct=-half,
    why="This row keeps the sign of display 1. The next row is right.",
    kind="step",
    follows=1,
)
ex.chain(d(f, l), -N + kept * squares * -2 * (1 / exp(2 * l)), -N + 1 / sigma**2 * squares, at=2)
ex.equal(d(f, mu, mu), -N / sigma**2, at=2)
ex.equal(d(f, l, l), -2 / sigma**2 * squares, at=2)
ex.equal(d(f, mu, l), N * (mean - mu) * -2 * (1 / sigma**2), at=2)

point = vector("theta", 2)
stacked = let("g(theta)", log(n.product(Normal(point[1], exp(point[2]) ** 2)(y[n]))))
hessian = at(d(stacked, point, point), point, stack(mu, l))
curvature = erratum(
    printed=block([[d(f, mu, mu), d(f, l, l)], [d(f, l, l), d(f, mu, l)]]),
    correct=-block([[d(f, mu, mu), d(f, mu, l)], [d(f, mu, l), d(f, l, l)]]),
    why="The covariance is the inverse of minus the Hessian, whose mixed derivatives stand off the diagonal.",
)
ex.equal(let("Sigma", (-hessian).I), curvature.I, at=3)

slope = stack(d(f, mu), d(f, l))
newton = let("Sigma", corrected(curvature).I) * slope
centre = erratum(
    printed=newton,
    correct=stack(mu, l) + newton,
    why="Σ times the gradient is only the step from the point of expansion to the mean. At the mode it is zero.",
)
peak = vector("m", 2)
ex.solves(
    (slope + hessian * (peak - stack(mu, l))).eq(0),
    {peak: centre},
    at=4,
    printed=vector("mu", 2).eq(centre),
    checked_as="The mean m of the approximation is the peak of the second-order expansion about (μ, l).",
)
