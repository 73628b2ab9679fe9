"""The normal form of scalars: rational functions of canonical atoms.

Each result equals the given term wherever that is defined and the context holds, and may be defined more widely.
A term without a finite value is left as it is.
"""

from fractions import Fraction

from checker.ir.build import MINUS_OO, ONE, OO
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import conversion, evaluators, factoring, forms, zero

Powers = list[tuple[Term, Term]]
_SIMPLIFIED_TERMS: MemoKey[Term, Term] = MemoKey()


def simplify(term: Term, ctx: Context) -> Term:
    if term.op == Op.NUMBER:
        return term
    cache = ctx.get_memo(_SIMPLIFIED_TERMS)
    if term not in cache:
        try:
            if term.shape is not None:
                return conversion.canonicalize(term, ctx)
            cache[term] = forms.to_term(factoring.cancel_if_shorter(conversion.to_form(term, ctx), ctx))
        except forms.UndefinedError:
            infinite = evaluators.evaluate_node(term, ctx) if term.op in (Op.LIMIT, Op.SUM, Op.INTEGRAL) else None
            cache[term] = infinite if infinite in (OO, MINUS_OO) else term
    return cache[term]


def is_zero(term: Term, ctx: Context) -> bool:
    return zero.is_zero(term, ctx)


def expand_monomials(term: Term, ctx: Context) -> list[tuple[Fraction, Powers]]:
    """Return the (coefficient, powers) pairs of `term` expanded. A divisor has a negative exponent, and all
    exponentials share the base E.
    """
    try:
        form = factoring.cancel_if_shorter(conversion.to_form(term, ctx), ctx)
    except forms.UndefinedError:
        return [(Fraction(1), [(term, ONE)])]
    return [
        (Fraction(form[monomial]), forms.list_powers(monomial)) for monomial in sorted(form, key=forms.get_sort_key)
    ]


def factorize(term: Term, ctx: Context) -> tuple[Fraction, Powers]:
    """Return `term` as a number times powers of atoms and of irreducible polynomials."""
    try:
        coefficient, powers = conversion.to_factors(term, ctx)
    except forms.UndefinedError:
        return Fraction(1), [(term, ONE)]
    return Fraction(coefficient), forms.list_powers(powers.items())


def split_fraction(term: Term, ctx: Context) -> tuple[Term, Term]:
    """Return the expanded numerator of `term` and its factored denominator, whose sign is unknown."""
    try:
        coefficient, powers = conversion.to_factors(term, ctx)
    except forms.UndefinedError:
        return term, ONE
    denominator = {atom: -k for atom, k in powers.items() if k < 0 and atom.op != Op.POW and atom.function != "exp"}
    numerator = forms.from_powers(coefficient, {atom: k for atom, k in powers.items() if atom not in denominator}, ctx)
    return forms.to_term(numerator), forms.monomial_to_term(frozenset(denominator.items()))


def get_coefficients(term: Term, variable: Term, ctx: Context) -> list[Term] | None:
    """Return the coefficients of `term` in `variable` (a symbol or another atom) by increasing degree, or None if it
    is not a polynomial.
    """
    try:
        form = conversion.to_form(term, ctx)
        by_degree = _group_by_degree(form, variable)
        by_degree = by_degree if by_degree is not None else _group_by_degree(factoring.cancel_form(form, ctx), variable)
    except forms.UndefinedError:
        return None
    if by_degree is None:
        return None
    parts = {
        degree: part
        for degree, coefficient in by_degree.items()
        if (part := factoring.cancel_if_shorter(coefficient, ctx))
    }
    ctx.consume_steps(max(parts, default=0))
    return [forms.to_term(parts.get(degree, {})) for degree in range(max(parts, default=0) + 1)]


def _group_by_degree(form: forms.NormalForm, variable: Term) -> dict[int, forms.NormalForm] | None:
    if any(atom is not variable and _contains_variable(atom, variable) for atom in forms.get_atoms(form)):
        return None
    by_degree: dict[int, forms.NormalForm] = {}
    for monomial, coefficient in form.items():
        degree = dict(monomial).get(variable, 0)
        if not isinstance(degree, int) or degree < 0:
            return None
        by_degree.setdefault(degree, {})[monomial - {(variable, degree)}] = coefficient
    return by_degree


def _contains_variable(atom: Term, variable: Term) -> bool:
    return variable.free_symbols <= atom.free_symbols and (variable.op == Op.SYMBOL or variable in walk_terms(atom))
