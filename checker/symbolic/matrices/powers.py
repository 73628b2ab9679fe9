"""Powers of a square matrix. A fractional power is the principal one, so powers of one base add."""

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.symbolic import normal, signs
from checker.symbolic.matrices import explicit, inverses, kronecker, structure
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.words import Polynomial, make_constant
from checker.symbolic.signs.definiteness import infer_definiteness
lazy from checker.symbolic.matrices.ring import Ring

_MAX_EXPANDED_EXPONENT = 64


def convert_power(ring: Ring, node: Term) -> Polynomial:
    base, exponent = node.args
    if kronecker.has_square_factors(base) and (
        signs.is_integer(exponent, ring.ctx) or all(infer_definiteness(factor, ring.ctx) for factor in base.args)
    ):
        return ring.convert(make_term(Op.KRON, tuple(build.power(factor, exponent) for factor in base.args)))
    return _raise_polynomial(ring, ring.convert(base), exponent)


def _raise_polynomial(ring: Ring, p: Polynomial, exponent: Term) -> Polynomial:
    exponent = normal.simplify(exponent, ring.ctx)
    if exponent.op == Op.NUMBER and exponent.value.denominator == 1 and abs(exponent.value) <= _MAX_EXPANDED_EXPONENT:
        factor = p if exponent.value >= 0 else inverses.invert_polynomial(ring, p)
        return ring.multiply(make_constant(1, p.rows), *[factor] * abs(int(exponent.value)))
    if len(p.terms) == 1 and (result := _raise_word(ring, p, exponent)) is not None:
        return result
    if p.terms and (similar := inverses.find_similarity(ring, p)) is not None:
        return ring.multiply(similar[0], _raise_polynomial(ring, similar[1], exponent), similar[2])
    if result := structure.map_spectrum(ring, p, lambda value: build.power(value, exponent), keep_letter=True):
        return result
    pattern, base = inverses.get_common_pattern(ring, p), ring.to_term(p)
    offset = next((part.value for part in exponent.args if part.op == Op.NUMBER), 0) if exponent.op == Op.ADD else 0
    lower = build.subtract(exponent, ONE)
    if (
        1 <= offset <= _MAX_EXPANDED_EXPONENT
        and [len(word) for word in p.terms] != [1]
        and signs.is_nonnegative(lower, ring.ctx)
    ):
        return ring.multiply(p, _raise_polynomial(ring, p, lower))
    node = build.power(base, exponent)
    is_new = node not in ring.names
    facts = pattern | {"invertible"} if inverses.is_invertible(ring, p) else pattern
    letter = ring.make_letter(node, facts | {"symmetric"} if "diagonal" in pattern else facts, p)
    if is_new and ring.uses_completion and ring.letters[ring.names[node]].is_compound and not explicit.to_grid(ring, p):
        ring.rules.add_relation(ring.subtract(ring.multiply(p, letter), ring.multiply(letter, p)))
    return letter


def _raise_word(ring: Ring, p: Polynomial, exponent: Term) -> Polynomial | None:
    [(word, coefficient)] = p.terms.items()
    scalar = to_term(coefficient)
    if coefficient != 1 or not word:
        if not (signs.is_integer(exponent, ring.ctx) or signs.is_positive(scalar, ring.ctx)):
            return None
        rest = _raise_polynomial(ring, p.with_terms({word: 1}), exponent) if word else make_constant(1, p.rows)
        return ring.scale(ring.to_coefficient(build.power(scalar, exponent)), rest)
    first = ring.letters[word[0]]
    is_integer = signs.is_integer(exponent, ring.ctx)
    if len(word) == 1 and first.term.op == Op.MATRIX_EXP and (is_integer or "symmetric" in first.facts):
        return ring.convert(make_term(Op.MATRIX_EXP, (build.mul(exponent, first.term.args[0]),)))
    if len(word) == 1 and first.base is not None:
        if first.term.op == Op.INVERSE:
            return _raise_polynomial(ring, first.base, build.negate(exponent))
        if is_integer:
            return _raise_polynomial(ring, first.base, build.mul(first.term.args[1], exponent))
    if not is_integer and (parts := structure.split_power(ring, p)) and structure.get_definiteness(ring, parts[0]):
        return _raise_polynomial(ring, parts[0], build.mul(parts[1], exponent))
    return None


def merge_powers(ring: Ring, left: str, right: str) -> Polynomial | None:
    if Op.POW not in (ring.letters[left].term.op, ring.letters[right].term.op):
        return None
    (base, a), (other, b) = _split_power(ring, left), _split_power(ring, right)
    return _raise_polynomial(ring, base, build.add(a, b)) if base.key == other.key else None


def _split_power(ring: Ring, name: str) -> tuple[Polynomial, Term]:
    letter = ring.letters[name]
    if letter.base is None:
        return ring.from_word(name), ONE
    return letter.base, MINUS_ONE if letter.term.op == Op.INVERSE else letter.term.args[1]
