"""The exponential and the principal logarithm of a square matrix."""

from itertools import product
from math import factorial

from checker.ir.build import HALF, ONE, call, divide, mul, negate, number, power, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.symbolic import signs
from checker.symbolic.core.sign import Sign
from checker.symbolic.matrices import explicit, inverses, kronecker, structure, traces
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.words import Polynomial, make_constant
lazy from checker.symbolic.matrices.ring import Ring

FUNCTIONS = (Op.MATRIX_EXP, Op.MATRIX_LOG)
_MAX_CLOSED_FORM_TERMS = 9
_MAX_NILPOTENT_ORDER = 4


def convert_exponential(ring: Ring, node: Term) -> Polynomial:
    return exponentiate(ring, ring.convert(node.args[0]))


def exponentiate(ring: Ring, p: Polynomial) -> Polynomial:
    p = ring.reduce(p)
    if (result := structure.map_spectrum(ring, p, lambda value: call("exp", value))) is not None:
        return result
    shift = p.value
    if p.rows is number(2) and explicit.to_grid(ring, p):  # without its trace, it squares to a multiple of I
        shift = ring.field.normalize(mul(HALF, to_term(traces.compute_trace(ring, p))))
    rest = ring.subtract(p, make_constant(shift, p.rows))
    return ring.scale(ring.to_coefficient(call("exp", to_term(shift))), _exponentiate_unshifted(ring, rest))


def _exponentiate_unshifted(ring: Ring, p: Polynomial) -> Polynomial:
    if (similar := inverses.find_similarity(ring, p)) is not None:
        return ring.multiply(similar[0], exponentiate(ring, similar[1]), similar[2])
    content, primitive = structure.split_content(ring, p)
    letter = structure.get_single_letter(ring, primitive)
    if letter is not None and letter.op == Op.MATRIX_LOG:
        return ring.convert(power(letter.args[0], to_term(content)))
    if (parts := kronecker.split_kronecker_sum(ring, p)) is not None:
        return ring.convert(kronecker.kron(*(make_term(Op.MATRIX_EXP, (part,)) for part in parts)))
    if len(p.terms) <= _MAX_CLOSED_FORM_TERMS and (result := _sum_series(ring, to_term(content), primitive)):
        return result
    return _make_letter(ring, Op.MATRIX_EXP, p, {"invertible"})


def _sum_series(ring: Ring, t: Term, q: Polynomial) -> Polynomial | None:
    """Return exp(`t` `q`) if `q` is nilpotent, or satisfies q^2 = c q or q^3 = c q (Rodrigues' formula)."""
    powers = [make_constant(1, q.rows), q]
    while len(powers) <= (_MAX_NILPOTENT_ORDER if len(q.terms) <= 3 else 3) and powers[-1].terms:
        powers.append(ring.reduce(ring.multiply(powers[-1], q)))
    weights = None
    if not powers[-1].terms:
        weights = [divide(power(t, number(k)), number(factorial(k))) for k in range(1, len(powers) - 1)]
    elif (ratio := inverses.find_ratio(ring, powers[2], q)) is not None and ring.field.is_nonzero(ratio):
        weights = [divide(subtract(call("exp", mul(t, to_term(ratio))), ONE), to_term(ratio))]
    elif (ratio := inverses.find_ratio(ring, powers[3], q)) is not None:
        c = to_term(ratio)
        for square, odd, even in ((c, "sinh", "cosh"), (negate(c), "sin", "cos")):
            if signs.is_positive(square, ring.ctx):
                angle = mul(t, root := power(square, HALF))
                weights = [divide(call(odd, angle), root), divide(subtract(call(even, angle), ONE), c)]
    if weights is None:
        return None
    return ring.add(powers[0], *map(ring.scale, map(ring.to_coefficient, weights), powers[1:], strict=False))


def convert_logarithm(ring: Ring, node: Term) -> Polynomial:
    return _take_logarithm(ring, ring.reduce(ring.convert(node.args[0])))


