"""Arithmetic on rational, ball and dual matrices. A matrix whose sizes are both 1 stays a matrix."""

from collections.abc import Callable

from flint import arb, arb_mat, fmpq, fmpq_mat

from checker.ir.operators import Op
from checker.numeric.errors import PrecisionError, StepLimitError, UndefinedError
from checker.numeric.evaluation.values import (
    EXACT_BITS,
    ONE,
    ZERO,
    Dual,
    Infinite,
    Value,
    compute_power,
    compute_reciprocal,
    get_max_tag,
    get_primal,
    get_sign,
    split_dual,
)

type Rows = list[list[Value]]
MAX_ENTRIES = 40_000


def is_matrix(value: Value) -> bool:
    return type(get_primal(value)) in (fmpq_mat, arb_mat)


def get_shape(value: Value) -> tuple[int, int]:
    while type(value) is Dual:
        value = value.value
    return (value.nrows(), value.ncols()) if type(value) is fmpq_mat or type(value) is arb_mat else (1, 1)


def tabulate_matrix(height: int, width: int, entry: Callable[[int, int], Value]) -> Value:
    """Return the `height` by `width` matrix of `entry(i, j)`, with indices from 0."""
    if height < 0 or width < 0:
        raise UndefinedError
    if height * width > MAX_ENTRIES:
        raise StepLimitError(f"a matrix has more than {MAX_ENTRIES:,} entries; use a symbolic or a smaller size")
    return build_matrix(height, width, [entry(i, j) for i in range(height) for j in range(width)])


def build_matrix(height: int, width: int, flat: list[Value]) -> Value:
    kinds = set(map(type, flat))
    if Infinite in kinds:
        raise UndefinedError
    if Dual in kinds:
        tag = get_max_tag(flat)
        parts = [split_dual(entry, tag) for entry in flat]
        slopes = [ZERO if slope is None else slope for _, slope in parts]
        return Dual(tag, build_matrix(height, width, [v for v, _ in parts]), build_matrix(height, width, slopes))
    return (arb_mat if arb in kinds else fmpq_mat)(height, width, flat)


def get_entries(value: Value) -> list[Value]:
    """Return the entries of `value` in row-major order. A scalar has one entry."""
    if type(value) is Dual:
        return [Dual(value.tag, *pair) for pair in zip(get_entries(value.value), get_entries(value.slope), strict=True)]
    return value.entries() if type(value) in (fmpq_mat, arb_mat) else [value]


def get_rows(value: Value) -> Rows:
    (height, width), flat = get_shape(value), get_entries(value)
    return [flat[i * width : (i + 1) * width] for i in range(height)]


def build_identity(size: int) -> Value:
    return tabulate_matrix(size, size, lambda i, j: ONE if i == j else ZERO)


def get_entry(matrix: Value, i: int, j: int) -> Value:
    if type(matrix) is Dual:
        return Dual(matrix.tag, get_entry(matrix.value, i, j), get_entry(matrix.slope, i, j))
    return matrix[i, j] if type(matrix) in (fmpq_mat, arb_mat) else matrix


def transpose_matrix(matrix: Value) -> Value:
    if type(matrix) is Dual:
        return Dual(matrix.tag, transpose_matrix(matrix.value), transpose_matrix(matrix.slope))
    return matrix.transpose()


def compute_trace(matrix: Value) -> Value:
    if type(matrix) is Dual:
        return Dual(matrix.tag, compute_trace(matrix.value), compute_trace(matrix.slope))
    size = matrix.nrows()
    return matrix[0, 0] if size == 1 else sum([matrix[i, i] for i in range(size)], ZERO)


def scale_matrix(factor: Value, matrix: Value) -> Value:
    if type(factor) is Dual or type(matrix) is Dual:
        tag = get_max_tag((factor, matrix))
        (a, da), (b, db) = split_dual(factor, tag), split_dual(matrix, tag)
        slope = (
            scale_matrix(a, db)
            if da is None
            else scale_matrix(da, b)
            if db is None
            else scale_matrix(da, b) + scale_matrix(a, db)
        )
        return Dual(tag, scale_matrix(a, b), slope)
    if type(factor) is Infinite:
        raise UndefinedError
    return (arb_mat(matrix) if type(factor) is arb and type(matrix) is fmpq_mat else matrix) * factor


