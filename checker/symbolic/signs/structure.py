"""The interval of a term, from the intervals of its arguments and from the declarations."""

import math
from collections.abc import Callable
from functools import reduce

from checker.ir import build
from checker.ir.build import HALF, MINUS_OO, ONE, OO, subtract
from checker.ir.decimals import get_relative_radius
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.signs import definiteness, facts
from checker.symbolic.signs.functions import CONSTANTS, compute_image, convert_ball
from checker.symbolic.signs.intervals import (
    INF,
    NONNEGATIVE,
    NONZERO,
    ONE_INTERVAL,
    POSITIVE,
    REALS,
    SIGN_INTERVALS,
    ZERO_INTERVAL,
    Interval,
    make_point_interval,
)

_MAX_NESTING = 8
_DECLARED_INTERVALS = {
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "negative": POSITIVE.negate(),
    "nonpositive": NONNEGATIVE.negate(),
    "nonzero": NONZERO,
    "odd": NONZERO,
    "unit": Interval(0, 1, True, True),
}
# The sign of a derivative of an uninterpreted function, by (declared fact, order of the derivative).
_DERIVATIVE_INTERVALS = {
    ("increasing", 1): NONNEGATIVE,
    ("decreasing", 1): NONNEGATIVE.negate(),
    ("convex", 2): NONNEGATIVE,
    ("concave", 2): NONNEGATIVE.negate(),
}


def infer_from_structure(term: Term, ctx: Context) -> Interval:
    rule = _RULES.get(term.op)
    return REALS if rule is None else rule(term, ctx)


def _bound_declared(term: Term, ctx: Context) -> Interval:
    symbol = facts.get_declaring_symbol(term)
    if symbol is None:
        return REALS
    declared = symbol.declaration
    interval = reduce(
        Interval.intersect, [_DECLARED_INTERVALS[fact] for fact in declared.facts if fact in _DECLARED_INTERVALS], REALS
    )
    if "density" in declared.facts:
        is_in_support = declared.bounds is None or (
            term.op == Op.APPLY and facts.is_in_range(term.args[1], declared.bounds[0], declared.bounds[1], ctx)
        )
        return POSITIVE if is_in_support else NONNEGATIVE
    if declared.bounds:
        low, high = (REALS if end in (OO, MINUS_OO) else signs.infer_interval(end, ctx) for end in declared.bounds)
        interval = interval.intersect(
            Interval(low.low, high.high, low.get_convex_hull().low_open, high.get_convex_hull().high_open)
        )
    if declared.simplex and interval.sign:
        has_several_members = interval.positive and any(
            axis is not None and signs.infer_interval(axis, ctx).low > 1 for axis in declared.axes[-declared.simplex :]
        )
        interval = interval.intersect(Interval(0, 1, high_open=has_several_members))
    return interval


def _bound_entry(term: Term, ctx: Context) -> Interval:
    matrix, row, column = term.args
    interval = _bound_declared(term, ctx)
    symbol = facts.get_declaring_symbol(term)
    on_diagonal = row is column and matrix.op != Op.SLICE
    if (
        symbol is not None
        and not on_diagonal
        and not set(definiteness.SPARSITY_PATTERNS).isdisjoint(symbol.declaration.facts)
    ):
        interval = interval.join(ZERO_INTERVAL)  # declared entry facts do not apply to the structural zeros
    return (
        interval.intersect(SIGN_INTERVALS[definiteness.infer_definiteness(matrix, ctx)]) if row is column else interval
    )


def _bound_constant(term: Term, ctx: Context) -> Interval:
    return convert_ball(CONSTANTS[term.label]()) if term.label in CONSTANTS else REALS


def _bound_power(term: Term, ctx: Context) -> Interval:
    base = signs.infer_interval(term.args[0], ctx)
    if (n := get_integer_value(term.args[1])) is not None:
        return base.power(n)
    if term.args[1] is HALF:
        return compute_image("sqrt", base)
    exponent = signs.infer_interval(term.args[1], ctx)
    if base.low < 0 and term.args[1].op != Op.NUMBER:
        even = signs.is_integer(build.mul(HALF, term.args[1]), ctx)
        return (NONNEGATIVE if even else REALS)._replace(punctured=base.nonzero)
    if base.high <= 0:
        return Interval(0, 1)
    interval = compute_image("exp", exponent.multiply(compute_image("log", base)))
    if not base.nonzero and base.low <= 0:
        # The normal form keeps u**-v as the reciprocal of u**v, so 0**v must count as 0 even for a negative v.
        interval = interval.join(ZERO_INTERVAL) if exponent.high > 0 or term.args[1].free_symbols else interval
        interval = interval if exponent.nonzero else interval.join(ONE_INTERVAL)
    return interval


