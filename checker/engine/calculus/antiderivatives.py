"""Equations with integrals without limits.

Such an equation holds if its sides are equal for some choice of the constants of integration, on each interval of the
domain. If one constant is a free additive term, that is equivalent to the equality of the sides' derivatives.
"""

from checker.engine.calculus.dirac import sift_deltas
from checker.engine.calculus.subgoals import (
    LinearForm,
    Subgoal,
    add_lower_endpoint,
    build_integral,
    contains_operation,
    is_discontinuous,
    is_provably_zero,
    split_linear,
    subtract_sides,
)
from checker.ir.build import ONE, ZERO, add, call, divide, mul, zeros_like
from checker.ir.errors import UnsupportedError
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute, transform_term, walk_terms
from checker.symbolic.core.context import Context
from checker.symbolic.signs import definedness

_MAX_DIFFERENTIATIONS = 8
_NOT_LINEAR = "the constant of integration cannot be eliminated from this equation; give the integral limits"


def push_derivatives(formula: Term) -> Term:
    """Return `formula` with each derivative of an antiderivative evaluated."""

    def push_derivative(node: Term) -> Term:
        has_antiderivative = node.op == Op.DERIVATIVE and contains_operation(Op.ANTIDERIVATIVE, node)
        return _differentiate_side(*node.args) if has_antiderivative else node

    return transform_term(formula, push_derivative)


def reduce_antiderivatives(lhs: Term, rhs: Term, given: tuple[Term, ...]) -> Subgoal:
    for node in walk_terms(lhs, rhs):
        x = node.args[1] if node.op == Op.ANTIDERIVATIVE else None
        if x is not None and (x.op != Op.SYMBOL or x.shape is not None or "integer" in x.declaration.facts):
            raise UnsupportedError(f"an antiderivative is taken by a real scalar symbol, not by {x}")
        if x is not None and any(part.op == Op.EQ and x in part.free_symbols for part in walk_terms(*given)):
            raise UnsupportedError(f"a premise ties {x}, the variable of integration, to a value; substitute it")
    lhs, rhs = _invert_outer_function(lhs, rhs)
    # Each constant may depend on the other variables, so such an equation could not fail.
    if len({_list_variables(node) for _, node in _require_linear(subtract_sides(lhs, rhs))[1]}) > 1:
        raise UnsupportedError("these integrals without limits have different variables; give them limits")
    variables: list[str] = []
    for _ in range(2 * _MAX_DIFFERENTIATIONS):
        constant, pairs = _require_linear(subtract_sides(lhs, rhs))
        if not pairs:
            note = f"these are the derivatives of the two sides by {' and then by '.join(variables)}"
            return Subgoal(_build_equation(lhs, rhs), given, note if variables else "")
        free_constants = (node for c, node in pairs if node.args[1] not in c.free_symbols and not is_provably_zero(c))
        if (antiderivative := next(free_constants, None)) is None:
            lhs, rhs = _normalize_coefficients(constant, pairs)
            continue
        x = antiderivative.args[1]
        if is_discontinuous(add(lhs, rhs), x) or contains_operation(Op.DIRAC, lhs, rhs):
            return _compare_increments(lhs, rhs, x, given)
        lhs, rhs = _differentiate_side(lhs, x), _differentiate_side(rhs, x)
        variables.append(str(x))
    raise UnsupportedError(_NOT_LINEAR)


def _list_variables(antiderivative: Term) -> frozenset[Term]:
    return frozenset(node.args[1] for node in walk_terms(antiderivative) if node.op == Op.ANTIDERIVATIVE)


def _require_linear(formula: Term) -> LinearForm:
    form = split_linear(formula, Op.ANTIDERIVATIVE)
    if form is None:
        raise UnsupportedError(_NOT_LINEAR)
    return form


def _build_equation(lhs: Term, rhs: Term) -> Term:
    return (zeros_like(rhs) if lhs is ZERO else lhs).eq(zeros_like(lhs) if rhs is ZERO else rhs)


def _invert_outer_function(lhs: Term, rhs: Term) -> tuple[Term, Term]:
    """Rewrite exp(u) = v as u = log v, and log(u) = v as u = exp v, if `u` contains an antiderivative."""
    for side, other in ((lhs, rhs), (rhs, lhs)):
        if side.function in ("exp", "log") and contains_operation(Op.ANTIDERIVATIVE, side):
            return side.args[0], call(FUNCTIONS[side.function].inverse or "", other)
    return lhs, rhs


def _normalize_coefficients(constant: Term, pairs: list[tuple[Term, Term]]) -> tuple[Term, Term]:
    """Return the sides of constant + the sum of c * node = 0, divided by its first nonzero coefficient."""
    totals = {node: add(*(c for c, other in pairs if other is node)) for _, node in pairs}
    remaining = [(c, node) for node, c in totals.items() if not is_provably_zero(c)]
    if not remaining:
        return constant, ZERO
    (leading, first), *others = remaining
    if leading.shape is not None:
        raise UnsupportedError(_NOT_LINEAR)
    lhs = add(first, *(mul(divide(c, leading), node) for c, node in others))
    return lhs, divide(subtract_sides(ZERO, constant), leading)


def _differentiate_side(side: Term, x: Term) -> Term:
    constant, pairs = _require_linear(side)
    parts = [] if constant is ZERO else [make_term(Op.DERIVATIVE, (constant, x))]
    for coefficient, node in pairs:
        body, variable = node.args
        inner = body if variable is x else make_term(Op.ANTIDERIVATIVE, (_differentiate_side(body, x), variable))
        parts.append(mul(coefficient, inner))
        if not x.free_symbols.isdisjoint(coefficient.free_symbols):
            parts.append(mul(make_term(Op.DERIVATIVE, (coefficient, x)), node))
    return add(*parts)


def _compare_increments(lhs: Term, rhs: Term, x: Term, given: tuple[Term, ...]) -> Subgoal:
    """Compare the changes of both sides between two points, since equal derivatives do not exclude a jump."""
    start, premises = add_lower_endpoint(x, given)
    increments, integrands = [], [ONE]
    for side in (lhs, rhs):
        constant, pairs = _require_linear(side)
        if any(node.args[1] is not x or x in c.free_symbols for c, node in pairs):
            raise UnsupportedError(_NOT_LINEAR)
        integrals = (mul(c, build_integral(node.args[0], x, start, x)) for c, node in pairs)
        increments.append(add(subtract_sides(constant, substitute(constant, {x: start})), *integrals))
        integrands += [node.args[0] for _, node in pairs if not contains_operation(Op.DIRAC, node)]
    statement = sift_deltas(_build_equation(*increments), given)
    is_interval = all(x not in premise.free_symbols for premise in given) and "nonzero" not in x.declaration.facts
    if is_interval and all(definedness.is_total(integrand, Context(given)) for integrand in integrands):
        return Subgoal(statement, premises, f"these are the changes of the two sides from {start} to {x}")
    reason = f"a side may jump in {x}; state the claim on an interval where both are defined and continuous"
    return Subgoal(statement, premises, reason, is_sufficient=True)