def _take_logarithm(ring: Ring, p: Polynomial) -> Polynomial:
    if (result := structure.map_spectrum(ring, p, lambda value: call("log", value))) is not None:
        return result
    if (similar := inverses.find_similarity(ring, p)) is not None:
        return ring.multiply(similar[0], _take_logarithm(ring, similar[1]), similar[2])
    content, primitive = structure.split_content(ring, p)
    if content != 1 and signs.is_positive(to_term(content), ring.ctx):
        shift = make_constant(ring.to_coefficient(call("log", to_term(content))), p.rows)
        return ring.add(shift, _take_logarithm(ring, primitive))
    letter = structure.get_single_letter(ring, p)
    if letter is not None and letter.op == Op.MATRIX_EXP:
        # The principal logarithm inverts the exponential if the eigenvalues are real.
        if structure.is_symmetric(ring, argument := ring.convert(letter.args[0])):
            return argument
    elif (parts := structure.split_power(ring, p)) is not None:
        base, exponent = parts
        if (letter is not None and letter.op == Op.INVERSE) or structure.get_definiteness(ring, base) == Sign.POSITIVE:
            return ring.scale(ring.to_coefficient(exponent), _take_logarithm(ring, base))
    return _make_letter(ring, Op.MATRIX_LOG, p, set())


def _make_letter(ring: Ring, op: Op, p: Polynomial, facts: set[str]) -> Polynomial:
    facts |= inverses.get_common_pattern(ring, p) | ({"symmetric"} if structure.is_symmetric(ring, p) else set())
    return ring.make_letter(make_term(op, (ring.to_term(p),)), facts)


def merge_functions(ring: Ring, left: str, right: str) -> Polynomial | None:
    """Multiply the exponentials of commuting matrices, and move a function past a letter that commutes with it."""
    a, b = ring.letters[left], ring.letters[right]
    if a.term.op not in FUNCTIONS or b.rows is not b.columns:
        return None
    p, q = _get_generator(ring, left), _get_generator(ring, right)
    if not structure.are_equal(ring, ring.multiply(p, q), ring.multiply(q, p)):
        return None
    if a.term.op == b.term.op == Op.MATRIX_EXP:
        return exponentiate(ring, ring.add(p, q))
    is_ordered = b.term.op in FUNCTIONS and (a.term.op, a.rank) >= (b.term.op, b.rank)
    return None if is_ordered else ring.from_word(right + left)


def _get_generator(ring: Ring, name: str) -> Polynomial:
    """Return the matrix of which the letter `name` is a function. What commutes with it commutes with the letter."""
    letter = ring.letters[name]
    return ring.convert(letter.term.args[0]) if letter.term.op in FUNCTIONS else letter.base or ring.from_word(name)


def add_intertwining_relations(ring: Ring, names: str) -> None:
    """Add X f(P) = f(Q) X for each letter X with X P = Q X, where f(P) and f(Q) are among the letters `names`."""
    functions = [name for name in dict.fromkeys(names) if ring.letters[name].term.op in (*FUNCTIONS, Op.POW)]
    for first, second in product(functions, repeat=2):
        f, g = ring.letters[first], ring.letters[second]
        if f.term.op != g.term.op or f.term.args[1:] != g.term.args[1:]:
            continue
        p, q = _get_generator(ring, first), _get_generator(ring, second)
        others = [
            name
            for name, x in ring.letters.items()
            if (x.rows, x.columns) == (g.rows, f.rows) and x.term.op not in (*FUNCTIONS, Op.POW)
        ]
        for x in [*map(ring.from_word, others), *([p] if first == second else [])]:
            if f.term.op == Op.POW and x.key == p.key == q.key:  # `powers.py` has that relation
                continue
            if structure.are_equal(ring, ring.multiply(x, p), ring.multiply(q, x)):
                sides = ring.multiply(x, ring.from_word(first)), ring.multiply(ring.from_word(second), x)
                ring.rules.add_relation(ring.subtract(*sides))
