"""Inverses. If no formula applies, the inverse of P is a letter Y with the relations P Y = Y P = I."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from checker.ir import build
from checker.ir.build import ONE
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.symbolic.matrices import blocks, constructors, elementwise, explicit, kronecker
from checker.symbolic.matrices.coefficients import Coefficient, multiply_coefficients
from checker.symbolic.matrices.premises import PATTERNS
from checker.symbolic.matrices.words import Polynomial, Terms, make_constant
from checker.symbolic.signs import definiteness
lazy from checker.symbolic.matrices.ring import Ring

_MAX_UPDATE_RANK = 3


def convert_inverse(ring: Ring, node: Term) -> Polynomial:
    matrix = node.args[0]
    if matrix.op == Op.INVERSE:
        return ring.convert(matrix.args[0])
    if kronecker.has_square_factors(matrix):
        return ring.convert(make_term(Op.KRON, tuple(map(constructors.inverse, matrix.args))))
    if matrix.op == Op.MATMUL and len(parts := split_square_factors(matrix)) > 1:
        return ring.multiply(*(ring.convert(constructors.inverse(part)) for part in reversed(parts)))
    return invert_polynomial(ring, ring.convert(matrix))


def split_square_factors(matrix: Term) -> list[Term]:
    """Split the square product `matrix` into its shortest square factors."""
    size = get_dimensions(matrix)[0]
    ends = [position for position, factor in enumerate(matrix.args, 1) if get_dimensions(factor)[1] is size]
    return [build.mul(*matrix.args[start:end]) for start, end in pairwise([0, *ends])]


def split_square_words(ring: Ring, word: str, size: Term) -> list[str]:
    """Split `word` into its shortest subwords that are square of `size`."""
    return [word[start:end] for start, end in pairwise(ring.find_cuts(word, size))]


def invert_polynomial(ring: Ring, p: Polynomial) -> Polynomial:
    """Return the inverse of `p`, which must be invertible."""
    cache = ring.cache.inverses
    if p.key not in cache:
        cache[p.key] = _compute_inverse(ring, p if ring.uses_completion else ring.reduce(p))
    return cache[p.key]


def _compute_inverse(ring: Ring, p: Polynomial) -> Polynomial:
    if not p.terms:
        return ring.convert(build.divide(ONE, build.ZERO)) if p.is_scalar else _make_inverse_letter(ring, p)
    if len(p.terms) == 1:
        [(word, coefficient)] = p.terms.items()
        factors = [_invert_square_word(ring, segment) for segment in reversed(split_square_words(ring, word, p.rows))]
        return ring.multiply(make_constant(ring.field.invert_value(coefficient), p.rows), *factors)
    if (entries := explicit.to_grid(ring, p)) and (inverted := explicit.compute_inverse(ring.field, entries)):
        return explicit.from_grid(ring, inverted)
    if (similar := find_similarity(ring, p)) is not None:
        return ring.multiply(similar[0], invert_polynomial(ring, similar[1]), similar[2])
    if (result := _invert_by_blocks(ring, p) or _invert_by_woodbury(ring, p)) is not None:
        return result
    scale, monic = make_monic(ring, p)
    return ring.scale(scale, _make_inverse_letter(ring, monic))


def find_similarity(ring: Ring, p: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial] | None:
    """Write `p` as S Q S^-1 for a letter S and a Q with shorter words, as in U L U' + I = U (L + I) U'."""
    word = max(p.terms, key=ring.get_sort_key)
    if len(word) < 3 or ring.letters[word[0]].columns is not p.rows or ring.letters[word[-1]].rows is not p.rows:
        return None
    if (end_product := ring.merge_letters(word[-1], word[0])) is None or end_product.terms != {"": 1}:
        return None
    left, right = ring.from_word(word[0]), ring.from_word(word[-1])
    inner = ring.multiply(right, p, left)
    return (left, inner, right) if len("".join(inner.terms)) < len("".join(p.terms)) else None


def make_monic(ring: Ring, p: Polynomial) -> tuple[Coefficient, Polynomial]:
    """Return a factor and `p` times it, so that the least word has the coefficient 1 if that coefficient is nonzero."""
    least = p.terms[min(p.terms, key=ring.get_sort_key)]
    scale = ring.field.invert_value(least) if ring.field.is_nonzero(least) else 1
    return scale, ring.scale(scale, p)


def _invert_square_word(ring: Ring, word: str) -> Polynomial:
    letter = ring.letters[word[0]]
    node = letter.term
    if len(word) == 1:
        if node.op == Op.INVERSE and letter.base is not None:
            return letter.base
        if "orthogonal" in letter.facts:
            return ring.transpose_letter(word)
        if node.op == Op.MATRIX_EXP:
            return ring.convert(make_term(Op.MATRIX_EXP, (build.negate(node.args[0]),)))
        if node.op == Op.DIAG:
            return elementwise.map_diagonals(ring, constructors.inverse, node)
        if node.op == Op.POW:
            return ring.convert(build.power(node.args[0], build.negate(node.args[1])))
        if kronecker.has_square_factors(node):
            return ring.convert(constructors.inverse(node))
    return _make_inverse_letter(ring, ring.from_word(word))


def _make_inverse_letter(ring: Ring, p: Polynomial) -> Polynomial:
    node = make_term(Op.INVERSE, (ring.to_term(p),))
    is_new = node not in ring.names
    facts = {"invertible", *get_common_pattern(ring, p)}
    letter = ring.make_letter(node, facts | ({"symmetric"} if "diagonal" in facts else set()), p)
    if is_new and ring.uses_completion and ring.letters[ring.names[node]].is_compound:
        for inverse_product in (ring.multiply(p, letter), ring.multiply(letter, p)):
            ring.rules.add_relation(ring.subtract(inverse_product, make_constant(1, p.rows)))
    return letter


def get_common_pattern(ring: Ring, p: Polynomial) -> frozenset[str]:
    """Sums, products and inverses of diagonal or triangular matrices are such matrices."""
    letters = [ring.letters[name] for word in p.terms for name in word]
    return PATTERNS.intersection(*(letter.facts if letter.rows is letter.columns else () for letter in letters))


def compute_schur_complement(
    ring: Ring, p: Polynomial
) -> tuple[tuple[blocks.Span, ...], list[Polynomial], Polynomial] | None:
    """For an invertible diagonal block A: the spans and the blocks A, B, C, D, and the complement D - C A^-1 B.

    If B or C is zero, the complement is D, and the whole is invertible exactly if A and D are.
    """
    if (result := blocks.split_blocks(ring, p)) is None:
        return None
    for spans, (a, b, c, d) in (result, (result[0][::-1], result[1][::-1])):
        if not b.terms or not c.terms:
            return spans, [a, b, c, d], d
        if is_invertible(ring, a):
            return spans, [a, b, c, d], ring.subtract(d, ring.multiply(c, invert_polynomial(ring, a), b))
    return None


def _invert_by_blocks(ring: Ring, p: Polynomial) -> Polynomial | None:
    if (result := compute_schur_complement(ring, p)) is None:
        return None
    (first, second), (a, b, c, _), complement = result
    head, tail = (blocks.make_selector(ring, p.rows, *span) for span in (first, second))
    pivot = invert_polynomial(ring, a)
    left = ring.subtract(tail, ring.multiply(head, pivot, b))
    right = ring.subtract(ring.transpose(tail), ring.multiply(c, pivot, ring.transpose(head)))
    corner = ring.multiply(head, pivot, ring.transpose(head))
    return ring.add(corner, ring.multiply(left, invert_polynomial(ring, complement), right))


def split_outer_products(
    ring: Ring, p: Polynomial, cut: Callable[[str], int | None]
) -> tuple[Polynomial, list[tuple[Polynomial, Polynomial]]]:
    """Return the words of `p` that `cut` does not split, and the others as a short sum of (left, right) products."""
    rest: Terms = {}
    rights: dict[str, Terms] = {}
    size = ONE
    for word in sorted(p.terms, key=ring.get_sort_key):
        if (position := cut(word)) is None:
            rest[word] = p.terms[word]
        else:
            size = ring.letters[word[position - 1]].columns
            rights.setdefault(word[:position], {})[word[position:]] = p.terms[word]
    pairs: list[tuple[Polynomial, Polynomial]] = []
    for word, terms in rights.items():
        left, right = ring.from_word(word), Polynomial(size, p.columns, terms)
        for position, (other_left, other_right) in enumerate(pairs):
            if (ratio := find_ratio(ring, right, other_right)) is not None:
                pairs[position] = ring.add(other_left, ring.scale(ratio, left)), other_right
                break
        else:
            pairs.append((left, right))
    return p.with_terms(rest), pairs


def find_ratio(ring: Ring, a: Polynomial, b: Polynomial) -> Coefficient | None:
    """Return c with `a` = c `b`, for a nonzero polynomial `b`."""
    if a.terms.keys() != b.terms.keys():
        return None
    word = next(iter(a.terms))
    ratio = ring.field.normalize(multiply_coefficients(a.terms[word], ring.field.invert_value(b.terms[word])))
    is_defined = not isinstance(ratio, Term) or ring.field.is_nonzero(b.terms[word])
    return ratio if is_defined and not ring.subtract(a, ring.scale(ratio, b)).terms else None


def find_low_rank_update(
    ring: Ring, p: Polynomial
) -> tuple[Polynomial, list[tuple[Polynomial, Polynomial]], explicit.Grid] | None:
    """For `p` = A + U V with an invertible A, return A, the columns of U paired with the rows of V, and I + V A^-1
    U.
    """
    rest, pairs = split_outer_products(ring, p, ring.find_rank_one_cut)
    if not 0 < len(pairs) <= _MAX_UPDATE_RANK or not is_invertible(ring, rest):
        return None
    pivot = invert_polynomial(ring, rest)
    capacitance = [
        [
            ring.field.sum_values((int(i == j), ring.multiply(row, pivot, column).value))
            for j, (column, _) in enumerate(pairs)
        ]
        for i, (_, row) in enumerate(pairs)
    ]
    return rest, pairs, capacitance


def _invert_by_woodbury(ring: Ring, p: Polynomial) -> Polynomial | None:
    """By the determinant lemma, the capacitance matrix is invertible if `p` is."""
    if (result := find_low_rank_update(ring, p)) is None or (
        inverse_capacitance := explicit.compute_inverse(ring.field, result[2])
    ) is None:
        return None
    pivot, pairs = invert_polynomial(ring, result[0]), result[1]
    corrections = [
        ring.scale(inverse_capacitance[i][j], ring.multiply(pivot, column, ring.multiply(row, pivot)))
        for i, (column, _) in enumerate(pairs)
        for j, (_, row) in enumerate(pairs)
    ]
    return ring.subtract(pivot, ring.add(*corrections))


def is_invertible(ring: Ring, p: Polynomial) -> bool:
    if not p.terms or p.rows is not p.columns:
        return False
    if len(p.terms) > 1:
        return _is_recorded_invertible(ring, make_monic(ring, p)[1]) or definiteness.is_invertible(
            ring.to_term(p), ring.ctx
        )
    [(word, coefficient)] = p.terms.items()
    parts = [ring.from_word(segment) for segment in split_square_words(ring, word, p.rows)]
    return ring.field.is_nonzero(coefficient) and all(
        _is_recorded_invertible(ring, q) or definiteness.is_invertible(ring.to_term(q), ring.ctx) for q in parts
    )


def _is_recorded_invertible(ring: Ring, p: Polynomial) -> bool:
    word = next(iter(p.terms))
    if len(p.terms) == len(word) == 1 and "invertible" in ring.letters[word].facts:
        return True
    while ring.premises.invertible:
        record_invertible(ring, ring.convert(ring.premises.invertible.pop()))
    return p.key in ring.cache.invertible


def record_invertible(ring: Ring, p: Polynomial) -> None:
    """Record that `p` is invertible, and therefore its transpose and its square factors."""
    for q in (p, ring.transpose(p)):
        if len(q.terms) == 1:
            parts = [ring.from_word(segment) for segment in split_square_words(ring, next(iter(q.terms)), q.rows)]
        else:
            parts = [make_monic(ring, q)[1]] if q.terms else []
        ring.cache.invertible.update(dict.fromkeys(part.key for part in parts))


def add_inverse_letters(ring: Ring, relation: Polynomial) -> None:
    """Add the inverse of each invertible letter of `relation` to `ring`, so that completion can cancel it."""
    for name in dict.fromkeys("".join(relation.terms)):
        if _is_recorded_invertible(ring, ring.from_word(name)):
            ring.transpose(invert_polynomial(ring, ring.from_word(name)))


def find_defined_inverses(*formulas: Term) -> Iterator[Term]:
    """Yield the inverses that exist wherever `formulas` are defined."""
    for node in walk_unconditional_terms(*formulas):
        if node.op == Op.INVERSE:
            yield node
            if node.args[0].op == Op.MATMUL:
                yield from map(
                    constructors.inverse, [f for f in split_square_factors(node.args[0]) if f.op != Op.INVERSE]
                )


def walk_unconditional_terms(*formulas: Term) -> Iterator[Term]:
    """Yield the subterms of `formulas` that are evaluated in every case and contain no bound variable."""
    pending = [(formula, frozenset[Term]()) for formula in formulas]
    seen = set(pending)
    while pending:
        node, bound = pending.pop()
        if node.free_symbols.isdisjoint(bound):
            yield node
        if node.op in (Op.PIECEWISE, Op.LIMIT, Op.AT, Op.DERIVATIVE) or _may_be_empty(node):
            continue
        inner = bound.union(get_bound_variables(node))
        unvisited = [item for arg in node.args if arg.args and (item := (arg, inner)) not in seen]
        seen.update(unvisited)
        pending += unvisited


def _may_be_empty(node: Term) -> bool:
    if node.op not in (Op.SUM, Op.PRODUCT):
        return False
    low, high = node.args[2:]
    positive = high.op == Op.SYMBOL and "positive" in high.declaration.facts or high.op == Op.NUMBER and high.value >= 1
    return not (positive and low in (build.ZERO, ONE))