def _bound_call(term: Term, ctx: Context) -> Interval:
    arguments = [signs.infer_interval(arg, ctx) for arg in term.args]
    first = arguments[0]
    match term.function:
        case "abs":
            return first.get_magnitude()
        case "sign":
            return Interval(-1, 1, punctured=first.nonzero).intersect(Interval(first.sign - 1, 1 - first.negate().sign))
        case "floor" | "ceiling":
            rounded = math.floor if term.function == "floor" else math.ceil
            low, high = (end if isinstance(end, float) else rounded(end) for end in (first.low, first.high))
            return Interval(low, high)
        case "max":
            return _bound_maximum(arguments)
        case "min":
            return _bound_maximum([argument.negate() for argument in arguments]).negate()
        case "log":
            # log(u) has the sign of u - 1.
            difference = signs.infer_interval(subtract(term.args[0], ONE), ctx)
            sign = SIGN_INTERVALS[difference.sign].intersect(SIGN_INTERVALS[difference.negate().sign].negate())
            return compute_image("log", first).intersect(sign._replace(punctured=difference.nonzero))
        case "polygamma" if (order := get_integer_value(term.args[0])) and order > 0 and arguments[1].positive:
            return POSITIVE if order % 2 else POSITIVE.negate()
        case "binomial" | "ff" if first.sign and arguments[1].sign:
            if signs.is_nonnegative(subtract(*term.args), ctx):
                return compute_image(term.function, *arguments).intersect(POSITIVE)
            return NONNEGATIVE if all(signs.is_integer(arg, ctx) for arg in term.args) else REALS
    return compute_image(term.function, *arguments)


def _bound_maximum(arguments: list[Interval]) -> Interval:
    low, low_open = max((a.low, a.get_convex_hull().low_open) for a in arguments)
    return reduce(Interval.join, arguments).intersect(Interval(low, low_open=low_open))


def _bound_indicator(term: Term, ctx: Context) -> Interval:
    truth = signs.decide_condition(term.args[0], ctx)
    return Interval(0, 1) if truth is None else make_point_interval(int(truth))


def _bound_piecewise(term: Term, ctx: Context) -> Interval:
    branches = []
    for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
        truth = signs.decide_condition(condition, ctx)
        if truth is not False:
            branches.append(signs.infer_interval(value, ctx if truth else ctx.with_assumptions(condition)))
        if truth:
            break
        ctx = ctx if truth is False else ctx.with_assumptions(negate_condition(condition))
    return reduce(Interval.join, branches) if branches else REALS


def count_binders(ctx: Context) -> int:
    return 0 if ctx.parent is None else count_binders(ctx.parent) + (ctx.variable is not None)


def _bound_body(term: Term, ctx: Context) -> Interval:
    if count_binders(ctx) >= _MAX_NESTING:
        return REALS
    ends = term.args[2:] if len(term.args) == 4 else ()
    return signs.infer_interval(term.args[0], ctx.enter_binder(term.args[1], *ends))


def _bound_extremum(term: Term, ctx: Context) -> Interval:
    attained = term.op != Op.LIMIT and not _has_infinite_range(term)
    return _bound_body(term, ctx) if attained else _bound_body(term, ctx).get_closure()


def _has_infinite_range(term: Term) -> bool:
    return term.args[2] is MINUS_OO or term.args[3] is OO


def _bound_range_length(term: Term, ctx: Context) -> Interval:
    low, high = term.args[2:]
    if _has_infinite_range(term):
        return POSITIVE if low is not high else REALS
    return signs.infer_interval(build.add(high, build.negate(low), ONE if term.op != Op.INTEGRAL else build.ZERO), ctx)


def _bound_sum_or_integral(term: Term, ctx: Context) -> Interval:
    """A sum or an integral is its length times an average of its body."""
    length = _bound_range_length(term, ctx)
    interval = (length if term.op == Op.INTEGRAL else _bound_maximum([length, ZERO_INTERVAL])).multiply(
        _bound_body(term, ctx).get_convex_hull()
    )
    return interval.intersect(Interval(high=1)) if _is_marginal(term, ctx) else interval


