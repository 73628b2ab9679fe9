"""The Moore-Penrose pseudo-inverse. If no formula applies, it is a letter with the four Penrose relations."""

from checker.ir.build import ONE, mul
from checker.ir.operators import Op
from checker.ir.spectra import apply_spectral
from checker.ir.terms import Term, make_term
from checker.symbolic.matrices import inverses, kronecker, structure
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import inverse, transpose
from checker.symbolic.matrices.words import Polynomial
from checker.symbolic.signs.definiteness import has_independent_columns
lazy from checker.symbolic.matrices.ring import Ring


def make_pseudo_inverse(matrix: Term) -> Term:
    return apply_spectral(Op.PSEUDO_INVERSE, matrix)


def convert_pseudo_inverse(ring: Ring, node: Term) -> Polynomial:
    p = ring.reduce(ring.convert(node.args[0]))
    if not p.terms:
        return ring.transpose(p)
    if inverses.is_invertible(ring, p):
        return inverses.invert_polynomial(ring, p)
    content, primitive = structure.split_content(ring, p)
    if content != 1:
        return ring.convert(mul(*map(make_pseudo_inverse, (to_term(content), ring.to_term(primitive)))))
    if p.rows is p.columns and (result := structure.map_spectrum(ring, p, make_pseudo_inverse)) is not None:
        return result
    matrix, transposed = ring.to_term(p), ring.to_term(ring.transpose(p))
    if (formula := _apply_formula(ring, matrix, transposed)) is not None:
        return ring.convert(formula)
    if (transposed.node_count, transposed.stable_hash) < (matrix.node_count, matrix.stable_hash):
        return ring.transpose(_make_letter(ring, ring.transpose(p)))
    return _make_letter(ring, p)


def _apply_formula(ring: Ring, matrix: Term, transposed: Term) -> Term | None:
    ctx = ring.ctx
    if matrix.op == Op.PSEUDO_INVERSE:
        return matrix.args[0]
    if transposed.op == Op.PSEUDO_INVERSE:
        return transpose(transposed.args[0])
    if matrix.op == Op.KRON:
        return kronecker.kron(*map(make_pseudo_inverse, matrix.args))
    p = ring.convert(matrix)
    if matrix is transposed and structure.are_equal(ring, ring.multiply(p, p), p):
        return matrix
    if ONE in (p.rows, p.columns):
        return mul(
            make_pseudo_inverse(mul(transposed, matrix) if p.columns is ONE else mul(matrix, transposed)), transposed
        )
    factors = list(matrix.args) if matrix.op == Op.MATMUL else []
    if (gram := structure.find_gram_factor(ring, factors)) is not None:
        return mul(make_pseudo_inverse(gram), transpose(make_pseudo_inverse(gram)))
    for position in range(1, len(factors)):
        left, right = mul(*factors[:position]), mul(*factors[position:])
        has_full_rank = has_independent_columns(left, ctx) and has_independent_columns(transpose(right), ctx)
        if has_full_rank or structure.is_orthonormal(ring, left) or structure.is_orthonormal(ring, transpose(right)):
            return mul(make_pseudo_inverse(right), make_pseudo_inverse(left))
    if has_independent_columns(matrix, ctx):
        return mul(inverse(mul(transposed, matrix)), transposed)
    return mul(transposed, inverse(mul(matrix, transposed))) if has_independent_columns(transposed, ctx) else None


def _make_letter(ring: Ring, p: Polynomial) -> Polynomial:
    node = make_term(Op.PSEUDO_INVERSE, (ring.to_term(p),))
    is_new = node not in ring.names
    letter = ring.make_letter(node, {"symmetric"} if structure.is_symmetric(ring, p) else ())
    if is_new and ring.uses_completion:
        for relation in get_penrose_relations(ring, p, letter):
            ring.add_relation(relation)
    return letter


def get_penrose_relations(ring: Ring, p: Polynomial, q: Polynomial) -> list[Polynomial]:
    """Return four matrices that are all zero exactly if `q` is the pseudo-inverse of `p`."""
    relations: list[Polynomial] = []
    for a, b in ((p, q), (q, p)):
        projection = ring.multiply(a, b)
        relations += (
            ring.subtract(ring.multiply(projection, a), a),
            ring.subtract(projection, ring.transpose(projection)),
        )
    return relations
