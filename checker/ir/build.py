"""Constructors for the terms that are built often. `operators.py` lists every operation."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from checker.ir.errors import ClaimError
from checker.ir.memoization import memoize
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one, make_shape, normalize_size
from checker.ir.terms import Declaration, Notation, Term, make_term, term

COMPARISONS = (Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE)
CONDITIONS = (*COMPARISONS, Op.AND, Op.OR, Op.NOT, Op.FACT, Op.FORALL, Op.APPROX)


@memoize
def number(value: int | Fraction) -> Term:
    return make_term(Op.NUMBER, (), Fraction(value))


ZERO: Term = number(0)
ONE: Term = number(1)
TWO: Term = number(2)
MINUS_ONE: Term = number(-1)
HALF: Term = number(Fraction(1, 2))
PI: Term = make_term(Op.CONSTANT, (), "pi")
E: Term = make_term(Op.CONSTANT, (), "e")
OO: Term = make_term(Op.CONSTANT, (), "oo")
TRUE: Term = make_term(Op.CONSTANT, (), "true")
FALSE: Term = make_term(Op.CONSTANT, (), "false")
MINUS_OO = make_term(Op.MUL, (MINUS_ONE, OO))


def symbol(name: str, *facts: str, shape: tuple[Any, Any] | None = None, **declared: Any) -> Term:
    """Return the symbol `name` with `facts` and `shape`; `declared` takes the other fields of `Declaration`."""
    normalized_shape = None if shape is None else make_shape(term(shape[0]), term(shape[1]))
    return make_term(Op.SYMBOL, (), Declaration(name, tuple(sorted(set(facts))), normalized_shape, **declared))


def add(*summands: Term) -> Term:
    """Return the flat core sum of `summands`, without zeros."""
    flat = [part for s in summands for part in (s.args if s.op == Op.ADD else (s,)) if part is not ZERO]
    return make_term(Op.ADD, tuple(flat)) if len(flat) > 1 else flat[0] if flat else ZERO


@memoize
def mul(*factors: Term) -> Term:
    """Return the flat core product of `factors`, without ones: scalars first, then the matrices in order as one
    factor.
    """
    scalars: list[Term] = []
    matrix_factors: list[Term] = []
    for factor in factors:
        parts = factor.args if factor.op == Op.MUL else (factor,)
        scalars += [part for part in parts if part.shape is None and part is not ONE]
        matrices = [m for p in parts if p.shape is not None for m in (p.args if p.op == Op.MATMUL else (p,))]
        matrix_factors += matrices
        if matrices and is_one(get_dimensions(matrix_factors[0])[0]) and is_one(get_dimensions(matrix_factors[-1])[1]):
            scalars.append(make_term(Op.TRACE, (make_term(Op.MATMUL, tuple(matrix_factors)),)))
            matrix_factors = []
    if matrix_factors:
        scalars.append(matrix_factors[0] if len(matrix_factors) == 1 else make_term(Op.MATMUL, tuple(matrix_factors)))
    return make_term(Op.MUL, tuple(scalars)) if len(scalars) > 1 else scalars[0] if scalars else ONE


@memoize
def negate(a: Term) -> Term:
    return number(-a.value) if a.op == Op.NUMBER else OO if a is MINUS_OO else mul(MINUS_ONE, a)


def subtract(a: Term, b: Term) -> Term:
    return add(a, negate(b))


def power(base: Term, exponent: Term) -> Term:
    return base if exponent is ONE else make_term(Op.POW, (base, exponent))


def divide(a: Term, b: Term) -> Term:
    if b.op == Op.NUMBER and b.value:
        return number(a.value / b.value) if a.op == Op.NUMBER else mul(number(1 / b.value), a)
    return mul(a, power(b, MINUS_ONE))


def call(name: str, *arguments: Term) -> Term:
    return make_term(Op.CALL, arguments, name)


def zeros_like(node: Term) -> Term:
    return ZERO if node.shape is None else make_term(Op.ZEROS, node.shape)


def split_indicator_factors(product: Term) -> tuple[list[Term], list[Term]]:
    """Return the indicators among the factors of `product`, and the factors that must be defined even where an
    indicator is 0.

    An indicator of a support masks a density that is undefined outside it. It does not mask a factor that is free of
    its bound variables, such as 1 over a count.
    """
    indicators = [factor for factor in product.args if factor.op == Op.INDICATOR]
    bound_variables = {
        symbol for indicator in indicators for symbol in indicator.free_symbols if symbol.declaration.level
    }
    others = [factor for factor in product.args if factor.op != Op.INDICATOR]
    return indicators, [
        factor for factor in others if bound_variables and bound_variables.isdisjoint(factor.free_symbols)
    ] if indicators else others


def conjunction(conditions: Iterable[Term]) -> Term:
    conjuncts = tuple(conditions)
    return make_term(Op.AND, conjuncts) if len(conjuncts) > 1 else conjuncts[0] if conjuncts else TRUE


# The operand and the condition of a sum or a product with a condition, which is printed under the operator.
RESTRICTED_OPERANDS = {
    Op.SUM: Notation(
        r"\mathbb{I}\left(#2\right) #(1)",
        lambda body, condition: make_term(Op.MUL, (make_term(Op.INDICATOR, (condition,)), body)),
    ),
    Op.PRODUCT: Notation(
        r"#(1)^{\mathbb{I}\left(#2\right)}",
        lambda body, condition: make_term(Op.PIECEWISE, (body, condition, ONE, TRUE)),
    ),
}


def restrict_operand(op: Op, body: Any, where: Any) -> Term:
    """Return `body` where the condition `where` holds, and elsewhere the identity of `op`. None is no condition."""
    if where is None:
        return term(body)
    condition = term(where)
    if (condition if condition.expansion is None else condition.expansion).op not in (*CONDITIONS, Op.ERRATUM):
        raise ClaimError(f"`where` must be a condition, such as l.ne(m), but got `{condition}`.")
    return make_term(Op.NOTATION, (term(body), condition), RESTRICTED_OPERANDS[op])


def block(rows: Sequence[Sequence[Term]]) -> Term:
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise ClaimError("The rows of a matrix must all have the same number of blocks, and at least one.")
    return make_term(Op.BLOCK, tuple(part for row in rows for part in row), len(rows[0]))


def build_subscript(base: Term, keys: tuple[Any, ...]) -> Term:
    """Return `base[keys]`: x[n] of a family; w[j], A[i, j] of a matrix; X[n, :] and A[1:K, :] with both ends
    included.
    """
    if base.op == Op.SYMBOL and base.declaration.axes:
        if len(keys) != len(base.declaration.axes):
            raise ClaimError(f"`{base}` takes {len(base.declaration.axes)} indices, but got {len(keys)}.")
        return make_term(Op.MEMBER, (base, *map(term, keys)))
    if base.error_message is not None:
        return base
    rows, columns = get_dimensions(base)
    if len(keys) == 1 and base.shape is not None and (is_one(columns) or is_one(rows)):
        keys = (keys[0], 1) if is_one(columns) else (1, keys[0])
    if len(keys) != 2 or base.shape is None:
        expected_indices = "no index: declare data with reals('x', N)" if base.shape is None else "a row and a column"
        raise ClaimError(f"`{base}` takes {expected_indices}.")
    if not any(isinstance(key, slice) for key in keys):
        return make_term(Op.ENTRY, (base, *map(term, keys)))
    return make_term(Op.SLICE, (base, *_convert_slice(keys[0], rows), *_convert_slice(keys[1], columns)))


def _convert_slice(key: Any, axis_length: Term) -> tuple[Term, Term]:
    if not isinstance(key, slice):
        return term(key), ONE
    first = ONE if key.start is None else term(key.start)
    return first, normalize_size((axis_length if key.stop is None else term(key.stop)) - first + 1)
