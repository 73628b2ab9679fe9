"""Terms as small Laurent polynomials in opaque atoms, without a context.

The normal form depends on sign queries, so they need a form of their own. It only sorts and collects terms. A power
of a sum remains an atom, which preserves the sign of a square.
"""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.polynomials import Polynomial, add_polynomials, multiply_polynomials
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute

_MAX_TERMS = 24
_MAX_POWER = 16
_ONE = Fraction(1)


@lru_cache(maxsize=8192)
def to_polynomial(term: Term) -> Polynomial:
    if term.op == Op.NUMBER:
        return {(): term.value} if term.value else {}
    if term.op == Op.ADD:
        return add_polynomials(map(to_polynomial, term.args))
    if term.op == Op.MUL:
        result: Polynomial = {(): _ONE}
        for factor in map(to_polynomial, term.args):
            small = len(result) * len(factor) <= _MAX_TERMS or len(factor) == 1
            result = multiply_polynomials(result, factor if small else {((to_term(factor), 1),): _ONE})
        return result
    exponent = get_integer_value(term.args[1]) if term.op == Op.POW else None
    if exponent and abs(exponent) <= _MAX_POWER and (base := to_polynomial(term.args[0])):
        if len(base) > 1:
            return base if exponent == 1 else {((to_term(base), exponent),): _ONE}
        ((monomial, coefficient),) = base.items()
        if max(coefficient.numerator.bit_length(), coefficient.denominator.bit_length()) < 1000:
            return {tuple((atom, n * exponent) for atom, n in monomial): coefficient**exponent}
    return {((_canonicalise_atom(term), 1),): _ONE}


def expand_polynomial(p: Polynomial) -> Polynomial:
    """Return `p` with the atoms that are sums expanded, up to `_MAX_TERMS` terms for each monomial."""
    parts = []
    for monomial, coefficient in p.items():
        part: Polynomial = {(): coefficient}
        for atom, n in monomial:
            if atom.op == Op.ADD and n > 0 and len(part) * len(atom.args) ** n <= _MAX_TERMS:
                for _ in range(n):
                    part = multiply_polynomials(part, to_polynomial(atom))
            else:
                part = multiply_polynomials(part, {((atom, n),): _ONE})
        parts.append(part)
    return add_polynomials(parts)


def to_term(p: Polynomial) -> Term:
    ordered = sorted(p.items(), key=lambda item: [(atom.stable_hash, n) for atom, n in item[0]])
    return build.add(
        *(build.mul(build.number(c), *(build.power(atom, build.number(n)) for atom, n in m)) for m, c in ordered)
    )


def canonicalise_term(term: Term) -> Term:
    return to_term(to_polynomial(term))


def _canonicalise_atom(term: Term) -> Term:
    if term.op in (Op.CALL, Op.POW, Op.MEMBER, Op.ENTRY, Op.APPLY):
        return replace_args(term, (canonicalise_term(arg) if arg.shape is None else arg for arg in term.args))
    if term.op in (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.INTEGRAL):
        body, variable, *ends = term.args
        index = make_fresh_variable(make_term(Op.SYMBOL, (), replace(variable.declaration, name="i", level=0)), term)
        return make_term(
            term.op, (canonicalise_term(substitute(body, {variable: index})), index, *map(canonicalise_term, ends))
        )
    return term
