"""Conditions and constants that steer sampling to breakpoints, boundaries and the minimum slack of an inequality."""

from collections.abc import Iterable
from itertools import combinations, pairwise

from flint import arb, arb_mat, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import collect_symbols, substitute
from checker.numeric.analysis.singularities import get_switching_terms
from checker.numeric.evaluation.conditions import Assessment
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ONE, Infinite, convert_fraction, get_midpoint

_MAX_CONSTANTS = 40
_MAX_PAIRED_BREAKPOINTS = 12


def collect_constants(nodes: Iterable[Term]) -> tuple[fmpq, ...]:
    """Return the magnitudes of the literals among `nodes`, their midpoints and their reciprocals."""
    magnitudes = sorted({abs(node.value) for node in nodes if node.op in (Op.NUMBER, Op.INEXACT)} - {0, 1, 2, 0.5})
    literals = [
        convert_fraction(value) for value in magnitudes if max(value.numerator, value.denominator).bit_length() < 1200
    ]
    literals = literals[:: 1 + len(literals) // _MAX_CONSTANTS]
    midpoints = [(a + b) / 2 for a, b in pairwise(literals)]
    return (*literals, *literals, *midpoints, *(1 / value for value in literals))


def find_target_conditions(evaluator: Evaluator, statement: Term, given: Iterable[Term]) -> list[Term]:
    """Return conditions that select each breakpoint, each side of it, each branch and each boundary of `given`."""
    conditions: list[Term] = []
    lower_limits = {
        node.args[1]: node.args[2] for node in evaluator.nodes if node.op in (Op.SUM, Op.PRODUCT, Op.FORALL)
    }
    for node in evaluator.nodes:
        for switching_term in get_switching_terms(node):
            conditions += (switching_term > 0, switching_term < 0, switching_term.eq(0))
        if node.op == Op.SYMBOL and {"nonnegative", "nonpositive"} & {*node.declaration.facts}:
            conditions += [node.eq(0)] * (
                node.shape is None and not node.declaration.axes and not node.declaration.arity
            )
        elif node.op == Op.INDICATOR:
            conditions.append(node.args[0])
        elif node.op == Op.PIECEWISE:
            conditions += node.args[1::2]
        elif node.op in (Op.RANK, Op.PSEUDO_INVERSE):  # both jump where the rank drops
            matrix = node.args[0]
            conditions.append(matrix.eq(build.zeros_like(matrix)))
            conditions += [make_term(Op.DET, (matrix,)).eq(0)] if matrix.shape == matrix.T.shape else []
        elif node.op == Op.POW and node.args[0].op == Op.ADD and node.shape is None and len(node.free_symbols) < 3:
            conditions.append(node.args[0].eq(0))
    # Between two close breakpoints, their switching terms are equal or opposite.
    breakpoints = list(
        dict.fromkeys(switching_term for node in evaluator.nodes for switching_term in get_switching_terms(node))
    )[:_MAX_PAIRED_BREAKPOINTS]
    pairs = [(a, b) for a, b in combinations(breakpoints, 2) if a.free_symbols == b.free_symbols][
        :_MAX_PAIRED_BREAKPOINTS
    ]
    conditions += [a.eq(other) for a, b in pairs for other in (b, build.negate(b))]
    conditions += [premise.args[0].eq(premise.args[1]) for premise in given if premise.op in (Op.LE, Op.GE)]
    if statement.op in (Op.LT, Op.GT, Op.NE):
        conditions += [statement.args[0].eq(statement.args[1])] * 2
    if statement.op == Op.FACT and statement.label in ("invertible", "positive_definite"):
        conditions.append(make_term(Op.DET, statement.args).eq(0))
    if statement.op in (Op.LT, Op.LE, Op.GT, Op.GE, Op.OR):
        conditions.append(make_term(Op.NOT, (statement,)))
    instances = [
        substitute(
            target_condition,
            {index: lower_limits[index] for index in target_condition.free_symbols if index in lower_limits},
        )
        for target_condition in conditions
    ]
    return [
        target_condition
        for target_condition in dict.fromkeys(instances)
        if target_condition.free_symbols and not any(s.declaration.level for s in target_condition.free_symbols)
    ]


def find_stationary_conditions(statement: Term) -> list[Term]:
    """For a strict inequality in at most two reals, return the conditions that the difference of its sides is
    stationary.
    """
    reals = [
        s for s in collect_symbols(statement) if not (s.shape or s.declaration.axes or "integer" in s.declaration.facts)
    ]
    if statement.op not in (Op.LT, Op.GT, Op.NE) or statement.args[0].shape or len(reals) > 2:
        return []
    return [make_term(Op.DERIVATIVE, (build.subtract(*statement.args), symbol)).eq(0) for symbol in reals]


def compute_slack(evaluator: Evaluator, assessment: Assessment, relative: bool) -> arb | None:
    """Return the margin by which `assessment` holds, divided by the magnitude of the sides if `relative`."""
    condition = assessment.condition
    if condition is None:
        return None
    if condition.op == Op.FACT and condition.label.startswith("positive"):
        spectrum = [
            value.real for value in arb_mat(evaluator.evaluate_term(condition.args[0])).mid().eig(algorithm="approx")
        ]
        difference, parts = min(map(get_midpoint, spectrum)), spectrum
    elif condition.op in (Op.LT, Op.LE, Op.GT, Op.GE, Op.OPTIMUM) and assessment.sides:
        if Infinite in map(type, assessment.sides):
            return None
        difference, parts = abs(assessment.sides[0] - assessment.sides[1]), list(assessment.sides)
        if relative and build.ZERO in condition.args:
            parts = [
                evaluator.evaluate_term(part)
                for side in condition.args
                for part in (side.args if side.op == Op.ADD else (side,))
            ]
    else:
        return None
    scale = sum(abs(get_midpoint(part)) for part in parts) if relative else ONE
    return get_midpoint(get_midpoint(difference) / scale) if scale > 0 else None
