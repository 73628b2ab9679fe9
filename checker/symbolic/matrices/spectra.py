"""The normal forms of eigenvalues, singular values, nuclear norms and ranks."""

from collections.abc import Callable

from checker.ir.build import HALF, MINUS_ONE, ONE, TWO, ZERO, add, call, mul, negate, power, subtract
from checker.ir.operators import Op
from checker.ir.spectra import apply_spectral
from checker.ir.terms import Term, make_term
from checker.symbolic import normal, signs
from checker.symbolic.core.sign import Sign
from checker.symbolic.matrices import explicit, inverses, structure
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import entry, make_index, trace, transpose
from checker.symbolic.matrices.words import Polynomial, make_constant
from checker.symbolic.signs.definiteness import has_independent_columns, infer_definiteness
lazy from checker.symbolic.matrices.ring import Ring


def make_eigenvalue(matrix: Term, index: Term) -> Term:
    return apply_spectral(Op.EIGENVALUE, matrix, index)


def make_singular_value(matrix: Term, index: Term = ONE) -> Term:
    return apply_spectral(Op.SINGULAR_VALUE, matrix, index)


def make_frobenius_norm(matrix: Term) -> Term:
    if matrix.shape is None:
        return call("abs", matrix)
    return power(trace(mul(make_term(Op.TRANSPOSE, (matrix,)), matrix)), HALF)


def convert_spectral_scalar(ring: Ring, node: Term) -> Term:
    """Return `node`, whose operation is in `SPECTRAL_SCALARS`, in terms of such operations on simpler matrices."""
    p = ring.convert(node.args[0])
    ring.process_equations()
    p, index = ring.reduce(p), [normal.simplify(k, ring.ctx) for k in node.args[1:]]
    if not p.terms:
        return ZERO
    ring.ctx.consume_steps(10)
    # A product of sums shows its factors only as written.
    scalar, factors = structure.split_factors(node.args[0])
    if len(p.terms) == 1 or scalar is not ONE:
        factors = structure.split_factors(ring.to_term(p))[1] if list(p.terms.values()) == [1] else []
    if node.op == Op.EIGENVALUE:
        return _convert_eigenvalue(ring, p, factors, *index)
    if node.op == Op.RANK:
        return _convert_rank(ring, p, factors)
    return _convert_unitarily_invariant(ring, node.op, p, factors, index)


def _reverse_index(ring: Ring, index: Term, size: Term) -> Term:
    return normal.simplify(subtract(add(size, ONE), index), ring.ctx)


def _convert_eigenvalue(ring: Ring, p: Polynomial, factors: list[Term], k: Term) -> Term:
    size, matrix = p.rows, ring.to_term(p)
    if (gram := structure.find_gram_factor(ring, factors)) is not None:
        return power(make_singular_value(gram, k), TWO)
    if p.value != 0:
        rest = ring.subtract(p, make_constant(p.value, size))
        return add(to_term(p.value), make_eigenvalue(ring.to_term(rest), k))
    content, primitive = structure.split_content(ring, p)
    if content != 1 and (ring.field.is_nonzero(content) or structure.is_symmetric(ring, primitive)):
        for sign, index in ((ONE, k), (MINUS_ONE, _reverse_index(ring, k, size))):
            if signs.is_nonnegative(mul(sign, to_term(content)), ring.ctx):
                return mul(to_term(content), make_eigenvalue(ring.to_term(primitive), index))
    if (similar := inverses.find_similarity(ring, p)) is not None:
        return make_eigenvalue(ring.to_term(similar[1]), k)
    if matrix.op in (Op.MATRIX_EXP, Op.MATRIX_LOG) and structure.is_symmetric(ring, ring.convert(matrix.args[0])):
        return apply_spectral(matrix.op, make_eigenvalue(matrix.args[0], k))
    if (parts := structure.split_power(ring, p)) is not None and (
        sign_of_base := structure.get_definiteness(ring, parts[0])
    ):
        base, exponent = ring.to_term(parts[0]), parts[1]
        if signs.is_nonnegative(exponent, ring.ctx):
            return power(make_eigenvalue(base, k), exponent)
        if sign_of_base == Sign.POSITIVE and signs.is_nonnegative(negate(exponent), ring.ctx):
            return power(make_eigenvalue(base, _reverse_index(ring, k, size)), exponent)
    if k in (ONE, size) and size is TWO and (grid := explicit.to_grid(ring, p)):
        (a, b), (c, d) = ([to_term(value) for value in row] for row in grid)
        root = power(add(power(subtract(a, d), TWO), mul(TWO, TWO, b, c)), HALF)
        return mul(HALF, add(a, d, root if k is ONE else negate(root)))
    if k in (ONE, size) and inverses.get_common_pattern(ring, p):
        i = make_index(matrix)
        return make_term(Op.LARGEST if k is ONE else Op.SMALLEST, (entry(matrix, i, i), i, ONE, size))
    return make_eigenvalue(structure.select_isospectral(ring, p), k)


