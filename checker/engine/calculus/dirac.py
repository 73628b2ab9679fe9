"""Dirac deltas: the sifting property in integrals, and equations between distributions."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from checker.engine.calculus.subgoals import (
    Subgoal,
    add_lower_endpoint,
    build_integral,
    contains_operation,
    is_discontinuous,
    split_linear,
    subtract_sides,
)
from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    TRUE,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
    zeros_like,
)
from checker.ir.errors import UnsupportedError
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, substitute, transform_term, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context, StepLimitError
from checker.symbolic.signs import definedness

_MAX_ORDER = 6


class _Range(NamedTuple):
    x: Term
    low: Term
    high: Term
    given: Sequence[Term]


def sift_deltas(formula: Term, given: Sequence[Term] = ()) -> Term:
    """Return `formula` with each integral over the variable of a delta evaluated, under the premises `given`."""

    def sift_node(node: Term) -> Term:
        if node.op == Op.DERIVATIVE and node.args[0].op == Op.DIRAC and node.args[1].shape is None:
            argument, order = node.args[0].args
            if (raised := get_integer_value(order)) is not None and argument.shape is None:
                raised_delta = make_term(Op.DIRAC, (argument, number(raised + 1)))
                return mul(make_term(Op.DERIVATIVE, (argument, node.args[1])), raised_delta)
        if node.op == Op.INTEGRAL and _has_delta_in(node.args[0], node.args[1]):
            return _integrate_deltas(ONE, node.args[0], _Range(node.args[1], node.args[2], node.args[3], given))
        return node

    return transform_term(formula, sift_node) if contains_operation(Op.DIRAC, formula) else formula


def reduce_distributions(lhs: Term, rhs: Term, given: tuple[Term, ...]) -> Subgoal:
    """Two measures are equal if they have the same integral over every interval."""
    nodes = list(walk_terms(lhs, rhs))
    deltas = [node for node in nodes if node.op == Op.DIRAC]
    shared = frozenset.intersection(*(node.args[0].free_symbols for node in deltas))
    variables = {node.args[1] for node in nodes if node.op == Op.DERIVATIVE} or {
        symbol for symbol in shared if symbol.shape is None and not symbol.declaration.facts
    }
    variables = {symbol for symbol in variables if symbol.op == Op.SYMBOL and not symbol.declaration.level}
    if len(variables) > 1:
        variables = {symbol for symbol in variables if symbol.declaration.name == "x"}
    if len(variables) != 1 or any(node.args[1] is not ZERO for node in deltas):
        raise UnsupportedError("this equation with Dirac deltas is not decided; integrate it against a function")
    (x,) = variables
    start, premises = add_lower_endpoint(x, given)
    integrals = [_integrate_side(side, x, start) for side in (lhs, rhs)]
    note = f"these are the integrals of the two sides from {start} to {x}"
    return Subgoal(sift_deltas(integrals[0].eq(integrals[1]), given), premises, note)


def _integrate_side(side: Term, x: Term, start: Term) -> Term:
    """Integrate `side` from `start` to `x`. A derivative is that of a distribution, so a jump contributes."""
    form = split_linear(side, Op.DERIVATIVE)
    if form is None or any(x in c.free_symbols or contains_operation(Op.DERIVATIVE, d.args[0]) for c, d in form[1]):
        raise UnsupportedError("a derivative beside a Dirac delta must be of first order, with a constant coefficient")
    increments = (mul(c, subtract_sides(d.args[0], substitute(d.args[0], {x: start}))) for c, d in form[1])
    return add(ZERO if form[0] is ZERO else build_integral(form[0], x, start, x), *increments)


def _has_delta_in(formula: Term, x: Term) -> bool:
    return any(node.op == Op.DIRAC and x in node.free_symbols for node in walk_terms(formula))


def _integrate_deltas(weight: Term, body: Term, domain: _Range) -> Term:
    """Return the integral of `weight` * `body` over `domain`."""
    x, low, high, given = domain
    if not _has_delta_in(body, x):
        return make_term(Op.INTEGRAL, (mul(weight, body), x, low, high))
    if body.op == Op.ADD:
        return add(*(_integrate_deltas(weight, part, domain) for part in body.args))
    if body.op == Op.MUL:
        factors = list(body.args)
        factor = factors.pop(next(position for position, part in enumerate(factors) if _has_delta_in(part, x)))
        return _integrate_deltas(mul(weight, *factors), factor, domain)
    elif body.op in (Op.SUM, Op.INTEGRAL) and all(x not in end.free_symbols for end in body.args[2:]):
        index = make_fresh_variable(body.args[1], body, weight, x, low, high)
        inner = _integrate_deltas(weight, substitute(body.args[0], {body.args[1]: index}), domain)
        return sift_deltas(make_term(body.op, (inner, index, *body.args[2:])), given)
    elif body.op == Op.DIRAC:
        if is_discontinuous(weight, x):
            raise UnsupportedError("a Dirac delta is multiplied by a function that may jump; restrict the range")
        return _sift_vector(weight, body, x) if x.shape is not None else _sift_scalar(weight, body, domain)
    raise UnsupportedError("a Dirac delta must be a factor of its integrand")


def _sift_vector(weight: Term, delta: Term, x: Term) -> Term:
    argument, order = delta.args
    summands = argument.args if argument.op == Op.ADD else (argument,)
    variable_part = add(*(part for part in summands if x in part.free_symbols))
    rest = add(*(part for part in summands if x not in part.free_symbols))
    if order is not ZERO or variable_part not in (x, negate(x)):
        raise UnsupportedError(f"the argument of a Dirac delta in the vector {x} must be {x} minus a constant")
    return substitute(weight, {x: zeros_like(x) if rest is ZERO else negate(rest) if variable_part is x else rest})


def _sift_scalar(weight: Term, delta: Term, domain: _Range) -> Term:
    """Sum weight / |u'| over the roots of the argument u. Each order of `delta` is one integration by parts."""
    argument, order = delta.args[0], get_integer_value(delta.args[1])
    x, low, high, given = domain
    roots, ctx = None, Context(given)
    with suppress(StepLimitError):
        if argument.shape is None and (roots := _find_simple_roots(argument, x, ctx)) is None:
            roots = _solve_by_inversion(argument, ZERO, x, ctx)
    if roots is None or order is None or not 0 <= order <= _MAX_ORDER:
        raise UnsupportedError("the argument of a Dirac delta must be a product of linear factors, or invertible")
    slope = make_term(Op.DERIVATIVE, (argument, x))
    for _ in range(order):
        weight = negate(make_term(Op.DERIVATIVE, (divide(weight, slope), x)))
    values = []
    for root in roots:
        slope_at_root = _simplify_slope(substitute(slope, {x: root}))
        value = divide(substitute(weight, {x: root}), call("abs", slope_at_root))
        values.append(_restrict_to_range(value, root, low, high))
    return add(*values)


