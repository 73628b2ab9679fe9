"""Divergence of integrals and series to infinity, by comparison with 1 / x."""

from checker.ir.build import MINUS_OO, OO, mul, negate, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import signs
from checker.symbolic.calculus import limits
from checker.symbolic.calculus.continuity import is_finite
from checker.symbolic.core.context import Context


def prove_divergence(body: Term, x: Term, low: Term, high: Term, ctx: Context) -> bool:
    """Return whether `body` is nonnegative, and near one endpoint at least c / (distance to it) for some c > 0."""
    if any(node.op == Op.APPLY for node in walk_terms(body)) or not signs.is_nonnegative(
        body, ctx.enter_binder(x, low, high)
    ):
        return False
    if is_finite(low) and is_finite(high) and not signs.is_positive(subtract(high, low), ctx):
        return False
    ends = [(high, "-", x if high is OO else subtract(high, x))]
    ends.append((low, "+", negate(x) if low is MINUS_OO else subtract(x, low)))
    for end, side, distance in ends:
        if is_finite(end) and "integer" in x.declaration.facts:
            continue
        value = limits.evaluate_limit(make_term(Op.LIMIT, (mul(body, distance), x, end), side), ctx)
        if value is OO or (value is not None and is_finite(value) and signs.is_positive(value, ctx)):
            ctx.record_method("comparison with a harmonic tail")
            return True
    return False
