"""Traces and entries. A trace is a cyclic word, up to transposition; an entry is a trace with two unit vectors."""

from collections.abc import Iterator

from checker.ir import build
from checker.ir.build import ONE, mul
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute
from checker.symbolic import normal, signs
from checker.symbolic.matrices import blocks, kronecker, structure, sums
from checker.symbolic.matrices.coefficients import Coefficient, multiply_coefficients, to_term
from checker.symbolic.matrices.constructors import delta, entry, make_index, make_sum, trace, transpose, unit_vector
from checker.symbolic.matrices.premises import NAMED
from checker.symbolic.matrices.words import Polynomial, Terms
from checker.symbolic.signs import definiteness
lazy from checker.symbolic.matrices.ring import Ring


def convert_trace_or_entry(ring: Ring, node: Term) -> Coefficient:
    if ring.cache.atom_versions.get(node) == ring.rules.version and not ring.uses_completion:
        return node
    matrix, *position = node.args
    if position and matrix.op in (Op.TABULATE, Op.HADAMARD, Op.DIAGONAL, Op.DIAG):
        return ring.to_coefficient(_get_explicit_entry(matrix, *position))
    factors = [ring.convert(factor) for factor in (matrix.args if matrix.op == Op.MATMUL else (matrix,))]
    ring.process_equations()
    if position and matrix in ring.names and matrix.op in NAMED and not ring.rules.rules:
        return get_letter_entry(ring, ring.names[matrix], *position)
    if position:
        rows, columns = get_dimensions(matrix)
        row = ring.transpose(blocks.make_selector(ring, rows, position[0], ONE))
        factors = [row, *factors, blocks.make_selector(ring, columns, position[1], ONE)]
    return compute_trace(ring, ring.multiply(*factors))


def compute_trace(ring: Ring, p: Polynomial) -> Coefficient:
    return _sum_traces(ring, p.terms, p.rows)


def _sum_traces(ring: Ring, terms: Terms, size: Term) -> Coefficient:
    parts = [multiply_coefficients(c, _compute_word_trace(ring, word) if word else size) for word, c in terms.items()]
    return build.add(*map(to_term, parts))


def _compute_word_trace(ring: Ring, word: str) -> Coefficient:
    """Return the trace of `word`, whose last and first letters have not been merged yet."""
    offset = ring.find_rank_one_cut(word)
    return (
        compute_cyclic_trace(ring, word)
        if offset is None
        else ring.multiply_words(word[offset:], word[:offset]).get("", 0)
    )


def compute_cyclic_trace(ring: Ring, word: str) -> Coefficient:
    """Return the trace of `word`, which has no rank-one cut, or has it at its ends."""
    cache, key = ring.cache.cyclic_traces, (word, ring.rules.version)
    if key not in cache:
        ring.ctx.consume_steps(len(word))
        cache[key] = trace(ring.word_to_term(word))  # the result for a recursive call
        cache[key] = _reduce_cyclic_word(ring, word)
    return cache[key]


def _reduce_cyclic_word(ring: Ring, word: str) -> Coefficient:
    forms = _get_equivalent_words(ring, word)
    least = min(forms, key=ring.get_sort_key)
    for left, middle, right, size in _generate_rewrites(ring, forms):
        rest = {other: c for other, c in middle.items() if left + other + right not in forms}
        # The trace may reduce to a multiple of itself, as for a skew-symmetric matrix.
        self_coefficient = ring.field.sum_values(
            (1, *(multiply_coefficients(-1, c) for other, c in middle.items() if other not in rest))
        )
        if ring.field.is_nonzero(self_coefficient) and all(_is_simpler(ring, left + w + right, least) for w in rest):
            return multiply_coefficients(
                ring.field.invert_value(self_coefficient),
                _sum_traces(ring, ring.multiply_between(left, rest, right), size),
            )
    return _make_atom(ring, least)


def _get_equivalent_words(ring: Ring, word: str) -> list[str]:
    """Return the rotations of `word` and of its transpose, which all have the same trace."""
    transposes = [ring.transpose_letter(name).terms for name in reversed(word)]
    words = [word]
    if all(list(transposed.values()) == [1] and len(next(iter(transposed))) == 1 for transposed in transposes):
        words.append("".join(name for transposed in transposes for name in transposed))
    if ring.find_rank_one_cut(word) == 0:
        return words
    return list(dict.fromkeys(form[offset:] + form[:offset] for form in words for offset in range(len(form))))


def _is_simpler(ring: Ring, word: str, reference: str) -> bool:
    """A word with more rank-one cuts than `reference` is simpler, since its trace splits into shorter ones."""
    if not word or len(ring.find_cuts(word, ONE)) > len(ring.find_cuts(reference, ONE)):
        return True
    return min(map(ring.get_sort_key, _get_equivalent_words(ring, word))) < ring.get_sort_key(reference)


def _generate_rewrites(ring: Ring, forms: list[str]) -> Iterator[tuple[str, Terms, str, Term]]:
    for form in forms:
        for offset in range(1, len(form) if ring.find_rank_one_cut(form) == 0 else min(len(form), 2)):
            if (merged := ring.merge_letters(form[offset - 1], form[offset])) is not None:
                yield form[: offset - 1], merged.terms, form[offset + 1 :], ring.letters[form[0]].rows
    for form in forms if ring.rules.rules else ():
        for step in ring.rules.find_matches(form):
            yield *step, ring.letters[form[0]].rows


