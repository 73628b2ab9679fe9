"""Matrices that are given entry by entry: `tabulate`, Hadamard products, diagonals and ones."""

from collections.abc import Callable

from checker.ir.build import ONE, mul
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute
from checker.symbolic.matrices import blocks, kronecker
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import entry, make_index, make_sum, transpose, unit_vector
from checker.symbolic.matrices.words import Polynomial, make_constant
lazy from checker.symbolic.matrices.ring import Ring

_DIAGONAL = ("diagonal", "symmetric", "upper_triangular", "lower_triangular")


def make_ones(ring: Ring, size: Term) -> Polynomial:
    return make_constant(1) if size is ONE else ring.make_letter(make_term(Op.ONES, (size, ONE)))


def tabulate_column(body: Term, i: Term, size: Term) -> Term:
    return make_term(Op.TABULATE, (body, i, make_index(i, body), size, ONE))


def convert_table(ring: Ring, node: Term) -> Polynomial:
    """Expand `node` as the sum of its entries times unit vectors, which exposes the matrix products in it."""
    if node.op == Op.HADAMARD and (distributed := kronecker.distribute_hadamard(node)) is not None:
        return ring.convert(distributed)
    rows, columns = get_dimensions(node)
    i = make_index(node)
    j = make_index(i)
    row, column = (ONE if size is ONE else k for k, size in ((i, rows), (j, columns)))
    if node.op == Op.TABULATE:
        body = substitute(node.args[0], {node.args[1]: row, node.args[2]: column})
    elif node.op == Op.HADAMARD:
        body = mul(*(entry(factor, row, column) for factor in node.args))
    else:
        body = entry(node.args[0], row, row)
    expansion = mul(body, unit_vector(rows, row), transpose(unit_vector(columns, column)))
    for k, size in ((j, columns), (i, rows)):
        expansion = expansion if size is ONE else make_sum(expansion, k, size)
    result = ring.convert(expansion)
    if ONE in (rows, columns) or not any(ring.letters[name].term.op == Op.SUM for name in "".join(result.terms)):
        return result
    table = make_term(Op.TABULATE, (body, i, j, rows, columns))
    return ring.make_letter(
        make_term(Op.TABULATE, (to_term(ring.enter_binder(table).to_coefficient(body)), *table.args[1:]))
    )


def convert_diag(ring: Ring, node: Term) -> Polynomial:
    p = ring.convert(node.args[0])
    return ring.add(
        make_constant(0, p.rows), *(ring.scale(c, _convert_diag_of_word(ring, word)) for word, c in p.terms.items())
    )


def _convert_diag_of_word(ring: Ring, word: str) -> Polynomial:
    first = ring.letters[word[0]]
    if first.term.op == Op.ONES:
        return make_constant(1, first.rows)
    if blocks.get_span(ring, word[0]):
        inner = _convert_diag_of_word(ring, word[1:]) if word[1:] else make_constant(1)
        return ring.multiply(ring.from_word(word[0]), inner, ring.transpose_letter(word[0]))
    if "diagonal" in first.facts:
        return ring.multiply(ring.from_word(word[0]), _convert_diag_of_word(ring, word[1:]))
    return ring.make_letter(make_term(Op.DIAG, (ring.word_to_term(word),)), _DIAGONAL)


def map_diagonals(ring: Ring, function: Callable[..., Term], *matrices: Term) -> Polynomial:
    """Return the diagonal matrix whose entries are `function` of the entries of the diagonal `matrices`."""
    i = make_index(*matrices, function(*[ONE] * len(matrices)))
    body = function(*(entry(matrix, i, i) for matrix in matrices))
    return ring.convert(make_term(Op.DIAG, (tabulate_column(body, i, get_dimensions(matrices[0])[0]),)))
