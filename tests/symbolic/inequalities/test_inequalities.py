import random

import pytest

from checker import (
    KL,
    Max,
    Min,
    Or,
    Outcomes,
    cos,
    d,
    definite,
    density,
    det,
    engine,
    entropy,
    exp,
    function,
    index,
    integral,
    log,
    nonnegative,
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
    term,
    tr,
    unit,
    vector,
    verify,
)
from checker.ir.build import symbol

x, y, z = map(real, "xyz")
a, b, c = map(positive, "abc")
s, t = nonnegative("s"), unit("t")
N, K = size("N"), size("K")
n, k = index("n", N), index("k", K)
u, v, w = reals("u", N), reals("v", N), positives("w", N)
p, q, g = simplex("p", K), simplex("q", K), positives("g", K)
joint = symbol("P", "positive", axes=(N, K), simplex=2)
f, h, increasing = function("f", "convex"), function("h"), function("r", "increasing")
rho, nu = density("rho"), density("nu")
E = Outcomes()
X, Y = E.variable("X"), E.variable("Y")
A, B = definite("A", N), definite("B", N)
e1, e2 = vector("e", N), vector("m", N)
information = entropy(k.sum(joint[n, k]), n) + entropy(n.sum(joint[n, k]), k) - entropy(joint[n, k], n, k)
rows, columns = KL(k.sum(joint[n, k]), simplex("o", N)[n], n), KL(n.sum(joint[n, k]), q[k], k)


def is_proved(claim, given=()):
    return all(symbolic.prove(part.claim) is not None for part in engine.reduce_claim(claim, given))


