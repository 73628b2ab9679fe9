"""Comparison of sums and integrals term by term, and induction on the upper limit of a sum."""

from collections.abc import Iterator

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, OO, TWO, ZERO, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, replace_subterms, substitute, transform_term, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal, make_unused_variable
from checker.symbolic.inequalities.norms import split_inner_product
from checker.symbolic.inequalities.summands import Binder, find_distributions, gather_bodies, get_factors
from checker.symbolic.normal import ranges
from checker.symbolic.signs import definedness, facts

_MAX_RANGE_SPLITS = 4
_POSITIVE = build.symbol("u", "positive")
_INTEGER = build.symbol("m", "integer")


def prove_termwise(goal: Goal) -> Sign:
    forms = dict.fromkeys((*goal.forms, transform_term(goal.simplified, _split_squared_sum)))
    return goal.select_strongest(sign for form in forms for sign in _compare_bodies(form, goal))


def _split_squared_sum(node: Term) -> Term:
    is_squared_sum = node.op == Op.POW and node.args[1] is TWO and node.args[0].op == Op.SUM and node.shape is None
    return build.mul(node.args[0], node.args[0]) if is_squared_sum else node


def _compare_bodies(difference: Term, goal: Goal) -> Iterator[Sign]:
    """Move all of `difference` under its first sum or integral, and prove the sign of the body."""
    ctx = goal.ctx
    if (gathered := gather_bodies(difference, ctx)) is None:
        return
    binder, gathered_body, remainder = gathered
    is_nonempty = binder.low is MINUS_OO or binder.high is OO or signs.is_positive(binder.length, ctx)
    for body in _generate_bodies(gathered_body, remainder, binder, ctx):
        sign = min(goal.prove_subgoal(body, binder.enter(ctx)), Sign.POSITIVE if is_nonempty else Sign.NONNEGATIVE)
        if sign == Sign.NONNEGATIVE < goal.target_sign and _has_positive_term(body, binder, goal):
            sign = Sign.POSITIVE
        yield sign


def _has_positive_term(body: Term, binder: Binder, goal: Goal) -> bool:
    """Return whether the sum has a positive term at an index that the context mentions."""
    ctx = goal.ctx
    indices = dict.fromkeys(
        index
        for node in walk_terms(*(c for c in ctx.conditions if c.op in (Op.NE, Op.LT, Op.GT)))
        if node.op in (Op.MEMBER, Op.ENTRY) and binder.op == Op.SUM
        for index in node.args[1:]
    )
    return any(
        signs.is_integer(index, ctx)
        and facts.is_in_range(index, binder.low, binder.high, ctx)
        and goal.prove_subgoal(substitute(body, {binder.variable: index})) is Sign.POSITIVE
        for index in indices
    )


def _generate_bodies(body: Term, constant: Term, binder: Binder, ctx: Context) -> Iterator[Term]:
    """Yield terms whose total under `binder` is that of `body` plus `constant`."""
    distributions = find_distributions(body, binder, ctx)[:2]
    weights = list(distributions)
    if binder.low is not MINUS_OO and binder.high is not OO and signs.is_positive(binder.length, ctx):
        weights.append(build.divide(ONE, binder.length))
    if constant is ZERO:
        yield body
    else:
        for weight in (*weights, *_generate_explicit_weights(body, binder, ctx)):
            yield build.add(body, build.mul(constant, weight))
    if distributions and len(weights) > 1:
        # The total of p - q is 0. As with a Lagrange multiplier, its factor makes the body stationary at p = q.
        p, q = weights[:2]
        body = build.add(body, build.mul(constant, q))
        variable = make_unused_variable(_POSITIVE, ctx, body, binder.variable)
        inner = binder.enter(ctx)
        slope = derivative.differentiate_term(replace_subterms(body, {p: variable}), variable, inner)
        if slope is not None and signs.is_positive(q, inner):
            multiplier = normal.simplify(substitute(slope, {variable: q}), inner)
            is_constant = binder.variable not in multiplier.free_symbols and definedness.is_total(multiplier, ctx)
            if multiplier is not ZERO and is_constant:
                yield subtract(body, build.mul(multiplier, subtract(p, q)))


