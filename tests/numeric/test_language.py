"""What only the script language can say: expectations, declared classes of functions, simplexes and optima."""

import pytest

from checker import (
    KL,
    Dirichlet,
    Eq,
    Joint,
    Max,
    Normal,
    StudentT,
    Wishart,
    block,
    d,
    definite,
    density,
    det,
    digamma,
    each,
    exp,
    frac,
    function,
    index,
    indicator,
    integral,
    is_definite,
    is_semidefinite,
    log,
    matrix,
    normal_cdf,
    one_hot,
    oo,
    orthogonal,
    outcome,
    pi,
    positive,
    positives,
    real,
    reals,
    simplex,
    sin,
    size,
    sqrt,
    tr,
    unit,
    vector,
)  # fmt: skip
from checker.language.statements import build_comparison, build_optimum

D, K, N = size("D"), size("K"), size("N")
k, n, j = index("k", K), index("n", N), index("j", D)
s, t, a, p = real("s"), real("t"), positive("a"), unit("p")
x, mu, w = vector("x", D), vector("mu", D), vector("w", D)
S, P, L = definite("S", D), definite("P", D), definite("L", D)
A, B = matrix("A", D, D), matrix("B", D, K)
C, O = definite("C", K), orthogonal("O", D)
theta, alpha, z, data = simplex("theta", K), positives("alpha", K), one_hot("z", K), reals("data", N)
convex, rising = function("g", "convex"), function("h", "increasing")
q, q_given, q_half = density("q"), density("r", conditions=1), density("e", 0, oo)
gauss = Normal(mu, S).of(x)
dirichlet = Dirichlet(alpha).of(theta)
wishart = Wishart(S, D + a).of(L)
total_alpha = k.sum(alpha[k])
quadratic = 1 + (x - mu).T * S.I * (x - mu)

