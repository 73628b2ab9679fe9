"""Proofs of `Op.FACT` statements: a matrix is definite, symmetric, orthogonal or invertible."""

from checker.ir import build
from checker.ir.build import ONE, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.symbolic import matrices, normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import MAX_DEPTH
from checker.symbolic.signs.definiteness import DEFINITENESS_SIGNS, has_property, infer_definiteness, transpose_matrix

_MAX_EXPLICIT_SIZE = 4  # the largest size at which a matrix is taken entry by entry


def prove_matrix_fact(statement: Term, ctx: Context) -> bool:
    matrix, fact = statement.args[0], statement.label
    is_proved = has_property(matrix, fact, ctx) or has_property(matrices.simplify(matrix, ctx), fact, ctx)
    if not is_proved and (square := get_dimensions(matrix)[0] is get_dimensions(matrix)[1]) | (fact == "orthonormal"):
        if fact in DEFINITENESS_SIGNS:
            is_proved = _infer_definiteness_by_blocks(matrix, ctx) >= DEFINITENESS_SIGNS[fact]
        elif fact == "symmetric":
            is_proved = matrices.is_zero(subtract(matrix, matrix.T), ctx)
        elif fact == "orthonormal" or (fact == "orthogonal" and square):
            gram = build.mul(matrix.T, matrix)
            is_proved = matrices.is_zero(
                subtract(gram, make_term(Op.IDENTITY, get_dimensions(gram)[:1]) if gram.shape else ONE), ctx
            )
        elif fact in ("invertible", "full_rank"):
            is_proved = signs.is_nonzero(normal.simplify(make_term(Op.DET, (matrix,)), ctx), ctx)
    if is_proved:
        ctx.record_method(
            "rules for definite matrices" if fact in DEFINITENESS_SIGNS else "the structure of the matrix"
        )
    return is_proved


def _infer_definiteness_by_blocks(matrix: Term, ctx: Context) -> Sign:
    """Apply block Gaussian elimination: with a definite pivot, `matrix` is as definite as the Schur complement."""
    size = get_dimensions(matrix)[0]
    if matrix.op == Op.BLOCK:
        rows = [
            list(matrix.args[start : start + matrix.block_width])
            for start in range(0, len(matrix.args), matrix.block_width)
        ]
        if len(rows) != matrix.block_width or any(
            get_dimensions(row[i])[0] is not get_dimensions(row[i])[1] for i, row in enumerate(rows)
        ):
            return Sign.UNKNOWN
    elif size.op == Op.NUMBER and size.value <= _MAX_EXPLICIT_SIZE:
        indices = [build.number(i + 1) for i in range(int(size.value))]
        rows = [[make_term(Op.ENTRY, (matrix, i, j)) for j in indices] for i in indices]
    else:
        return Sign.UNKNOWN

    def is_zero(part: Term) -> bool:
        return normal.is_zero(part, ctx) if part.shape is None else matrices.is_zero(part, ctx)

    if not all(
        is_zero(subtract(row[j], transpose_matrix(rows[j][i], ctx))) for i, row in enumerate(rows) for j in range(i + 1)
    ):
        return Sign.UNKNOWN
    result = Sign.POSITIVE
    while rows and result:
        (pivot, *top), *rest = rows
        if pivot.shape is None:
            pivot_sign = ctx.rules.prove_sign(pivot, ctx, Sign.POSITIVE, MAX_DEPTH)
        else:
            pivot_sign = infer_definiteness(pivot, ctx) or infer_definiteness(matrices.simplify(pivot, ctx), ctx)
        if all(map(is_zero, top)):
            result, rows = min(result, pivot_sign), [row[1:] for row in rest]
        elif pivot_sign == Sign.POSITIVE:
            inverse = build.power(pivot, build.MINUS_ONE) if pivot.shape is None else pivot.I
            rows = [
                [subtract(a, build.mul(row[0], inverse, b)) for a, b in zip(row[1:], top, strict=True)] for row in rest
            ]
        elif len(top) == 1 and pivot.shape is None and rest[0][1].shape is None:
            minor = subtract(build.mul(pivot, rest[0][1]), build.mul(top[0], top[0]))
            return min(
                Sign.NONNEGATIVE,
                pivot_sign,
                ctx.rules.prove_sign(rest[0][1], ctx, Sign.POSITIVE, MAX_DEPTH),
                ctx.rules.prove_sign(minor, ctx, Sign.POSITIVE, MAX_DEPTH),
            )
        else:
            return Sign.UNKNOWN
    return result
