"""Sparse Laurent polynomials with rational coefficients, whose variables are opaque terms (atoms)."""

from collections.abc import Iterable
from fractions import Fraction

lazy from checker.ir.terms import Term

type Monomial = tuple[tuple[Term, int], ...]  # (atom, nonzero exponent), ordered by `stable_hash`
type Polynomial = dict[Monomial, Fraction]  # nonzero coefficients; never mutated


def add_polynomials(parts: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for part in parts:
        for monomial, coefficient in part.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def multiply_polynomials(left: Polynomial, right: Polynomial) -> Polynomial:
    return add_polynomials({multiply_monomials(m, n): c * d for n, d in right.items()} for m, c in left.items())


def negate_polynomial(p: Polynomial) -> Polynomial:
    return {monomial: -coefficient for monomial, coefficient in p.items()}


def multiply_monomials(left: Monomial, right: Monomial, sign: int = 1) -> Monomial:
    """Return `left` times `right`, or `left` divided by `right` if `sign` is -1."""
    if not right:
        return left
    if not left and sign == 1:
        return right
    exponents = dict(left)
    for atom, n in right:
        exponents[atom] = exponents.get(atom, 0) + sign * n
    return tuple(sorted(((atom, n) for atom, n in exponents.items() if n), key=lambda pair: pair[0].stable_hash))


def collect_atoms(p: Polynomial) -> list[Term]:
    return list({atom: None for monomial in p for atom, _ in monomial})
