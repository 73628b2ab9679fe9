"""Laws that only `verify` as a whole decides. Each returns its true claims and its false claims.

A claim is a statement, or a statement with premises of its own. Parameter names select operands, as in `laws.py`.
"""

from decimal import Decimal

from checker import (
    Bernoulli,
    Beta,
    Derivation,
    Exponential,
    Gamma,
    Max,
    Normal,
    Pareto,
    Poisson,
    Uniform,
    bits,
    cos,
    count,
    counts,
    d,
    det,
    each,
    exp,
    frac,
    identity,
    index,
    indicator,
    is_invertible,
    log,
    positive,
    positives,
    real,
    simplex,
    sin,
    size,
    sqrt,
    term,
    unit,
    vector,
)

from .calculus_laws import CALCULUS_LAWS
from .complex_laws import COMPLEX_LAWS
from .operands import D

t, rate, theta, j = real("t"), positive("lambda"), unit("theta"), count("j")
sample_size = size("T")
n, samples, flips = index("n", sample_size), positives("s", sample_size), bits("o", sample_size)
events, weights, solution = counts("r", sample_size), simplex("pi", sample_size), vector("solution", D)


class StatementBuilder:
    """Has the claim methods of `Derivation`, which here return the statement and its premises."""

    def __getattr__(self, method):
        def build_statement(*args, **options):
            derivation = Derivation("1")
            getattr(derivation, method)(*args, **options)
            (assertion,) = derivation.assertions
            return assertion.statement, assertion.given

        return build_statement


claim = StatementBuilder()


def _maximise_bernoulli(a, x):
    objective = a * n.sum(log(Bernoulli(theta)(flips[n]))) + x
    values = (n.sum(flips[n]) / sample_size, flips[1], n.max(flips[n]), n.min(flips[n]))
    true, *false = (claim.maximum(objective, {theta: value}) for value in values)
    return [true], false


def _maximise_uniform(a, x):
    objective = a * n.sum(log(Uniform(0, rate)(samples[n]))) + x
    values = (n.max(samples[n]), n.min(samples[n]), samples[1], n.sum(samples[n]) / sample_size)
    true, *false = (claim.maximum(objective, {rate: value}) for value in values)
    return [true], false


def _maximise_multinomial(a):
    objective = a * n.sum(events[n] * log(weights[n]))
    values = (events[n] / n.sum(events[n]), indicator(n.eq(1)), indicator(n.eq(sample_size)))
    true, *false = (claim.maximum(objective, {weights: each(n, value)}) for value in values)
    return [true], false


def _maximise_under_constraint(x, N):
    true = [claim.maximum(t, {t: x}, given=[t <= x]), claim.maximum(j, {j: N - 1}, given=[j < N])]
    false = [
        claim.maximum(t, {t: x}, given=[t < x]),
        claim.maximum(j, {j: N}, given=[j < N]),
        claim.minimum((t - x) ** 2, {t: Max(x, 0)}, given=[t > 0]),
    ]
    return true, false


def _maximise_logarithm(a, b, x, u):
    true = [claim.maximum(a * log(t) - b * t, {t: a / b}), claim.minimum((t**2 - u) ** 2, {t: sqrt(u)})]
    false = [
        claim.maximum(a * log(t) - x * t, {t: a / x}),
        claim.maximum(a * log(rate) - b * rate, {rate: 0}),
        claim.minimum((t**2 - x) ** 2, {t: sqrt(x)}),
    ]
    return true, false


def _solve_square(u, x):
    methods = (claim.exists, claim.solves)
    true, false = ([method((t**2).eq(value), {t: sqrt(value)}) for method in methods] for value in (u, x))
    return true, false


def _solve_exponential(a, x):
    true, false = (
        [claim.exists(exp(t).eq(value), {t: log(value)}), claim.stationary(exp(t) - value * t, {t: log(value)})]
        for value in (a, x)
    )
    return true, false


def _solve_linear(a, x, y, P, A, e):
    true, false = (
        [claim.exists((slope * t).eq(y), {t: y / slope}), claim.exists((M * solution).eq(e), {solution: M.I * e})]
        for slope, M in ((a, P), (x, A))
    )
    return true, false


def _update_gamma(a, b, L):
    true = [claim.posterior(Poisson(rate)(L) * Gamma(a, b)(rate), Gamma(a + L, b + 1), of=rate)]
    false = [claim.posterior(Poisson(theta)(L) * Gamma(a, b)(theta), Gamma(a + L, b + 1), of=theta)]
    return true, false


