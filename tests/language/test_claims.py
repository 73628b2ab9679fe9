"""Each kind of claim holds as stated, and is refuted with a near miss."""

import pytest

import checker
from checker import (
    KL,
    Beta,
    ClaimError,
    Derivation,
    Gamma,
    Joint,
    Normal,
    Outcomes,
    Uniform,
    at_most,
    block,
    ceiling,
    d,
    definite,
    each,
    exp,
    frac,
    identity,
    index,
    indicator,
    labels,
    log,
    matrix,
    oo,
    outcome,
    plus_constant,
    positive,
    positives,
    propto,
    real,
    reals,
    simplex,
    size,
    sqrt,
    unit,
    vector,
)  # fmt: skip
from checker.audit.gate import get_outcome as outcome_of

N, K = size("N"), size("K")
n, k = index("n", N), index("k", K)
x, y, a, b, t = real("x"), real("y"), positive("a"), positive("b"), unit("t")
data, weights, seen = reals("z", N), simplex("pi", K), positives("c", K)
X, w, S = matrix("X", N, K), vector("w", K), definite("S", K)
u, v, s = outcome("u"), outcome("v"), outcome("s")
markov = Joint(u, v, s, parents={v: [u], s: [v]})
E = Outcomes()
Z, label = E.variable(vector("Z", K)), E.variable(labels("l", N, of=K))

# Each is true for c = 1 and false for c = 2.
CLAIMS = {
    "equal": lambda ex, c: ex.equal(n.sum(data[n] + 1), n.sum(data[n]) + c * N),
    "inequality": lambda ex, c: ex.holds(exp(x) >= 1 + c * x),
    "proportional": lambda ex, c: ex.proportional(Normal(y, a)(x), exp(-(x**2) / (2 * a) + c * x * y / a), of=x),
    "support": lambda ex, c: ex.proportional(Uniform(0, a)(x), indicator((x >= 0) & (x <= c * a)), of=x),
    "vector-proportional": lambda ex, c: ex.proportional(d(w.T * S * w, w), S**c * w, of=w),
    "one-member": lambda ex, c: ex.up_to_constant(n.sum(data[n] ** 2), c * data[1] ** 2, of=data[1]),
    "constant": lambda ex, c: ex.up_to_constant(log(Gamma(a, b)(t)), (a - c) * log(t) - b * t, of=t),
    "normalised": lambda ex, c: ex.normalised(a * t ** (a - c), of=t, given=[a > 1]),
    "posterior": lambda ex, c: ex.posterior(Beta(a, b)(t) * t, Beta(a + c, b), of=t),
    "hessian": lambda ex, c: ex.hessian((X * w).T * (X * w) / 2, w, c * X.T * X),
    "maximum": lambda ex, c: ex.maximum(-n.sum((data[n] - x) ** 2), {x: n.sum(data[n]) / (N + c - 1)}),
    "constrained": lambda ex, c: ex.maximum(
        k.sum(seen[k] * log(weights[k])), {weights: each(k, seen[k] ** c / k.sum(seen[k] ** c))}
    ),
    "boundary": lambda ex, c: ex.minimum(x**2, {x: c * a}, given=[x >= a]),
    "same-optimum": lambda ex, c: ex.same_optimum(t * (1 - t), log(t) + c * log(1 - t), solution={t: frac(1, 2)}),
    "solves": lambda ex, c: ex.solves((x**2).eq(a), {x: -sqrt(c * a)}),
    "stationary": lambda ex, c: ex.stationary(a * log(b) - b, {b: c * a}),
    "equivalent": lambda ex, c: ex.equivalent(log(a) > 0, a > c),
    "exists": lambda ex, c: ex.exists((b**2).eq(a), {b: (3 - 2 * c) * sqrt(a)}),
    "limit": lambda ex, c: ex.limit((1 + x / a) ** a, a, oo, exp(c * x)),
    "definite": lambda ex, c: ex.definite(S + (3 - 2 * c) * identity(K)),
    "explicit": lambda ex, c: ex.definite(block([[2, c], [c, 1]])),
    "rounded": lambda ex, c: ex.equal(sqrt(2), "1.414" if c == 1 else "1.415"),
    "independent": lambda ex, c: ex.independent(markov, u, s | v) if c == 1 else ex.independent(markov, u, s),
    "entropy": lambda ex, c: ex.equal(markov.H(u, v), markov.H(u) + c * markov.H(v | u)),
    "information": lambda ex, c: ex.equal(c * markov.I(u, v), KL(markov(u, v), markov(u) * markov(v), u, v)),
    "covariance": lambda ex, c: ex.equal(E.var(Z), E(Z * Z.T) - c * E(Z) * E(Z).T),
    "labels": lambda ex, c: ex.equal(k.sum(E.P(label[n].eq(k))), c),
    "conditional": lambda ex, c: ex.equal(Gamma(1, b).of(a)(a | (a > t)), t + c / b),
}


