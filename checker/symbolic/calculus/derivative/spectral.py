"""Differentials of matrix functions and of the nuclear norm."""

from checker.ir.build import HALF, MINUS_ONE, ONE, ZERO, add, mul, negate, power, subtract, symbol
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable
from checker.symbolic import signs
from checker.symbolic.calculus.derivative.evaluation_point import EvaluationPoint, NotDifferentiableError
from checker.symbolic.core.sign import Sign
from checker.symbolic.matrices.constructors import inverse, trace, transpose
from checker.symbolic.signs.definiteness import has_independent_columns, infer_definiteness
lazy from checker.symbolic.calculus.derivative.differentials import Differentiator


def differentiate_exponential(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    """Duhamel's formula: d exp(A) is the integral of exp(s A) dA exp((1 - s) A) for s from 0 to 1."""
    matrix = node.args[0]
    if (differential := differentiator.differentiate_node(matrix, point)) is ZERO:
        return ZERO
    s = make_fresh_variable(symbol("s"), node, differential)
    left, right = (make_term(Op.MATRIX_EXP, (mul(weight, matrix),)) for weight in (s, subtract(ONE, s)))
    return make_term(Op.INTEGRAL, (mul(left, differential, right), s, ZERO, ONE))


def differentiate_trace(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    """For a function f that is analytic on the spectrum of A, d tr f(A) = tr(f'(A) dA)."""
    function = node.args[0]
    if function.op == Op.MATRIX_LOG:
        derivative = inverse(function.args[0])
    elif (
        function.op == Op.POW
        and not signs.is_integer(exponent := function.args[1], point.ctx)
        and infer_definiteness(point.substitute_values(function.args[0]), point.ctx) == Sign.POSITIVE
    ):
        differentiator.require_constant([exponent])
        derivative = mul(exponent, power(function.args[0], add(exponent, MINUS_ONE)))
    else:
        return differentiator.differentiate_linear(node, point)
    differential = differentiator.differentiate_node(function.args[0], point)
    return ZERO if differential is ZERO else trace(mul(derivative, differential))


def differentiate_full_rank(differentiator: Differentiator, node: Term, point: EvaluationPoint) -> Term:
    """Near a matrix X with independent columns, pinv(X) = (X'X)^-1 X' and its nuclear norm is tr (X'X)^(1/2)."""
    for matrix in (node.args[0], transpose(node.args[0])):
        if not has_independent_columns(point.substitute_values(matrix), point.ctx):
            continue
        gram = mul(transpose(matrix), matrix)
        if node.op == Op.PSEUDO_INVERSE:
            formula = mul(inverse(gram), transpose(matrix))
            return differentiator.differentiate_node(formula if matrix is node.args[0] else transpose(formula), point)
        differential = differentiator.differentiate_node(matrix, point)
        return ZERO if differential is ZERO else trace(mul(power(gram, negate(HALF)), transpose(matrix), differential))
    raise NotDifferentiableError
