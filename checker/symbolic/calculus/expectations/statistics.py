"""The distribution of the sum, the maximum and the minimum of identically distributed independent variables."""

from collections.abc import Callable, Sequence

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    PI,
    TWO,
    ZERO,
    call,
    divide,
    mul,
    negate,
    power,
    subtract,
)
from checker.ir.operators import Op
from checker.ir.samples import build_mean, get_marginal, is_identical
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_subterms, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders

_STATISTICS = (Op.SUM, Op.LARGEST, Op.SMALLEST)


def reduce_to_statistic(body: Term, family: Term, law: Term, avoid: Sequence[Term], ctx: Context) -> Term | None:
    """Return the mean of `body` as one sum or integral, if it depends on `family` through one such statistic."""
    statistics = [
        node
        for node in binders.get_free_subterms(body)
        if node.op in _STATISTICS and node.args[0].op == Op.MEMBER and node.args[0].args == (family, node.args[1])
    ]
    if len(statistics) != 1 or not is_identical(law):
        return None
    statistic, binder = statistics[0], binders.get_binder(statistics[0])
    if family in mul(replace_subterms(body, {statistic: ONE}), *binder.ends).free_symbols:
        return None
    marginal = get_marginal(law, [ONE])
    if not (binder.is_finite and binder.is_nonempty(ctx) and binders.are_ordered(ctx, *marginal.args[2:])):
        return None
    if statistic.op == Op.SUM:
        total_mass = _convolve_marginal(marginal, binder.length, ctx)
    else:
        total_mass = _build_extremum_mass(marginal, statistic.op, binder.length, ctx)
    if total_mass is None:
        return None
    return build_mean(total_mass, lambda value: replace_subterms(body, {statistic: value}), body, *avoid)


def _build_extremum_mass(marginal: Term, op: Op, count: Term, ctx: Context) -> Term:
    """The largest of n variables with mass f and distribution function F has the density n f F**(n - 1), or if they
    are discrete the probability F**n - (F - f)**n.
    """
    mass, variable, low, high = marginal.args
    value = binders.make_canonical_variable(variable, *walk_terms(marginal, count))
    limits = (low, value) if op == Op.LARGEST else (value, high)
    tail, local = make_term(marginal.op, (mass, variable, *limits)), substitute(mass, {variable: value})
    ctx.record_method("the distribution of an order statistic")
    if marginal.op == Op.SUM:
        return make_term(Op.SUM, (subtract(power(tail, count), power(subtract(tail, local), count)), value, low, high))
    tail = normal.simplify(tail, ctx.enter_binder(value, low, high))
    return make_term(Op.INTEGRAL, (mul(count, local, power(tail, subtract(count, ONE))), value, low, high))


def _convolve_marginal(marginal: Term, count: Term, ctx: Context) -> Term | None:
    """Fit a family that is closed under convolution to the moments of `marginal`, and prove that the masses agree."""
    mass, x, low, high = marginal.args
    build_mass = _MASSES.get((marginal.op, low, high is OO))
    if build_mass is None:
        return None
    mean = normal.simplify(build_mean(marginal, lambda value: value), ctx)
    square = normal.simplify(build_mean(marginal, lambda value: mul(value, value)), ctx)
    variance = normal.simplify(subtract(square, mul(mean, mean)), ctx)
    if any(node is OO or node.op in binders.LINEAR for node in walk_terms(mean, variance)):
        return None
    if x in mul(count, mean, variance, high).free_symbols or not signs.is_positive(
        mean if high is not OO else variance, ctx
    ):
        return None
    if not normal.is_zero(subtract(mass, build_mass(x, mean, variance, high)), ctx.enter_binder(x, low, high)):
        return None
    ctx.record_method("the distribution of a sum")
    total_high = high if high is OO else normal.simplify(mul(count, high), ctx)
    return make_term(
        marginal.op, (build_mass(x, mul(count, mean), mul(count, variance), total_high), x, low, total_high)
    )


def _build_normal(x: Term, mean: Term, variance: Term, high: Term) -> Term:
    exponent = divide(mul(negate(HALF), power(subtract(x, mean), TWO)), variance)
    return mul(call("exp", exponent), power(mul(TWO, PI, variance), negate(HALF)))


def _build_gamma(x: Term, mean: Term, variance: Term, high: Term) -> Term:
    shape, rate = divide(mul(mean, mean), variance), divide(mean, variance)
    kernel = mul(power(x, subtract(shape, ONE)), call("exp", mul(MINUS_ONE, rate, x)))
    return divide(mul(power(rate, shape), kernel), call("gamma", shape))


def _build_poisson(x: Term, mean: Term, variance: Term, high: Term) -> Term:
    return divide(mul(call("exp", negate(mean)), power(mean, x)), call("factorial", x))


def _build_binomial(x: Term, mean: Term, variance: Term, high: Term) -> Term:
    probability = divide(mean, high)
    return mul(call("binomial", high, x), power(probability, x), power(subtract(ONE, probability), subtract(high, x)))


# By the operation, the lower limit, and whether the upper limit is infinite.
_MASSES: dict[tuple[Op, Term, bool], Callable[[Term, Term, Term, Term], Term]] = {
    (Op.INTEGRAL, MINUS_OO, True): _build_normal,
    (Op.INTEGRAL, ZERO, True): _build_gamma,
    (Op.SUM, ZERO, True): _build_poisson,
    (Op.SUM, ZERO, False): _build_binomial,
}
