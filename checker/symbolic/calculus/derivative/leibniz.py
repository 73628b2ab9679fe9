"""The conditions for differentiation under an integral, a series or an expectation."""

from checker.ir.build import MINUS_ONE, MINUS_OO, OO, power
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus.derivative.evaluation_point import EvaluationPoint
from checker.symbolic.calculus.derivative.nonsmooth import may_jump

_OSCILLATING = ("sin", "cos", "tan", "besselj", "bessely", "Si", "Ci", "fresnels", "fresnelc")


def can_interchange(binder: Term, symbol: Term, inside: EvaluationPoint) -> bool:
    """Return whether the body of `binder` stays continuous, bounded, non-oscillating and decaying as `symbol`
    varies.

    An uninterpreted function is assumed to be smooth and to decay fast enough for the integrals in the claim.
    """
    body, variable, *ends = binder.args
    is_unbounded = binder.op == Op.EXPECT or any(end in (OO, MINUS_OO) for end in ends)
    mixed = [node for node in walk_terms(body) if symbol in node.free_symbols and variable in node.free_symbols]
    if any(node.op in (Op.INDICATOR, Op.PIECEWISE, Op.CALL) and may_jump(node, symbol) for node in mixed):
        return False
    if is_unbounded and any(node.op == Op.CALL and node.function in _OSCILLATING for node in walk_terms(body)):
        return False
    if not all(_is_bounded_on_range(node, binder, symbol, inside) for node in mixed):
        return False
    if binder.op != Op.INTEGRAL or not is_unbounded or _has_fixed_decay(body, variable, symbol):
        return True
    exponents = [node.args[0] for node in mixed if node.op == Op.CALL and node.function == "exp"]
    return all(_has_stable_degree(exponent, variable, inside) for exponent in exponents)


def _is_bounded_on_range(node: Term, binder: Term, symbol: Term, inside: EvaluationPoint) -> bool:
    """Return whether the base of the power or logarithm `node` is nonzero on the closed range, if it depends on
    `symbol`.
    """
    if not ((node.op == Op.POW and not _is_polynomial_power(node.args[1], inside)) or node.function == "log"):
        return True
    base, variable = node.args[0], binder.args[1]
    if not {variable, symbol} <= base.free_symbols or base.shape is not None or _has_uninterpreted_function(base):
        return True
    if base.op == Op.MUL:
        return all(_is_bounded_on_range(power(factor, MINUS_ONE), binder, symbol, inside) for factor in base.args)
    ends = [end for end in binder.args[2:] if binder.op == Op.INTEGRAL and end not in (OO, MINUS_OO)]
    return all(map(inside.is_nonzero, (base, *(substitute(base, {variable: end}) for end in ends))))


def _is_polynomial_power(exponent: Term, inside: EvaluationPoint) -> bool:
    exponent = inside.substitute_values(exponent)
    return signs.is_integer(exponent, inside.ctx) and signs.is_nonnegative(exponent, inside.ctx)


def _has_uninterpreted_function(term: Term) -> bool:
    return any(symbol.declaration.arity for symbol in term.free_symbols)


def _has_fixed_decay(body: Term, variable: Term, symbol: Term) -> bool:
    return _has_uninterpreted_function(body) or any(
        factor.function == "exp" and variable in factor.free_symbols and symbol not in factor.free_symbols
        for factor in (body.args if body.op == Op.MUL else ())
    )


def _has_stable_degree(exponent: Term, variable: Term, inside: EvaluationPoint) -> bool:
    """Return whether `exponent` is a polynomial in `variable` with a nonzero leading coefficient, or is never zero."""
    if variable.shape is not None:
        return True  # the integral of a Gaussian kernel exists only where its matrix is definite, an open set
    coefficients = normal.get_coefficients(exponent, variable, inside.ctx.without_assumptions())
    return inside.is_nonzero(exponent if coefficients is None else coefficients[-1])


def has_continuous_ends(binder: Term) -> bool:
    """Return whether the body of `binder` is continuous, as the fundamental theorem requires at a variable endpoint."""
    return not may_jump(binder.args[0], binder.args[1])
