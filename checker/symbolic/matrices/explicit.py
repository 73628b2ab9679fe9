"""Small matrices as explicit lists of entries."""

from fractions import Fraction

import flint

from checker.ir.build import ONE, number
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic.matrices import blocks
from checker.symbolic.matrices.coefficients import Coefficient, Field, multiply_coefficients
from checker.symbolic.matrices.words import Polynomial, make_constant
lazy from checker.symbolic.matrices.ring import Ring

type Grid = list[list[Coefficient]]
_MAX_SYMBOLIC_SIZE = 8
_MAX_RATIONAL_SIZE = 32


def get_small_size(size: Term, max_size: int) -> int | None:
    return int(size.value) if size.op == Op.NUMBER and 0 < size.value <= max_size else None


def to_grid(ring: Ring, p: Polynomial) -> Grid | None:
    """Return the entries of the square matrix `p` if all its letters are selectors."""
    size = get_small_size(
        p.rows, _MAX_SYMBOLIC_SIZE if any(isinstance(c, Term) for c in p.terms.values()) else _MAX_RATIONAL_SIZE
    )
    if size is None or not all(
        blocks.get_span(ring, c) or blocks.get_span(ring, c, True) for word in p.terms for c in word
    ):
        return None
    spans = [(number(index), ONE) for index in range(1, size + 1)]
    rows = [blocks.extract_block(ring, p, row, (ONE, p.columns)) for row in spans]
    return [[blocks.extract_block(ring, row, (ONE, ONE), column).value for column in spans] for row in rows]


def from_grid(ring: Ring, entries: Grid) -> Polynomial:
    shape = number(len(entries)), number(len(entries[0]))
    return ring.add(
        *(
            blocks.embed_block(ring, make_constant(value), shape, number(i), number(j))
            for i, row in enumerate(entries, 1)
            for j, value in enumerate(row, 1)
        )
    )


def compute_determinant(field: Field, entries: Grid) -> Coefficient:
    """Expand by minors, so that no pivot must be nonzero."""
    if (numbers := _to_rational_matrix(entries)) is not None:
        return _to_fraction(numbers.det())
    minors: dict[tuple[int, ...], Coefficient] = {(): 1}

    def compute_minor(columns: tuple[int, ...]) -> Coefficient:
        if columns not in minors:
            field.ctx.consume_steps(len(columns))
            row = entries[-len(columns)]
            minors[columns] = field.sum_values(
                multiply_coefficients(
                    multiply_coefficients((-1) ** position, row[column]),
                    compute_minor(columns[:position] + columns[position + 1 :]),
                )
                for position, column in enumerate(columns)
                if row[column] != 0
            )
        return minors[columns]

    return compute_minor(tuple(range(len(entries))))


def compute_inverse(field: Field, entries: Grid) -> Grid | None:
    """Return the adjugate of `entries` divided by the determinant, or None if that is zero."""
    determinant = compute_determinant(field, entries)
    if determinant == 0:
        return None
    if (numbers := _to_rational_matrix(entries)) is not None:
        return [[_to_fraction(value) for value in row] for row in numbers.inv().tolist()]

    def compute_cofactor(i: int, j: int) -> Coefficient:
        rest = [row[:j] + row[j + 1 :] for row in entries[:i] + entries[i + 1 :]]
        return multiply_coefficients((-1) ** (i + j), compute_determinant(field, rest))

    scale, indices = field.invert_value(determinant), range(len(entries))
    return [[field.normalize(multiply_coefficients(scale, compute_cofactor(j, i))) for j in indices] for i in indices]


def _to_rational_matrix(entries: Grid) -> flint.fmpq_mat | None:
    rows = [[flint.fmpq(c.numerator, c.denominator) for c in row if not isinstance(c, Term)] for row in entries]
    return flint.fmpq_mat(rows) if entries and all(len(row) == len(entries) for row in rows) else None


def _to_fraction(value: flint.fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