def _convert_unitarily_invariant(ring: Ring, op: Op, p: Polynomial, factors: list[Term], index: list[Term]) -> Term:
    """Convert the singular value of `p` at `index`, or its nuclear norm if `index` is empty."""
    matrix, k = ring.to_term(p), index[0] if index else None
    is_in_range = (
        k is None or k is ONE or all(signs.decide_condition(k <= size, ring.ctx) for size in (p.rows, p.columns))
    )

    def apply_to(other: Term) -> Term:
        return apply_spectral(op, other, *index)

    if (stripped := _strip_factors(factors, lambda factor: structure.is_orthonormal(ring, factor))) is not None:
        return apply_to(stripped)
    content, primitive = structure.split_content(ring, p)
    if content != 1:
        return mul(call("abs", to_term(content)), apply_to(ring.to_term(primitive)))
    if ONE in (p.rows, p.columns):
        return apply_to(make_frobenius_norm(matrix))
    rest, pairs = inverses.split_outer_products(ring, p, ring.find_rank_one_cut)
    if len(pairs) == 1 and not rest.terms:
        return apply_to(mul(*(make_frobenius_norm(ring.to_term(part)) for part in pairs[0])))
    for size, columns in ((p.columns, matrix), (p.rows, transpose(matrix))):
        if (k is None or k is ONE or signs.decide_condition(k <= size, ring.ctx)) and structure.is_orthonormal(
            ring, columns
        ):
            return size if k is None else ONE
    if k is not None and (gram := structure.find_gram_factor(ring, factors)) is not None:
        return power(apply_to(gram), TWO)
    if matrix.op == Op.KRON and k in (None, ONE):
        return mul(*map(apply_to, matrix.args))
    if is_in_range and infer_definiteness(matrix, ring.ctx):
        return trace(matrix) if k is None else make_eigenvalue(matrix, k)
    if k is not None and is_in_range and matrix.op == Op.INVERSE:
        return power(make_singular_value(matrix.args[0], _reverse_index(ring, k, p.rows)), MINUS_ONE)
    if k in (None, ONE) and "diagonal" in inverses.get_common_pattern(ring, p):
        i = make_index(matrix)
        return make_term(Op.SUM if k is None else Op.LARGEST, (call("abs", entry(matrix, i, i)), i, ONE, p.rows))
    for size, left, right in ((p.rows, p, ring.transpose(p)), (p.columns, ring.transpose(p), p)):
        if len(p.terms) == 1 and k is not None and (k is ONE or signs.decide_condition(k <= size, ring.ctx)):
            square = ring.to_term(ring.reduce(ring.multiply(left, right)))
            if square.node_count < matrix.node_count:
                return power(make_eigenvalue(square, k), HALF)
    if k is ONE and structure.is_symmetric(ring, p):
        return call("max", *(call("abs", make_eigenvalue(matrix, end)) for end in (ONE, p.rows)))
    if k is not None and is_in_range and explicit.to_grid(ring, p) and p.rows is TWO:
        return power(make_eigenvalue(ring.to_term(ring.multiply(ring.transpose(p), p)), k), HALF)
    return apply_to(_select_orientation(ring, p))


def _select_orientation(ring: Ring, p: Polynomial) -> Term:
    """Return the least of `p` and its transpose, each up to its sign."""
    transposed = ring.transpose(p)
    content, primitive = structure.split_content(ring, transposed)
    return structure.select_least(ring.to_term(p), *([ring.to_term(primitive)] if content in (1, -1) else []))


def _strip_factors(factors: list[Term], is_removable: Callable[[Term], bool]) -> Term | None:
    """Remove the first of `factors` if it `is_removable`, or the last if its transpose is."""
    if len(factors) > 1 and is_removable(factors[0]):
        return mul(*factors[1:])
    return mul(*factors[:-1]) if len(factors) > 1 and is_removable(transpose(factors[-1])) else None


def _convert_rank(ring: Ring, p: Polynomial, factors: list[Term]) -> Term:
    matrix, ctx = ring.to_term(p), ring.ctx

    def make_rank(other: Term) -> Term:
        return apply_spectral(Op.RANK, other)

    if inverses.is_invertible(ring, p) or has_independent_columns(matrix, ctx):
        return p.columns
    if has_independent_columns(transpose(matrix), ctx):
        return p.rows
    content, primitive = structure.split_content(ring, p)
    if content != 1:
        return mul(make_rank(to_term(content)), make_rank(ring.to_term(primitive)))
    simpler = _strip_factors(factors, lambda factor: has_independent_columns(factor, ctx))
    if simpler is not None or (simpler := structure.find_gram_factor(ring, factors)) is not None:
        return make_rank(simpler)
    if matrix.op in (Op.PSEUDO_INVERSE, Op.KRON):
        return mul(*map(make_rank, matrix.args))
    if p.rows is p.columns and structure.are_equal(ring, ring.multiply(p, p), p):
        return trace(matrix)
    return make_rank(_select_orientation(ring, p))
