"""Common denominators, and factorisation into atoms and irreducible polynomials."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, gcd, lcm
from typing import Any, NamedTuple

import flint

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import absolute_values, forms
from checker.symbolic.normal.forms import Monomial, NormalForm, Rational

_MAX_TERMS, _MAX_DEGREE, _MAX_ATOMS = 600, 64, 60  # a larger polynomial is left unfactored
MAX_DENOMINATORS = 6
_FACTORISATIONS: MemoKey[frozenset[tuple[forms.Monomial, forms.Rational]], Factors] = MemoKey()


class Factors(NamedTuple):
    """An unexpanded product: its atoms include polynomials, with any exponent."""

    coefficient: Rational
    powers: dict[Term, Rational]

    def expand(self, ctx: Context) -> NormalForm:
        return forms.from_powers(self.coefficient, self.powers, ctx)

    def raise_to(self, exponent: int) -> Factors:
        powers = {atom: forms.narrow_rational(k * exponent) for atom, k in self.powers.items()} if exponent else {}
        return Factors(forms.raise_number(self.coefficient, exponent), powers)


def multiply_factors(parts: Iterable[Factors]) -> Factors:
    coefficient: Rational = 1
    powers: dict[Term, Rational] = {}
    for part in parts:
        coefficient *= part.coefficient
        for atom, exponent in part.powers.items():
            powers[atom] = powers.get(atom, 0) + exponent
    return Factors(
        forms.narrow_rational(coefficient),
        {atom: forms.narrow_rational(k) for atom, k in powers.items() if k and coefficient},
    )


def get_denominators(form: NormalForm) -> dict[Term, int]:
    """Map each polynomial that `form` divides by to its highest power."""
    exponents: dict[Term, int] = {}
    for monomial in form:
        for atom, exponent in monomial:
            if atom.op == Op.ADD and exponent < 0:
                exponents[atom] = max(exponents.get(atom, 0), ceil(-exponent))
    return exponents


def get_numerator(form: NormalForm, ctx: Context) -> NormalForm:
    """Return `form` times its denominators, which are nonzero wherever it is defined."""
    for base, power in sorted(get_denominators(form).items(), key=lambda item: item[0].stable_hash):
        by_exponent: dict[Rational, NormalForm] = {}
        for monomial, coefficient in form.items():
            exponent = dict(monomial).get(base, 0)
            by_exponent.setdefault(exponent, {})[monomial - {(base, exponent)}] = coefficient
        form = forms.add(
            *(
                forms.multiply(part, forms.from_powers(1, {base: k + power}, ctx), ctx)
                for k, part in by_exponent.items()
            )
        )
    return form


def split_content(form: NormalForm) -> tuple[Factors, NormalForm]:
    """Factor `form` into a monomial and a polynomial with coprime integer coefficients and no common atom."""
    power_maps = [dict(monomial) for monomial in form]
    exponents: dict[Term, list[Rational]] = {}
    for atom, exponent in (pair for monomial in form for pair in monomial):
        exponents.setdefault(atom, []).append(exponent)
    common = {atom: min(values) for atom, values in exponents.items() if len(values) == len(form) or min(values) < 0}
    if common:
        for powers in power_maps:
            for atom, exponent in common.items():
                powers[atom] = forms.narrow_rational(powers.get(atom, 0) - exponent)
        form = {
            frozenset(p for p in powers.items() if p[1]): c for powers, c in zip(power_maps, form.values(), strict=True)
        }
    scale, primitive = split_primitive(form)
    return Factors(scale, common), primitive


def split_primitive(form: NormalForm) -> tuple[Rational, NormalForm]:
    scale = Fraction(gcd(*(c.numerator for c in form.values())), lcm(*(c.denominator for c in form.values())))
    scale = scale if forms.get_leading_coefficient(form) > 0 else -scale
    return forms.narrow_rational(scale), forms.scale_form(form, 1 / scale)


def factor_form(form: NormalForm, ctx: Context) -> Factors:
    if len(form) <= 1:
        return Factors(*next(((c, dict(monomial)) for monomial, c in form.items()), (0, {})))
    key = frozenset(form.items())
    cache = ctx.get_memo(_FACTORISATIONS)
    if key not in cache:
        cache[key] = _compute_factors(form, ctx)
    return cache[key]


def _compute_factors(form: NormalForm, ctx: Context) -> Factors:
    ctx.consume_steps(len(form))
    divisors = Factors(1, {base: -power for base, power in get_denominators(form).items()})
    numerator = get_numerator(form, ctx)
    if len(numerator) <= 1:
        return multiply_factors([factor_form(numerator, ctx), divisors])
    common, polynomial = split_content(numerator)
    # Taking out a root can leave an integer power of its radicand, which then has to be multiplied out.
    expanded = forms.add(*(forms.from_powers(c, dict(monomial), ctx) for monomial, c in polynomial.items()))
    if expanded != polynomial:
        return multiply_factors([common, divisors, factor_form(expanded, ctx)])
    scale, irreducibles = _factor_polynomial(polynomial, ctx)
    parts = [absolute_values.orient_polynomial(part, ctx).raise_to(multiplicity) for part, multiplicity in irreducibles]
    return multiply_factors([common, divisors, Factors(scale, {}), *parts])


def _factor_polynomial(polynomial: NormalForm, ctx: Context) -> tuple[Rational, list[tuple[NormalForm, int]]]:
    counts: dict[Term, int] = {}
    for monomial in polynomial:
        for atom, exponent in monomial:
            counts[atom] = counts.get(atom, 0) + (1 if exponent == 1 else 2)
    # With an atom that stands once, and to the first power, any factor would be a common atom.
    if 1 in counts.values():
        return 1, [(polynomial, 1)]
    ring = PolynomialRing([polynomial])
    if not ring.is_small:
        return 1, [(polynomial, 1)]
    ctx.consume_steps(5 * len(polynomial))
    # Over the integers, python-flint overflows as it sorts factors with long coefficients.
    scale, irreducibles = flint.fmpq_mpoly(ring.to_polynomial(polynomial)).factor()
    return int(scale), [(ring.to_form(part), int(multiplicity)) for part, multiplicity in irreducibles]


class PolynomialRing:
    """FLINT polynomials in the atoms of `members`, which have integer coefficients and no negative exponent."""

    def __init__(self, members: Sequence[NormalForm]) -> None:
        pairs = {pair for form in members for monomial in form for pair in monomial}
        self.roots: dict[Term, int] = {}
        for atom, exponent in sorted(pairs, key=lambda pair: pair[0].stable_hash):
            self.roots[atom] = lcm(self.roots.get(atom, 1), exponent.denominator)
        self.is_small = (
            sum(map(len, members)) <= _MAX_TERMS
            and len(self.roots) <= _MAX_ATOMS
            and all(exponent * self.roots[atom] <= _MAX_DEGREE for atom, exponent in pairs)
        )
        self.context = flint.fmpz_mpoly_ctx.get(("x", min(len(self.roots), _MAX_ATOMS)), "degrevlex")

    def to_polynomial(self, form: NormalForm) -> Any:
        return self.context.from_dict({self._get_degrees(monomial): int(c) for monomial, c in form.items()})

    def to_form(self, polynomial: Any) -> NormalForm:
        return {
            frozenset(
                (atom, forms.narrow_rational(Fraction(int(degree), root)))
                for (atom, root), degree in zip(self.roots.items(), degrees, strict=True)
                if degree
            ): int(coefficient)
            for degrees, coefficient in polynomial.terms()
        }

    def _get_degrees(self, monomial: Monomial) -> tuple[int, ...]:
        powers = dict(monomial)
        return tuple(int(powers.get(atom, 0) * root) for atom, root in self.roots.items())


def cancel_form(form: NormalForm, ctx: Context) -> NormalForm:
    """Return `form` as one fraction in lowest terms, which is the same for equal rational functions."""
    return factor_form(form, ctx).expand(ctx) if len(form) > 1 and get_denominators(form) else form


def cancel_if_shorter(form: NormalForm, ctx: Context) -> NormalForm:
    divisors = get_denominators(form) if len(form) > 1 else {}
    if divisors and len(divisors) <= MAX_DENOMINATORS:
        with ctx.limit_steps(200 + 40 * len(form)):
            return min(form, cancel_form(form, ctx), key=len)
    return form


def cancel_each_pole(form: NormalForm, ctx: Context) -> NormalForm:
    """Remove from `form` each denominator that cancels among its own terms, so that a long sum needs no common one."""
    remaining = dict(form)
    monomials_by_pole: dict[Term, list[Monomial]] = {}

    def index_poles(part: NormalForm) -> None:
        for monomial in part:
            for base in get_denominators({monomial: 1}):
                monomials_by_pole.setdefault(base, []).append(monomial)

    index_poles(form)
    for base in sorted(monomials_by_pole, key=lambda base: (len(monomials_by_pole[base]), base.stable_hash)):
        part = {monomial: remaining[monomial] for monomial in monomials_by_pole[base] if monomial in remaining}
        shorter = cancel_form(part, ctx) if len(get_denominators(part)) <= MAX_DENOMINATORS else part
        if base not in get_denominators(shorter):
            forms.accumulate_terms(remaining, forms.subtract(shorter, part).items())
            index_poles(shorter)
    return remaining
