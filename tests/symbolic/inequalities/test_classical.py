"""Each rule proves a textbook inequality, and declines a near miss even when no sample point prunes the search."""

import pytest

from checker import (
    KL,
    Outcomes,
    cosh,
    definite,
    density,
    e,
    engine,
    entropy,
    exp,
    frac,
    function,
    index,
    integral,
    log,
    matrix,
    nonnegative,
    norm,
    norm_1,
    norm_squared,
    oo,
    pi,
    positive,
    positives,
    real,
    reals,
    sigmoid,
    simplex,
    size,
    sqrt,
    symbolic,
    tanh,
    tr,
    unit,
    vector,
)
from checker.symbolic.core.context import Context
from checker.symbolic.inequalities import pruning

x, y, f0, f1, f_min = map(real, ("x", "y", "f0", "f1", "f_min"))
a, b, c, L, mu, eta = map(positive, ("a", "b", "c", "L", "mu", "eta"))
s, t = nonnegative("s"), unit("t")
N, K, D = size("N"), size("K"), size("D")
n, m, k, j = index("n", N), index("m", N), index("k", K), index("j", K)
u, v, w, z = reals("u", N), reals("v", N), positives("w", N), positives("z", N)
p, q, r, r2 = simplex("p", K), simplex("q", K), reals("r", K), reals("r2", K)
g, h, point = vector("g", D), vector("h", D), vector("point", D)
A, M, W = definite("A", D), matrix("M", N, D), matrix("W", N, D)
transitions, rewards = simplex("P", N, K, N), reals("R", N, K)
rho, nu, phi = density("rho"), density("nu"), function("phi")
errors = positives("errors", N + 1)
E = Outcomes()
X = E.variable("X")
divergence, distance = KL(p[k], q[k], k), k.sum(abs(p[k] - q[k]))
centred_mgf = k.sum(p[k] * exp(a * (r[k] - j.sum(p[j] * r[j]))))
smoothness = f1 <= f0 - eta * norm_squared(g) + L * eta**2 / 2 * norm_squared(g)
progress = (norm_squared(point) - norm_squared(point - eta * g)) / (2 * eta)
adagrad_sum = n.sum(w[n] / sqrt(m.sum(w[m], 1, n)))


def apply_bellman(values):
    return k.max(rewards[n, k] + t * m.sum(transitions[n, k, m] * values[m]))


def build_log_sum_exp(values):
    return log(k.sum(exp(values[k])))


def upper(subject, bound, near_miss, *given):
    return subject <= bound, subject <= near_miss, given


def lower(subject, bound, near_miss, *given):
    return subject >= bound, subject >= near_miss, given