def _make_atom(ring: Ring, word: str) -> Coefficient:
    terms = [ring.letters[name].term for name in word]
    row, column = blocks.get_unit_index(ring, word[0], True), blocks.get_unit_index(ring, word[-1])
    inner_word = word[row is not None : len(word) - (column is not None)]
    if len(inner_word) == 1 and ring.find_rank_one_cut(word) == 0:
        return get_letter_entry(ring, inner_word, ONE if row is None else row, ONE if column is None else column)
    for offset, node in enumerate(terms):
        if node.op in sums.LINEAR and ring.distributes_traces:
            variable = make_fresh_variable(node.args[1], node, *terms)
            body = mul(*terms[:offset], substitute(node.args[0], {node.args[1]: variable}), *terms[offset + 1 :])
            return replace_args(node, (trace(body), variable, *node.args[2:]))
        if node.op == Op.PIECEWISE:
            parts = (
                trace(mul(*terms[:offset], part, *terms[offset + 1 :])) if part.shape else part for part in node.args
            )
            return replace_args(node, parts)
    node = terms[0]
    if len(word) == 1 and kronecker.has_square_factors(node):
        return ring.to_coefficient(mul(*map(trace, node.args)))
    if len(word) == 1 and node.op == Op.MATRIX_LOG:
        return ring.to_coefficient(build.call("log", make_term(Op.DET, node.args)))
    if len(word) == 1 and node.op in (Op.POW, Op.MATRIX_EXP) and node.args[0].op == Op.MATMUL:
        base = structure.select_isospectral(ring, ring.convert(node.args[0]))
        # A power of a singular matrix may be undefined after a rotation.
        if base.node_count < node.args[0].node_count and (
            node.op != Op.POW or definiteness.is_invertible(base, ring.ctx)
        ):
            return compute_trace(ring, ring.convert(replace_args(node, (base, *node.args[1:]))))
    for position, factor in enumerate(terms):  # pinv(A) A projects onto the row space of A
        matrix = factor.args[0] if factor.op == Op.PSEUDO_INVERSE else None
        if matrix is not None and matrix.op != Op.ADD and mul(*terms[position + 1 :], *terms[:position]) is matrix:
            return ring.to_coefficient(make_term(Op.RANK, (matrix,)))
    if len(word) == 1 and node.op in (Op.DIAG, Op.TABULATE):
        i = make_index(node)
        return make_sum(_get_explicit_entry(node, i, i), i, get_dimensions(node)[0])
    atom = trace(mul(*terms))
    ring.cache.atom_versions[atom] = ring.rules.version
    return atom


def _get_explicit_entry(matrix: Term, i: Term, j: Term) -> Term:
    args = matrix.args
    match matrix.op:
        case Op.TABULATE:
            return substitute(args[0], {args[1]: i, args[2]: j})
        case Op.HADAMARD:
            return mul(*(entry(factor, i, j) for factor in args))
        case Op.DIAGONAL:
            return entry(args[0], i, i)
    return mul(delta(i, j), entry(args[0], i, ONE))


def get_letter_entry(ring: Ring, name: str, i: Term, j: Term) -> Coefficient:
    letter = ring.letters[name]
    node, args = letter.term, letter.term.args
    i, j = normal.simplify(i, ring.ctx), normal.simplify(j, ring.ctx)
    if node.op == Op.TRANSPOSE:
        return get_letter_entry(ring, ring.names[args[0]], j, i)
    if "diagonal" in letter.facts and i is not j:
        return multiply_coefficients(
            delta(i, j), get_letter_entry(ring, name, *[min(i, j, key=lambda k: k.stable_hash)] * 2)
        )
    for fact, (low, high) in (("lower_triangular", (i, j)), ("upper_triangular", (j, i))):
        if fact in letter.facts and signs.decide_condition(low < high, ring.ctx):
            return 0
    if letter.base is not None and i is j and not letter.facts.isdisjoint(("lower_triangular", "upper_triangular")):
        return ring.to_coefficient(build.power(entry(args[0], i, i), args[1] if node.op == Op.POW else build.MINUS_ONE))
    match node.op:
        case Op.ONES:
            return 1
        case Op.SLICE:
            return delta(i, build.add(args[3], j, build.MINUS_ONE))
        case Op.TABULATE | Op.DIAG:
            return ring.to_coefficient(_get_explicit_entry(node, i, j))
        case Op.PIECEWISE:
            return replace_args(node, [part if offset % 2 else entry(part, i, j) for offset, part in enumerate(args)])
        case Op.SUM | Op.INTEGRAL | Op.EXPECT | Op.LIMIT:
            variable = make_fresh_variable(args[1], node, i, j)
            return replace_args(node, (entry(substitute(args[0], {args[1]: variable}), i, j), variable, *args[2:]))
    transposed = ring.transpose_letter(name).terms
    options = [(node, i, j)]
    if (
        list(transposed.values()) == [1]
        and len(other := next(iter(transposed))) == 1
        and ring.letters[other].term.op != Op.TRANSPOSE
    ):
        options.append((ring.letters[other].term, j, i))
    return make_term(
        Op.ENTRY, min(options, key=lambda option: [(part.node_count, part.stable_hash) for part in option])
    )


def get_cyclic_factors(atom: Term) -> list[Term] | None:
    """Return the factors of the trace or entry `atom` as a cyclic word, or None for another term."""
    if atom.op == Op.TRACE:
        return list(atom.args[0].args) if atom.args[0].op == Op.MATMUL else [atom.args[0]]
    if atom.op != Op.ENTRY:
        return None
    (rows, columns), (matrix, i, j) = get_dimensions(atom.args[0]), atom.args
    return [
        part for part in (transpose(unit_vector(rows, i)), matrix, unit_vector(columns, j)) if part.shape is not None
    ]
