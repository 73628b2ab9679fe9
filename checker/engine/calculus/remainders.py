"""Remainders: f = g + O(h) means that (f - g) / h is bounded near the point, and o(h) that it tends to 0."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from checker.engine.calculus.subgoals import (
    Subgoal,
    contains_operation,
    is_provably_zero,
    make_bound_variable,
    split_linear,
    subtract_sides,
)
from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
    symbol,
    zeros_like,
)
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables, get_integer_value, make_term
from checker.ir.traversal import collect_symbols, get_declared_terms, replace_args, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.calculus import derivative, limits
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.core.context import Context, StepLimitError
from checker.symbolic.signs import definedness

_MAX_TAYLOR_ORDER = 4  # beyond it, one limit is cheaper than the derivatives
_OSCILLATING = frozenset(
    ("sin", "cos", "tan", "floor", "ceiling", "mod", "besselj", "bessely", "Si", "Ci", "fresnels", "fresnelc")
)
_SINGULAR_DERIVATIVES = ("Si", "Shi", "LambertW", "polylog")  # the formulas of their derivatives divide by the argument
_NOT_LINEAR = "a remainder O(...) must be a term or a factor of one side, as in f = g*(1 + O(1/n))"


@dataclass(frozen=True)
class _Approach:
    """`x` tends to `point`, under the premises `given`."""

    x: Term
    point: Term
    given: tuple[Term, ...]

    def build_limit(self, body: Term, side: str) -> Term:
        variable = make_bound_variable(self.x, body, self.point)
        return make_term(Op.LIMIT, (substitute(body, {self.x: variable}), variable, self.point), side)

    def describe_side(self, side: str) -> str:
        direction = "" if not is_finite(self.point) else " from above" if side == "+" else " from below"
        return f"as {self.x} tends to {self.point}{direction}"


def reduce_remainders(statement: Term, given: tuple[Term, ...]) -> Iterator[Subgoal]:
    left, right = (split_linear(side, Op.ORDER) for side in statement.args)
    if left is None or right is None or any(contains_operation(Op.ORDER, n.args[0]) for _, n in left[1] + right[1]):
        raise UnsupportedError(_NOT_LINEAR)
    op = statement.op
    if not right[1]:
        left, right, op = right, left, {Op.LE: Op.GE, Op.GE: Op.LE}.get(op, op)
    orders = [node for _, node in left[1] + right[1]]
    approach = _get_approach(orders, statement, given)
    if len({node.label for _, node in right[1]}) > 1:
        raise UnsupportedError("one side has both O(...) and o(...); keep the larger")
    is_little = right[1][0][1].label == "o"
    bounds = [_get_bound(coefficient, node, approach.x) for coefficient, node in right[1]]
    bound = bounds[0] if len(bounds) == 1 else add(*(call("abs", part) for part in bounds))
    for coefficient, node in left[1]:  # each remainder on the left must be one that the right side allows
        left_bound = _get_bound(coefficient, node, approach.x)
        yield from _bound_difference(left_bound, ZERO, bound, is_little and node.label != "o", approach)
    if op == Op.EQ:
        yield from _bound_difference(left[0], right[0], bound, is_little, approach)
    else:
        excess = subtract_sides(left[0], right[0]) if op == Op.LE else subtract_sides(right[0], left[0])
        yield from _bound_difference(call("max", excess, ZERO), ZERO, bound, is_little, approach)


def _get_approach(orders: list[Term], statement: Term, given: tuple[Term, ...]) -> _Approach:
    if len({node.args[1:] for node in orders}) > 1:
        raise UnsupportedError("the remainders of one claim must have the same variable and the same point")
    _, x, point = orders[0].args
    if x.op != Op.SYMBOL or x.shape is not None or x in point.free_symbols:
        raise ClaimError(f"The variable of a remainder must be a scalar symbol that is not in its point, not `{x}`.")
    if "integer" in x.declaration.facts and is_finite(point):
        raise ClaimError(f"The integer `{x}` cannot tend to {point}. Write big_o(..., {x}, oo).")
    equations = [node for node in walk_terms(*given) if node.op == Op.EQ]
    declared = [part for other in collect_symbols(statement) if other is not x for part in get_declared_terms(other)]
    if any(x in part.free_symbols for part in (*equations, *declared)):
        raise UnsupportedError(f"another symbol depends on {x}, the variable of a remainder; write it out in {x}")
    return _Approach(x, point, given)


def _get_bound(coefficient: Term, order: Term, x: Term) -> Term:
    """Return the bound of `coefficient` * `order` without its constant factors."""
    product = mul(coefficient, order.args[0])
    factors = [part for part in (product.args if product.op == Op.MUL else (product,)) if x in part.free_symbols]
    if any(factor.shape is not None for factor in factors):
        raise UnsupportedError(f"the bound of a remainder must be a scalar function of {x}")
    return mul(*factors)


def _bound_difference(lhs: Term, rhs: Term, bound: Term, is_little: bool, approach: _Approach) -> Iterator[Subgoal]:
    difference = subtract_sides(lhs, rhs)
    degree = _get_monomial_degree(bound, approach)
    order = None if degree is None else degree + is_little
    is_smooth = bool(order) and _is_smooth(difference, approach)
    if order and is_smooth and (order <= _MAX_TAYLOR_ORDER or any(node.shape for node in walk_terms(difference))):
        yield from _compare_derivatives(lhs, rhs, order, approach)
        return
    if order and approach.point is ZERO and contains_operation(Op.APPLY, difference):  # a difference quotient
        numerator, pole_order = _clear_denominator(difference, approach.x)
        if 0 < pole_order <= _MAX_TAYLOR_ORDER and _is_smooth(numerator, approach):
            for subgoal in _compare_derivatives(numerator, ZERO, order + pole_order, approach):
                yield subgoal._replace(note=f"{subgoal.note}, with all terms on the left and denominators cleared")
            return
    if difference.shape is not None:
        difference = power(make_term(Op.TRACE, (make_term(Op.MATMUL, (difference.T, difference)),)), HALF)
    ratio = divide(difference, bound)
    # A smooth function vanishes to the same order on both sides.
    for index, side in enumerate("+" if is_smooth else _list_sides(lhs, add(rhs, bound), approach)):
        for subgoal in _bound_ratio(ratio, is_little, side, approach):
            note = f"the remainder is not {'o' if is_little else 'O'}({bound}) {approach.describe_side(side)}"
            if subgoal.is_sufficient:
                note = f"the remainder oscillates, and was not shown to be O({bound}) {approach.describe_side(side)}"
            if index:  # SymPy's series, and many texts, mean the approach from above
                note = f"it holds from above only; add the premise {approach.x > approach.point}"
            yield subgoal._replace(note=note, is_sufficient=subgoal.is_sufficient or bool(index), shows_sides=False)


def _get_monomial_degree(bound: Term, approach: _Approach) -> int | None:
    """Return n if `bound` is (x - point)^n for a positive integer n."""
    base, exponent = bound.args if bound.op == Op.POW else (bound, ONE)
    degree = get_integer_value(exponent) or 0
    if degree < 1 or not is_finite(approach.point):
        return None
    return degree if is_provably_zero(subtract(base, subtract(approach.x, approach.point))) else None


def _is_smooth(formula: Term, approach: _Approach) -> bool:
    if any(node.function in _SINGULAR_DERIVATIVES for node in walk_terms(formula)):
        return False
    body, variable, point = approach.build_limit(formula, "+").args
    ctx = Context(approach.given)
    with suppress(StepLimitError):
        return is_continuous(derivative.eliminate_derivatives(body, ctx), variable, ctx, at=point, smooth=True)
    return False


def _clear_denominator(formula: Term, x: Term) -> tuple[Term, int]:
    """Return (numerator, m) with `formula` = numerator / x^m, for the divisions by powers of `x` that are explicit."""
    if formula.op in (Op.ADD, Op.MUL):
        parts = [_clear_denominator(arg, x) for arg in formula.args]
        if formula.op == Op.MUL:
            return mul(*(numerator for numerator, _ in parts)), sum(m for _, m in parts)
        degree = max(m for _, m in parts)
        return add(*(mul(*[x] * (degree - m), numerator) for numerator, m in parts)), degree
    if formula.op == Op.POW and formula.shape is None and (exponent := get_integer_value(formula.args[1]) or 0) < 0:
        base = formula.args[0]
        if base is x:
            return ONE, -exponent
        if base.op == Op.MUL:
            return _clear_denominator(mul(*(power(factor, formula.args[1]) for factor in base.args)), x)
        if base.op == Op.POW and base.args[0] is x and (inner := get_integer_value(base.args[1]) or 0) > 0:
            return ONE, -exponent * inner
    return formula, 0


def _compare_derivatives(lhs: Term, rhs: Term, order: int, approach: _Approach) -> Iterator[Subgoal]:
    """By Taylor's theorem, a smooth function is O((x - point)^order) iff its derivatives below `order` vanish there."""
    variable = make_bound_variable(approach.x, lhs, rhs, approach.point)
    filled = (zeros_like(rhs) if lhs is ZERO else lhs, zeros_like(lhs) if rhs is ZERO else rhs)
    sides = [substitute(side, {approach.x: variable}) for side in filled]
    for k in range(order):
        left, right = (make_term(Op.AT, (side, variable, approach.point)) for side in sides)
        subject = f"the derivatives of order {k} of the two sides" if k else "the two sides"
        yield Subgoal(left.eq(right), approach.given, f"these are {subject} at {approach.x} = {approach.point}")
        sides = [make_term(Op.DERIVATIVE, (side, variable)) for side in sides]


