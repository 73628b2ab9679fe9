"""Properties of a matrix that follow from its structure: definite, symmetric, invertible, triangular.

Definiteness is a `Sign`: POSITIVE for definite, NONNEGATIVE for semidefinite, else UNKNOWN. Both imply symmetry.
Each result holds at the points where the matrix is defined.
"""

from collections.abc import Sequence
from functools import reduce

from checker.ir import build
from checker.ir.build import ONE, ZERO, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs.intervals import REALS, Interval

DEFINITENESS_SIGNS = {"positive_definite": Sign.POSITIVE, "positive_semidefinite": Sign.NONNEGATIVE}
_INDEX = build.symbol("i", "integer")
SPARSITY_PATTERNS = ("diagonal", "upper_triangular", "lower_triangular")
_TRANSPOSED_PATTERNS = {"upper_triangular": "lower_triangular", "lower_triangular": "upper_triangular"}
_DEFINITENESS: MemoKey[Term, Sign] = MemoKey()


def has_property(matrix: Term, fact: str, ctx: Context) -> bool:
    if fact in _get_assumed_facts(matrix, ctx):
        return True
    if fact in DEFINITENESS_SIGNS:
        return infer_definiteness(matrix, ctx) >= DEFINITENESS_SIGNS[fact]
    if fact in SPARSITY_PATTERNS:
        return _has_pattern(matrix, fact, ctx)
    if fact == "full_rank":
        return has_independent_columns(matrix, ctx) or has_independent_columns(transpose_matrix(matrix, ctx), ctx)
    if fact == "symmetric":
        return is_symmetric(matrix, ctx)
    return fact == "invertible" and is_invertible(matrix, ctx)


def infer_definiteness(matrix: Term, ctx: Context) -> Sign:
    if matrix.shape is None:
        return signs.infer_interval(matrix, ctx).sign
    if matrix.shape[0] is not matrix.shape[1]:
        return Sign.UNKNOWN
    memo = ctx.get_memo(_DEFINITENESS)
    if matrix not in memo:
        ctx.consume_steps()
        assumed = _get_assumed_facts(matrix, ctx)
        memo[matrix] = max(DEFINITENESS_SIGNS.get(fact, Sign.UNKNOWN) for fact in (*assumed, ""))
        if memo[matrix] < Sign.POSITIVE:
            memo[matrix] = max(memo[matrix], _infer_from_structure(matrix, ctx))
        if memo[matrix] == Sign.NONNEGATIVE and _is_assumed_invertible(matrix, ctx):
            memo[matrix] = Sign.POSITIVE
    return memo[matrix]


def infer_trace_sign(matrix: Term, ctx: Context) -> Sign:
    """Return the sign of tr(`matrix`). The trace is cyclic, and tr(AB) >= 0 for semidefinite A and B."""
    if matrix.op == Op.ADD:
        return _get_sum_sign([infer_trace_sign(arg, ctx) for arg in matrix.args])
    if matrix.op == Op.MUL:
        return min(infer_definiteness(build.mul(*matrix.args[:-1]), ctx), infer_trace_sign(matrix.args[-1], ctx))
    if matrix.op != Op.MATMUL:
        return infer_definiteness(matrix, ctx)
    word, best = _get_letters(matrix, ctx), Sign.UNKNOWN
    ctx.consume_steps(len(word) ** 2)
    for start in range(len(word)):
        rotated = word[start:] + word[:start]
        for split in range(1, len(word) + 1):
            if best < Sign.POSITIVE and (first := _infer_from_congruence(rotated[:split], ctx)):
                best = max(best, min(first, _infer_from_congruence(rotated[split:], ctx)))
    return best


