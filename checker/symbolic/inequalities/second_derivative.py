"""Convexity of a function of one variable, from the sign of its second derivative."""

from fractions import Fraction

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute
from checker.symbolic import signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.convexity import Segment
from checker.symbolic.inequalities.goal import make_unused_variable
from checker.symbolic.inequalities.quadratic_forms import cancel_factors
from checker.symbolic.signs import definedness
from checker.symbolic.signs.intervals import Interval

_REAL = build.symbol("u")


def describe_interval(variable: Term, interval: Interval) -> list[Term]:
    """Return the conditions that `variable` lies in the convex hull of `interval`."""
    hull = interval.get_convex_hull()
    ends = ((hull.low, Op.GT if hull.low_open else Op.GE), (hull.high, Op.LT if hull.high_open else Op.LE))
    return [make_term(op, (variable, build.number(Fraction(end)))) for end, op in ends if not isinstance(end, float)]


def compute_supporting_slope(function: Term, variable: Term, anchor: Term, ctx: Context) -> Term | None:
    """Return the derivative of `function` at `anchor`, if it is smooth and convex from there to `variable`.

    The function then lies above its tangent at `anchor`, wherever it is defined in `ctx`.
    """
    if Segment({variable: anchor}).infer_curvature(function, ctx) is None:
        return None
    between = make_unused_variable(_REAL, ctx, function, anchor)
    ends = [signs.infer_interval(end, ctx).get_convex_hull() for end in (variable, anchor)]
    moved = substitute(function, {variable: between})
    domain = ctx.with_assumptions(
        *describe_interval(between, ends[0].join(ends[1])), *definedness.get_implied_conditions(moved)
    )
    slope = derivative.differentiate_term(moved, between, domain)
    curvature = None if slope is None else derivative.differentiate_term(slope, between, domain)
    if slope is None or curvature is None:
        return None
    is_convex = ctx.rules.prove_sign(cancel_factors(curvature, domain), domain, Sign.NONNEGATIVE, 1)
    return substitute(slope, {between: anchor}) if is_convex else None
