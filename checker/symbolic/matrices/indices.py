"""Conversion from matrix form to index form: each trace and each entry of a product as a sum over entries of
letters.
"""

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, add, mul, number
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, normalize_size
from checker.ir.terms import MATRIX_FACTS, Term, make_term
from checker.ir.traversal import replace_args, substitute, transform_term, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.matrices import determinants, explicit, inverses, traces
from checker.symbolic.matrices.constructors import delta, entry, make_index, make_sum, transpose
from checker.symbolic.matrices.premises import NAMED
from checker.symbolic.matrices.ring import Ring

_MAX_EXPLICIT_SIZE = 4


def to_index_form(term: Term, ctx: Context) -> Term:
    """Return `term`, which is in normal form, with its traces and triangular determinants in index form."""

    def expand_node(node: Term) -> Term:
        if node.op == Op.DET:
            return _expand_determinant(node, Ring.for_context(ctx))
        return _expand_trace(node, traces.get_cyclic_factors(node) or []) if node.op == Op.TRACE else node

    def visit(node: Term) -> Term:
        if node.shape is not None or node.op in (Op.DERIVATIVE, Op.AT):
            return node
        if node not in cache:
            cache[node] = expand_node(replace_args(node, map(visit, node.args)))
        return cache[node]

    cache: dict[Term, Term] = {}
    return visit(term)


def _expand_determinant(node: Term, ring: Ring) -> Term:
    matrix = node.args[0]
    if "orthogonal" in ring.premises.get_facts(matrix):
        return determinants.expand_orthogonal_determinant(node)
    return (
        determinants.multiply_diagonal_entries(matrix)
        if inverses.get_common_pattern(ring, ring.convert(matrix))
        else node
    )


def _expand_trace(node: Term, letters: list[Term]) -> Term:
    """Put one index before each of `letters`. A selector determines the index on its wide side from that on its
    narrow side.
    """
    sizes = [get_dimensions(letter)[0] for letter in letters]
    indices: list[Term] = []
    for size in sizes:
        indices.append(ONE if size is ONE else make_index(node, *indices))
    summed = dict(enumerate(indices))
    constraints, factors = [], []
    for position, letter in enumerate(letters):
        next_position = (position + 1) % len(letters)
        untransposed, wide, narrow = (
            (letter.args[0], next_position, position)
            if letter.op == Op.TRANSPOSE
            else (letter, position, next_position)
        )
        if untransposed.op == Op.SLICE and untransposed.args[0].op == Op.IDENTITY:
            constraints.append((wide, narrow, untransposed.args[3]))
        else:
            factors.append((letter, position, next_position))
    deltas = []
    for wide, narrow, first in constraints:
        value = normalize_size(add(first, indices[narrow], MINUS_ONE))
        if wide in summed and not any(wide == other for _, other, _ in constraints):
            indices[wide] = value
            del summed[wide]
        else:
            deltas.append(delta(indices[wide], value))
    body = mul(
        *deltas,
        *(entry(letter, indices[position], indices[next_position]) for letter, position, next_position in factors),
    )
    for position, variable in reversed(summed.items()):
        body = body if variable is ONE else make_sum(body, variable, sizes[position])
    return body


def partition_symbols(term: Term, ctx: Context) -> tuple[Term, list[Term]]:
    """Replace each matrix that a slice cuts by a block matrix of new symbols. Return the term and the conditions on
    those.
    """
    cuts: dict[Term, list[Term]] = {}
    for node in walk_terms(term):
        if node.op == Op.SLICE:
            for size, first, count in zip(get_dimensions(node.args[0]), node.args[1::2], node.args[2::2], strict=True):
                head = normalize_size(count if first is ONE else add(first, MINUS_ONE))
                parts = [head, normalize_size(build.subtract(size, head))]
                if head.free_symbols <= term.free_symbols | size.free_symbols and all(
                    signs.is_positive(part, ctx) for part in parts
                ):
                    cuts.setdefault(size, parts)
    symbols = [
        s
        for s in term.free_symbols
        if s.shape and not (s.declaration.axes or s.declaration.arity) and cuts.keys() & set(s.shape)
    ]
    values = {
        symbol: _make_block_symbols(symbol, cuts) for symbol in sorted(symbols, key=lambda symbol: symbol.stable_hash)
    }
    conditions = [substitute(c, values) for c in ctx.conditions if not c.free_symbols.isdisjoint(values)]
    conditions += [
        make_term(Op.FACT, (value,), f) for s, value in values.items() for f in s.declaration.facts if f in MATRIX_FACTS
    ]
    return substitute(term, values), conditions


def _make_block_symbols(symbol: Term, cuts: dict[Term, list[Term]]) -> Term:
    heights, widths = (cuts.get(size, [size]) for size in get_dimensions(symbol))
    facts = set(symbol.declaration.facts) & {"symmetric", "positive_definite", "positive_semidefinite"}

    def make_block(i: int, j: int) -> Term:
        if facts and i > j:
            return transpose(make_block(j, i))
        block_facts = facts if i == j else set()
        if heights[i] is widths[j] is ONE:
            block_facts = {"positive"} if "positive_definite" in block_facts else set()
        name = f"block {i + 1}, {j + 1} of {symbol.declaration.name}"
        return build.symbol(name, *block_facts, shape=(heights[i], widths[j]), level=symbol.declaration.level)

    return build.block([[make_block(i, j) for j in range(len(widths))] for i in range(len(heights))])


def expand_small_matrices(term: Term) -> Term:
    """Replace each named matrix of a small, fixed size in `term` by the block of its entries."""
    if any(node.op in (Op.DERIVATIVE, Op.AT, Op.INTEGRAL, Op.EXPECT, Op.LIMIT) for node in walk_terms(term)):
        return term

    def expand_node(node: Term) -> Term:
        family = node.op == Op.SYMBOL and (node.declaration.axes or node.declaration.arity)
        if node.shape is None or node.op not in (*NAMED, Op.IDENTITY, Op.ONES) or family:
            return node
        rows, columns = (explicit.get_small_size(size, _MAX_EXPLICIT_SIZE) for size in node.shape)
        if rows is None or columns is None:
            return node
        return build.block([[entry(node, number(i + 1), number(j + 1)) for j in range(columns)] for i in range(rows)])

    return transform_term(term, expand_node)
