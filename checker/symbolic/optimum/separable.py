"""Optima over a family, a simplex, a function or a density, for an objective that is a sum or integral of F(p(x), x).

If F is concave in p(x), it lies below its tangent at the claimed value. The total of the tangent's linear part is then
at most 0 by the constraints, as when the slope is a constant Lagrange multiplier and both distributions sum to 1.
"""

from collections.abc import Mapping

from checker.ir import build
from checker.ir.build import negate, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import replace_subterms, substitute, walk_terms
from checker.symbolic import inequalities, normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import make_unused_variable
from checker.symbolic.inequalities.second_derivative import compute_supporting_slope, describe_interval
from checker.symbolic.inequalities.summands import Summand, gather_bodies

_REAL = build.symbol("u")


def prove_by_separability(objective: Term, values: Mapping[Term, Term], ctx: Context) -> bool:
    (variable, value), *others = values.items()
    if others or value.op != Op.RULE or variable.shape is not None:
        return False
    binders, body, inner = [], objective, ctx
    while any(node.op in (Op.SUM, Op.INTEGRAL) and variable in node.free_symbols for node in walk_terms(body)):
        gathered = gather_bodies(body, inner, value)
        if gathered is None or variable in gathered[2].free_symbols:
            return False
        binder, body, _ = gathered
        if variable in binder.low.free_symbols | binder.high.free_symbols:
            return False
        binders.append(binder)
        inner = binder.enter(inner)
    members = [node for node in walk_terms(body) if node.op in (Op.MEMBER, Op.APPLY) and node.args[0] is variable]
    if not binders or len(members) != 1 or any(node.op == Op.DERIVATIVE for node in walk_terms(body)):
        return False
    member, point = members[0], make_unused_variable(_REAL, inner, body, value)
    function, optimum = replace_subterms(body, {member: point}), substitute(member, values)
    if variable in function.free_symbols:
        return False
    domain = inner.with_assumptions(*describe_interval(point, signs.infer_interval(member, inner)))
    slope = compute_supporting_slope(negate(function), point, optimum, domain)
    if slope is None:
        return False
    descent = Summand(tuple(binders), (normal.simplify(slope, inner), subtract(member, optimum))).build_term()
    if not inequalities.prove_sign(descent, ctx, Sign.NONNEGATIVE, 2):
        return False
    ctx.record_method("the first-order condition under the constraints")
    ctx.record_method("concavity at each point")
    return True
