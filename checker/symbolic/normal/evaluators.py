"""Dispatch to the rule packages that compute closed forms of sums, integrals, limits and derivatives."""

from checker.ir.terms import Term
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import conversion, forms

_CLOSED_FORMS: MemoKey[Term, Term | None] = MemoKey()


def evaluate_node(node: Term, ctx: Context) -> Term | None:
    """Return the closed form of `node`, or None. A recursive call for the same node returns None."""
    cache = ctx.get_memo(_CLOSED_FORMS)
    if node not in cache and node not in ctx.state.active_terms:
        with ctx.mark_active(node):
            result = ctx.try_rule(ctx.rules.evaluators[node.op], node, ctx)
        cache[node] = None if result is node else result
    return cache.get(node)


def to_closed_form(node: Term, ctx: Context) -> forms.NormalForm | None:
    result = evaluate_node(node, ctx)
    if result is None or node in ctx.state.active_terms:
        return None
    with ctx.mark_active(node):
        return conversion.to_form(result, ctx)