# A true inequality, a false one that is near it, and the premises of both.
PAIRS = {
    "square": (x**2 + y**2 >= 2 * x * y, x**2 + y**2 > 2 * x * y, []),
    "strict square": (x**2 + y**2 > 2 * x * y, x**2 + y**2 > 3 * x * y, [x.ne(y)]),
    "discriminant": (x**2 + x + 1 > 0, x**2 + 2 * x + 1 > 0, []),
    "three squares": (x**2 + y**2 + z**2 >= x * y + y * z + z * x, x**2 + y**2 + z**2 >= 2 * x * y + y * z, []),
    "variance of a bit": (t * (1 - t) <= 0.25, t * (1 - t) < 0.25, []),
    "reciprocal": (a + 1 / a >= 2, x + 1 / x >= 2, []),
    "posterior variance": (1 / (1 / a + N / b) < a, 1 / (1 / a + N / b) < a / 2, []),
    "two means": ((a + b) / 2 >= sqrt(a * b), (x + y) / 2 >= sqrt(x * y), []),
    "three means": (a**3 + b**3 + c**3 >= 3 * a * b * c, a**3 + b**3 + c**3 >= 4 * a * b * c, []),
    "roots": (sqrt(a + b) < sqrt(a) + sqrt(b), sqrt(a + s) < sqrt(a) + sqrt(s), []),
    "triangle": (abs(x + y) <= abs(x) + abs(y), abs(x + y) <= abs(x) + y, []),
    "max and min": (Max(x, y) >= (x + y) / 2, Min(x, y) >= (x + y) / 2, []),
    "monotone": (tanh(x) < tanh(y), cos(x) < cos(y), [x < y]),
    "monotone exp": (exp(-x) > exp(-y), exp(-x) > exp(y), [x < y]),
    "unknown monotone": (increasing(x) <= increasing(y), h(x) <= h(y), [x < y]),
    "log tangent": (log(a) <= a - 1, log(a) < a - 1, []),
    "log from below": (log(a) >= 1 - 1 / a, log(a) >= a - 1, []),
    "exp tangent": (exp(x) >= 1 + x, exp(x) > 1 + x, [x >= 0]),
    "strict exp tangent": (exp(x) > 1 + x, exp(x) > 1 + 2 * x, [x > 0]),
    "second order": (exp(s) >= 1 + s + s**2 / 2, exp(x) >= 1 + x + x**2 / 2, []),
    "derivative": (tanh(s) <= s, tanh(x) <= x, []),
    "log second order": (log(1 + s) >= s - s**2 / 2, log(1 + s) >= s - s**2 / 3, []),
    "softplus": (log(1 + exp(x)) > x, log(1 + exp(x)) > 2 * x, []),
    "sigmoid slope": (sigmoid(x) * (1 - sigmoid(x)) <= 0.25, sigmoid(x) * (1 - sigmoid(x)) <= 0.24, []),
    "binary entropy": (-t * log(t) - (1 - t) * log(1 - t) <= log(2), -t * log(t) - (1 - t) * log(1 - t) <= 0.69, []),
    "gaussian KL": (log(b / a) + (a + (x - y) ** 2) / b >= 1, log(b / a) + (a - (x - y) ** 2) / b >= 1, []),
    "matrix KL": (log(det(B) / det(A)) + tr(B.I * A) >= N, log(det(A) / det(B)) + tr(B.I * A) >= N, []),
    "Gibbs": (KL(p[k], q[k], k) >= 0, KL(p[k], g[k], k) >= 0, []),
    "Gibbs is weak": (entropy(p[k], k) <= -k.sum(p[k] * log(q[k])), KL(p[k], q[k], k) > 0, []),
    "Gibbs for densities": (KL(rho(x), nu(x), x) >= 0, KL(rho(x), 2 * nu(x), x) >= 0, []),
    "entropy": (entropy(p[k], k) <= log(K), entropy(p[k], k) < log(K), []),
    "information": (information >= 0, information > 0, []),
    "a quotient": (information / entropy(k.sum(joint[n, k]), n) >= 0, information / log(a) >= 0, []),
    "a margin": (k.sum(joint[n, k]) <= 1, k.sum(joint[n, 1]) <= 1, []),
    "two divergences": (rows + columns >= 0, rows - columns >= 0, []),
    "evidence bound": (
        log(k.sum(g[k])) >= k.sum(q[k] * log(g[k] / q[k])),
        log(k.sum(g[k])) <= k.sum(q[k] * log(g[k] / q[k])),
        [],
    ),
    "Jensen": (E(f(X)) >= f(E(X)), E(h(X)) >= h(E(X)), []),
    "Jensen for exp": (E(exp(X)) >= exp(E(X)), E(exp(X)) > exp(E(X)), []),
    "Jensen for logs": (n.sum(log(w[n])) / N <= log(n.sum(w[n]) / N), n.sum(log(w[n])) <= log(n.sum(w[n]) / N), []),
    "tangent line": (f(x) >= f(y) + (x - y) * d(f(y), y), f(x) >= f(y) + (x - y) * d(f(x), x), []),
    "chord": (
        t * f(x) + (1 - t) * f(y) >= f(t * x + (1 - t) * y),
        a * f(x) + (1 - a) * f(y) >= f(a * x + (1 - a) * y),
        [],
    ),
    "variance": (E(X**2) >= E(X) ** 2, E(X**2) >= 2 * E(X) ** 2, []),
    "Cauchy-Schwarz": (
        n.sum(u[n] * v[n]) ** 2 <= n.sum(u[n] ** 2) * n.sum(v[n] ** 2),
        n.sum(u[n] * v[n]) ** 2 < n.sum(u[n] ** 2) * n.sum(v[n] ** 2),
        [],
    ),
    "covariance": (E.cov(X, Y) ** 2 <= E.var(X) * E.var(Y), E.cov(X, Y) <= E.var(X) * E.var(Y), []),
    "correlation": (E.cov(X, Y) / sqrt(E.var(X) * E.var(Y)) <= 1, E.cov(X, Y) / sqrt(E.var(X) * E.var(Y)) >= 0, []),
    "inner product": ((e1.T * e2) ** 2 <= (e1.T * e1) * (e2.T * e2), e1.T * e2 <= (e1.T * e1) * (e2.T * e2), []),
    "termwise": (n.sum(u[n] ** 2) + N >= 2 * n.sum(u[n]), n.sum(u[n] ** 2) + 1 >= 2 * n.sum(u[n]), []),
    "under an integral": (
        integral(h(x) ** 2 + 1, x, 0, a) >= integral(2 * h(x), x, 0, a),
        integral(h(x) ** 2 + 1, x, 0, y) >= integral(2 * h(x), x, 0, y),
        [],
    ),
    "rounded": (pi.eq("3.14"), pi.eq("3.15"), []),
    "unequal": (exp(x).ne(x), exp(x).ne(x + 1), []),
    "either": (Or(x <= y, x**3 > y**3), Or(x < y, x > y), []),
}


@pytest.mark.parametrize("name", PAIRS)
def test_an_inequality_is_proved(name):
    assert is_proved(PAIRS[name][0], PAIRS[name][2])


@pytest.mark.slow
@pytest.mark.parametrize("name", PAIRS)
def test_near_miss_is_declined(name, disable_pruning):
    disable_pruning()
    assert not is_proved(*PAIRS[name][1:])


def generate_formula(rng, depth):
    if depth == 0:
        return rng.choice([x, x, y, a, s, t, N, term(1), term(2), n.sum(u[n]), n.sum(u[n] ** 2)])
    first, second = generate_formula(rng, depth - 1), generate_formula(rng, rng.randrange(depth))
    binary = [first + second, first - second, first * second, first / second, Max(first, second)]
    return rng.choice([*binary, first**2, first**3, exp(first), log(first), sqrt(first), abs(first), tanh(first)])


@pytest.mark.slow
def test_no_proved_inequality_is_refuted_by_evaluation():
    rng, proved_count = random.Random(1), 0
    for _ in range(80):
        left, right = generate_formula(rng, rng.choice([1, 2])), generate_formula(rng, rng.choice([0, 1]))
        claim, given = rng.choice([left > right, left >= right]), rng.choice([[], [x < y], [x * a >= 1], [s < t]])
        if is_proved(claim, given):
            proved_count += 1
            assert verify(claim, given, prove=False).verdict != "refuted", (claim, given)
    assert proved_count >= 5