def invert_matrix(matrix: Value) -> Value:
    if type(matrix) is Dual:
        inverted = invert_matrix(matrix.value)
        return Dual(matrix.tag, inverted, -(inverted * matrix.slope * inverted))
    try:
        return matrix.inv()
    except ZeroDivisionError:
        raise (UndefinedError if type(matrix) is fmpq_mat else PrecisionError) from None


def compute_determinant(matrix: Value) -> Value:
    if type(matrix) is Dual:
        value = compute_determinant(matrix.value)
        return Dual(matrix.tag, value, value * compute_trace(invert_matrix(matrix.value) * matrix.slope))
    return matrix.det()


def raise_matrix(matrix: Value, exponent: Value) -> Value:
    """Return `matrix` to the integer power `exponent`."""
    n = abs(int(exponent.p))
    if n.bit_length() > 2048:
        raise PrecisionError
    base = invert_matrix(matrix) if exponent < 0 else matrix
    if type(base) is fmpq_mat and n * max([x.height_bits() for x in base.entries()], default=0) > EXACT_BITS:
        base = arb_mat(base)
    result = build_identity(get_shape(matrix)[0])
    for bit in bin(n)[2:]:
        result = result * result * base if bit == "1" else result * result
    return result


def build_diagonal(diagonal: list[Value]) -> Value:
    return tabulate_matrix(len(diagonal), len(diagonal), lambda i, j: diagonal[i] if i == j else ZERO)


def compute_cholesky(matrix: Value) -> Value:
    """Return the lower Cholesky factor of the symmetric part of the positive semidefinite `matrix`."""
    rows = get_rows(scale_matrix(fmpq(1, 2), matrix + transpose_matrix(matrix)) if is_matrix(matrix) else matrix)
    lower: Rows = [[ZERO] * len(rows) for _ in rows]
    for j in range(len(rows)):
        column = [rows[i][j] - sum((lower[i][k] * lower[j][k] for k in range(j)), ZERO) for i in range(j, len(rows))]
        if get_sign(column[0]) > 0:
            factor = compute_reciprocal(compute_power(column[0], fmpq(1, 2)))
            for i, value in enumerate(column, j):
                lower[i][j] = value * factor
        elif any(map(get_sign, column)):
            raise UndefinedError
    return tabulate_matrix(len(rows), len(rows), lambda i, j: lower[i][j])


def join_blocks(width: int, *parts: Value) -> Value:
    rows: Rows = []
    for start in range(0, len(parts), width):
        pieces = [get_rows(part) for part in parts[start : start + width]]
        rows += [[value for piece in line for value in piece] for line in zip(*pieces, strict=True)]
    return tabulate_matrix(len(rows), sum(get_shape(part)[1] for part in parts[:width]), lambda i, j: rows[i][j])


def _compute_kronecker(left: Value, right: Value) -> Value:
    a, b = get_rows(left), get_rows(right)
    (m, n), (p, q) = get_shape(left), get_shape(right)
    return tabulate_matrix(m * p, n * q, lambda i, j: a[i // p][j // q] * b[i % p][j % q])


def _build_column(values: list[Value]) -> Value:
    return build_matrix(len(values), 1, values)


OPERATIONS: dict[str, Callable[..., Value]] = {
    Op.TRANSPOSE: transpose_matrix,
    Op.INVERSE: invert_matrix,
    Op.TRACE: compute_trace,
    Op.DET: compute_determinant,
    Op.VEC: lambda matrix: _build_column(get_entries(transpose_matrix(matrix))),
    Op.DIAG: lambda column: build_diagonal(get_entries(column)),
    Op.DIAGONAL: lambda matrix: _build_column([row[i] for i, row in enumerate(get_rows(matrix))]),
    Op.KRON: _compute_kronecker,
    Op.HADAMARD: lambda a, b: build_matrix(
        *get_shape(a), [x * y for x, y in zip(get_entries(a), get_entries(b), strict=True)]
    ),
}
