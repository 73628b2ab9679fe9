"""Determinants.

Products, blocks and low-rank updates have formulas. Two determinants of sums are related by a short search over the
transformations that change a determinant by a computable factor: transposition, extraction of an invertible factor,
and Sylvester's det(I + A B) = det(I + B A).
"""

import heapq
from collections.abc import Iterator
from itertools import count

from checker.ir.build import MINUS_ONE, ONE, TRUE, ZERO, call, divide, mul, power
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.symbolic.matrices import explicit, inverses, kronecker
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import entry, make_index, trace
from checker.symbolic.matrices.words import Polynomial, PolynomialKey, make_constant
lazy from checker.symbolic.matrices.ring import Ring

_MAX_VISITED_MATRICES = 24
_MAX_RECORDED_FACTORS = 3


def convert_determinant(ring: Ring, matrix: Term) -> Term:
    """Return the determinant of the term `matrix`. A product is split before expansion, which would hide its
    factors.
    """
    if matrix.shape is None:
        return matrix
    if matrix.op == Op.INVERSE:
        return divide(ONE, convert_determinant(ring, matrix.args[0]))
    if matrix.op == Op.TRANSPOSE:
        return convert_determinant(ring, matrix.args[0])
    if matrix.op == Op.MUL:
        scale = to_term(ring.to_coefficient(mul(*matrix.args[:-1])))
        return mul(power(scale, matrix.shape[0]), convert_determinant(ring, matrix.args[-1]))
    if matrix.op == Op.POW:
        return power(convert_determinant(ring, matrix.args[0]), matrix.args[1])
    if kronecker.has_square_factors(matrix):
        a, b = matrix.args
        return mul(
            power(convert_determinant(ring, a), get_dimensions(b)[0]),
            power(convert_determinant(ring, b), get_dimensions(a)[0]),
        )
    if matrix in ring.premises.definitions and ring.premises.definitions[matrix].op != Op.MEMBER:
        return convert_determinant(ring, ring.premises.definitions[matrix])
    if matrix.op == Op.MATMUL and len(parts := inverses.split_square_factors(matrix)) > 1:
        return _multiply_determinants(ring, [convert_determinant(ring, part) for part in parts])
    p = ring.convert(matrix)
    ring.process_equations()
    return compute_determinant(ring, p)


def _multiply_determinants(ring: Ring, values: list[Term]) -> Term:
    """Return the product of `values`, in which the squared determinant of an orthogonal matrix is 1."""
    remaining: list[Term] = []
    for value in values:
        if value in remaining and value.op == Op.DET and "orthogonal" in ring.premises.get_facts(value.args[0]):
            remaining.remove(value)
        else:
            remaining.append(value)
    return mul(*remaining)


def compute_determinant(ring: Ring, p: Polynomial) -> Term:
    cache = ring.cache.determinants
    if p.key not in cache:
        cache[p.key] = _make_atom(ring, p)  # the result for a recursive call
        result = _apply_formula(ring, p)
        if result is None and (reduced := ring.reduce(p)).key != p.key:
            result = _apply_formula(ring, reduced) if ring.uses_completion else compute_determinant(ring, reduced)
        if result is None and ring.uses_completion:
            result = _search_transformations(ring, p)
        if result is not None:
            cache[p.key] = result
    return cache[p.key]


def _make_atom(ring: Ring, p: Polynomial) -> Term:
    if p.is_scalar or not p.terms:
        return to_term(p.value)
    options = []
    for q in (p, ring.transpose(p)):
        scale = ring.field.get_magnitude(q.terms[min(q.terms, key=ring.get_sort_key)])
        options.append((ring.to_term(ring.scale(ring.field.invert_value(scale), q)), to_term(scale)))
    matrix, factor = min(options, key=lambda option: (option[0].node_count, option[0].stable_hash))
    return make_term(Op.DET, (matrix,)) if factor is ONE else mul(power(factor, p.rows), make_term(Op.DET, (matrix,)))


def _apply_formula(ring: Ring, p: Polynomial) -> Term | None:
    if p.is_scalar or not p.terms:
        return to_term(p.value)
    if (entries := explicit.to_grid(ring, p)) is not None:
        return to_term(explicit.compute_determinant(ring.field, entries))
    letters = [ring.letters[name] for name in "".join(p.terms)]
    if letters and "diagonal" in inverses.get_common_pattern(ring, p) and any(x.term.op == Op.DIAG for x in letters):
        return multiply_diagonal_entries(ring.to_term(p))
    if len(p.terms) == 1:
        [(word, coefficient)] = p.terms.items()
        parts = inverses.split_square_words(ring, word, p.rows)
        if coefficient != 1 or len(parts) != 1:
            scale = ONE if coefficient == 1 else power(to_term(coefficient), p.rows)
            return mul(
                scale, _multiply_determinants(ring, [compute_determinant(ring, ring.from_word(part)) for part in parts])
            )
        return _compute_for_letter(ring, word) if len(word) == 1 else None
    if (similar := inverses.find_similarity(ring, p)) is not None:
        return compute_determinant(ring, similar[1])
    if (blocks := inverses.compute_schur_complement(ring, p)) is not None:
        return mul(compute_determinant(ring, blocks[1][0]), compute_determinant(ring, blocks[2]))
    if (update := inverses.find_low_rank_update(ring, p)) is not None:
        return mul(compute_determinant(ring, update[0]), to_term(explicit.compute_determinant(ring.field, update[2])))
    return None