CASES = {
    "squares of vectors": upper(
        norm_squared(g + h), 2 * norm_squared(g) + 2 * norm_squared(h), 2 * norm_squared(g) + norm_squared(h)
    ),
    "weights that may vanish": upper(
        norm_squared(s * g + h),
        (s + 1) * (s * norm_squared(g) + norm_squared(h)),
        s * (s * norm_squared(g) + 2 * norm_squared(h)),
    ),
    "dual norms": upper(2 * g.T * h, g.T * A * g + h.T * A.I * h, g.T * A * g + h.T * A * h),
    "Frobenius": upper(2 * tr(M.T * W), tr(M.T * M) + tr(W.T * W), tr(M.T * M) + tr(W.T * W) / 2),
    "descent step": upper(f1 - f_min, progress, progress / 2, smoothness, f0 - f_min <= g.T * point, eta <= 1 / L),
    "Polyak-Lojasiewicz": upper(
        f0, norm_squared(g) / (2 * mu), norm_squared(g) / (3 * mu), f0 <= g.T * h - mu / 2 * norm_squared(h)
    ),
    "projection": lower(norm_squared(h), norm_squared(g), 2 * norm_squared(g), (h - g).T * g >= 0),
    "bounded norms": upper(g.T * h, a * b, a * b / 2, norm(g) <= a, norm(h) <= b),
    "triangle for norms": upper(norm(g - point), norm(g - h) + norm(h - point), norm(g - h) + norm(h + point)),
    "Euclidean and absolute norms": upper(norm(g), norm_1(g), norm_1(g) / 2),
    "discounted return": upper(abs(n.sum(t ** (n - 1) * u[n])), c / (1 - t), c * t / (1 - t), n.all(abs(u[n]) <= c)),
    "Hoelder": upper(
        n.sum(w[n] ** t * z[n] ** (1 - t)),
        n.sum(w[n]) ** t * n.sum(z[n]) ** (1 - t),
        n.sum(w[n]) ** t * n.sum(z[n]) ** t,
    ),
    "Young": upper(L * mu, L**a / a + mu**b / b, L**a / b + mu**b / a, (1 / a + 1 / b).eq(1)),
    "means": lower(n.sum(w[n]) / N, n.product(w[n]) ** (1 / N), n.product(w[n])),
    "Jensen for softplus": lower(E(log(1 + exp(X))), log(1 + exp(E(X))), log(1 + exp(2 * E(X)))),
    "Jensen needs convexity": (E(log(sigmoid(X))) <= log(sigmoid(E(X))), E(sigmoid(X)) <= sigmoid(E(X)), ()),
    "Donsker-Varadhan": upper(
        integral(nu(x) * phi(x), x) - KL(nu(x), rho(x), x),
        log(integral(rho(x) * exp(phi(x)), x)),
        log(integral(rho(x) * exp(phi(x) / 2), x)),
    ),
    "Chebyshev": upper(E.P(abs(X - E(X)) >= a), E.var(X) / a**2, E.var(X) / a),
    "Hellinger": lower(divergence, k.sum((sqrt(p[k]) - sqrt(q[k])) ** 2), 3 * k.sum((sqrt(p[k]) - sqrt(q[k])) ** 2)),
    "strict Gibbs": (divergence > 0, divergence > frac(1, 1000), (p[j].ne(q[j]),)),
    "equality in Gibbs": (p[j].eq(q[j]), p[j].eq(1 / K), (divergence.eq(0),)),
    "Pinsker": lower(divergence, distance**2 / 2, distance**2),
    "Hoeffding": upper(
        log(centred_mgf), a**2 * (y - x) ** 2 / 8, a**2 * (y - x) ** 2 / 9, k.all(r[k] >= x), k.all(r[k] <= y)
    ),
    "Hoeffding for a bit": upper(log(1 - t + t * exp(x)) - t * x, x**2 / 8, x**2 / 9),
    "Gaussian entropy": upper(
        entropy(rho(x), x), log(2 * pi * e * a) / 2, log(2 * pi * a) / 2, integral(x**2 * rho(x), x).eq(a)
    ),
    "logarithms": upper(cosh(x), exp(x**2 / 2), exp(x**2 / 3)),
    "subdivision": upper(exp(x), 1 + x + x**2, 1 + x + 2 * x**2 / 3, x <= 1),
    "stationary point": lower(a * log(a), -1 / e, -frac(1, 3)),
    "polynomial": lower(x**6 - x**5 + x**4 - x**3 + x**2 - x + 1, frac(1, 2), frac(2, 3)),
    "Jeffreys": lower(divergence + KL(q[k], p[k], k), distance**2, 2 * distance**2),
    "chi-squared": upper(distance**2, k.sum((p[k] - q[k]) ** 2 / q[k]), k.sum((p[k] - q[k]) ** 2)),
    "Bhattacharyya": upper(-log(k.sum(sqrt(p[k] * q[k]))), divergence / 2, divergence / 4),
    "range": upper(k.max(r[k]) - k.min(r[k]), 2 * k.max(abs(r[k])), k.max(abs(r[k]))),
    "Nesbitt": lower(a / (b + c) + b / (a + c) + c / (a + b), frac(3, 2), frac(151, 100)),
    "quartic": lower(x**4 + y**4 + 2, 4 * x * y, 4 * x * y + frac(1, 100)),
    "dual Cauchy-Schwarz": upper((g.T * h) ** 2, (g.T * A * g) * (h.T * A.I * h), (g.T * A * g) * (h.T * A * h)),
    "common vector": upper(abs(g.T * h - point.T * h), c * norm(g - point), c * norm(g + point), norm(h) <= c),
    "mean value theorem": upper(abs(tanh(x) - tanh(y)), abs(x - y), abs(x - y) / 2),
    "chord": upper(E.var(E.variable(unit("U"))), frac(1, 4), frac(1, 5)),
    "convex log-sum-exp": upper(
        log(k.sum(exp(t * r[k] + (1 - t) * r2[k]))),
        t * build_log_sum_exp(r) + (1 - t) * build_log_sum_exp(r2),
        (1 - t) * build_log_sum_exp(r) + t * build_log_sum_exp(r2),
    ),
    "product as a variable": upper(exp(-a * s), 1 - a * s + (a * s) ** 2 / 2, 1 - a * s + (a * s) ** 2 / 3),
    "telescoping": upper(n.min(u[n]), errors[1] / N, errors[1] / (N + 1), n.all(u[n] <= errors[n] - errors[n + 1])),
    "sum of maxima": upper(k.max(r[k] + r2[k]), k.max(r[k]) + k.max(r2[k]), k.max(r[k]) + k.min(r2[k])),
    "minimax": (
        n.max(k.min(rewards[n, k])) <= k.min(n.max(rewards[n, k])),
        n.max(k.min(rewards[n, k])) >= k.min(n.max(rewards[n, k])),
        (),
    ),
    "log-sum-exp": upper(
        abs(build_log_sum_exp(r) - build_log_sum_exp(r2)), k.max(abs(r[k] - r2[k])), k.min(abs(r[k] - r2[k]))
    ),
    "Bellman": upper(
        n.max(abs(apply_bellman(u) - apply_bellman(v))), t * n.max(abs(u[n] - v[n])), t**2 * n.max(abs(u[n] - v[n]))
    ),
    "sum below an integral": upper(n.sum(1 / sqrt(n)), 2 * sqrt(N) - 1, 2 * sqrt(N) - frac(11, 10)),
    "sum above an integral": lower(n.sum(1 / n), log(N + 1), log(N + 2)),
    "series": upper(n.sum(1 / n**3, 2, oo), frac(1, 4), frac(1, 5)),
    "AdaGrad": upper(adagrad_sum, 2 * sqrt(n.sum(w[n])), 3 * sqrt(n.sum(w[n])) / 2),
}


def is_proved(statement, given):
    return all(symbolic.prove(obligation.claim) for obligation in engine.build_obligations(statement, given))


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_inequality_is_proved_and_near_miss_is_declined(name, disable_pruning):
    valid, near_miss, given = CASES[name]
    assert is_proved(valid, given)
    disable_pruning()
    assert not is_proved(near_miss, given)


def test_pruning_uses_only_points_that_satisfy_the_premises():
    (obligation,) = engine.build_obligations(x - y >= 0, [x >= y + a])
    difference = obligation.claim.statement.args[0]
    assert pruning.is_falsified(difference, Context())
    assert not pruning.is_falsified(difference, Context(obligation.claim.given))


def test_proof_names_the_multiplier_of_each_premise():
    (obligation,) = engine.build_obligations(norm_squared(h) >= norm_squared(g), [(h - g).T * g >= 0])
    assert any(step.endswith("with the multiplier 2") for step in symbolic.prove(obligation.claim).steps)
