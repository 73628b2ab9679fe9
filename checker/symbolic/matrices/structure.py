"""Queries about a polynomial that the rules for spectra and matrix functions share."""

from collections.abc import Callable, Iterator

from checker.ir.build import MINUS_ONE, ONE, mul
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic.core.sign import Sign
from checker.symbolic.matrices import elementwise, explicit, inverses
from checker.symbolic.matrices.coefficients import Coefficient, to_term
from checker.symbolic.matrices.constructors import transpose
from checker.symbolic.matrices.words import Polynomial, Terms
from checker.symbolic.signs import definiteness
lazy from checker.symbolic.matrices.ring import Ring


def are_equal(ring: Ring, p: Polynomial, q: Polynomial) -> bool:
    return p.rows is q.rows and p.columns is q.columns and not ring.reduce(ring.subtract(p, q)).terms


def is_symmetric(ring: Ring, p: Polynomial) -> bool:
    return are_equal(ring, p, ring.transpose(p))


def get_definiteness(ring: Ring, p: Polynomial) -> Sign:
    return definiteness.infer_definiteness(ring.to_term(p), ring.ctx)


def get_single_letter(ring: Ring, p: Polynomial) -> Term | None:
    """Return the term of the letter that `p` is, with the coefficient 1."""
    word = next(iter(p.terms), "")
    return ring.letters[word].term if len(word) == 1 and p.terms == {word: 1} else None


def split_power(ring: Ring, p: Polynomial) -> tuple[Polynomial, Term] | None:
    """Write the square `p` as a power of a simpler matrix: an inverse, a power letter, or a repeated word."""
    word = next(iter(p.terms), "")
    if not word or p.terms != {word: 1}:
        return None
    period = (word + word).index(word, 1)
    count, first = to_term(len(word) // period), ring.letters[word[0]]
    if period == 1 and first.base is not None:
        return first.base, mul(count, first.term.args[1] if first.term.op == Op.POW else to_term(-1))
    return None if count is ONE else (ring.from_word(word[:period]), count)


def split_content(ring: Ring, p: Polynomial) -> tuple[Coefficient, Polynomial]:
    """Return c and q with `p` = c q, where c is the coefficient of the least word. c may be zero."""
    content = p.terms[min(p.terms, key=ring.get_sort_key)]
    quotient = ring.scale(ring.field.invert_value(content), p)
    is_defined = ring.field.is_nonzero(content) or not any(isinstance(c, Term) for c in quotient.terms.values())
    return (content, quotient) if is_defined else (1, p)


def split_factors(matrix: Term) -> tuple[Term, list[Term]]:
    """Return the scalar factor and the matrix factors of `matrix`. Sums are not expanded."""
    if matrix.shape is None:
        return matrix, []
    if matrix.op == Op.TRANSPOSE and matrix.args[0].op in (Op.MUL, Op.MATMUL, Op.TRANSPOSE):
        return split_factors(transpose(matrix.args[0]))
    if matrix.op not in (Op.MUL, Op.MATMUL):
        return ONE, [matrix]
    parts = [split_factors(arg) for arg in matrix.args]
    return mul(*(scalar for scalar, _ in parts)), [factor for _, factors in parts for factor in factors]


def find_gram_factor(ring: Ring, factors: list[Term]) -> Term | None:
    """Return W if the product of `factors` is W'W."""
    middle, remainder = divmod(len(factors), 2)
    is_gram = not remainder and all(
        are_equal(ring, ring.transpose(ring.convert(left)), ring.convert(right))
        for left, right in zip(reversed(factors[:middle]), factors[middle:], strict=True)
    )
    return mul(*factors[middle:]) if factors and is_gram else None


def map_spectrum(
    ring: Ring, p: Polynomial, function: Callable[[Term], Term], keep_letter: bool = False
) -> Polynomial | None:
    """Apply `function` to the diagonal of `p`, if `p` is diagonal. With `keep_letter`, a named matrix is left out."""
    if not any(p.terms):
        return p.with_terms(ring.collect_terms([("", ring.to_coefficient(function(to_term(p.value))))]))
    entries = explicit.to_grid(ring, p)
    if entries and not any(value != 0 for i, row in enumerate(entries) for value in row[:i] + row[i + 1 :]):
        for i, row in enumerate(entries):
            row[i] = ring.to_coefficient(function(to_term(row[i])))
        return explicit.from_grid(ring, entries)
    if "diagonal" not in inverses.get_common_pattern(ring, p):
        return None
    matrix = ring.to_term(p)
    is_letter = matrix.op != Op.DIAG and [len(word) for word in p.terms] == [1]
    return None if keep_letter and is_letter else elementwise.map_diagonals(ring, function, matrix)


def is_orthonormal(ring: Ring, matrix: Term) -> bool:
    """Return whether the columns of `matrix` are orthonormal."""
    p = ring.convert(matrix)
    return ring.reduce(ring.multiply(ring.transpose(p), p)).terms == {"": 1}


def factor_polynomial(ring: Ring, p: Polynomial) -> Iterator[tuple[Term, Term]]:
    """Yield matrices whose product is `p`, by grouping its words by their first letters, and by their last ones."""
    words = list(p.terms)
    for cut in (1, -1) if len(words) > 1 and all(words) else ():
        sizes = {ring.letters[word[0]].columns if cut == 1 else ring.letters[word[-1]].rows for word in words}
        if len(sizes) != 1:
            continue
        [size] = sizes
        rights: dict[str, Terms] = {}
        for word in words:
            rights.setdefault(word[:cut], {})[word[cut:]] = p.terms[word]
        right = Polynomial(size, p.columns, next(iter(rights.values())))
        ratios = {word: inverses.find_ratio(ring, right.with_terms(terms), right) for word, terms in rights.items()}
        left = Polynomial(p.rows, size, {word: ratio for word, ratio in ratios.items() if ratio is not None})
        if len(left.terms) == len(rights) and any(left.terms) and any(right.terms):
            yield ring.to_term(left), ring.to_term(right)


def select_least(*matrices: Term) -> Term:
    return min(matrices, key=lambda matrix: (matrix.node_count, matrix.stable_hash))


def select_isospectral(ring: Ring, p: Polynomial) -> Term:
    """Return the least matrix that transposition and A B -> B A make of `p`. It has the same eigenvalues."""
    rotations = [p]
    if list(p.terms.values()) == [1]:
        [word] = p.terms
        for cut in ring.find_cuts(word, p.rows):
            rotations.append(ring.multiply(*(ring.from_word(part, p.rows) for part in (word[cut:], word[:cut]))))
    least = select_least(*(ring.to_term(r) for q in rotations for r in (q, ring.transpose(q))))
    return least if least is ring.to_term(p) else select_isospectral(ring, ring.convert(least))


def split_difference(matrix: Term) -> tuple[Term, Term] | None:
    """Return A and B if `matrix` is written as A - B."""
    if matrix.op != Op.ADD or len(matrix.args) != 2:
        return None
    first, second = matrix.args
    return (first, second.args[1]) if second.op == Op.MUL and second.args[:-1] == (MINUS_ONE,) else None
