"""The conditions under which the chain rule, applied to each piece, is also correct at the breakpoints.

A derivative that exists equals each one-sided derivative, and so their mean. With sign(0) = 0 as the derivative of
|u|, the chain rule gives that mean, provided that corners are not nested. At the boundary of a case it gives the
derivative from the side that contains the boundary, provided that no other breakpoint coincides with it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from checker.ir.build import COMPARISONS, MINUS_ONE, ONE, add, mul, negate, number, subtract
from checker.ir.functions import CORNER_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus.breakpoints import find_breakpoints, find_corners
from checker.symbolic.calculus.derivative.evaluation_point import EvaluationPoint
from checker.symbolic.core.context import Context


@dataclass(frozen=True)
class Breakpoint:
    """The set where `difference` is zero. An edge belongs to the side where `difference` is negative."""

    difference: Term
    kind: str  # corner, edge, or step: an edge at every integer
    is_indexed: bool  # it depends on the variable of a sum or an integral


def may_jump(term: Term, symbol: Term) -> bool:
    """Return whether a subterm of `term` may be discontinuous in `symbol`."""
    if any(node.op in (Op.RANK, Op.PSEUDO_INVERSE) and symbol in node.free_symbols for node in walk_terms(term)):
        return True
    return any(
        any(symbol in condition.free_symbols for condition in node.args[1::2])
        if node.op == Op.PIECEWISE
        else node.function not in CORNER_FUNCTIONS
        for node in find_breakpoints(term, symbol)
    )


def may_be_flat(term: Term, symbol: Term, ctx: Context) -> bool:
    """Return whether `term` may be zero on only one side of a breakpoint, as |x| + x is."""
    if not may_jump(term, symbol) and not find_corners(term, symbol):
        return False
    if term.op in (Op.ADD, Op.SUM):
        parts = term.args if term.op == Op.ADD else term.args[:1]
        return not all(signs.is_nonnegative(part, ctx) and not may_be_flat(part, symbol, ctx) for part in parts)
    return not (term.op in (Op.MUL, Op.POW) or term.function == "abs") or any(
        may_be_flat(a, symbol, ctx) for a in term.args
    )


def are_compatible(breakpoints: Sequence[Breakpoint], ctx: Context) -> bool:
    if all(item.kind == "corner" for item in breakpoints):
        return True
    return not any(item.is_indexed for item in breakpoints) and all(
        _is_compatible_pair(a, b, ctx) for a, b in combinations(breakpoints, 2)
    )


def _is_compatible_pair(a: Breakpoint, b: Breakpoint, ctx: Context) -> bool:
    """Return whether the breakpoints `a` and `b` are disjoint, or can be crossed simultaneously."""
    if a.kind == b.kind == "corner" or (
        a.kind == b.kind and normal.is_zero(subtract(a.difference, b.difference), ctx.without_assumptions())
    ):
        return True
    separations = (subtract(a.difference, b.difference), add(a.difference, b.difference))
    return "step" not in (a.kind, b.kind) and any(signs.is_nonzero(difference, ctx) for difference in separations)


def walk_comparisons(condition: Term) -> Iterator[Term]:
    if condition.op in (Op.AND, Op.OR, Op.NOT):
        for part in condition.args:
            yield from walk_comparisons(part)
    else:
        yield condition


def list_edge_differences(comparison: Term, symbol: Term, point: EvaluationPoint) -> list[Term]:
    """Return the terms that are zero at the boundaries of `comparison`. |u| < c has two, for a positive c."""
    larger, smaller = comparison.args if comparison.op in (Op.GT, Op.LE) else comparison.args[::-1]
    for magnitude, limit, sign in ((larger, smaller, ONE), (smaller, larger, MINUS_ONE)):
        if magnitude.function == "abs" and symbol not in limit.free_symbols and point.is_positive(limit):
            return [mul(sign, subtract(side, limit)) for side in (magnitude.args[0], negate(magnitude.args[0]))]
    return [subtract(larger, smaller)]


def find_corner_curvatures(node: Term, symbol: Term, point: EvaluationPoint) -> set[int]:
    """Return the curvatures of `node` at its corners: 1 for convex, -1 for concave, and both if unknown.

    Corners of equal curvature cannot cancel, so each may be treated separately.
    """
    nonsmooth_args = [arg for arg in node.args if find_corners(arg, symbol)]
    if not nonsmooth_args:
        return (
            {-1 if node.function == "min" else 1}
            if node.function in CORNER_FUNCTIONS and symbol in node.free_symbols
            else set()
        )
    if node.op == Op.ADD:
        return {curvature for part in nonsmooth_args for curvature in find_corner_curvatures(part, symbol, point)}
    if node.op == Op.SUM:
        entered, inside = point.enter_binder(node)
        return find_corner_curvatures(entered.args[0], symbol, inside)
    if node.op == Op.MUL and node.shape is None and len(nonsmooth_args) == 1:
        others = list(node.args)
        others.remove(nonsmooth_args[0])
        for curvature in (1, -1):
            if signs.is_nonnegative(mul(number(curvature), *others), point.ctx):
                return {curvature * inner for inner in find_corner_curvatures(nonsmooth_args[0], symbol, point)}
    return {1, -1}


def find_side_condition(difference: Term, surroundings: Term, ctx: Context) -> Term | None:
    """Return the condition `difference > 0` or `difference >= 0`, whichever `surroundings` tests.

    A derivative exists at a single corner only if it does not depend on the corner's slope, so either is correct.
    """
    conditions = []
    for node in walk_terms(surroundings):
        if node.op == Op.CALL and node.function == "sign":
            return None
        if node.op in COMPARISONS and node is not surroundings and node.args[0].shape is None:
            tested_difference = subtract(*node.args) if node.op in (Op.GT, Op.GE) else subtract(*node.args[::-1])
            if node.free_symbols == difference.free_symbols and normal.is_zero(
                subtract(tested_difference, difference), ctx
            ):
                conditions.append(node)
            elif node.free_symbols == difference.free_symbols and normal.is_zero(
                add(tested_difference, difference), ctx
            ):
                conditions.append(negate_condition(node))
    return conditions[0] if conditions and not any(node.op in (Op.EQ, Op.NE) for node in conditions) else None
