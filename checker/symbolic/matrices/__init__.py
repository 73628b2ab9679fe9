"""Matrices of every size, as polynomials in non-commuting letters.

`evaluate_scalar` and `simplify` are cheap, and return the same form wherever a term occurs. `is_zero` also completes
the relations of the inverses in its formula, and converts between matrix form and index form.
"""

from checker.ir.terms import Term
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.matrices import equality, extension, inverses
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.ring import Ring, has_matrices

_IS_ZERO: MemoKey[Term, bool] = MemoKey()


def evaluate_scalar(node: Term, ctx: Context) -> Term | None:
    """Return `node`, a scalar function of a matrix, in terms of canonical ones, or None if it is canonical."""
    value = to_term(Ring.for_context(ctx).evaluate_scalar(node))
    return None if value is node else value


def simplify(matrix: Term, ctx: Context) -> Term:
    """Return `matrix` as a linear combination of distinct words."""
    return Ring.for_context(ctx).simplify(matrix)


def is_zero(difference: Term, ctx: Context) -> bool:
    """Return whether `difference`, a matrix or a scalar that contains matrices, is provably zero."""
    cache = ctx.get_memo(_IS_ZERO)
    if difference not in cache:
        cache[difference] = False  # the result for a recursive call
        cache[difference] = has_matrices(difference, ctx) and equality.is_zero(difference, ctx)
    if cache[difference]:
        ctx.record_method("matrix algebra")
    return cache[difference]


def is_invertible(matrix: Term, ctx: Context) -> bool:
    ring = Ring.for_context(ctx)
    return inverses.is_invertible(ring, ring.convert(matrix))


def is_generically_invertible(matrix: Term, ctx: Context) -> bool:
    """Return whether the points of `ctx` at which `matrix` is invertible are dense."""
    return any(is_invertible(value, ctx) for value in extension.generate_trial_values(matrix, ctx))