def is_invertible(matrix: Term, ctx: Context) -> bool:
    if matrix.shape is None:
        return signs.is_nonzero(matrix, ctx)
    if matrix.shape[0] is not matrix.shape[1]:
        return False
    if (
        matrix.op in (Op.INVERSE, Op.MATRIX_EXP, Op.CHOLESKY)
        or _is_assumed_invertible(matrix, ctx)
        or infer_definiteness(matrix, ctx) == Sign.POSITIVE
    ):
        return True
    if matrix.op in (Op.TRANSPOSE, Op.MUL, Op.MATMUL, Op.KRON):
        return all(is_invertible(arg, ctx) for arg in matrix.args)
    return matrix.op == Op.DIAG and _infer_entry_interval(matrix.args[0], ctx).nonzero


def has_independent_columns(matrix: Term, ctx: Context) -> bool:
    if is_invertible(matrix, ctx):
        return True
    if matrix.shape is None:
        return False
    rows, columns = matrix.shape
    transpose_facts = _get_assumed_facts(transpose_matrix(matrix, ctx), ctx)
    if "orthonormal" in (assumed := _get_assumed_facts(matrix, ctx)):
        return True
    if ("full_rank" in assumed or "full_rank" in transpose_facts) and signs.is_nonnegative(
        subtract(rows, columns), ctx
    ):
        return True
    if is_one(columns) and (
        _infer_entry_interval(matrix, ctx).nonzero or matrix.ne(build.zeros_like(matrix)) in ctx.conditions
    ):
        return True
    if matrix.op in (Op.MUL, Op.MATMUL) and all(has_independent_columns(arg, ctx) for arg in matrix.args):
        return True
    return not is_one(columns) and _is_assumed_invertible(build.mul(transpose_matrix(matrix, ctx), matrix), ctx)


def is_symmetric(matrix: Term, ctx: Context) -> bool:
    if matrix.shape is None or matrix.op in (Op.IDENTITY, Op.DIAG):
        return True
    if matrix.shape[0] is not matrix.shape[1]:
        return False
    if matrix.op in (Op.ZEROS, Op.ONES) or not _get_assumed_facts(matrix, ctx).isdisjoint(
        ("symmetric", "diagonal", *DEFINITENESS_SIGNS)
    ):
        return True
    if matrix.op in (Op.ADD, Op.MUL, Op.KRON, Op.HADAMARD, Op.INVERSE, Op.TRANSPOSE):
        return all(is_symmetric(arg, ctx) for arg in matrix.args)
    if matrix.op in (Op.POW, Op.MATRIX_EXP, Op.MATRIX_LOG, Op.PSEUDO_INVERSE):
        return is_symmetric(matrix.args[0], ctx)
    if matrix.op == Op.SUM:
        return is_symmetric(matrix.args[0], ctx.enter_binder(*matrix.args[1:]))
    if matrix.op == Op.MATMUL:
        word = _get_letters(matrix, ctx)
        return word == [transpose_matrix(letter, ctx) for letter in reversed(word)]
    return False


def transpose_matrix(matrix: Term, ctx: Context) -> Term:
    """Return the transpose of `matrix`, distributed over sums, products and inverses."""
    if matrix.op == Op.TRANSPOSE:
        return matrix.args[0]
    if is_symmetric(matrix, ctx):
        return matrix
    if matrix.op in (Op.ADD, Op.MUL, Op.INVERSE):
        return make_term(matrix.op, tuple(transpose_matrix(arg, ctx) for arg in matrix.args))
    if matrix.op == Op.MATMUL:
        return build.mul(*(transpose_matrix(arg, ctx) for arg in reversed(matrix.args)))
    return make_term(Op.ONES, get_dimensions(matrix)[::-1]) if matrix.op == Op.ONES else matrix.T


def _get_assumed_facts(matrix: Term, ctx: Context) -> set[str]:
    symbol = matrix.args[0] if matrix.op in (Op.MEMBER, Op.APPLY) else matrix
    declared = symbol.declaration.facts if symbol.op == Op.SYMBOL else ()
    return {*declared, *(c.label for c in ctx.conditions if c.op == Op.FACT and c.args[0] is matrix)}


