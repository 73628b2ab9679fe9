"""The residual of a comparison: the difference of its sides, simplified symbolically.

Evaluation cannot resolve a difference that is far smaller than the sides or than the error of a quadrature. The
residual has neither the terms that cancel nor the integrals that have closed forms, so it shows that difference.
"""

from contextlib import suppress
from fractions import Fraction

from checker.ir import build
from checker.ir.build import ONE, TRUE, ZERO, call
from checker.ir.claim import Claim
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import normal
from checker.symbolic.calculus import derivative, limits
from checker.symbolic.core.context import Context, StepLimitError
from checker.symbolic.signs.polynomials import canonicalise_term

_MAX_STEPS = 10_000
_MAX_RELATIVE_DIFFERENCE = build.number(Fraction(1, 10**6))  # evaluation alone detects a larger one


def _is_limit_infinite(node: Term, claim: Claim) -> bool:
    with suppress(StepLimitError):
        return normal.simplify(node, Context(claim.given)) in (build.OO, build.MINUS_OO)
    return False


def build_residual_claim(claim: Claim, is_evaluable: bool) -> Claim | None:
    """Return a claim that fails only where `claim` does. Unless `is_evaluable`, the sides must have no free symbols."""
    statement = claim.statement
    if (node := limits.match_finite_limit(statement)) is not None:
        return Claim(ONE < ZERO, claim.given) if _is_limit_infinite(node, claim) else None
    relations = (Op.EQ, Op.LE, Op.GE) if is_evaluable else () if statement.free_symbols else build.COMPARISONS
    if statement.op not in relations or statement.args[0].shape is not None:
        return None
    raw_difference, ctx = build.subtract(*statement.args), Context(claim.given)
    ctx.state.remaining_steps = _MAX_STEPS
    try:
        difference = normal.simplify(derivative.eliminate_derivatives(raw_difference, ctx), ctx)
    except StepLimitError, RecursionError:
        difference = canonicalise_term(raw_difference)
    if any(node is build.OO or node.op in (Op.INTEGRAL, Op.EXPECT, Op.LIMIT) for node in walk_terms(difference)):
        return None
    if not is_evaluable:
        return Claim(make_term(statement.op, (difference, ZERO)), claim.given)
    # The difference may be defined where the sides are not, so they are evaluated too, which also cross-checks it.
    magnitude = build.add(ONE, *(call("abs", side) for side in statement.args))
    is_small = call("abs", difference) < build.mul(_MAX_RELATIVE_DIFFERENCE, magnitude)
    return Claim(
        make_term(statement.op, (make_term(Op.PIECEWISE, (difference, is_small, ZERO, TRUE)), ZERO)), claim.given
    )