def _list_sides(lhs: Term, rhs: Term, approach: _Approach) -> list[str]:
    """Return the sides of the point on which the premises hold and `lhs` or `rhs` is defined."""
    x, point = approach.x, approach.point
    if not is_finite(point):
        return ["-" if point is OO else "+"]
    sides = [
        side
        for side, exclusion in (("+", x <= point), ("-", x >= point))
        if not signs.decide_condition(exclusion, Context(approach.given))
        if not all(_is_undefined_near(formula, side, approach) for formula in (lhs, rhs))
    ]
    if not sides:
        raise UnsupportedError(f"the claim has no value near {x} = {point}; check its premises and the point")
    return sides


def _is_undefined_near(formula: Term, side: str, approach: _Approach) -> bool:
    conditions = (*definedness.get_implied_conditions(formula), *approach.given)
    indicators = (make_term(Op.INDICATOR, (c,)) for c in conditions if approach.x in c.free_symbols)
    ctx = Context(approach.given)
    with suppress(StepLimitError):
        return any(limits.evaluate_limit(approach.build_limit(part, side), ctx) is ZERO for part in indicators)
    return False


def _bound_ratio(ratio: Term, is_little: bool, side: str, approach: _Approach) -> Iterator[Subgoal]:
    given = approach.given
    if is_little:
        yield Subgoal(approach.build_limit(ratio, side).eq(ZERO), given)
        return
    oscillating = {node for node in walk_terms(ratio) if _may_oscillate(node, side, approach)}
    if oscillating:  # a bounded ratio need not have a limit, but times a vanishing factor it has
        x, point = approach.x, approach.point
        distance = divide(ONE, x) if point in (OO, MINUS_OO) else subtract(x, point)
        damping = power(call("abs", distance), number(Fraction(1, 4)))
        yield Subgoal(approach.build_limit(mul(ratio, damping), side).eq(ZERO), given)
        ratio = _replace_oscillations(ratio, oscillating, {})
    yield Subgoal(call("abs", approach.build_limit(ratio, side)) < OO, given, is_sufficient=bool(oscillating))