def _is_assumed_invertible(matrix: Term, ctx: Context) -> bool:
    if not _get_assumed_facts(matrix, ctx).isdisjoint(
        ("invertible", "full_rank", "orthogonal", "orthonormal", "positive_definite")
    ):
        return True
    determinant = make_term(Op.DET, (matrix,))
    return any(c.op in (Op.NE, Op.GT, Op.LT) and {*c.args} == {determinant, ZERO} for c in ctx.conditions)


def _infer_entry_interval(matrix: Term, ctx: Context) -> Interval:
    if matrix.op == Op.TABULATE:
        body, i, j, rows, columns = matrix.args
        return signs.infer_interval(body, ctx.enter_binder(i, ONE, rows).enter_binder(j, ONE, columns))
    if matrix.op == Op.ONES:
        return signs.infer_interval(ONE, ctx)
    if matrix.op in (Op.ADD, Op.MUL):
        parts = [
            signs.infer_interval(arg, ctx) if arg.shape is None else _infer_entry_interval(arg, ctx)
            for arg in matrix.args
        ]
        return reduce(Interval.add if matrix.op == Op.ADD else Interval.multiply, parts)
    if matrix.op not in (Op.SYMBOL, Op.MEMBER):
        return REALS
    i = make_fresh_variable(_INDEX, matrix)
    has_entry_premise = any(
        c.op == Op.FORALL
        and c.args[3] is get_dimensions(matrix)[0]
        and _build_entry(matrix, c.args[1]) in walk_terms(c)
        for c in ctx.conditions
    )
    return (
        signs.infer_interval(_build_entry(matrix, i), ctx.enter_binder(i, ONE, get_dimensions(matrix)[0]))
        if has_entry_premise
        else signs.infer_interval(_build_entry(matrix, ONE), ctx.without_assumptions())
    )


def _build_entry(column: Term, row: Term) -> Term:
    return make_term(Op.ENTRY, (column, row, ONE))


def _get_sum_sign(term_signs: Sequence[Sign]) -> Sign:
    return max(term_signs) if all(term_signs) else Sign.UNKNOWN


def _infer_from_structure(matrix: Term, ctx: Context) -> Sign:
    args = matrix.args
    match matrix.op:
        case Op.IDENTITY:
            return Sign.POSITIVE
        case Op.ZEROS | Op.ONES:
            return Sign.NONNEGATIVE
        case Op.ADD:
            return _get_sum_sign([infer_definiteness(arg, ctx) for arg in args]) or _infer_from_schur_complement(
                matrix, ctx
            )
        case Op.MUL:
            return min(infer_definiteness(build.mul(*args[:-1]), ctx), infer_definiteness(args[-1], ctx))
        case Op.TRANSPOSE | Op.KRON | Op.HADAMARD:  # the last is Schur's product theorem
            return min(infer_definiteness(arg, ctx) for arg in args)
        case Op.INVERSE:
            return Sign.POSITIVE if infer_definiteness(args[0], ctx) else Sign.UNKNOWN
        case Op.MATRIX_EXP if is_symmetric(args[0], ctx):
            return Sign.POSITIVE
        case Op.POW | Op.PSEUDO_INVERSE:
            return infer_definiteness(args[0], ctx)
        case Op.MATMUL:
            return _infer_from_congruence(_get_letters(matrix, ctx), ctx)
        case Op.DIAG:
            return _infer_entry_interval(args[0], ctx).sign
        case Op.SLICE if args[1] is args[3]:
            return infer_definiteness(args[0], ctx)
        case Op.SUM:
            is_nonempty = signs.decide_condition(args[2] <= args[3], ctx)
            return min(
                infer_definiteness(args[0], ctx.enter_binder(*args[1:])),
                Sign.POSITIVE if is_nonempty else Sign.NONNEGATIVE,
            )
        case Op.INTEGRAL if signs.decide_condition(args[2] <= args[3], ctx):
            return min(infer_definiteness(args[0], ctx.enter_binder(*args[1:])), Sign.NONNEGATIVE)
        case Op.EXPECT:
            return infer_definiteness(args[0], ctx.enter_binder(args[1]))
        case Op.SYMBOL | Op.MEMBER if {"diagonal", "nonnegative"} <= _get_assumed_facts(matrix, ctx):
            return Sign.NONNEGATIVE
    return Sign.UNKNOWN


