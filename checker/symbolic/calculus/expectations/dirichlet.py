"""Moments of weights pi[1..K] under a Dirichlet distribution.

A power of a weight shifts its concentration, and a logarithm is a derivative of the normaliser by a concentration.
"""

from collections.abc import Callable

from checker.ir.build import ONE, ZERO, add, call, divide, mul, subtract, symbol
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    expand_products,
    get_small_natural,
    is_call,
    require_positive,
)
from checker.symbolic.core.context import Context

_INDEX = symbol("k", "integer")
Column = Callable[[Term], Term]


def compute_dirichlet_mean(body: Term, weights: Term, parameters: tuple[Term, ...], ctx: Context) -> Term | None:
    if body.shape is not None or len(weights.declaration.axes) != 1:
        return None
    (alpha,) = parameters
    inside = _enter_simplex(weights, get_dimensions(alpha)[0], ctx)
    values = []
    for product in expand_products(body, weights, inside):
        value = _compute_product_mean(product, weights, alpha, ctx)
        if value is None:
            return None
        values.append(mul(product.factor, value))
    ctx.record_method("the moments of the Dirichlet law")
    return add(*values)


def _enter_simplex(weights: Term, size: Term, ctx: Context) -> Context:
    k = make_fresh_variable(_INDEX, weights, size)
    return ctx.enter_binder(weights).with_assumptions(make_term(Op.FORALL, (weights[k] > 0, k, ONE, size)))


def _compute_product_mean(product: PowerProduct, weights: Term, alpha: Term, ctx: Context) -> Term | None:
    size, k = get_dimensions(alpha)[0], make_fresh_variable(_INDEX, product.term, alpha, weights)
    for base, order in product.powers.items():
        if base.op == Op.SUM and get_small_natural(order) and base.args[3].op != Op.CONSTANT:
            inner, index, low, high = base.args
            body = mul(
                product.divide_by(base, _enter_simplex(weights, size, ctx)).variable_part, substitute(inner, {index: k})
            )
            value = compute_dirichlet_mean(body, weights, (alpha,), ctx.enter_binder(k, low, high))
            return None if value is None else make_term(Op.SUM, (value, k, low, high))
    powers, logs, counts = [], [], _extract_counts(product, weights, k, size, ctx)
    if counts is None:
        return None
    for base, order in product.powers.items():
        member = base.args[0] if is_call(base, "log") else base
        if base.op == Op.PRODUCT:
            continue
        if (
            member.op != Op.MEMBER
            or member.args[0] is not weights
            or weights in member.args[1].free_symbols | order.free_symbols
        ):
            return None
        if member is base:
            powers.append((member.args[1], order))
        elif get_small_natural(order):
            logs += [member.args[1]] * int(order.value)
        else:
            return None

    def shift_concentration(index: Term) -> Term:
        return add(alpha[index], substitute(counts, {k: index}))

    def build_binder(op: Op, term: Term) -> Term:
        return make_term(op, (term, k, ONE, size))

    weight, total = ONE, build_binder(Op.SUM, shift_concentration(k))
    if counts is not ZERO:
        if not require_positive(ctx.enter_binder(k, ONE, size), shift_concentration(k)):
            return None
        ratios = build_binder(Op.PRODUCT, divide(call("gamma", shift_concentration(k)), call("gamma", alpha[k])))
        weight = mul(ratios, divide(call("gamma", build_binder(Op.SUM, alpha[k])), call("gamma", total)))
    return _compute_member_moment(powers, logs, shift_concentration, total, weight, ctx)


def _extract_counts(product: PowerProduct, weights: Term, k: Term, size: Term, ctx: Context) -> Term | None:
    """Return n[k], if `product` contains the product of pi[k]^n[k] over all `k`, directly or as an exponential."""
    index_context, counts = _enter_simplex(weights, size, ctx).enter_binder(k, ONE, size), []
    logarithm = call("log", weights[k])
    reductions = [(base, order) for base, order in product.powers.items() if base.op == Op.PRODUCT]
    for part in expand_products(product.exponent, weights, _enter_simplex(weights, size, ctx)):
        if part.exponent is not ZERO or list(part.powers.values()) != [ONE] or next(iter(part.powers)).op != Op.SUM:
            return None
        reductions.append((next(iter(part.powers)), part.factor))
    for base, order in reductions:
        body = substitute(base.args[0], {base.args[1]: k})
        parts = expand_products(body, weights, index_context)
        expected_base = weights[k] if base.op == Op.PRODUCT else logarithm
        if base.args[2:] != (ONE, size) or len(parts) != 1 or list(parts[0].powers) != [expected_base]:
            return None
        factor, exponent = parts[0].factor, parts[0].powers[expected_base]
        count, unit_part = (exponent, factor) if base.op == Op.PRODUCT else (factor, exponent)
        if unit_part is not ONE or parts[0].exponent is not ZERO or weights in count.free_symbols | order.free_symbols:
            return None
        counts.append(mul(count, order))
    return add(*counts)


def _compute_member_moment(
    powers: list[tuple[Term, Term]], logs: list[Term], alpha: Column, total: Term, weight: Term, ctx: Context
) -> Term | None:
    """Return the mean of `powers` times `logs`. Each power increases its concentration for the later factors."""

    def build_delta(i: Term, j: Term) -> Term:
        return make_term(Op.INDICATOR, (i.eq(j),))

    def update_concentration(index: Term, before: list[tuple[Term, Term]]) -> Term:
        return add(alpha(index), *(mul(order, build_delta(index, other)) for other, order in before))

    def build_rising(start: Term, order: Term) -> Term:
        if (steps := get_small_natural(order)) is not None:
            return mul(*(start + step for step in range(steps)))
        return divide(call("gamma", start + order), call("gamma", start))

    for position, (index, order) in enumerate(powers):
        start = update_concentration(index, powers[:position])
        if get_small_natural(order) is None and not require_positive(ctx, start + order):
            return None
        weight, total = mul(weight, divide(build_rising(start, order), build_rising(total, order))), add(total, order)
    if len(logs) > 2:
        return None
    means = [
        subtract(call("polygamma", ZERO, update_concentration(i, powers)), call("polygamma", ZERO, total)) for i in logs
    ]
    value = mul(*means)
    if len(logs) == 2:
        diagonal_term = mul(build_delta(*logs), call("polygamma", ONE, update_concentration(logs[0], powers)))
        value = add(value, subtract(diagonal_term, call("polygamma", ONE, total)))
    return mul(weight, value)
