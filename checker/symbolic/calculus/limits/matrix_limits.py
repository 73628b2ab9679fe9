"""Limits of formulas with matrices that do not follow from continuity alone."""

from checker.ir.build import MINUS_ONE, ONE, OO, ZERO, divide, mul, negate, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, substitute, walk_terms
from checker.symbolic import matrices, normal, signs
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.core.context import Context
from checker.symbolic.matrices import power_series, structure
from checker.symbolic.matrices.constructors import identity, trace, transpose, zeros
from checker.symbolic.matrices.pseudo_inverses import make_pseudo_inverse
from checker.symbolic.signs.definiteness import has_property


def evaluate_matrix_limit(body: Term, x: Term, point: Term, ctx: Context) -> Term | None:
    if not any(node.shape is not None and x in node.free_symbols for node in walk_terms(body)):
        return None
    if point is OO:
        return _replace_convergent_parts(body, x, ctx)
    if not is_finite(point):
        return None
    value = _evaluate_difference_quotient(body, x, point, ctx)
    return _evaluate_ridge_limit(body, x, point, ctx) if value is None else value


def _evaluate_difference_quotient(body: Term, x: Term, point: Term, ctx: Context) -> Term | None:
    """If f is smooth and zero at `point`, f(x) / (x - point) tends to its derivative there."""
    inner = ctx.enter_binder(x)
    factors = body.args if body.op == Op.MUL else ()
    for position, factor in enumerate(factors):
        if factor.op != Op.POW or factor.args[1] is not MINUS_ONE or x not in factor.free_symbols:
            continue
        numerator, denominator = mul(*factors[:position], *factors[position + 1 :]), factor.args[0]
        if not all(is_continuous(part, x, inner, at=point, smooth=True) for part in (numerator, denominator)):
            return None
        values = [substitute(part, {x: point}) for part in (numerator, denominator)]
        if not all(normal.simplify(value, ctx) is zeros(*get_dimensions(value)) for value in values):
            return None
        top, bottom = (
            ctx.rules.evaluators[Op.AT](make_term(Op.AT, (make_term(Op.DERIVATIVE, (part, x)), x, point)), ctx)
            for part in (numerator, denominator)
        )
        if top is not None and bottom is not None and signs.is_nonzero(normal.simplify(bottom, ctx), ctx):
            ctx.record_method("l'Hôpital's rule")
            return divide(top, bottom)
    return None


def _evaluate_ridge_limit(body: Term, x: Term, point: Term, ctx: Context) -> Term | None:
    """(A'A + x I)^-1 A' and A' (A A' + x I)^-1 tend to the pseudo-inverse of A as x tends to 0."""
    scalar, factors = structure.split_factors(body.args[0] if body.op == Op.TRACE else body)
    positions = [position for position, factor in enumerate(factors) if x in factor.free_symbols]
    if point is not ZERO or x in scalar.free_symbols or len(positions) != 1 or factors[positions[0]].op != Op.INVERSE:
        return None
    [position] = positions
    shifted = factors[position].args[0]
    gram = subtract(shifted, mul(x, identity(get_dimensions(shifted)[0])))
    for start in (position, position - 1):
        if not 0 <= start < len(factors) - 1:
            continue
        outer = factors[start + (start == position)]
        expected = mul(outer, transpose(outer)) if start == position else mul(transpose(outer), outer)
        if matrices.is_zero(subtract(gram, expected), ctx.enter_binder(x)):
            ctx.record_method("the singular value decomposition")
            value = mul(scalar, *factors[:start], make_pseudo_inverse(transpose(outer)), *factors[start + 2 :])
            return trace(value) if body.op == Op.TRACE else value
    return None


def _replace_convergent_parts(node: Term, x: Term, ctx: Context) -> Term | None:
    """Return the limit at infinity of a polynomial in matrix powers and exponentials that converge."""
    if x not in node.free_symbols:
        return node
    if node.op in (Op.ADD, Op.MUL, Op.MATMUL, Op.TRANSPOSE, Op.TRACE):
        limits = [limit for arg in node.args if (limit := _replace_convergent_parts(arg, x, ctx)) is not None]
        return replace_args(node, limits) if len(limits) == len(node.args) else None
    if node.shape is None or node.op not in (Op.POW, Op.MATRIX_EXP):
        return None
    base, inner = node.args[0], ctx.enter_binder(x, ONE, OO)
    if node.op == Op.MATRIX_EXP:
        rate = matrices.simplify(divide(negate(base), x), inner)
        is_stable = x not in rate.free_symbols and has_property(rate, "positive_definite", ctx)
        return zeros(*node.shape) if is_stable else None
    if x not in base.free_symbols:
        is_growing = x not in normal.simplify(subtract(node.args[1], x), inner).free_symbols
        return zeros(*node.shape) if is_growing and power_series.is_contraction(ONE, base, ctx) else None
    rate = matrices.simplify(mul(x, subtract(base, identity(node.shape[0]))), inner)
    return make_term(Op.MATRIX_EXP, (rate,)) if node.args[1] is x and x not in rate.free_symbols else None