def _update_beta(a, b):
    joint, named = theta * Beta(a, b)(theta), Beta(a + 1, b)
    true = [claim.posterior(joint, named, of=theta), claim.posterior(t * Beta(a, b)(t), named, of=t)]
    return true, [claim.posterior(joint, named, of=theta, given=[theta < frac(1, 2)])]


def _update_normal(x, a):
    true = [claim.posterior(Normal(t, 1)(x) * exp(-a * t), Normal(x - a, 1), of=t)]
    return true, [claim.posterior(Normal(v, 1)(x) * Exponential(a)(v), Normal(x - a, 1), of=v) for v in (t, rate)]


def _update_pareto(a, b, c):
    joint = Uniform(0, rate)(a) * Pareto(c, b)(rate)
    true, *false = (claim.posterior(joint, Pareto(c + 1, low), of=rate) for low in (Max(a, b), a, b))
    return [true], false


def _compare_solution_sets(x, y, a, b):
    true = [claim.equivalent(log(a) < log(b), a < b), claim.equivalent(exp(x) < exp(y), x < y)]
    false = [
        claim.equivalent(log(x) < log(y), x < y),
        claim.equivalent(sqrt(x) <= sqrt(y), x <= y),
        claim.equivalent(2 * log(x) > 0, x**2 > 1),
    ]
    return true, false


def _compare_roots(x):
    true = [claim.equivalent(exp(x).eq(1), x.eq(0))]
    false = [claim.equivalent(cos(x).eq(1), x.eq(0)), claim.equivalent(sin(x).eq(0), x.eq(0))]
    return true, [*false, claim.equivalent((x**2).eq(1), log(x).eq(0))]


def _compare_optimisers(x, a):
    true = [claim.same_optimum(exp(-a * (t - x) ** 2), -((t - x) ** 2), of=t)]
    return true, [
        claim.same_optimum((t - x) ** 2, root(t - x - a), of=t, senses=("min", "min")) for root in (sqrt, log)
    ]


def _round_arithmetic(random):
    """The inputs have 3 significant digits, so no choice within their intervals changes the result by 10%."""
    first, second = (Decimal(random.randrange(100, 1000)).scaleb(-random.randrange(1, 6)) for _ in range(2))
    operation = random.choice((lambda p, q: p * q, lambda p, q: p / q, lambda p, q: p + q, lambda p, q: p / (p + q)))
    formula, exact = operation(term(f"{first:f}"), term(f"{second:f}")), operation(first, second)

    def state_result(factor):
        value = exact * Decimal(factor)
        return claim.equal(formula, f"{value:.{max(1, 2 - value.adjusted())}f}")

    return [state_result("1")], [state_result(factor) for factor in ("10", "0.1", "1.1", "-1")]


def _split_logarithm(x, y, a, b):
    true, false = (
        [
            claim.equal(log(p * q), log(p) + log(q)),
            claim.equal(log(p**2), 2 * log(p)),
            claim.equal(sqrt(p * q), sqrt(p) * sqrt(q)),
            claim.equal(exp(log(p)), p),
            claim.holds(log(p) <= p - 1),
            claim.equal(d(log(p * exp(t)), t), 1),
            claim.proportional(sqrt(p) * rate, rate, of=rate),
            claim.up_to_constant(log(p) + t, t, of=t),
        ]
        for p, q in ((a, b), (x, y))
    )
    return [*true, claim.equal(log(x**3), 3 * log(x)), claim.equal((x**2 - y**2) / (x - y), x + y)], false


def _invert_gram_matrix(X, A, P, a):
    gram = X.T * X
    true = [
        claim.equal(gram.I * gram, identity(D), given=[is_invertible(gram)]),
        claim.equal((gram + a * identity(D)).I * (gram + a * identity(D)), identity(D)),
        claim.equal(A.I * A, identity(D)),
        claim.equal(log(det(P * P)), 2 * log(det(P))),
    ]
    return true, [claim.equal(gram.I * gram, identity(D)), claim.equal(log(det(A * A)), 2 * log(det(A)))]


COMPOSITE_LAWS = {
    "complex values": COMPLEX_LAWS,
    **CALCULUS_LAWS,
    "boundary optima": [
        _maximise_bernoulli,
        _maximise_uniform,
        _maximise_multinomial,
        _maximise_under_constraint,
        _maximise_logarithm,
    ],
    "witnesses": [_solve_square, _solve_exponential, _solve_linear],
    "posteriors": [_update_gamma, _update_beta, _update_normal, _update_pareto],
    "equivalences": [_compare_solution_sets, _compare_roots, _compare_optimisers],
    "rounded numbers": [_round_arithmetic],
    "domains": [_split_logarithm, _split_logarithm, _invert_gram_matrix],
}