# Each claim, a near miss of it, and their premises.
PAIRS = {
    "quadratic form": (gauss(x.T * A * x).eq(tr(A * S) + mu.T * A * mu), gauss(x.T * A * x).eq(tr(A * S))),
    "generating function": (
        gauss(sin(w.T * x / 9)).eq(sin(w.T * mu / 9) * exp(-w.T * S * w / 162)),
        gauss(sin(w.T * x / 9)).eq(sin(w.T * mu / 9)),
    ),
    "half space": (
        Normal(s, a).of(t)(indicator(t > 0)).eq(normal_cdf(s / sqrt(a))),
        Normal(s, a).of(t)(indicator(t > 0)).eq(normal_cdf(s / a)),
    ),
    "by the covariance": (d(gauss(x.T * P * x), S).eq(P), d(gauss(x.T * P * x), S).eq(2 * P)),
    "gaussian entropy": (
        integral(Normal(mu, S).density(x) * log(Normal(mu, S).density(x)), x).eq(-log(det(2 * pi * S)) / 2 - D / 2),
        integral(Normal(mu, S).density(x) * log(Normal(mu, S).density(x)), x).eq(-log(det(2 * pi * S)) / 2 - 1),
    ),
    "elliptical": (
        integral(x * quadratic ** (-D - 1), x).eq(mu * integral(quadratic ** (-D - 1), x)),
        integral(x * quadratic ** (-D - 1), x).eq(mu * integral(quadratic ** (-D - 2), x)),
    ),
    "student variance": (
        integral(t**2 * StudentT(0, 1, a + 2).density(t), t).eq((a + 2) / a),
        integral(t**2 * StudentT(0, 1, a).density(t), t).eq(a / (a - 2)),
    ),
    "dirichlet moment": (
        dirichlet(theta[k] ** 2).eq(alpha[k] * (alpha[k] + 1) / (total_alpha * (total_alpha + 1))),
        dirichlet(theta[k] ** 2).eq((alpha[k] / total_alpha) ** 2),
    ),
    "dirichlet logarithm": (
        dirichlet(log(theta[k])).eq(digamma(alpha[k]) - digamma(total_alpha)),
        dirichlet(log(theta[k])).eq(log(alpha[k] / total_alpha)),
    ),
    "wishart mean": (wishart(L).eq((D + a) * S), wishart(L).eq(a * S)),
    "wishart determinant": (
        wishart(log(det(L))).eq(j.sum(digamma((D + a + 1 - j) / 2)) + log(det(2 * S))),
        wishart(log(det(L))).eq(j.sum(digamma((D + a - j) / 2)) + log(det(2 * S))),
    ),
    "one-hot": (
        k.product(alpha[k] ** z[k]).eq(k.sum(alpha[k] * z[k])),
        k.product(alpha[k] ** theta[k]).eq(k.sum(alpha[k] * theta[k])),
    ),
    "jensen": (
        convex(p * s + (1 - p) * t) <= p * convex(s) + (1 - p) * convex(t),
        rising(p * s + (1 - p) * t) <= p * rising(s) + (1 - p) * rising(t),
    ),
    "rising": (rising(s + a) > rising(s), convex(s + a) > convex(s)),
    "density": (integral(q(t), t).eq(1), integral(t * q(t), t).eq(0)),
    "conditional density": (integral(q_given(t, s), t).eq(1), integral(q_given(s, t), t, 0, 1).eq(1)),
    "support": (integral(q_half(t), t, -1, oo).eq(1), integral(q_half(t), t, 1, oo).eq(1)),
    "density of a vector": (integral(q(x), x).eq(1), integral(x.T * x * q(x), x).eq(D)),
    "schur complement": (
        is_definite(C - B.T * S.I * B),
        is_definite(C - 2 * B.T * S.I * B),
        is_definite(block([[S, B], [B.T, C]])),
    ),
    "gram matrix": (is_semidefinite(B * B.T), is_definite(B * B.T)),
    "orthogonal": (tr(O * A * O.T).eq(tr(A)), tr(O * A * O).eq(tr(A))),
    "orthogonal vectors": (
        ((x + w).T * (x + w)).eq(1 + w.T * w),
        ((x + w).T * (x + w)).eq(2),
        Eq(x.T * x, 1),
        Eq(x.T * w, 0),
    ),
    "members by a premise": (n.sum(data[n]) >= N, n.sum(data[n]) >= N + 1, n.all(data[n] >= 1)),
    "members by a formula": (
        n.sum(data[n]).eq(s * N * (N + 1) / 2),
        n.sum(data[n]).eq(s * N),
        n.all(Eq(data[n], s * n)),
    ),
    "mean": (
        build_optimum("min", n.sum((data[n] - s) ** 2), {s: n.sum(data[n]) / N}),
        build_optimum("min", n.sum((data[n] - s) ** 2), {s: n.sum(data[n]) / N + frac(1, 10**9)}),
    ),
    "a local maximum only": (
        build_optimum("max", Max(1 - s**2, frac(1, 2) - (s - 40) ** 2), {s: 0}),
        build_optimum("max", Max(1 - s**2, 2 - (s - 40) ** 2), {s: 0}),
    ),
    "weights": (
        build_optimum("max", k.sum(alpha[k] * log(theta[k])), {theta: each(k, alpha[k] / total_alpha)}),
        build_optimum("max", k.sum(alpha[k] * log(theta[k])), {theta: each(k, (alpha[k] + 1) / (total_alpha + K))}),
    ),
    "weights that do not sum to 1": (
        build_optimum("max", -k.sum(theta[k] ** 2), {theta: each(k, 1 / K)}),
        build_optimum("max", -k.sum(theta[k] ** 2), {theta: each(k, 1 / (K + 1))}),
    ),
    "covariance": (
        build_optimum("max", -log(det(P)) - tr(P.I * S), {P: S}),
        build_optimum("max", -log(det(P)) - tr(P.I * S), {P: S.I}),
    ),
    "on a sphere": (
        build_optimum("max", w.T * x, {x: w / sqrt(w.T * w)}),
        build_optimum("max", w.T * S * x, {x: w / sqrt(w.T * w)}),
        Eq(x.T * x, 1),
    ),
    "on a boundary": (build_optimum("min", (s + a) ** 2, {s: 0}), build_optimum("min", (s + a) ** 2, {s: -a}), s >= 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAIRS)
def test_a_claim_holds_and_its_near_miss_does_not(verify_numerically, name):
    claim, miss, *given = PAIRS[name]
    result = verify_numerically(claim, *given)
    assert result.verdict == "numeric", result
    assert verify_numerically(miss, *given).verdict == "refuted"


def test_tables_far_from_independence_are_tried(verify_numerically):
    first, second = outcome("x"), outcome("y")
    joint, factored = Joint(first, second), Joint(first, second, parents={}, name="q")
    information = KL(joint(first, second), joint(first) * joint(second), first, second)
    assert (
        verify_numerically(KL(joint(first, second), factored(first, second), first, second) >= information**2).verdict
        == "refuted"
    )


def test_an_index_that_fits_only_size_1_does_not_pass(verify_numerically):
    assert "past its range" in verify_numerically(j.sum(x[j]).eq(j.sum(x[1, j]))).reason


def test_a_sum_past_the_end_of_its_family_is_refuted(verify_numerically):
    assert verify_numerically(n.sum(data[n], 1, N + 1).eq(n.sum(data[n]))).verdict == "refuted"


def test_a_counterexample_names_the_function(verify_numerically):
    assert "h(t)" in dict(verify_numerically(rising(s + t).eq(rising(s) + rising(t))).counterexample.point)


def test_step_limit_gives_a_reason(verify_numerically):
    assert "too many steps" in verify_numerically(integral(q_half(t), t, 0, oo).eq(1), steps=500).reason


def test_failure_between_two_breakpoints_is_refuted(verify_numerically):
    claim = build_comparison("proportional", indicator(a >= 100) / a**2, indicator(a >= 99) / a**2, a)
    assert verify_numerically(claim).verdict == "refuted"


@pytest.mark.slow
def test_a_claim_that_converges_only_for_equal_functions_does_not_pass(verify_numerically):
    assert verify_numerically(integral(log(q(t) / density("other")(t)), t) >= 0).verdict == "undecided"
