"""Normal forms: sums of monomials with rational coefficients. A monomial is a set of atoms with rational exponents.

An atom is a canonical term. Four kinds are compound: a polynomial (as a denominator or under a root), a prime (under
a root), `exp(m)` and `pow(base, m)` for a monomial m, so that x**(a + 2*b) is pow(x, a) * pow(x, b)**2. A form is
treated as immutable.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import comb, floor, prod

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, ZERO, E
from checker.ir.memoization import memoize
from checker.ir.operators import Op
from checker.ir.terms import Declaration, Term
from checker.symbolic import signs
from checker.symbolic.core.context import Context, StepLimitError
lazy from checker.symbolic.normal.conversion import to_form

type Rational = int | Fraction
type Monomial = frozenset[tuple[Term, Rational]]
type NormalForm = dict[Monomial, Rational]

UNIT: Monomial = frozenset()
_MAX_EXPANDED_TERMS = 1500  # in terms; a longer power of a polynomial stays an atom
_MAX_NUMBER_BITS = 200_000  # in bits
_BATCH_FACTOR_COUNT = 8  # from here on, monomials are multiplied all at once
_UNREDUCED_OPS = frozenset({Op.SUM, Op.TRACE, Op.DET, Op.APPLY, Op.CONSTANT, Op.INTEGRAL})


class UndefinedError(Exception):
    """The term has no finite value in this context, so it has no normal form."""


def narrow_rational(number: Rational) -> Rational:
    """Return `number` as an int if it is one, since ints are much faster than fractions."""
    return number.numerator if number.denominator == 1 else number


def from_constant(number: Rational) -> NormalForm:
    return {UNIT: narrow_rational(number)} if number else {}


def from_atom(atom: Term, exponent: Rational = 1) -> NormalForm:
    return {frozenset(((atom, exponent),)): 1}


def get_constant(form: NormalForm) -> Rational | None:
    return 0 if not form else form.get(UNIT) if len(form) == 1 else None


def get_single_atom(form: NormalForm) -> Term | None:
    """Return the atom of which `form` is a rational multiple, or None."""
    pairs = [pair for monomial in form for pair in monomial] if len(form) == 1 else []
    return pairs[0][0] if len(pairs) == 1 and pairs[0][1] == 1 else None


def get_atoms(form: NormalForm) -> list[Term]:
    return sorted({atom for monomial in form for atom, _ in monomial}, key=lambda atom: atom.stable_hash)


def add(*summands: NormalForm) -> NormalForm:
    total: NormalForm = {}
    for form in summands:
        if total:
            accumulate_terms(total, form.items())
        else:
            total = dict(form)
    return total


def accumulate_terms(total: NormalForm, terms: Iterable[tuple[Monomial, Rational]]) -> None:
    for monomial, coefficient in terms:
        if monomial not in total:
            total[monomial] = coefficient
        elif combined := total[monomial] + coefficient:
            total[monomial] = narrow_rational(combined)
        else:
            del total[monomial]


def scale_form(form: NormalForm, factor: Rational) -> NormalForm:
    if factor == 1:
        return form
    return {monomial: narrow_rational(coefficient * factor) for monomial, coefficient in form.items()} if factor else {}


def subtract(a: NormalForm, b: NormalForm) -> NormalForm:
    return add(a, scale_form(b, -1))


def add_constant(form: NormalForm, offset: Rational) -> NormalForm:
    return add(form, from_constant(offset))


def multiply(a: NormalForm, b: NormalForm, ctx: Context) -> NormalForm:
    if len(a) == 1 and UNIT in a:
        return scale_form(b, a[UNIT])
    if len(b) == 1 and UNIT in b:
        return scale_form(a, b[UNIT])
    ctx.consume_steps(len(a) * len(b))
    total: NormalForm = {}
    accumulate_terms(total, _multiply_termwise(a, b, ctx))
    return total


def _multiply_termwise(a: NormalForm, b: NormalForm, ctx: Context) -> Iterator[tuple[Monomial, Rational]]:
    for left, c in a.items():
        left_powers = dict(left)
        for right, d in b.items():
            coefficient = d if c == 1 else c if d == 1 else narrow_rational(c * d)
            shared = [pair for pair in right if pair[0] in left_powers]
            if not shared:
                yield left | right, coefficient
                continue
            powers = left_powers | dict(right)
            for atom, exponent in shared:
                powers[atom] = narrow_rational(left_powers[atom] + exponent)
            yield from from_powers(coefficient, powers, ctx).items()


def multiply_all(factors: Iterable[NormalForm], ctx: Context) -> NormalForm:
    total, remaining = from_constant(1), sorted(factors, key=len)
    if len(remaining) > _BATCH_FACTOR_COUNT and all(remaining):
        powers: dict[Term, Rational] = {}
        monomials = [next(iter(form.items())) for form in remaining if len(form) == 1]
        for atom, exponent in (pair for monomial, _ in monomials for pair in monomial):
            powers[atom] = powers.get(atom, 0) + exponent
        total, remaining = from_powers(prod(c for _, c in monomials), powers, ctx), remaining[len(monomials) :]
    for form in remaining:
        total = multiply(total, form, ctx)
    return total


def expand_power(form: NormalForm, exponent: int, ctx: Context) -> NormalForm:
    return multiply_all([form] * exponent, ctx)


def raise_number(base: Rational, exponent: int) -> Rational:
    if not base and exponent < 0:
        raise UndefinedError
    if abs(base) in (0, 1):
        return base ** (exponent and 2 - exponent % 2)
    if abs(exponent) * (base.numerator.bit_length() + base.denominator.bit_length()) > _MAX_NUMBER_BITS:
        raise StepLimitError
    return narrow_rational(Fraction(base) ** exponent)


def from_powers(coefficient: Rational, powers: Mapping[Term, Rational], ctx: Context) -> NormalForm:
    """Return `coefficient` times `powers` as a form, with each exponent reduced to the canonical range for its atom."""
    kept: list[tuple[Term, Rational]] = []
    extracted_factors: list[NormalForm] = []
    for atom, exponent in powers.items():
        if atom.op not in _UNREDUCED_OPS and exponent:
            exponent, extracted = _reduce_exponent(atom, exponent, ctx)
            if extracted is not None:
                extracted_factors.append(extracted)
        if exponent:
            kept.append((atom, narrow_rational(exponent)))
    form = {frozenset(kept): narrow_rational(coefficient)} if coefficient else {}
    return multiply_all([form, *extracted_factors], ctx) if extracted_factors else form


def _reduce_exponent(atom: Term, exponent: Rational, ctx: Context) -> tuple[Rational, NormalForm | None]:
    integer_part = floor(exponent)
    match atom.op:
        case Op.NUMBER if integer_part:
            return exponent - integer_part, from_constant(raise_number(atom.value, integer_part))
        case Op.ADD if 0 < integer_part < _MAX_EXPANDED_TERMS and (
            integer_part == 1
            or comb(len(atom.args) + integer_part - 1, integer_part) * integer_part < 20 * _MAX_EXPANDED_TERMS
        ):
            return exponent - integer_part, expand_power(to_form(atom, ctx), integer_part, ctx)
        case Op.MUL if integer_part:
            return exponent - integer_part, to_form(build.power(atom, build.number(integer_part)), ctx)
        case Op.CALL if atom.function == "abs" and (even := integer_part - integer_part % 2):
            return exponent - even, to_form(build.power(atom.args[0], build.number(even)), ctx)
        case Op.CALL if atom.function == "sign" and integer_part == exponent > 2:
            return 2 - integer_part % 2, None
        case Op.POW if atom.args[0] is MINUS_ONE and signs.is_integer(atom.args[1], ctx):
            return exponent % 2, None
    return (1 if exponent != 1 and exponent > 0 and is_binary(atom) else exponent), None


def get_declaration(atom: Term) -> Declaration | None:
    """Return the declaration of `atom`, or of the family, function or matrix of which it is one value."""
    while atom.op in (Op.MEMBER, Op.ENTRY, Op.APPLY):
        atom = atom.args[0]
    return atom.declaration if atom.op == Op.SYMBOL else None


def is_binary(atom: Term) -> bool:
    declared = get_declaration(atom)
    if declared is None:
        return atom.op == Op.INDICATOR
    return declared.bounds == (ZERO, ONE) and "integer" in declared.facts and "density" not in declared.facts


def get_sort_key(monomial: Monomial) -> list[tuple[int, Rational]]:
    return sorted((atom.stable_hash, exponent) for atom, exponent in monomial)


def get_leading_coefficient(form: NormalForm) -> Rational:
    """Return the coefficient of the greatest monomial, which is the same monomial in all multiples of `form`."""
    return form[max(form, key=get_sort_key)]


def split_monomial(monomial: Monomial, *variables: Term) -> tuple[Monomial, Monomial]:
    """Return the factors of `monomial` that depend on any of `variables`, and the other factors."""
    inside = frozenset(pair for pair in monomial if not pair[0].free_symbols.isdisjoint(variables))
    return inside, monomial - inside


def collect_exponents(powers: Iterable[tuple[Term, Rational]]) -> dict[Term, NormalForm]:
    """Map each base in `powers` to its total exponent. Exponentials have the base E, but exp(m*log(b)) has the base
    b.
    """
    exponents: dict[Term, NormalForm] = {}
    for atom, exponent in powers:
        if atom.op == Op.CALL and atom.function == "exp":
            base, part = E, _parse_monomial(atom.args[0])
            logs = [pair for pair in part if pair[0].op == Op.CALL and pair[0].function == "log"]
            if len(logs) == 1 and logs[0][1] == 1:
                base, part = logs[0][0].args[0], part - {logs[0]}
        elif atom.op == Op.POW:
            base, part = atom.args[0], _parse_monomial(atom.args[1])
        else:
            base, part = atom, UNIT
        accumulate_terms(exponents.setdefault(base, {}), [(part, exponent)])
    return exponents


@memoize
def _parse_monomial(node: Term) -> Monomial:
    """Return a monomial that `monomial_to_term` converts back to `node`."""
    factors = () if node is ONE else node.args if node.op == Op.MUL else (node,)
    return frozenset(
        (factor.args[0], narrow_rational(factor.args[1].value))
        if factor.op == Op.POW and factor.args[1].op == Op.NUMBER
        else (factor, 1)
        for factor in factors
    )


def list_powers(powers: Iterable[tuple[Term, Rational]]) -> list[tuple[Term, Term]]:
    pairs = [(base, to_term(exponent)) for base, exponent in collect_exponents(powers).items() if exponent]
    return sorted(pairs, key=lambda pair: (pair[1].op == Op.NUMBER and pair[1].value < 0, pair[0].stable_hash))


@memoize
def monomial_to_term(monomial: Monomial, coefficient: Rational = 1) -> Term:
    if any(atom.op == Op.POW or atom.function == "exp" for atom, _ in monomial):
        factors = [build.call("exp", e) if b is E else build.power(b, e) for b, e in list_powers(monomial)]
    else:
        pairs = sorted(monomial, key=lambda pair: (pair[1] < 0, pair[0].depth, pair[0].stable_hash))
        factors = [atom if e == 1 else build.power(atom, build.number(e)) for atom, e in pairs]
    if coefficient != 1:
        return build.mul(build.number(coefficient), *factors)
    return factors[0] if len(factors) == 1 else build.mul(*factors)


def to_term(form: NormalForm) -> Term:
    summands = [monomial_to_term(monomial, coefficient) for monomial, coefficient in form.items()]
    return summands[0] if len(summands) == 1 else build.add(*sorted(summands, key=lambda summand: summand.stable_hash))
