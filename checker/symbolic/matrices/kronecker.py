"""Kronecker products, and vec, which stacks the columns of a matrix."""

from checker.ir.build import ONE, add, mul, subtract, zeros_like
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.symbolic.matrices import blocks
from checker.symbolic.matrices.coefficients import multiply_coefficients, to_term
from checker.symbolic.matrices.constructors import trace, transpose
from checker.symbolic.matrices.words import Polynomial, make_constant
lazy from checker.symbolic.matrices.ring import Ring


def kron(a: Term, b: Term) -> Term:
    return mul(a, b) if a.shape is None or b.shape is None else make_term(Op.KRON, (a, b))


def has_square_factors(node: Term) -> bool:
    return node.op == Op.KRON and all(get_dimensions(factor)[0] is get_dimensions(factor)[1] for factor in node.args)


def convert_kron(ring: Ring, node: Term) -> Polynomial:
    p, q = (ring.reduce(ring.convert(factor)) for factor in node.args)
    products = [
        ring.scale(
            multiply_coefficients(a, b),
            _convert_kron_of_words(ring, ring.from_word(left, p.rows), ring.from_word(right, q.rows)),
        )
        for left, a in p.terms.items()
        for right, b in q.terms.items()
    ]
    return ring.add(Polynomial(*get_dimensions(node), {}), *products)


def _convert_kron_of_words(ring: Ring, p: Polynomial, q: Polynomial) -> Polynomial:
    a, b = ring.to_term(p), ring.to_term(q)
    node = make_term(Op.KRON, (a, b))
    [word] = p.terms
    if a.op == b.op == Op.IDENTITY:
        return make_constant(1, get_dimensions(node)[0])
    if p.columns is ONE and q.rows is ONE:
        return ring.multiply(p, q)
    if p.rows is ONE and q.columns is ONE:
        return ring.multiply(q, p)
    if a.op == Op.KRON:
        return ring.convert(kron(a.args[0], kron(a.args[1], b)))
    if word and ring.find_rank_one_cut(word) is not None and len(word) == 2 - (ONE in (p.rows, p.columns)):
        # One entry of the first factor gives one block, a copy of the second.
        i = ONE if p.rows is ONE else blocks.get_unit_index(ring, word[0])
        j = ONE if p.columns is ONE else blocks.get_unit_index(ring, word[-1], True)
        if i is not None and j is not None and not (i.free_symbols or j.free_symbols):
            top, left = (add(mul(subtract(k, ONE), size), ONE) for k, size in ((i, q.rows), (j, q.columns)))
            return blocks.embed_block(ring, q, get_dimensions(node), top, left)
    return ring.make_letter(node)


def split_kronecker_sum(ring: Ring, p: Polynomial) -> tuple[Term, Term] | None:
    """Return A and B if `p` is kron(A, I) + kron(I, B)."""
    nodes = [ring.word_to_term(word, p.rows) for word in p.terms]
    if not all(has_square_factors(node) and node.args[0].shape == nodes[0].args[0].shape for node in nodes):
        return None
    sides = [[zeros_like(factor)] for factor in nodes[0].args]
    for node, coefficient in zip(nodes, p.terms.values(), strict=True):
        side = int(node.args[0].op == Op.IDENTITY)
        if node.args[1 - side].op != Op.IDENTITY:
            return None
        sides[side].append(mul(to_term(coefficient), node.args[side]))
    return add(*sides[0]), add(*sides[1])


def distribute_hadamard(node: Term) -> Term | None:
    """Move the Hadamard product `node` into two Kronecker products or two vec whose arguments have equal shapes."""
    a, b = node.args
    if a.op != b.op or a.op not in (Op.KRON, Op.VEC) or [x.shape for x in a.args] != [y.shape for y in b.args]:
        return None
    return make_term(a.op, tuple(make_term(Op.HADAMARD, pair) for pair in zip(a.args, b.args, strict=True)))


def convert_vec(ring: Ring, node: Term) -> Polynomial:
    p = ring.reduce(ring.convert(node.args[0]))
    if ONE in (p.rows, p.columns):
        return p if p.columns is ONE else ring.transpose(p)
    columns = [ring.scale(c, _convert_vec_of_word(ring, word, p.rows)) for word, c in p.terms.items()]
    return ring.add(Polynomial(*get_dimensions(node), {}), *columns)


def _convert_vec_of_word(ring: Ring, word: str, size: Term) -> Polynomial:
    if (position := ring.find_rank_one_cut(word)) is not None:
        return ring.convert(kron(transpose(ring.word_to_term(word[position:])), ring.word_to_term(word[:position])))
    return ring.make_letter(make_term(Op.VEC, (ring.word_to_term(word, size),)))


def merge_kronecker(ring: Ring, left: str, right: str) -> Polynomial | None:
    a, b = ring.letters[left].term, ring.letters[right].term
    untransposed = a.args[0] if a.op == Op.TRANSPOSE else None
    if (
        a.op == Op.DIAG
        and b.op == Op.VEC
        and (product := distribute_hadamard(make_term(Op.HADAMARD, (a.args[0], b)))) is not None
    ):
        return ring.convert(product)
    if a.op == Op.KRON:
        return _multiply_kronecker(ring, a, b)
    if untransposed is not None and untransposed.op == b.op == Op.VEC and untransposed.args[0].shape == b.args[0].shape:
        return ring.convert(trace(mul(transpose(untransposed.args[0]), b.args[0])))
    if b.op == Op.KRON and (result := _multiply_kronecker(ring, kron(*map(transpose, b.args)), transpose(a))):
        return ring.transpose(result)
    return None


def _multiply_kronecker(ring: Ring, matrix: Term, other: Term) -> Polynomial | None:
    a, b = matrix.args
    (_, outer_columns), (_, inner_columns) = get_dimensions(a), get_dimensions(b)
    if other.op == Op.KRON and (outer_columns, inner_columns) == (
        get_dimensions(other.args[0])[0],
        get_dimensions(other.args[1])[0],
    ):
        return ring.convert(kron(mul(a, other.args[0]), mul(b, other.args[1])))
    if other.op == Op.VEC and other.args[0].shape == (inner_columns, outer_columns):
        stacked = mul(b, other.args[0], transpose(a))
        return ring.convert(stacked if stacked.shape is None else make_term(Op.VEC, (stacked,)))
    if outer_columns is ONE or inner_columns is ONE:
        return ring.convert(kron(a, mul(b, other)) if outer_columns is ONE else kron(mul(a, other), b))
    return None
