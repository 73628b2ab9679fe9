"""Rewriting under binders, and splitting terms off the ranges of sums and products."""

from collections.abc import Callable

from checker.ir import build
from checker.ir.build import ONE
from checker.ir.operators import Op
from checker.ir.recurrences import get_distance
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import replace_args, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders

_RANGED_OPS = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)
_MAX_SPLIT_TERMS = 4


def rewrite_in_context(root: Term, rewrite: Callable[[Term, Context], Term | None], ctx: Context) -> Term:
    """Replace each outermost subterm of `root` for which `rewrite`, given its context, returns a term.

    Only the binders over integer ranges are entered.
    """
    ctx.consume_steps()
    if not root.args:
        return root
    if (replacement := rewrite(root, ctx)) is not None:
        return replacement
    if root.op in _RANGED_OPS:
        body = rewrite_in_context(root.args[0], rewrite, ctx.enter_binder(*root.args[1:]))
        return replace_args(root, (body, *root.args[1:]))
    if root.op == Op.TABULATE:
        body, row, column, row_count, column_count = root.args
        inner = ctx.enter_binder(row, ONE, row_count).enter_binder(column, ONE, column_count)
        return replace_args(root, (rewrite_in_context(body, rewrite, inner), *root.args[1:]))
    if get_bound_variables(root) or root.op == Op.DERIVATIVE:
        return root
    return replace_args(root, [rewrite_in_context(arg, rewrite, ctx) for arg in root.args])


def is_at_most(low: Term, high: Term, ctx: Context) -> bool:
    if high.function == "max":
        return any(is_at_most(low, option, ctx) for option in high.args)
    return bool(signs.decide_condition(low <= high, ctx)) or binders.are_ordered(ctx, low, high)


def split_off_terms(root: Term, counter: Term | None, direction: int, ctx: Context, reference: Term = ONE) -> Term:
    """Write out the ranges of at most one value in `root`, and shorten those that `counter` bounds to the ranges in
    `reference`, the first induction hypothesis.
    """
    position = 3 if direction > 0 else 2
    limits = [node.args[position] for node in walk_terms(reference) if node.op in _RANGED_OPS]
    offsets = [d for limit in limits if counter is not None and (d := get_distance(limit, counter)) is not None]

    def split_range(node: Term, inner: Context) -> Term | None:
        if node.op not in _RANGED_OPS[:-1] or not binders.get_binder(node).is_finite:
            return None
        body, index, low, high = node.args
        last = get_distance(high, low)
        if last == 0:
            return rewrite_in_context(substitute(body, {index: normalize_size(low)}), split_range, inner)
        if last is not None and last < 0 and node.op in (Op.SUM, Op.PRODUCT):
            return build.zeros_like(node) if node.op == Op.SUM else ONE
        offset = None if counter is None else get_distance(node.args[position], counter)
        if offset is None or not 0 < max((direction * (offset - o) for o in offsets), default=0) <= _MAX_SPLIT_TERMS:
            return None
        shorter = normalize_size(binders.add_offset(node.args[position], -direction))
        rest = replace_args(node, (*node.args[:position], shorter, *node.args[position + 1 :]))
        # The maximum of an empty range is undefined, so the rest must then have a term too.
        required = node if node.op in (Op.SUM, Op.PRODUCT) else rest
        if not is_at_most(required.args[2], required.args[3], inner):
            return None
        parts = rest, substitute(body, {index: normalize_size(node.args[position])})
        return _combine_parts(node.op, *(rewrite_in_context(part, split_range, inner) for part in parts))

    return rewrite_in_context(root, split_range, ctx)


def _combine_parts(op: Op, rest: Term, last: Term) -> Term:
    if op in (Op.LARGEST, Op.SMALLEST):
        return build.call("max" if op == Op.LARGEST else "min", rest, last)
    return build.add(rest, last) if op == Op.SUM else build.mul(rest, last)
