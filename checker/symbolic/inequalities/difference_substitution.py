"""Polynomial inequalities in a few variables, by successive difference substitution.

A homogeneous polynomial is nonnegative on the positive orthant if all its coefficients are. Otherwise the orthant is
split by the order of the variables, and each part is mapped back to the orthant by the differences of the variables.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, permutations, product
from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from checker.ir.operators import Op
from checker.ir.polynomials import collect_atoms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal
from checker.symbolic.signs.intervals import Endpoint, Interval
from checker.symbolic.signs.polynomials import to_polynomial

_MAX_VARIABLES = 4  # including the one that makes the polynomial homogeneous
_MAX_DEGREE = 12
_MAX_SUBSTITUTIONS = 3
_TERMS_PER_STEP = 4


def prove_by_difference_substitution(goal: Goal) -> Sign:
    ctx = goal.ctx
    numerator, denominator = normal.split_fraction(goal.simplified, ctx)
    polynomial = to_polynomial(numerator)
    atoms = collect_atoms(polynomial)
    if not 2 <= len(atoms) <= _MAX_VARIABLES or any(atom.op not in (Op.SYMBOL, Op.MEMBER, Op.ENTRY) for atom in atoms):
        return Sign.UNKNOWN
    exponents = [[dict(monomial).get(atom, 0) for atom in atoms] for monomial in polynomial]
    if min(map(min, exponents)) < 0 or max(map(sum, exponents)) > _MAX_DEGREE:
        return Sign.UNKNOWN
    if not signs.is_positive(denominator, ctx):
        return Sign.UNKNOWN
    ring, degrees = fmpq_mpoly_ctx.get(("x", len(atoms))), list(map(max, zip(*exponents, strict=True)))
    charts = [
        list(_generate_charts(signs.infer_interval(atom, ctx), variable))
        for atom, variable in zip(atoms, ring.gens(), strict=True)
    ]
    for chart in product(*charts):
        transformed = ring.constant(0)
        for powers, coefficient in zip(exponents, polynomial.values(), strict=True):
            factors = (top**n * bottom ** (d - n) for (top, bottom), n, d in zip(chart, powers, degrees, strict=True))
            transformed += prod(factors, start=ring.constant(_to_rational(coefficient)))
        if not _is_nonnegative(_homogenise(transformed), _MAX_SUBSTITUTIONS, ctx):
            return Sign.UNKNOWN
    return Sign.NONNEGATIVE


def _to_rational(value: Endpoint) -> fmpq:
    return fmpq(*Fraction(value).as_integer_ratio())


def _generate_charts(interval: Interval, variable: fmpq_mpoly) -> Iterator[tuple[fmpq_mpoly, fmpq_mpoly]]:
    """Yield fractions whose values for `variable` >= 0 are dense in `interval`. Each denominator is positive."""
    one = variable.context().constant(1)
    low, high = (None if isinstance(end, float) else _to_rational(end) for end in (interval.low, interval.high))
    if low is not None and high is not None:
        yield variable * high + low, variable + 1
        return
    if high is None:
        yield variable + (low or 0), one
    if low is None:
        yield -variable + (high or 0), one


def _homogenise(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    terms, degree = polynomial.to_dict(), polynomial.total_degree()
    if all(sum(powers) == degree for powers in terms):
        return polynomial
    ring = fmpq_mpoly_ctx.get(("x", polynomial.context().nvars() + 1))
    return ring.from_dict({(*powers, degree - sum(powers)): value for powers, value in terms.items()})


def _is_nonnegative(polynomial: fmpq_mpoly, substitution_count: int, ctx: Context) -> bool:
    ctx.consume_steps(1 + len(polynomial) // _TERMS_PER_STEP)
    coefficients, variables = polynomial.coeffs(), polynomial.context().gens()
    if all(coefficient >= 0 for coefficient in coefficients):
        return True
    if not substitution_count or len(variables) > _MAX_VARIABLES or sum(coefficients, fmpq(0)) < 0:
        return False
    return all(
        _is_nonnegative(polynomial.compose(*order), substitution_count - 1, ctx)
        for order in permutations(accumulate(variables))
    )