def _is_marginal(term: Term, ctx: Context) -> bool:
    """Return whether `term` sums distinct probabilities of one distribution, and so is at most 1."""
    body, index = term.args[:2]
    if term.op != Op.SUM or body.op != Op.MEMBER or not (summed := body.args[0].declaration.simplex):
        return False
    fixed = all(index not in key.free_symbols for key in body.args[1:-summed])
    if not fixed or index not in body.args[-summed:] or not _bound_declared(body, ctx).sign:
        return False
    length = body.args[0].declaration.axes[body.args.index(index) - 1]
    return length is not None and all(
        signs.decide_condition(end, ctx) for end in (term.args[2] >= ONE, term.args[3] <= length)
    )


def _bound_product(term: Term, ctx: Context) -> Interval:
    body = _bound_body(term, ctx)
    interval = Interval(int(body.low >= 1), 1 if body.high <= 1 else INF) if body.sign else REALS
    return interval._replace(punctured=body.nonzero and not _has_infinite_range(term))


def _bound_derivative(term: Term, ctx: Context) -> Interval:
    variable, order = term.args[1], 0
    while term.op == Op.DERIVATIVE and term.args[1] is variable:
        term, order = term.args[0], order + 1
    if term.op != Op.APPLY or term.args[1:] != (variable,):
        return REALS
    return reduce(
        Interval.intersect,
        [_DERIVATIVE_INTERVALS.get((fact, order), REALS) for fact in term.args[0].declaration.facts],
        REALS,
    )


def _bound_determinant(term: Term, ctx: Context) -> Interval:
    matrix = term.args[0]
    return SIGN_INTERVALS[definiteness.infer_definiteness(matrix, ctx)]._replace(
        punctured=definiteness.is_invertible(matrix, ctx)
    )


def _bound_matrix_magnitude(term: Term, ctx: Context) -> Interval:
    matrix, *index = term.args
    for oriented in (matrix, definiteness.transpose_matrix(matrix, ctx)):
        is_in_range = all(k is ONE or signs.decide_condition(k <= get_dimensions(oriented)[1], ctx) for k in index)
        if is_in_range and definiteness.has_independent_columns(oriented, ctx):
            return POSITIVE
    return NONNEGATIVE


def _bound_trace(term: Term, ctx: Context) -> Interval:
    return SIGN_INTERVALS[definiteness.infer_trace_sign(term.args[0], ctx)]


_RULES: dict[str, Callable[[Term, Context], Interval]] = {
    **dict.fromkeys((Op.SYMBOL, Op.MEMBER, Op.APPLY), _bound_declared),
    **dict.fromkeys((Op.SUM, Op.INTEGRAL), _bound_sum_or_integral),
    **dict.fromkeys((Op.LARGEST, Op.SMALLEST, Op.LIMIT), _bound_extremum),
    Op.INEXACT: lambda term, ctx: make_point_interval(term.value).multiply(
        Interval(1 - get_relative_radius(term.value), 1 + get_relative_radius(term.value))
    ),
    Op.ADD: lambda term, ctx: reduce(Interval.add, [signs.infer_interval(arg, ctx) for arg in term.args]),
    Op.MUL: lambda term, ctx: reduce(Interval.multiply, [signs.infer_interval(arg, ctx) for arg in term.args]),
    Op.EXPECT: lambda term, ctx: _bound_body(term, ctx).get_convex_hull(),
    Op.AT: _bound_body,
    Op.CONSTANT: _bound_constant,
    Op.ENTRY: _bound_entry,
    Op.POW: _bound_power,
    Op.CALL: _bound_call,
    Op.INDICATOR: _bound_indicator,
    Op.PIECEWISE: _bound_piecewise,
    Op.PRODUCT: _bound_product,
    Op.DERIVATIVE: _bound_derivative,
    Op.DET: _bound_determinant,
    Op.TRACE: _bound_trace,
    Op.EIGENVALUE: lambda term, ctx: SIGN_INTERVALS[definiteness.infer_definiteness(term.args[0], ctx)],
    **dict.fromkeys((Op.SINGULAR_VALUE, Op.NUCLEAR_NORM, Op.RANK), _bound_matrix_magnitude),
}