def _compute_for_letter(ring: Ring, name: str) -> Term | None:
    letter = ring.letters[name]
    node = letter.term
    if node.op == Op.MATRIX_EXP:
        return call("exp", trace(node.args[0]))
    if letter.base is not None:
        return power(compute_determinant(ring, letter.base), MINUS_ONE if node.op == Op.INVERSE else node.args[1])
    return convert_determinant(ring, node) if kronecker.has_square_factors(node) else None


def multiply_diagonal_entries(matrix: Term) -> Term:
    """Return the determinant of the triangular `matrix`."""
    i = make_index(matrix)
    return make_term(Op.PRODUCT, (entry(matrix, i, i), i, ONE, get_dimensions(matrix)[0]))


def expand_orthogonal_determinant(node: Term) -> Term:
    return make_term(Op.PIECEWISE, (ONE, node > ZERO, MINUS_ONE, TRUE))


def _search_transformations(ring: Ring, start: Polynomial) -> Term | None:
    """Transform `start` until a formula applies or an earlier search is met, and return its determinant, or None."""
    related = ring.cache.related_determinants
    factors: dict[PolynomialKey, Term] = {}  # det(start) is this factor times the determinant of that matrix
    visited = []
    sequence_numbers = count()
    frontier = [(0, next(sequence_numbers), ONE, start)]
    while frontier and len(factors) < _MAX_VISITED_MATRICES:
        _, _, factor, p = heapq.heappop(frontier)
        scale, p = inverses.make_monic(ring, p) if p.terms else (1, p)
        if p.key in factors:
            continue
        factors[p.key] = factor = factor if scale == 1 else mul(factor, power(divide(ONE, to_term(scale)), p.rows))
        visited.append(p)
        if p.key in related:
            return mul(factor, related[p.key])
        if len(factors) > 1 and (result := _apply_formula(ring, p)) is not None:
            return mul(factor, result)
        if len(factors) > 1 and len(p.terms) == 1 and len(start.terms) > 1:
            return mul(factor, compute_determinant(ring, p))
        for step, transformed in _generate_transformations(ring, p):
            transformed = ring.reduce(transformed)
            heapq.heappush(
                frontier,
                (
                    sum(len(word) + 2 for word in transformed.terms),
                    next(sequence_numbers),
                    mul(factor, step),
                    transformed,
                ),
            )
    atom = _make_atom(ring, start)
    related.update({key: divide(atom, factor) for key, factor in factors.items()})
    _record_products(ring, [(p, related[p.key]) for p in visited if p.value == 1][:_MAX_RECORDED_FACTORS])
    return None


def _record_products(ring: Ring, matrices: list[tuple[Polynomial, Term]]) -> None:
    """Record the determinants of the products of `matrices`, each of the form I + Q, with those of earlier searches."""
    related, recorded = ring.cache.related_determinants, ring.cache.determinant_factors
    for p, a in matrices:
        for q, b in list(recorded.values())[-2 * _MAX_RECORDED_FACTORS :]:
            if (
                p.rows is q.rows
                and len(p.terms) * len(q.terms) <= _MAX_RECORDED_FACTORS**2
                and (pair_product := ring.reduce(ring.multiply(p, q))).value == 1
            ):
                related.setdefault(pair_product.key, mul(a, b))
    recorded.update({p.key: (p, value) for p, value in matrices})


def _generate_transformations(ring: Ring, p: Polynomial) -> Iterator[tuple[Term, Polynomial]]:
    """Yield pairs (factor, q) such that det(`p`) = factor * det(q)."""
    yield ONE, ring.transpose(p)
    if len(p.terms) == 1:
        return
    parts = [inverses.split_square_words(ring, word, p.rows) for word in sorted(p.terms, key=ring.get_sort_key) if word]
    for end in (0, -1):
        for segment in dict.fromkeys(segments[end] for segments in parts):
            if inverses.is_invertible(ring, pivot := ring.from_word(segment)) and _has_inverse_letter(ring, segment):
                inverse = inverses.invert_polynomial(ring, pivot)
                yield (
                    compute_determinant(ring, pivot),
                    ring.multiply(inverse, p) if end == 0 else ring.multiply(p, inverse),
                )
    if p.value == 1:
        yield from (
            (ONE, swapped) for swapped in _apply_sylvester(ring, p.with_terms({w: c for w, c in p.terms.items() if w}))
        )


def _has_inverse_letter(ring: Ring, segment: str) -> bool:
    return len(segment) == 1 or make_term(Op.INVERSE, (ring.word_to_term(segment),)) in ring.names


def _apply_sylvester(ring: Ring, q: Polynomial) -> Iterator[Polynomial]:
    """Yield I + B A for each factorization `q` = A B that is found."""
    sizes = dict.fromkeys(ring.letters[name].columns for name in min(q.terms, key=ring.get_sort_key)[:-1])
    for size in sizes:
        inner = {
            word: [position for position in ring.find_cuts(word, size) if 0 < position < len(word)] for word in q.terms
        }
        for end in (0, -1) if all(inner.values()) else ():
            _, pairs = inverses.split_outer_products(ring, q, {word: cuts[end] for word, cuts in inner.items()}.get)
            if len(pairs) == 1:
                yield ring.add(make_constant(1, size), ring.multiply(pairs[0][1], pairs[0][0]))


def count_letters(p: Polynomial) -> int:
    return sum(map(len, p.terms))
