"""Blocks and slices, in terms of selectors.

A selector S is some consecutive columns of the identity, and a unit vector is one of them. A slice is S' A T,
and a block matrix is the sum of S A T' over its blocks.
"""

from itertools import product

from checker.ir.build import ONE, add, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_block_sizes, get_dimensions, normalize_size
from checker.ir.terms import Term
from checker.symbolic import signs
from checker.symbolic.matrices import constructors
from checker.symbolic.matrices.words import Polynomial, make_constant
lazy from checker.symbolic.matrices.ring import Ring

type Span = tuple[Term, Term]  # the first column and the column count


def make_selector(ring: Ring, size: Term, first: Term, count: Term) -> Polynomial:
    node = constructors.selector(size, normalize_size(first), normalize_size(count))
    return ring.make_letter(node) if node.op == Op.SLICE else make_constant(1, size)


def get_span(ring: Ring, name: str, is_transposed: bool = False) -> Span | None:
    """Return the span of the selector that the letter `name` is, or whose transpose it is if `is_transposed`."""
    node = ring.letters[name].term
    if is_transposed != (node.op == Op.TRANSPOSE):
        return None
    node = node.args[0] if is_transposed else node
    return (node.args[3], node.args[4]) if node.op == Op.SLICE else None


def get_unit_index(ring: Ring, name: str, is_transposed: bool = False) -> Term | None:
    span = get_span(ring, name, is_transposed)
    return span[0] if span and span[1] is ONE else None


def extract_block(ring: Ring, p: Polynomial, rows: Span, columns: Span) -> Polynomial:
    return ring.multiply(
        ring.transpose(make_selector(ring, p.rows, *rows)), p, make_selector(ring, p.columns, *columns)
    )


def embed_block(ring: Ring, p: Polynomial, shape: tuple[Term, Term], top: Term, left: Term) -> Polynomial:
    """Return the matrix of `shape` that has `p` at row `top` and column `left`, and zeros elsewhere."""
    right = ring.transpose(make_selector(ring, shape[1], left, p.columns))
    return ring.multiply(make_selector(ring, shape[0], top, p.rows), p, right)


def convert_block(ring: Ring, node: Term) -> Polynomial:
    corners = product(*map(constructors.get_start_indices, get_block_sizes(node.args, node.block_width)))
    shape = get_dimensions(node)
    return ring.add(
        *(embed_block(ring, ring.convert(b), shape, *corner) for b, corner in zip(node.args, corners, strict=True))
    )


def convert_slice(ring: Ring, node: Term) -> Polynomial:
    matrix, top, height, left, width = node.args
    return extract_block(ring, ring.convert(matrix), (top, normalize_size(height)), (left, normalize_size(width)))


def merge_selectors(ring: Ring, left: str, right: str) -> Polynomial | None:
    size, outer = ring.letters[left].rows, get_span(ring, left)
    if outer and (inner := get_span(ring, right)):
        return make_selector(ring, size, subtract(add(outer[0], inner[0]), ONE), inner[1])
    if (first := get_span(ring, left, True)) is None:
        return None
    if outer := get_span(ring, right, True):
        column_count = ring.letters[right].columns
        return ring.transpose(make_selector(ring, column_count, subtract(add(outer[0], first[0]), ONE), first[1]))
    second = get_span(ring, right)
    return second and _multiply_selectors(ring, first, second)


def _multiply_selectors(ring: Ring, a: Span, b: Span) -> Polynomial | None:
    """Return S'T for the selectors with the spans `a` and `b`, or None if their relative position is unknown."""

    def is_ordered(low: Term, high: Term) -> bool:
        difference = normalize_size(subtract(high, low))
        return difference.value >= 0 if difference.op == Op.NUMBER else signs.is_nonnegative(difference, ring.ctx)

    if a == b:
        return make_constant(1, a[1])
    if a[1] is ONE and b[1] is ONE:
        return make_constant(ring.to_coefficient(constructors.delta(a[0], b[0])))
    if is_ordered(add(*a), b[0]) or is_ordered(add(*b), a[0]):
        return Polynomial(a[1], b[1], {})
    for outer, inner in ((a, b), (b, a)):
        if is_ordered(outer[0], inner[0]) and is_ordered(add(*inner), add(*outer)):
            result = make_selector(ring, outer[1], add(subtract(inner[0], outer[0]), ONE), inner[1])
            return result if outer is a else ring.transpose(result)
    return None


def find_partition(ring: Ring, size: Term, names: str, is_transposed: bool) -> tuple[Span, Span] | None:
    """Split 1..`size` into two spans, at the edge of a letter in `names` that selects the first or the last rows."""
    for first, count in sorted(
        filter(None, (get_span(ring, name, is_transposed) for name in names)), key=_get_span_sort_key
    ):
        at_end = normalize_size(add(first, count)) is normalize_size(add(size, ONE))
        if first is ONE or at_end:
            head = count if first is ONE else normalize_size(subtract(size, count))
            return (ONE, head), (normalize_size(add(head, ONE)), normalize_size(subtract(size, head)))
    return None


def _get_span_sort_key(span: Span) -> tuple[bool, int, int]:
    return span[0] is not ONE, span[0].stable_hash, span[1].stable_hash


def split_blocks(ring: Ring, p: Polynomial) -> tuple[tuple[Span, Span], list[Polynomial]] | None:
    """Return the spans and the blocks A, B, C, D of the square block matrix `p`, where A and D are square."""
    words = [word for word in p.terms if word]
    if not all(get_span(ring, word[0]) and get_span(ring, word[-1], True) for word in words):
        return None
    spans = find_partition(ring, p.rows, "".join(word[0] for word in words), False)
    # The determinant of a zero block is 0 only if the block has a row.
    if spans is None or not all(signs.is_positive(count, ring.ctx) for _, count in spans):
        return None
    return spans, [extract_block(ring, p, rows, columns) for rows in spans for columns in spans]