def _get_letters(product: Term, ctx: Context) -> list[Term]:
    letters = [transpose_matrix(arg.args[0], ctx) if arg.op == Op.TRANSPOSE else arg for arg in product.args]
    return [part for letter in letters for part in (letter.args if letter.op == Op.MATMUL else (letter,))]


def _infer_from_congruence(word: Sequence[Term], ctx: Context) -> Sign:
    """By congruence: X'SX is semidefinite if S is, and definite if S is and X has independent columns."""
    if len(word) < 2:
        return infer_definiteness(word[0], ctx) if word else Sign.POSITIVE
    if transpose_matrix(word[-1], ctx) is not word[0] and transpose_matrix(word[0], ctx) is not word[-1]:
        return Sign.UNKNOWN
    inner = _infer_from_congruence(word[1:-1], ctx)
    return inner if inner < Sign.POSITIVE or has_independent_columns(word[-1], ctx) else Sign.NONNEGATIVE


def _infer_from_schur_complement(matrix: Term, ctx: Context) -> Sign:
    """A - B' C^-1 B is definite if it is a Schur complement in a definite matrix.

    That matrix may be stated, or be [[A, AH'], [HA, HAH' + R]] with A and R definite, as in a Kalman update.
    """
    if len(matrix.args) != 2:
        return Sign.UNKNOWN
    for first, second in (matrix.args, matrix.args[::-1]):
        if second.op != Op.MUL or second.args[:-1] != (build.MINUS_ONE,) or second.args[-1].op != Op.MATMUL:
            continue
        word = _get_letters(second.args[-1], ctx)
        middle = len(word) // 2
        if len(word) % 2 == 0 or word[middle].op != Op.INVERSE:
            continue
        left, pivot, right = build.mul(*word[:middle]), word[middle].args[0], build.mul(*word[middle + 1 :])
        for blocks in ((first, left, right, pivot), (pivot, right, left, first)):
            if "positive_definite" in _get_assumed_facts(make_term(Op.BLOCK, blocks, 2), ctx):
                return Sign.POSITIVE
        if word[0] is first and transpose_matrix(left, ctx) is right and pivot.op == Op.ADD:
            covariance = build.mul(right, *word[1:middle])
            for index, part in enumerate(pivot.args):
                if (
                    part is covariance
                    and infer_definiteness(build.add(*pivot.args[:index], *pivot.args[index + 1 :]), ctx)
                    == Sign.POSITIVE
                ):
                    return infer_definiteness(first, ctx)
    return Sign.UNKNOWN


def _has_pattern(matrix: Term, pattern: str, ctx: Context) -> bool:
    """Diagonal and triangular matrices are closed under sums, products and inverses."""
    if (
        matrix.shape is None
        or matrix.op in (Op.IDENTITY, Op.ZEROS, Op.DIAG)
        or _get_assumed_facts(matrix, ctx) & {pattern, "diagonal"}
    ):
        return True
    if matrix.op == Op.CHOLESKY:
        return pattern == "lower_triangular"
    if matrix.op == Op.BLOCK and len(matrix.args) == matrix.block_width**2:
        cells = [(*divmod(index, matrix.block_width), part) for index, part in enumerate(matrix.args)]
        return all(
            get_dimensions(part)[0] is get_dimensions(part)[1] and _has_pattern(part, pattern, ctx)
            if i == j
            else part is build.zeros_like(part) or pattern == ("upper_triangular" if i < j else "lower_triangular")
            for i, j, part in cells
        )
    if matrix.op == Op.TRANSPOSE:
        return _has_pattern(matrix.args[0], _TRANSPOSED_PATTERNS.get(pattern, pattern), ctx)
    return matrix.op in (Op.ADD, Op.MUL, Op.MATMUL, Op.INVERSE) and all(
        _has_pattern(a, pattern, ctx) for a in matrix.args
    )