def _may_oscillate(node: Term, side: str, approach: _Approach) -> bool:
    if approach.x not in node.free_symbols:
        return False
    ctx = Context(approach.given)
    with suppress(StepLimitError):
        if get_bound_variables(node):
            return any(part.function in _OSCILLATING or _is_alternating(part, ctx) for part in walk_terms(node))
        if node.function in _OSCILLATING or node.op in (Op.APPLY, Op.MEMBER):
            arguments = (arg for arg in node.args if approach.x in arg.free_symbols)
            values = (limits.evaluate_limit(approach.build_limit(arg, side), ctx) for arg in arguments)
            return not all(value is not None and is_finite(value) for value in values)
        return _is_alternating(node, ctx) and approach.x in node.args[1].free_symbols
    return True


def _is_alternating(node: Term, ctx: Context) -> bool:
    is_variable_power = node.op == Op.POW and bool(node.args[1].free_symbols) and node.shape is None
    return (
        is_variable_power
        and not node.args[0].free_symbols & node.args[1].free_symbols
        and not signs.is_nonnegative(node.args[0], ctx)
    )


def _replace_oscillations(node: Term, oscillating: set[Term], amplitudes: dict[Term, Term]) -> Term:
    """Replace the bounded oscillations in which `node` is a polynomial by constants in [-1, 1].

    A polynomial that is bounded for each value of those constants has bounded coefficients, so `node` is bounded too.
    """
    if node.op in (Op.ADD, Op.MUL) or (node.op == Op.POW and (get_integer_value(node.args[1]) or 0) > 0):
        return replace_args(node, (_replace_oscillations(arg, oscillating, amplitudes) for arg in node.args))
    is_rounding = node.function in ("floor", "ceiling")
    is_bounded = node.function in ("sin", "cos") or (node.op == Op.POW and node.args[0] is MINUS_ONE)
    if node not in oscillating or not (is_rounding or is_bounded):
        return node
    amplitude = amplitudes.setdefault(node, symbol(f"amplitude {len(amplitudes) + 1}", bounds=(MINUS_ONE, ONE)))
    return add(node.args[0], negate(amplitude)) if is_rounding else amplitude
