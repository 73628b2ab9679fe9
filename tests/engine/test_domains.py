"""Claims in which a side, a witness, an optimum or a posterior is undefined at some allowed points."""

import pytest

from checker import (
    Bernoulli,
    Beta,
    Exponential,
    Gamma,
    Max,
    Normal,
    Pareto,
    Uniform,
    binomial,
    bits,
    cases,
    cos,
    count,
    definite,
    det,
    each,
    exp,
    factorial,
    function,
    half,
    identity,
    index,
    indicator,
    integral,
    log,
    matrix,
    positive,
    positives,
    real,
    reals,
    simplex,
    sin,
    size,
    sqrt,
    tan,
    tr,
    unit,
    vector,
    verify,
)
from checker.engine import verify_on_common_domain
from tests.soundness.composite_laws import claim

x, y, t, a, b, theta = real("x"), real("y"), real("t"), positive("a"), positive("b"), unit("theta")
N, D, m, j, f = size("N"), size("D"), count("m"), count("j"), function("f")
n, data, samples, flips = index("n", N), reals("u", N), positives("s", N), bits("o", N)
X, A, P, v, w = matrix("X", N, D), matrix("A", D, D), definite("P", D), vector("v", D), vector("w", D)
weights, mean = simplex("pi", N), n.sum(data[n]) / N
slow = pytest.mark.slow

MISSING_PREMISES = {
    "roots": (claim.equal(sqrt(x * y), sqrt(x) * sqrt(y)), ("x >= 0", "y >= 0")),
    "distant-region": (claim.equal(exp(log(x + 1000)), x + 1000), ("x + 1000 > 0",)),
    "family": (claim.equal(log(n.product(data[n])), n.sum(log(data[n]))), ("u[n] > 0 for all n = 1..N",)),
    "inequality": (claim.holds(log(x) <= x - 1), ("x > 0",)),
    "derivative": (claim.gradient(log(det(A)), A, A.I.T), ("det(A) > 0",)),
    "function": (claim.equal(log(f(x) ** 2), 2 * log(f(x))), ("f(x) > 0",)),
    "sizes": (claim.equal(tr(X * (X.T * X).I * X.T), D), ("X^T*X is invertible",)),
    "flat-denominator": (claim.equal(Max(x, 0) / Max(x, 0), 1), ("max(x, 0) != 0",)),
    "factorial": (claim.equal(binomial(m, j), factorial(m) / factorial(j) / factorial(m - j)), ("m - j >= 0",)),
    "integrand": (claim.equal(integral(exp(log(x - t)), t, 0, 1), x - half), ("x - t > 0",)),
    "limit": (claim.limit(sqrt(x) ** 2 + t, t, 0, x), ("x >= 0",)),
    "proportional": (claim.proportional(sqrt(x) ** 2 * a, x, of=x), ("x >= 0",)),
    "offset": (claim.up_to_constant(log(a * x**2), 2 * log(x), of=x), ("x > 0",)),
    "equivalent": (claim.equivalent(sqrt(x) < 2 * sqrt(x), x.ne(0)), ("x >= 0",)),
    "same-optimum": (claim.same_optimum(x, log(x), of=x), ("x > 0",)),
    "witness": (claim.exists((x**2).eq(y), {x: sqrt(y)}), ("y >= 0",)),
    "witness-pole": (claim.exists((A * w).eq(v), {w: A.I * v}), ("A is invertible",)),
    "witness-tangent": (claim.exists((x * cos(y)).eq(sin(y)), {x: tan(y)}), ("cos(y) != 0",)),
    "stationary": (claim.stationary(x**3 / 3 - y * x, {x: sqrt(y)}), ("y >= 0",)),
    "optimum": (claim.minimum((x**2 - y) ** 2, {x: sqrt(y)}), ("y >= 0",)),
}
REFUTED = {
    "vertex": claim.maximum(n.sum(samples[n] * log(weights[n])), {weights: each(n, indicator(n.eq(1)))}),
    "entropy": claim.maximum(-n.sum(weights[n] * log(weights[n])), {weights: each(n, indicator(n.eq(1)))}),
    "first-flip": claim.maximum(n.sum(log(Bernoulli(theta)(flips[n]))), {theta: flips[1]}),
    "uniform": claim.maximum(n.sum(log(Uniform(0, a)(samples[n]))), {a: n.min(samples[n])}),
    "unbounded": claim.maximum(-log(a), {a: 0}),
    "undefined": claim.maximum(sin(x) / x, {x: 0}),
    "integer-constraint": claim.maximum(m, {m: N}, given=[m < N]),
    "real-constraint": claim.maximum(x, {x: y}, given=[x < y]),
    "entry-constraint": claim.minimum(w[1] ** 2, {w[1]: 0}, given=[w[1] > 0]),
    "family-constraint": claim.minimum(n.sum(data[n] ** 2), {data: each(n, 0)}, given=[n.all(data[n] > 0)]),
    "truncated-posterior": claim.posterior(Normal(a, 1)(t) * Exponential(b)(a), Normal(t - b, 1), of=a),
    "premise-on-posterior": claim.posterior(Normal(x, 1)(t), Normal(t, 1), of=x, given=[x > 0]),
    "discrete-posterior": claim.posterior(exp(-m), Exponential(1), of=m),
}
CONFIRMED = {
    "undefined-together": claim.equal(log(x**3), 3 * log(x)),
    "pole": claim.equal((x**2 - 1) / (x - 1), x + 1),
    "integer-pole": claim.equal(factorial(N) / factorial(N - 2), N * (N - 1)),
    "singular-matrix": claim.equal(A.I * A, identity(D)),
    "ridge": claim.equal((X.T * X + a * identity(D)).I * X.T, X.T * (X * X.T + a * identity(N)).I),
    "branch": claim.equal(cases((sqrt(x) ** 2, x > 0), (x, True)), x),
    "solution-with-pole": claim.solves((x * y).eq(t), {x: t / y}),
    "witness": claim.exists((P * w).eq(v), {w: P.I * v}),
    "boundary": claim.maximum(theta**N, {theta: 1}),
    "moving-support": claim.posterior(Uniform(0, a)(b) * Pareto(2, 1)(a), Pareto(3, Max(b, 1)), of=a),
    "zero-outside-support": claim.posterior(x**2 * Uniform(0, 1)(x), Beta(3, 1), of=x),
}


