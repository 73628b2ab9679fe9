"""Rules that merge two adjacent letters of a word."""

from checker.ir.build import ONE, mul
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic.matrices import blocks, elementwise, exponentials, kronecker, powers, traces
from checker.symbolic.matrices.words import Polynomial, make_constant
lazy from checker.symbolic.matrices.ring import Ring


def merge_letters(ring: Ring, left: str, right: str) -> Polynomial | None:
    for rule in (
        _cancel_inverse,
        blocks.merge_selectors,
        _merge_ones,
        _merge_diagonal,
        powers.merge_powers,
        kronecker.merge_kronecker,
        exponentials.merge_functions,
    ):
        if (result := rule(ring, left, right)) is not None:
            return result
    return None


def _cancel_inverse(ring: Ring, left: str, right: str) -> Polynomial | None:
    a, b = ring.letters[left], ring.letters[right]
    for letter, other in ((a, right), (b, left)):
        if letter.term.op == Op.INVERSE and letter.base is not None and letter.base.terms == {other: 1}:
            return make_constant(1, a.rows)
    if "orthonormal" in b.facts and ring.transpose_letter(right).terms == {left: 1}:
        return make_constant(1, a.rows)
    return None


def _get_column(ring: Ring, name: str, is_transposed: bool) -> Term | None:
    """Return the column vector that the letter `name` is, or whose transpose it is if `is_transposed`."""
    node = ring.letters[name].term
    if is_transposed:
        return node.args[0] if node.op == Op.TRANSPOSE and ring.letters[name].rows is ONE else None
    return node if ring.letters[name].columns is ONE else None


def _merge_ones(ring: Ring, left: str, right: str) -> Polynomial | None:
    """Merge a vector of ones with another one (giving the length), with a selector, or with a diagonal matrix."""
    for ones, other, is_transposed in ((left, right, True), (right, left, False)):
        column = _get_column(ring, ones, is_transposed)
        if column is None or column.op != Op.ONES:
            continue
        letter = ring.letters[other]
        if _get_column(ring, other, not is_transposed) is column:
            return make_constant(ring.to_coefficient(column.args[0]))
        result = None
        if span := blocks.get_span(ring, other, not is_transposed):
            result = elementwise.make_ones(ring, span[1])
        elif letter.term.op == Op.DIAG:
            result = ring.convert(letter.term.args[0])
        if result is not None:
            return ring.transpose(result) if is_transposed else result
    return None


def _merge_diagonal(ring: Ring, left: str, right: str) -> Polynomial | None:
    """Diagonal matrices commute, and each unit vector is an eigenvector of theirs."""
    a, b = ring.letters[left], ring.letters[right]
    if a.term.op == b.term.op == Op.DIAG:
        return elementwise.map_diagonals(ring, mul, a.term, b.term)
    if "diagonal" in a.facts and "diagonal" in b.facts:
        return (
            ring.from_word(right + left)
            if _get_commuting_sort_key(ring, right) < _get_commuting_sort_key(ring, left)
            else None
        )
    for diagonal, other, is_transposed in ((left, right, False), (right, left, True)):
        if (
            "diagonal" in ring.letters[diagonal].facts
            and (position := blocks.get_unit_index(ring, other, is_transposed)) is not None
        ):
            return ring.scale(traces.get_letter_entry(ring, diagonal, position, position), ring.from_word(other))
    return None


def _get_commuting_sort_key(ring: Ring, name: str) -> tuple[int, int]:
    """An inverse or a power sorts with its base, so that the two become adjacent."""
    letter = ring.letters[name]
    return (
        letter.rank if letter.base is None or letter.is_compound else ring.letters[next(iter(letter.base.terms))].rank
    )