def _generate_explicit_weights(body: Term, binder: Binder, ctx: Context) -> Iterator[Term]:
    """Yield the powers with the index in their exponent, such as discount factors, divided by their total."""
    summands = body.args if body.op == Op.ADD else (body,)
    for factor in dict.fromkeys(factor for summand in summands for factor in get_factors(summand)):
        is_power = factor.op == Op.POW and binder.variable in factor.args[1].free_symbols - factor.args[0].free_symbols
        if is_power and binder.op == Op.SUM and signs.is_positive(binder.bind(factor), ctx):
            total = normal.simplify(binder.bind(factor), ctx)
            is_closed = not any(node is OO or node.op == Op.SUM for node in walk_terms(total))
            if is_closed and definedness.is_total(total, ctx):
                yield build.divide(factor, total)


def prove_by_aligning_ranges(goal: Goal) -> Sign:
    """Split sums so that they have common ranges. The terms of a telescoping sum then cancel."""
    aligned = goal.simplified
    if len({node.args[2:] for node in walk_terms(aligned) if node.op == Op.SUM}) < 2:
        return Sign.UNKNOWN
    for _ in range(_MAX_RANGE_SPLITS):
        if (split := ranges.align_ranges(aligned, goal.ctx)) is None:
            break
        aligned = normal.simplify(split, goal.ctx)
    return Sign.UNKNOWN if aligned is goal.simplified else goal.prove_subgoal(aligned)


def prove_by_entries(goal: Goal) -> Sign:
    """Write the inner products of columns as sums, if the difference also has entries of a matrix."""
    if not any(node.op == Op.ENTRY for node in walk_terms(goal.original)):
        return Sign.UNKNOWN
    index = make_unused_variable(_INTEGER, goal.ctx, goal.original)

    def expand_product(node: Term) -> Term:
        vectors = split_inner_product(node)
        if not vectors or not is_one(get_dimensions(vectors[0])[1]):
            return node
        body = build.mul(*(make_term(Op.ENTRY, (vector, index, ONE)) for vector in vectors))
        return make_term(Op.SUM, (body, index, ONE, get_dimensions(vectors[0])[0]))

    expanded = transform_term(goal.original, expand_product)
    if expanded is goal.original:
        return Sign.UNKNOWN
    return goal.ctx.rules.prove_sign(expanded, goal.ctx, goal.target_sign, goal.depth)


def prove_by_partial_sums(goal: Goal) -> Sign:
    """Prove that the difference has its sign at the least upper limit, and does not decrease when a term is added."""
    ctx, difference = goal.ctx, goal.original
    sums = [node for node in walk_terms(difference) if node.op == Op.SUM]
    limits = [s.args[3] for s in sums if s.args[3].op == Op.SYMBOL and s.args[3] in difference.free_symbols]
    if not limits or any(node.shape is not None and limits[0] in node.shape for node in walk_terms(difference)):
        return Sign.UNKNOWN
    limit = limits[0]
    start = signs.infer_interval(limit, ctx).low
    has_prefix_dependence = any(
        limit not in s.free_symbols or not any(n.op == Op.MEMBER for n in walk_terms(s.args[0])) for s in sums
    )
    if not has_prefix_dependence or not isinstance(start, int) or not signs.is_integer(limit, ctx):
        return Sign.UNKNOWN
    # The premises stay about `limit`. The induction is over a fresh index up to it, where the difference is defined.
    index, first = make_unused_variable(_INTEGER, ctx, difference), build.number(start)
    partial = substitute(difference, {limit: index})
    if not definedness.is_total(partial, ctx.enter_binder(index, first, limit)):
        return Sign.UNKNOWN
    step_ctx = ctx.enter_binder(index, first, subtract(limit, ONE))
    successor = build.add(index, ONE)

    def split_last_term(node: Term) -> Term:
        if node.op != Op.SUM or node.args[3] is not successor or not signs.is_integer(node.args[2], step_ctx):
            return node
        if not signs.decide_condition(node.args[2] <= successor, step_ctx):
            return node
        last_term = transform_term(substitute(node.args[0], {node.args[1]: successor}), split_last_term)
        return build.add(replace_args(node, (*node.args[:3], index)), last_term)

    base_sign = goal.prove_subgoal(substitute(difference, {limit: first}))
    if not base_sign:
        return Sign.UNKNOWN
    increment = subtract(transform_term(substitute(difference, {limit: successor}), split_last_term), partial)
    return base_sign if goal.prove_subgoal(increment, step_ctx, Sign.NONNEGATIVE) else Sign.UNKNOWN
