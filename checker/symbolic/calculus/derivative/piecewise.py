"""The differentials of piecewise terms. Each rule records its breakpoints, which `nonsmooth` checks together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, TRUE, TWO, ZERO, add, call, mul, negate, subtract
from checker.ir.functions import CORNER_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import normal
from checker.symbolic.calculus.derivative import nonsmooth
from checker.symbolic.calculus.derivative.evaluation_point import EvaluationPoint, NotDifferentiableError
from checker.symbolic.calculus.derivative.nonsmooth import Breakpoint
from checker.symbolic.matrices.constructors import is_zero_term, multiply_or_zero
from checker.symbolic.signs import definedness

if TYPE_CHECKING:
    from checker.symbolic.calculus.derivative.differentials import Differentiator


def _record_breakpoint(differentiator: Differentiator, difference: Term, kind: str, point: EvaluationPoint) -> None:
    differentiator.breakpoints.append(
        Breakpoint(
            point.substitute_values(difference),
            kind,
            not difference.free_symbols.isdisjoint(differentiator.bound_variables),
        )
    )


def differentiate_corner(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    first, *others = node.args
    if node.function != "abs" and not others:
        return differentiator.differentiate_node(first, point)
    second = ZERO if not others else others[0] if len(others) == 1 else call(node.function, *others)
    difference, breakpoint_count = subtract(first, second), len(differentiator.breakpoints)
    first_differential, second_differential = (
        differentiator.differentiate_node(first, point),
        differentiator.differentiate_node(second, point),
    )
    if point.is_positive(difference) or point.is_positive(negate(difference)):
        sign = ONE if point.is_positive(difference) else MINUS_ONE
    else:
        sign = call("sign", difference)
        if not point.is_nonzero(difference):
            inner = (
                part
                for part in walk_terms(difference)
                if differentiator.symbol in part.free_symbols and part.function in CORNER_FUNCTIONS
            )
            if len(differentiator.breakpoints) > breakpoint_count or (
                differentiator.breakpoints and next(inner, None) is not None
            ):
                raise NotDifferentiableError
            _record_breakpoint(differentiator, difference, "corner", point)
            if (side := differentiator.side_conditions.get(difference)) is not None:
                sign = add(mul(TWO, make_term(Op.INDICATOR, (side,))), MINUS_ONE)
    if node.function == "abs":
        return multiply_or_zero(sign, first_differential)
    # max(a, b) = (a + b + |a - b|) / 2, and min has the opposite sign.
    sign = sign if node.function == "max" else negate(sign)
    return add(
        multiply_or_zero(HALF, add(ONE, sign), first_differential),
        multiply_or_zero(HALF, subtract(ONE, sign), second_differential),
    )


def differentiate_step_function(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    argument = node.args[0]
    differentiator.require_constant(node.args[1:])
    differential = differentiator.differentiate_node(argument, point)
    if node.function == "sign":
        if not point.is_nonzero(argument):
            raise NotDifferentiableError
    elif differentiator.symbol in differential.free_symbols:
        raise NotDifferentiableError
    else:
        _record_breakpoint(differentiator, node, "step", point)
    return differential if node.function == "mod" else ZERO


def _record_edges(
    differentiator: Differentiator, condition: Term, point: EvaluationPoint, branch_values: Sequence[Term] = ()
) -> None:
    """Record the boundaries of `condition`. Each must be affine, so that every point of it has an open side."""
    for part in nonsmooth.walk_comparisons(condition):
        if differentiator.symbol not in part.free_symbols:
            continue
        if part.op not in build.COMPARISONS or part.args[0].shape is not None:
            raise NotDifferentiableError
        for difference in nonsmooth.list_edge_differences(part, differentiator.symbol, point):
            differential = differentiator.differentiate_node(difference, point)
            if not point.is_nonzero(difference) and not (
                branch_values
                and _is_smooth_join(differentiator, branch_values, point.with_assumptions(difference.eq(0)))
            ):
                if part.op in (Op.EQ, Op.NE) or differentiator.symbol in differential.free_symbols:
                    raise NotDifferentiableError
                _record_breakpoint(differentiator, difference, "edge", point)


def _is_smooth_join(differentiator: Differentiator, values: Sequence[Term], edge: EvaluationPoint) -> bool:
    """Return whether the two scalar `values` and their differentials agree at `edge`, which is then no breakpoint."""
    probe = type(differentiator)(differentiator.variable, differentiator.step, ONE)
    difference = subtract(*values)
    try:
        differential = probe.differentiate_node(difference, edge)
    except NotDifferentiableError:
        return False
    is_regular = not probe.breakpoints and definedness.is_total(
        edge.substitute_values(add(difference, differential)), edge.ctx
    )
    return is_regular and all(
        normal.is_zero(edge.substitute_values(term), edge.ctx) for term in (difference, differential)
    )


def differentiate_indicator(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    _record_edges(differentiator, node.args[0], point)
    return ZERO


def differentiate_piecewise(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    values, conditions = node.args[::2], node.args[1::2]
    parts: list[Term] = []
    for position, (value, condition) in enumerate(zip(values, conditions, strict=True)):
        _record_edges(
            differentiator, condition, point, values if conditions[1:] == (TRUE,) and node.shape is None else ()
        )
        differential = differentiator.differentiate_node(
            value, point.with_assumptions(*map(negate_condition, conditions[:position]), condition)
        )
        parts += (build.zeros_like(value) if differential is ZERO else differential, condition)
    return ZERO if all(map(is_zero_term, parts[::2])) else make_term(Op.PIECEWISE, tuple(parts))