def _simplify_slope(slope: Term) -> Term:
    ctx = Context()
    with suppress(StepLimitError):
        return normal.simplify(derivative.eliminate_derivatives(slope, ctx), ctx)
    return slope


def _find_simple_roots(argument: Term, x: Term, ctx: Context) -> list[Term] | None:
    roots = []
    for factor, multiplicity in normal.factorize(argument, ctx.without_assumptions())[1]:
        if x in factor.free_symbols | multiplicity.free_symbols and not signs.is_nonzero(factor, ctx):
            coefficients = normal.get_coefficients(factor, x, ctx)
            if multiplicity is not ONE or coefficients is None or len(coefficients) != 2:
                return None
            roots.append(normal.simplify(negate(divide(coefficients[0], coefficients[1])), ctx))
    return roots


def _solve_by_inversion(formula: Term, value: Term, x: Term, ctx: Context) -> list[Term] | None:
    """Return all solutions of `formula` = `value`, if `x` occurs once and each operation around it can be inverted."""
    if formula is x:
        return [value]
    positions = [position for position, arg in enumerate(formula.args) if x in arg.free_symbols]
    if len(positions) != 1:
        return None
    inner, others = formula.args[positions[0]], (*formula.args[: positions[0]], *formula.args[positions[0] + 1 :])
    is_positive = signs.is_positive(normal.simplify(value, ctx), ctx)
    if formula.op == Op.ADD:
        values = [subtract(value, add(*others))]
    elif formula.op == Op.MUL and signs.is_nonzero(mul(*others), ctx):
        values = [divide(value, mul(*others))]
    elif formula.function in ("log", "sinh") or (formula.function == "exp" and is_positive):
        values = [call(FUNCTIONS[formula.function].inverse or "", value)]
    elif formula.op == Op.POW and positions == [0] and others[0].op == Op.NUMBER and others[0].value and is_positive:
        root = power(value, divide(ONE, others[0]))
        values = [root, negate(root)] if (get_integer_value(others[0]) or 1) % 2 == 0 else [root]
    else:
        return None
    branches = [_solve_by_inversion(inner, branch, x, ctx) for branch in values]
    return None if None in branches else [root for roots in branches for root in roots or ()]


def _restrict_to_range(value: Term, root: Term, low: Term, high: Term) -> Term:
    """Return `value` if `root` is inside the range, 0 outside, and undefined at an endpoint (conventions differ)."""
    if (low, high) == (MINUS_OO, OO):
        return value
    distances = (subtract(end, root) for end in (high, low))
    upper, lower = (
        ONE if end is OO else MINUS_ONE if end is MINUS_OO else divide(distance, call("abs", distance))
        for end, distance in zip((high, low), distances, strict=True)
    )
    orientation = mul(HALF, subtract(upper, lower))
    if definedness.is_total(value, Context()):
        return mul(orientation, value)
    return make_term(Op.PIECEWISE, (mul(orientation, value), orientation.ne(ZERO), zeros_like(value), TRUE))
