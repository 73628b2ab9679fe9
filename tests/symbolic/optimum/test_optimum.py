import random

import pytest

from checker import (
    Max,
    Normal,
    Poisson,
    cases,
    count,
    counts,
    definite,
    det,
    each,
    engine,
    exp,
    identity,
    index,
    indicator,
    log,
    matrix,
    nonnegative,
    positive,
    positives,
    real,
    reals,
    sign,
    simplex,
    size,
    sqrt,
    symbolic,
    term,
    tr,
    unit,
    vector,
    verify,
)
from checker.language.statements import build_optimum

N, K, D, L = map(size, "NKDL")
n, k = index("n", N), index("k", K)
x, y, mu, c = map(real, ("x", "y", "mu", "c"))
a, b, lam, var = map(positive, ("a", "b", "lambda", "v"))
theta, s = unit("theta"), nonnegative("s")
heads, tails = count("h"), count("t")
data, events, times = reals("x", N), counts("e", N), positives("u", N)
r, means, weights, sizes = positives("r", N, K), reals("m", K), simplex("pi", K), positives("M", K)
X, Y, w, m = matrix("X", N, D), vector("Y", N), vector("w", D), vector("m", D)
points, Sigma, Psi = vector("z", D, over=N), definite("Sigma", D), definite("Psi", D)
W, C, G = matrix("W", D, L), matrix("C", D, L), definite("G", L)

mean = n.sum(data[n]) / N
squared_error = n.sum((data[n] - mean) ** 2)
gaussian = n.product(Normal(mu, var).density(data[n]))
multivariate = n.sum(log(Normal(m, Sigma).density(points[n])))
centroid = n.sum(points[n]) / N
scatter = n.sum((points[n] - centroid) * (points[n] - centroid).T)
residual = (Y - X * w).T * (Y - X * w)
mixture = n.sum(k.sum(r[n, k] * (log(weights[k]) + log(Normal(means[k], var).density(data[n])))))
weighted = n.sum(r[n, k] * data[n]) / n.sum(r[n, k])
lasso = a * x**2 / 2 - c * x + lam * abs(x)


def is_proved(objective, values, given=()):
    return symbolic.prove(engine.reduce_claim(build_optimum("max", objective, values), given)[0].claim) is not None