@pytest.mark.parametrize("prove", [True, pytest.param(False, marks=slow)])
@pytest.mark.parametrize("name", MISSING_PREMISES)
def test_undefined_region_names_the_missing_premise(name, prove):
    (statement, given), domain = MISSING_PREMISES[name]
    result = verify(statement, given, prove=prove)
    assert (result.verdict, result.domain) == ("undecided", domain)
    assert result.reason.endswith(f"add the premise {' and '.join(domain)}")


@pytest.mark.parametrize("name", REFUTED)
def test_infeasible_optimum_or_wrong_support_is_refuted(name):
    assert verify(*REFUTED[name]).verdict == "refuted"


@pytest.mark.parametrize("name", CONFIRMED)
def test_exceptional_points_need_no_premise(name):
    assert verify(*CONFIRMED[name]).verdict.holds


@slow
def test_degenerate_data_are_excluded_and_shown():
    variance = n.sum((data[n] - mean) ** 2) / N
    result = verify(*claim.maximum(n.sum(log(Normal(x, a)(data[n]))), {x: mean, a: variance}))
    assert result.verdict == "proved"
    assert result.domain == (f"{variance} > 0",)


@slow
def test_optimum_may_not_exclude_a_region_or_all_but_one_size():
    assert verify(*claim.maximum(log(Gamma(b, 1)(a)), {a: Max(b - 1, 0)})).verdict == "undecided"
    assert verify(*claim.maximum(log(Normal(0, P)(v)), {P: v * v.T})).domain == ("D = 1",)


def test_common_domain_mode_needs_no_premise():
    assert verify_on_common_domain(log(x * y).eq(log(x) + log(y))).verdict == "proved"


@slow
def test_default_terminal_output_and_junit_show_the_domain(project):
    project.write(
        "cube.py", 'from checker import *\nx = real("x")\nex = Derivation("1")\nex.equal(log(x**3), 3 * log(x))\n'
    )
    assert "only where x^3 > 0 and x > 0" in project.check("cube.py").stdout
    assert "<system-out>only where x^3 &gt; 0 and x &gt; 0" in project.check("cube.py", "--junit", "-").stdout
