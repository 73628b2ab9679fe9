"""Univariate integrals, split at breakpoints and peaks, with a suitable rule on each subinterval."""

from functools import reduce
from itertools import pairwise
from operator import add

from flint import arb, ctx

from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.numeric.analysis import asymptotics, cubature, gauss_rules, oscillation, residues, singularities
from checker.numeric.analysis.quadrature import Quadrature
from checker.numeric.analysis.roots import Function, Interval, is_inside
from checker.numeric.analysis.structure import (
    evaluate_entrywise,
    evaluate_termwise,
    get_degree,
    get_piecewise_degree,
    is_oscillating_call,
)
from checker.numeric.errors import PrecisionError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.matrices import is_matrix
from checker.numeric.evaluation.values import ZERO, Infinite, Value, add_error, get_midpoint, get_sign, round_to_bits

_MAX_DEGREE = 60
_PEAK_WIDTHS = 3  # split at a peak if it is this many widths from every other split point


def evaluate_integral(evaluator: Evaluator, node: Term) -> Value:
    body, variable = node.args[:2]
    if (exact := cubature.integrate_gaussian(evaluator, node)) is not None:
        return exact
    if variable.shape is not None:
        return evaluate_termwise(
            evaluator,
            body,
            variable,
            lambda summand: cubature.integrate_over_space(evaluator, summand, variable),
        )
    if node.shape is not None:
        return evaluate_entrywise(evaluator, node, evaluate_integral)
    ends = [evaluator.compile_term(end)() for end in node.args[2:]]
    if any(map(is_matrix, ends)):
        raise UnreliableEstimateError(f"a limit of the integral over `{variable}` is a matrix, but must be a scalar")
    if any(type(end) is Infinite and end.divergent for end in ends):
        raise UndefinedError
    order = get_degree(body, frozenset((variable,)))
    if order is not None and order < _MAX_DEGREE and Infinite not in map(type, ends):
        return gauss_rules.integrate_legendre(
            evaluator.compile_function(body, variable), ends[0], ends[1], order // 2 + 1
        )
    if node.args[2] is node.args[3] or not (direction := get_sign(ends[1] - ends[0])):
        return ZERO
    low, high = (None if type(end) is Infinite else end for end in ends[::direction])
    if any(is_oscillating_call(part, variable) for part in walk_terms(body)):
        closed_form = residues.integrate_by_residues(evaluator, body, variable, (low, high))
        if closed_form is not None:
            return closed_form * direction

    def integrate_summand(term: Term) -> Value:
        exact = (
            None
            if term is body
            else cubature.integrate_gaussian(evaluator, make_term(Op.INTEGRAL, (term, *node.args[1:])))
        )
        return integrate_interval(evaluator, term, variable, (low, high)) * direction if exact is None else exact

    return evaluate_termwise(evaluator, body, variable, integrate_summand)


def integrate_interval(evaluator: Evaluator, body: Term, variable: Term, interval: Interval) -> Value:
    """Integrate the scalar `body` over `interval`, whose ends are in increasing order."""
    features = singularities.find_features(evaluator, body, variable)
    peaks = singularities.find_peaks(evaluator, features, variable, interval)
    hints = [center + side * width for center, width in peaks for side in (-1, 0, 1)]
    points = singularities.find_breakpoints(evaluator, features, variable, interval, hints)
    fixed = [*points, *(end for end in interval if end is not None)]
    peak_points: list[Value] = []
    for center, width in sorted(peaks, key=lambda peak: peak[1]):
        if is_inside(center, interval) and all(abs(center - x) > _PEAK_WIDTHS * width for x in (*fixed, *peak_points)):
            peak_points.append(center)
    points = singularities.sort_distinct([*points, *peak_points]) or (
        [ZERO] if interval[0] is None and interval[1] is None else []
    )
    edges = [interval[0], *points, interval[1]]
    function, values = evaluator.compile_function(body, variable), []
    for subinterval in _split_interval(edges, peaks):
        piece, edge_errors = _trim_interval(function, subinterval)
        local_hints = [x for x in hints if is_inside(x, piece)]
        value = _integrate_polynomial(function, get_piecewise_degree(body, variable), piece, features)
        if value is None and features.phases:
            value = oscillation.integrate_oscillating(evaluator, body, variable, piece, local_hints, integrate_interval)
        rule = None
        if value is None:
            rule = Quadrature(evaluator, function, piece, local_hints)
            value = rule.compute_integral()
        is_infinite = type(value) is Infinite
        if (piece[0] is None or piece[1] is None) and not (
            is_infinite and (rule is None or rule.diverges_at_finite_end)
        ):
            side = 1 if piece[1] is None else -1
            asymptotics.check_tail(
                evaluator, body, variable, side, is_infinite, bool(features.phases or features.step_arguments)
            )
        values += [value, *edge_errors]
    signs = {value.sign for value in values if type(value) is Infinite}
    return reduce(add, values) if len(signs) < 2 else Infinite(0)


def _trim_interval(function: Function, piece: Interval) -> tuple[Interval, list[Value]]:
    """Move each inexact end of `piece` inward to a fraction. Return the interval and bounds on the omitted parts."""
    ends, edge_errors = list(piece), []
    for position, end in enumerate(piece):
        if type(end) is arb and end.rel_accuracy_bits() < ctx.prec // 2 and not end.is_exact():
            ends[position] = round_to_bits(end.mid() + end.rad() * (-4 if position else 4), ctx.prec)
            edge_errors.append(add_error(ZERO, 32 * end.rad() * function(ends[position])))
    if edge_errors and ends[0] is not None and ends[1] is not None and not ends[0] < ends[1]:
        raise PrecisionError
    return (ends[0], ends[1]), edge_errors


def _integrate_polynomial(
    function: Function, order: int | None, piece: Interval, features: singularities.IntegrandFeatures
) -> Value | None:
    """Apply two Gauss rules that are exact for degree `order`. Return None if they differ, which shows a missed
    breakpoint.
    """
    if order is None or order > _MAX_DEGREE or piece[0] is None or piece[1] is None or features.is_incomplete:
        return None
    try:
        first, second = (gauss_rules.integrate_legendre(function, *piece, order // 2 + extra) for extra in (2, 6))
    except UndefinedError, PrecisionError:
        return None
    return first.union(second) if type(first) is type(second) is arb and first.overlaps(second) else None


def _split_interval(edges: list[Value], peaks: list[tuple[Value, Value]]) -> list[Interval]:
    """Return the intervals between `edges`. One with a narrow peak at an end is halved, as the other end may hold
    mass too.
    """
    subintervals: list[Interval] = []
    for low, high in pairwise(edges):
        if low is not None and high is not None:
            length = get_midpoint(high - low)
            peak_widths = [
                width
                for center, width in peaks
                if min(abs(get_midpoint(center - end)) for end in (low, high)) < _PEAK_WIDTHS * width
            ]
            if any(16 * width < length for width in peak_widths):
                half = round_to_bits(low + length / 2, 200)
                subintervals += (low, half), (half, high)
                continue
        subintervals.append((low, high))
    return subintervals
