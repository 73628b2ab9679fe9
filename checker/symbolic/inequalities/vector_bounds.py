"""Bounds on p-norms of vectors, and on the norms of entrywise functions."""

from collections.abc import Iterator, Sequence

from checker.ir.build import ONE, OO, TWO, ZERO, call, divide, mul, power, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.spectra import build_vector_norm
from checker.ir.terms import Term
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.matrices.spectra import make_frobenius_norm
from checker.symbolic.matrices.structure import split_difference

# Functions with the Lipschitz constant 1. `max` and `min` have it in each argument.
_NONEXPANSIVE_FUNCTIONS = ("tanh", "sin", "cos", "atan", "abs", "max", "min")


def match_p_norm(node: Term, ctx: Context) -> tuple[Term, Term] | None:
    """Return the vector and the order p if `node` is the p-th root of the sum of |v[i]|^p."""
    if node.op != Op.POW or node.args[0].op != Op.SUM:
        return None
    body, index, low, high = node.args[0].args
    if body.op != Op.POW or body.args[0].function != "abs" or (element := body.args[0].args[0]).op != Op.ENTRY:
        return None
    vector, order = element.args[0], body.args[1]
    is_whole_vector = (low, vector.shape, element.args[1:]) == (ONE, (high, ONE), (index, ONE))
    is_norm = index not in vector.free_symbols | order.free_symbols and normal.is_zero(
        subtract(mul(order, node.args[1]), ONE), ctx
    )
    return (vector, order) if is_whole_vector and is_norm else None


def make_p_norm(vector: Term, order: Term) -> Term:
    return make_frobenius_norm(vector) if order is TWO else build_vector_norm(vector, order)


def bound_by_other_orders(vector: Term, order: Term, others: Sequence[Term], ctx: Context) -> Iterator[Term]:
    """For 0 < q <= p, the p-norm is at most the q-norm, which is at most n^(1/q - 1/p) times the p-norm."""
    for other in others:
        if other is order or not (signs.is_positive(other, ctx) and signs.is_positive(order, ctx)):
            continue
        if signs.decide_condition(other <= order, ctx):
            yield make_p_norm(vector, other)
        elif signs.decide_condition(order <= other, ctx):
            exponent = subtract(divide(ONE, order), ZERO if other is OO else divide(ONE, other))
            yield mul(power(get_dimensions(vector)[0], exponent), make_p_norm(vector, other))


def find_lipschitz_argument(matrix: Term, ctx: Context) -> Term | None:
    """Return U - V if `matrix` is f(U) - f(V), or U if it is f(U) with f(0) = 0, for a nonexpansive entrywise f."""
    tables = split_difference(matrix) or (matrix,)
    if any(table.op != Op.TABULATE or table.args[0].function not in _NONEXPANSIVE_FUNCTIONS for table in tables):
        return None
    arguments, at_zero = [], set()
    for body, i, j, rows, columns in (table.args for table in tables):
        varying = [arg for arg in body.args if not arg.free_symbols.isdisjoint((i, j))]
        position = ONE if rows is ONE else i, ONE if columns is ONE else j
        if len(varying) != 1 or varying[0].op != Op.ENTRY or varying[0].args[1:] != position:
            return None
        argument = varying[0].args[0]
        if argument.shape != matrix.shape or not argument.free_symbols.isdisjoint((i, j)):
            return None
        arguments.append(argument)
        at_zero.add(call(body.function, *(ZERO if arg is varying[0] else arg for arg in body.args)))
    if len(tables) == 2:
        return subtract(*arguments) if len(at_zero) == 1 else None
    return arguments[0] if normal.is_zero(at_zero.pop(), ctx) else None