def collect_outcomes(state, *arguments):
    ex = Derivation("1")
    state(ex, *arguments)
    return [outcome_of(claim) for claim in ex.check().claims]


@pytest.mark.slow
@pytest.mark.parametrize("kind", CLAIMS)
def test_it_holds_and_its_near_miss_is_refuted(kind):
    assert collect_outcomes(CLAIMS[kind], 1) in (["proved"], ["numeric"])
    assert collect_outcomes(CLAIMS[kind], 2) == ["refuted"]


def test_each_step_of_a_chain_is_verified_separately():
    def state(ex):
        ex.chain((x + 1) ** 2, x**2 + 2 * x, x * (x + 2), plus_constant((x + 1) ** 2, of=x), at_most((x + 1) ** 2 + a))

    assert collect_outcomes(state) == ["refuted", "proved", "proved", "proved"]


def test_zero_is_not_proportional_to_everything():
    assert collect_outcomes(lambda ex: ex.chain(x - x, propto(x, of=x))) == ["refuted"]


def test_objectives_that_rank_points_differently_are_not_refuted():
    assert (
        collect_outcomes(lambda ex: ex.same_optimum(-(x**2), 3 * x**2 + a, of=x, senses=("max", "min")))[0] == "proved"
    )
    assert collect_outcomes(lambda ex: ex.same_optimum(-(x**2), -(x**2) * (2 + x / (1 + abs(x))), of=x)) == [
        "undecided"
    ]


@pytest.mark.parametrize(
    ("state", "expected_message"),
    [
        (lambda ex: ex.holds(x == y), "=="),
        (lambda ex: ex.given(x == y), "=="),
        (lambda ex: ex.holds(x + y), "not a claim"),
        (lambda ex: ex.equal(X * w, w), "N by 1"),
        (lambda ex: ex.equal(x, x, premise=[a > 1]), "no option"),
        (lambda ex: ex.proportional(x, a * x, of=y), "Neither side"),
        (lambda ex: ex.maximum(-(x**2), {y: 0}), "does not depend"),
        (lambda ex: ex.maximum(weights[1], {weights: 1}), "each"),
        (lambda ex: ex.chain(x), "at least"),
        (lambda ex: markov(x), "not a variable"),
        (lambda ex: Normal(0), "mean, variance"),
        (lambda ex: matrix("M", N, K, "symmetric"), "square"),
    ],
)
def test_invalid_claim_raises_an_actionable_error(state, expected_message):
    with pytest.raises(ClaimError, match=expected_message):
        state(Derivation("1"))


def test_an_objective_with_steps_has_optimisers_of_its_own():
    assert collect_outcomes(lambda ex: ex.same_optimum(-(x**2), ceiling(-(x**2)), of=x)) == ["undecided"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("sigmoid", "takes 1 argument, but got 3"), ("tr", "takes 1 argument, but got 3"), ("kron", "takes 2 arguments")],
)
def test_wrong_argument_count_names_the_function(name, expected):
    with pytest.raises(checker.ClaimError, match=f"{name} {expected}"):
        getattr(checker, name)(1, 2, 3)
