"""Conversion of a matrix-valued term to a polynomial in words."""

from collections.abc import Callable

from checker.ir.build import HALF, ONE, mul, power
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, substitute
from checker.symbolic import normal, signs
from checker.symbolic.matrices import (
    blocks,
    elementwise,
    exponentials,
    inverses,
    kronecker,
    powers,
    pseudo_inverses,
    structure,
    sums,
)
from checker.symbolic.matrices.constructors import transpose
from checker.symbolic.matrices.words import Polynomial, make_constant
from checker.symbolic.normal import evaluators
from checker.symbolic.signs.definiteness import infer_definiteness
lazy from checker.symbolic.matrices.ring import Ring

_TRANSPOSED_FACT = {"upper_triangular": "lower_triangular", "lower_triangular": "upper_triangular"}


def convert_term(ring: Ring, node: Term) -> Polynomial:
    if node in ring.names:
        return ring.from_word(ring.names[node])
    if node.shape is None:
        return make_constant(ring.to_coefficient(node))
    args = node.args
    match node.op:
        case Op.ADD:
            return ring.add(*map(ring.convert, args))
        case Op.MUL:
            return ring.scale(ring.to_coefficient(mul(*args[:-1])), ring.convert(args[-1]))
        case Op.MATMUL:
            return ring.multiply(*map(ring.convert, args))
        case Op.TRANSPOSE:
            return ring.transpose(ring.convert(args[0]))
        case Op.IDENTITY:
            return make_constant(1, node.shape[0])
        case Op.ZEROS:
            return Polynomial(*node.shape, {})
        case Op.SYMBOL | Op.MEMBER | Op.APPLY:
            return _convert_named(ring, node)
        case Op.ONES:
            return ring.multiply(
                elementwise.make_ones(ring, node.shape[0]), ring.transpose(elementwise.make_ones(ring, node.shape[1]))
            )
        case Op.LIMIT if (value := evaluators.evaluate_node(node, ring.ctx)) is not None and value.shape == node.shape:
            return ring.convert(value)
        case Op.PIECEWISE:
            return _convert_piecewise(ring, node)
    converters: dict[str, Callable[[Ring, Term], Polynomial]] = {
        **dict.fromkeys(sums.LINEAR, sums.convert_binder),
        **dict.fromkeys((Op.TABULATE, Op.HADAMARD, Op.DIAGONAL), elementwise.convert_table),
        Op.DIAG: elementwise.convert_diag,
        Op.INVERSE: inverses.convert_inverse,
        Op.POW: powers.convert_power,
        Op.MATRIX_EXP: exponentials.convert_exponential,
        Op.MATRIX_LOG: exponentials.convert_logarithm,
        Op.PSEUDO_INVERSE: pseudo_inverses.convert_pseudo_inverse,
        Op.CHOLESKY: _convert_cholesky,
        Op.BLOCK: blocks.convert_block,
        Op.SLICE: blocks.convert_slice,
        Op.KRON: kronecker.convert_kron,
        Op.VEC: kronecker.convert_vec,
    }
    return converters[node.op](ring, node) if node.op in converters else ring.make_letter(node)


def _convert_named(ring: Ring, node: Term) -> Polynomial:
    canonical = node
    if node.op != Op.SYMBOL:
        arguments = [normal.simplify(a, ring.ctx) if a.shape is None else ring.simplify(a) for a in node.args[1:]]
        canonical = replace_args(node, (node.args[0], *arguments))
        if node.op == Op.MEMBER:
            ring.premises.instantiate_for_member(canonical)
    for name in (node, canonical):
        if name in ring.premises.definitions and name not in ring.cache.active_definitions:
            ring.cache.active_definitions[name] = None
            try:
                return ring.convert(ring.premises.definitions[name])
            finally:
                del ring.cache.active_definitions[name]
    return ring.make_letter(canonical, ring.premises.get_facts(node) | ring.premises.get_facts(canonical))


def _convert_cholesky(ring: Ring, node: Term) -> Polynomial:
    if node.args[0].op == Op.KRON and all(infer_definiteness(factor, ring.ctx) for factor in node.args[0].args):
        return ring.convert(kronecker.kron(*(replace_args(node, (factor,)) for factor in node.args[0].args)))
    p = ring.convert(node.args[0])
    root = structure.map_spectrum(ring, p, lambda value: power(value, HALF))
    return root or ring.make_letter(replace_args(node, (ring.to_term(p),)), ("lower_triangular", "invertible"))


def _convert_piecewise(ring: Ring, node: Term) -> Polynomial:
    value, condition, *rest = node.args
    truth = signs.decide_condition(condition, ring.ctx)
    if truth:
        return ring.convert(value)
    return ring.convert(replace_args(node, rest)) if truth is False and rest else ring.make_letter(node)


def transpose_letter(ring: Ring, name: str) -> Polynomial:
    letter = ring.letters[name]
    node, args = letter.term, letter.term.args
    if "symmetric" in letter.facts:
        return ring.from_word(name)
    match node.op:
        case Op.TRANSPOSE:
            return ring.from_word(ring.names[args[0]])
        case Op.INVERSE if letter.base is not None:
            return inverses.invert_polynomial(ring, ring.transpose(letter.base))
        case Op.POW | Op.MATRIX_EXP | Op.MATRIX_LOG:
            return ring.convert(replace_args(node, (transpose(args[0]), *args[1:])))
        case Op.KRON:
            return ring.convert(replace_args(node, map(transpose, args)))
        case Op.TABULATE if ONE not in get_dimensions(node):
            body, i, j, rows, columns = args
            return ring.convert(make_term(Op.TABULATE, (substitute(body, {i: j, j: i}), i, j, columns, rows)))
        case op if op in sums.LINEAR:
            return ring.convert(transpose(node))
    facts = letter.facts if "orthogonal" in letter.facts else letter.facts - {"orthonormal"}
    return ring.make_letter(make_term(Op.TRANSPOSE, (node,)), (_TRANSPOSED_FACT.get(fact, fact) for fact in facts))