# An objective, its maximiser, a near miss, and the premises.
PROBLEMS = {
    "Bernoulli": (
        theta**heads * (1 - theta) ** tails,
        {theta: heads / (heads + tails)},
        {theta: tails / (heads + tails)},
        [heads + tails > 0],
    ),
    "Bernoulli in logs": (
        heads * log(theta) + (N - heads) * log(1 - theta),
        {theta: heads / N},
        {theta: heads / (N + 1)},
        [heads <= N],
    ),
    "beta mode": (
        theta ** (a - 1) * (1 - theta) ** (b - 1),
        {theta: (a - 1) / (a + b - 2)},
        {theta: a / (a + b)},
        [a > 1, b > 1],
    ),
    "Poisson": (
        n.product(Poisson(lam).density(events[n])),
        {lam: n.sum(events[n]) / N},
        {lam: n.sum(events[n])},
        [n.sum(events[n]) > 0],
    ),
    "exponential": (n.product(lam * exp(-lam * times[n])), {lam: N / n.sum(times[n])}, {lam: n.sum(times[n]) / N}, []),
    "Gaussian mean": (gaussian, {mu: mean}, {mu: mean / 2}, []),
    "Gaussian": (gaussian, {mu: mean, var: squared_error / N}, {mu: mean, var: squared_error / (N + 1)}, []),
    "deviation": (-N * log(b) - a / (2 * b**2), {b: sqrt(a / N)}, {b: a / N}, []),
    "posterior mode": (
        log(gaussian) - (mu - c) ** 2 / (2 * a),
        {mu: (a * N * mean + var * c) / (a * N + var)},
        {mu: mean},
        [],
    ),
    "covariance": (multivariate, {m: centroid, Sigma: scatter / N}, {m: centroid, Sigma: scatter / (N + 1)}, []),
    "covariance from a scatter": (-N * log(det(Sigma)) - tr(Sigma.I * Psi), {Sigma: Psi / N}, {Sigma: Psi}, []),
    "simplex": (
        k.sum(sizes[k] * log(weights[k])),
        {weights: each(k, sizes[k] / k.sum(sizes[k]))},
        {weights: each(k, sizes[k])},
        [],
    ),
    "mixture weights": (
        mixture,
        {weights: each(k, n.sum(r[n, k]) / n.sum(k.sum(r[n, k])))},
        {weights: each(k, 1 / K)},
        [],
    ),
    "one mixture mean": (mixture, {means[k]: weighted}, {means[k]: mean}, []),
    "all mixture means": (mixture, {means: each(k, weighted)}, {means: each(k, mean)}, []),
    "least squares": (-residual, {w: (X.T * X).I * X.T * Y}, {w: X.T * Y}, []),
    "ridge": (
        -residual - lam * w.T * w,
        {w: (X.T * X + lam * identity(D)).I * X.T * Y},
        {w: (X.T * X - lam * identity(D)).I * X.T * Y},
        [],
    ),
    "loadings": (2 * tr(Psi.I * W * C.T) - tr(W.T * Psi.I * W * G), {W: C * G.I}, {W: C * G}, []),
    "soft threshold": (-lasso, {x: sign(c) * Max(abs(c) - lam, 0) / a}, {x: sign(c) * (abs(c) - lam) / a}, []),
    "threshold by cases": (
        -lasso,
        {x: cases(((c - lam) / a, c > lam), ((c + lam) / a, c < -lam), (0, True))},
        {x: cases((c / a, abs(c) > lam), (0, True))},
        [],
    ),
    "boundary": (b**-N, {b: a}, {b: a / 2}, [b >= a]),
    "support": (indicator(b >= a) / b**N, {b: a}, {b: 2 * a}, []),
    "clipped": (-((s - c) ** 2), {s: Max(c, 0)}, {s: c}, []),
    "linear constraint": (-(x**2) - y**2, {x: c / 2, y: c / 2}, {x: 0, y: 0}, [(x + y).eq(c)]),
    "Hessian": (x * y - x**2 - y**2 + 3 * x, {x: 2, y: 1}, {x: 1, y: 2}, []),
    "one sign change": (s / (1 + s**2), {s: 1}, {s: 2}, []),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_maximiser_is_proved(name):
    objective, values, _, given = PROBLEMS[name]
    assert is_proved(objective, values, given)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROBLEMS)
def test_its_near_miss_is_declined(name):
    objective, _, values, given = PROBLEMS[name]
    assert not is_proved(objective, values, given)


@pytest.mark.parametrize(
    ("objective", "values"),
    [
        (x**2, {x: 0}),
        (3 * x - x**3, {x: 1}),
        (-(x**3), {x: 0}),
        (-x - 1 / x, {x: 1}),
        (-c * x**2, {x: 0}),
        (3 * x * y - x**2 - y**2, {x: 0, y: 0}),
        (log(x) + x, {x: -1}),
        (log(x**2) - 2 * x, {x: 1}),
        (theta ** (a - 1) * (1 - theta) ** (b - 1), {theta: (a - 1) / (a + b - 2)}),
        (-w.T * matrix("A", D, D, "symmetric") * w, {w: 0}),
        (-((heads - a) ** 2), {heads: a}),
        (indicator(x > 5) * 100 - x**2, {x: 0}),
    ],
)
def test_a_stationary_point_is_not_enough(objective, values):
    assert not is_proved(objective, values)


@pytest.mark.slow
def test_no_proved_maximiser_is_refuted_by_evaluation():
    rng, proved = random.Random(1), 0
    for _ in range(80):
        v = rng.choice([x, a, s, theta])
        parts = [v, v**2, v**3, 1 / v, log(v), abs(v), exp(v), sqrt(v), abs(v - 1), (v - 1) ** 2]
        objective = rng.choice([-2, -1, 1]) * rng.choice(parts) - rng.choice(parts)
        values = {v: term(rng.choice([0, 0, 1, 1, 0.5, -1]))}
        if is_proved(objective, values):
            proved += 1
            assert verify(build_optimum("max", objective, values), prove=False).verdict != "refuted", (
                objective,
                values,
            )
    assert proved >= 3
