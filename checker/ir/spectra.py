"""Constructors for the spectral operations and the norms. In each, a scalar may stand for a 1-by-1 matrix."""

from checker.ir import build
from checker.ir.build import HALF, ONE, OO, TRUE, TWO, ZERO, call, mul, power
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable

_INDEX = build.symbol("i", "integer")


def apply_spectral(op: Op, matrix: Term, *index: Term) -> Term:
    """Return `op`, one of `SPECTRAL_OPS`, of `matrix`. For a scalar `matrix`, the result is a scalar function."""
    if matrix.shape is not None:
        return make_term(op, (matrix, *index))
    match op:
        case Op.MATRIX_EXP:
            return call("exp", matrix)
        case Op.MATRIX_LOG:
            return call("log", matrix)
        case Op.CHOLESKY:
            return power(matrix, HALF)
        case Op.PSEUDO_INVERSE:
            return make_term(Op.PIECEWISE, (ZERO, matrix.eq(ZERO), build.divide(ONE, matrix), TRUE))
        case Op.RANK:
            return make_term(Op.INDICATOR, (matrix.ne(ZERO),))
        case Op.SINGULAR_VALUE if index[0] is not ONE:
            return mul(make_term(Op.INDICATOR, (index[0].eq(ONE),)), call("abs", matrix))
        case Op.SINGULAR_VALUE | Op.NUCLEAR_NORM:
            return call("abs", matrix)
    return matrix if index[0] is ONE else make_term(Op.PIECEWISE, (matrix, index[0].eq(ONE)))


def is_vector(node: Term) -> bool:
    return ONE in get_dimensions(node)


def build_vector_norm(vector: Term, order: Term) -> Term:
    """Return the `order`-norm of the row or column `vector`, as a sum or a maximum over its entries."""
    if vector.shape is None:
        return call("abs", vector)
    rows, columns = vector.shape
    k = make_fresh_variable(_INDEX, vector, order)
    length, position = (rows, (k, ONE)) if columns is ONE else (columns, (ONE, k))
    magnitude = call("abs", make_term(Op.ENTRY, (vector, *position)))
    if order in (ONE, OO):
        return make_term(Op.SUM if order is ONE else Op.LARGEST, (magnitude, k, ONE, length))
    return power(make_term(Op.SUM, (power(magnitude, order), k, ONE, length)), build.divide(ONE, order))


def build_induced_norm(matrix: Term, order: Term) -> Term:
    """Return the operator norm of `matrix` for the vector norm of `order`, which is 1, 2 or infinity."""
    if order is TWO or matrix.shape is None:
        return apply_spectral(Op.SINGULAR_VALUE, matrix, ONE)
    i = make_fresh_variable(_INDEX, matrix)
    j = make_fresh_variable(i)
    rows, columns = zip((i, j), matrix.shape, strict=True)
    body = call("abs", make_term(Op.ENTRY, (matrix, *(ONE if size is ONE else k for k, size in (rows, columns)))))
    for op, (k, size) in zip((Op.SUM, Op.LARGEST), (rows, columns) if order is ONE else (columns, rows), strict=True):
        body = body if size is ONE else make_term(op, (body, k, ONE, size))
    return body
