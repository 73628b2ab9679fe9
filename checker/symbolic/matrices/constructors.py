"""Constructors of core matrix terms, in which a scalar may stand for a 1-by-1 matrix. They simplify only trivial
cases.
"""

from collections.abc import Sequence

from checker.ir import build
from checker.ir.build import ONE, ZERO
from checker.ir.operators import Op
from checker.ir.shapes import is_one, make_shape, normalize_size
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable

_INDEX = build.symbol("i", "integer")


def make_index(*avoid: Term) -> Term:
    """Return a bound index that is not free in any of `avoid`."""
    return make_fresh_variable(_INDEX, *avoid)


def identity(size: Term) -> Term:
    return ONE if is_one(size) else make_term(Op.IDENTITY, (size,))


def zeros(rows: Term, columns: Term) -> Term:
    return make_term(Op.ZEROS, (rows, columns)) if make_shape(rows, columns) else ZERO


def is_zero_term(node: Term) -> bool:
    return node is ZERO or node.op == Op.ZEROS


def multiply_or_zero(*factors: Term) -> Term:
    """Return the product of `factors`, or the number 0 if one of them is."""
    return ZERO if ZERO in factors else build.mul(*factors)


def multiply_without_identities(*factors: Term) -> Term:
    """Return the product of `factors`, omitting identity matrices."""
    product = build.mul(*factors)
    *scalars, last = product.args if product.op == Op.MUL else (product,)
    if last.op != Op.MATMUL or not any(factor.op == Op.IDENTITY for factor in last.args):
        return product
    return build.mul(*scalars, *([factor for factor in last.args if factor.op != Op.IDENTITY] or last.args[:1]))


def transpose(node: Term) -> Term:
    """Return the transpose of `node`, distributed over sums and products."""
    if node.shape is None or node.op in (Op.IDENTITY, Op.DIAG):
        return node
    match node.op:
        case Op.TRANSPOSE:
            return node.args[0]
        case Op.ADD:
            return build.add(*map(transpose, node.args))
        case Op.MUL:
            return build.mul(*map(transpose, node.args))
        case Op.MATMUL:
            return make_term(Op.MATMUL, tuple(map(transpose, reversed(node.args))))
        case Op.SUM | Op.INTEGRAL | Op.EXPECT:
            return make_term(node.op, (transpose(node.args[0]), *node.args[1:]))
    return make_term(Op.TRANSPOSE, (node,))


def trace(node: Term) -> Term:
    return node if node.shape is None else make_term(Op.TRACE, (node,))


def inverse(node: Term) -> Term:
    if node.shape is None:
        return build.divide(ONE, node)
    return node.args[0] if node.op == Op.INVERSE else make_term(Op.INVERSE, (node,))


def entry(node: Term, row: Term, column: Term) -> Term:
    return node if node.shape is None else make_term(Op.ENTRY, (node, row, column))


def selector(size: Term, first: Term, count: Term) -> Term:
    """Return `count` columns of the identity of `size`, starting at column `first`."""
    return identity(size) if count is size else make_term(Op.SLICE, (identity(size), ONE, size, first, count))


def unit_vector(size: Term, position: Term) -> Term:
    return selector(size, position, ONE)


def delta(i: Term, j: Term) -> Term:
    if i is j or (i.op == Op.NUMBER and j.op == Op.NUMBER):
        return ONE if i is j else ZERO
    return make_term(Op.INDICATOR, (i.eq(j),))


def make_sum(body: Term, variable: Term, size: Term) -> Term:
    """Return the sum of `body` for `variable` from 1 to `size`."""
    return make_term(Op.SUM, (body, variable, ONE, size))


def get_start_indices(sizes: Sequence[Term]) -> list[Term]:
    """Return the first index of each of the consecutive parts with these `sizes`."""
    return [normalize_size(build.add(ONE, *sizes[:count])) for count in range(len(sizes))]
