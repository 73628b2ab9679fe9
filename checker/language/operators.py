"""Functions, calculus, matrix operations and conditions."""

from collections.abc import Callable, Sequence
from typing import Any

from checker.ir import build
from checker.ir.build import ONE, OO, TRUE, ZERO
from checker.ir.complex_values import has_complex_syntax
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.spectra import build_induced_norm, build_vector_norm, is_vector
from checker.ir.terms import Term, make_term, term
from checker.ir.traversal import get_base_symbol, make_fresh_variable, resolve_errata
from checker.language.notation import notation
from checker.language.signatures import (
    BinaryFunction,
    Operand,
    UnaryFunction,
    assign_function_names,
    define_operator,
)

pi, e, oo, half = build.PI, build.E, OO, ONE / 2
_INDEX = build.symbol("i", "integer")


def _define_unary(name: str | Op) -> UnaryFunction:
    return define_operator(name, None, 1) if isinstance(name, Op) else define_operator(Op.CALL, name, 1)


def _define_binary(name: str | Op) -> BinaryFunction:
    return define_operator(name, None, 2) if isinstance(name, Op) else define_operator(Op.CALL, name, 2)


exp, log, sqrt, sign, floor, ceiling = map(_define_unary, ("exp", "log", "sqrt", "sign", "floor", "ceiling"))
sin, cos, tan, atan, sinh, cosh, tanh = map(_define_unary, ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"))
real_part, imag_part, conjugate, phase = map(_define_unary, ("re", "im", "conjugate", "arg"))
gamma, factorial, erf = map(_define_unary, ("gamma", "factorial", "erf"))
tr, det, vec, identity, indicator, Not = map(
    _define_unary, (Op.TRACE, Op.DET, Op.VEC, Op.IDENTITY, Op.INDICATOR, Op.NOT)
)
beta, polygamma, binomial = map(_define_binary, ("beta", "polygamma", "binomial"))
kron, hadamard, Eq, Ne, Implies = map(_define_binary, (Op.KRON, Op.HADAMARD, Op.EQ, Op.NE, Op.IMPLIES))
Max, Min = (define_operator(Op.CALL, name, None) for name in ("max", "min"))
And, Or = (define_operator(op, None, None) for op in (Op.AND, Op.OR))

digamma: UnaryFunction = notation(r"\psi\left(#1\right)", lambda x: polygamma(0, x))
sigmoid: UnaryFunction = notation(r"\sigma\left(#1\right)", lambda a: 1 / (1 + exp(-a)))
normal_pdf: UnaryFunction = notation(r"\phi\left(#1\right)", lambda x: exp(-(x**2) / 2) / sqrt(2 * pi))
normal_cdf: UnaryFunction = notation(r"\Phi\left(#1\right)", lambda x: (1 + erf(x / sqrt(2))) / 2)
positive_part: UnaryFunction = notation(r"\left(#1\right)_+", lambda x: Max(x, 0))
delta: BinaryFunction = notation(r"\delta_{#1 #2}", lambda i, j: indicator(i.eq(j)))
group: UnaryFunction = notation(r"\left(#1\right)", lambda inner: inner)


def frac(numerator: Operand, denominator: Operand) -> Term:
    """A fraction of two plain numbers, kept as written."""
    return term(numerator) / denominator


def cases(*branches: tuple[Any, Any]) -> Term:
    """cases((value, condition), ...): the first branch whose condition holds. True is the condition `otherwise`."""
    return make_term(
        Op.PIECEWISE, tuple(TRUE if part is True else term(part) for branch in branches for part in branch)
    )


def d(body: Operand, *variables: Operand) -> Term:
    """The derivative by each variable in turn. By a vector or a matrix it is the gradient, of the same shape."""
    if not variables:
        raise ClaimError("d(f, x) needs the variable to differentiate by.")
    return term(body).diff(*variables)


def at(body: Operand, variable: Operand, value: Any) -> Term:
    """`body` where `variable` has `value`, after the derivatives in it are taken."""
    return make_term(Op.AT, (term(body), term(variable), term(value)))


def get_support(variable: Term) -> tuple[Term, Term]:
    """Return the range that `variable` was declared to lie in."""
    if variable.op != Op.SYMBOL or variable.declaration.axes or variable.declaration.arity:
        raise ClaimError(f"A sum or an integral runs over a plain symbol, not over `{variable}`.")
    if variable.shape is not None and variable.declaration.facts:
        raise ClaimError(f"An integral over `{variable}` covers the whole space. For a distribution, use its .of(x).")
    return _get_declared_range(variable)


def _get_declared_range(variable: Term) -> tuple[Term, Term]:
    facts = variable.declaration.facts
    if variable.declaration.bounds is not None:
        return variable.declaration.bounds
    if "unit" in facts or variable.declaration.simplex:
        return ZERO, ONE
    if "positive" in facts or "nonnegative" in facts:
        return ONE if {"positive", "integer"} <= set(facts) else ZERO, OO
    return -OO, ZERO if "negative" in facts or "nonpositive" in facts else OO


def get_range_conditions(value: Term, low: Term, high: Term) -> list[Term]:
    """Return the conditions for `value` to lie between `low` and `high` that its declaration does not imply."""
    resolved = resolve_errata(value)
    while resolved.expansion is not None:
        resolved = resolved.expansion
    minimum, maximum = (resolved, resolved) if resolved.op == Op.NUMBER else (-OO, OO)
    if resolved.op in (Op.SYMBOL, Op.MEMBER, Op.ENTRY):
        minimum, maximum = _get_declared_range(get_base_symbol(resolved))

    def is_ordered(a: Term, b: Term) -> bool:
        return a is b or a is -OO or b is OO or (a.op == b.op == Op.NUMBER and a.value <= b.value)

    return [value >= low] * (not is_ordered(low, minimum)) + [value <= high] * (not is_ordered(maximum, high))


def integral(body: Operand, variable: Operand, low: Any = None, high: Any = None) -> Term:
    """Without limits, over the range that the variable was declared to lie in."""
    variable_term = term(variable)
    if (low is None) != (high is None) or (variable_term.shape is not None and low is not None):
        raise ClaimError("An integral takes both limits or neither, and one over a vector takes none.")
    return make_term(
        Op.INTEGRAL,
        (term(body), variable_term, *(get_support(variable_term) if low is None else (term(low), term(high)))),
    )


def total(body: Operand, *variables: Operand) -> Term:
    """The sum or the integral over all values of each variable, the first outermost."""
    result = term(body)
    for variable in map(term, reversed(variables)):
        ends = get_support(variable)
        result = variable.sum(result, *ends) if "integer" in variable.declaration.facts else integral(result, variable)
    return result


def limit(body: Operand, variable: Operand, point: Operand, side: str = "+-") -> Term:
    """From both sides, unless `side` is "+" (from above) or "-"."""
    if side not in ("+", "-", "+-"):
        raise ClaimError(f"A limit's side is '+', '-' or '+-', not {side!r}.")
    return make_term(Op.LIMIT, (term(body), term(variable), term(point)), side)


def each(*indices_and_value: Any) -> Term:
    """each(k, value): the value of a whole family or function, as in {pi: each(k, N[k] / N)}."""
    *indices, value = map(term, indices_and_value)
    if not indices or any(index.op != Op.SYMBOL for index in indices):
        raise ClaimError("each(k, value) takes the indices first, then the value.")
    return make_term(Op.RULE, (value, *indices))


def zeros(rows: Operand, columns: Operand = 1) -> Term:
    return make_term(Op.ZEROS, (term(rows), term(columns)))


def ones(rows: Operand, columns: Operand = 1) -> Term:
    return make_term(Op.ONES, (term(rows), term(columns)))


def block(rows: Sequence[Sequence[Any]]) -> Term:
    """A matrix from its rows of numbers or of blocks."""
    return build.block([[term(part) for part in row] for row in rows])


def stack(*parts: Any) -> Term:
    """Numbers or blocks, one above the other."""
    return block([[part] for part in parts])


def _get_index_length(index: Term) -> Term:
    low, high = get_support(index)
    if low is not ONE or high is OO:
        raise ClaimError(f"Entries count from 1, so `{index}` must be declared as index('{index}', N).")
    return high


def entries(row: Operand, column: Operand, value: Any) -> Term:
    """entries(i, j, value): the matrix with that value in row i and column j."""
    i, j = term(row), term(column)
    return make_term(Op.TABULATE, (term(value), i, j, _get_index_length(i), _get_index_length(j)))


def column(index: Operand, value: Any) -> Term:
    """column(n, value): the column with that value as entry n."""
    i, entry = term(index), term(value)
    return make_term(Op.TABULATE, (entry, i, make_fresh_variable(_INDEX, entry, i), _get_index_length(i), ONE))


def diag(argument: Operand) -> Term:
    """The diagonal matrix with a column's entries, or with a matrix's diagonal."""
    inner = term(argument)
    return make_term(Op.DIAG, (inner,)) if is_one(get_dimensions(inner)[1]) else _diagonal_part(inner)


_diagonal_part = notation(
    r"\operatorname{diag}\left(#1\right)", lambda a: make_term(Op.DIAG, (make_term(Op.DIAGONAL, (a,)),))
)


def reduce_entries(op: Op, value: Callable[..., Term], *columns: Term) -> Term:
    """The sum or product of `value` over the entries of columns, or the members of families, of one length."""
    first = resolve_errata(columns[0])
    is_family = first.op == Op.SYMBOL and first.declaration.axes
    k = make_fresh_variable(_INDEX, *columns)
    length = first.declaration.axes[0] if is_family else get_dimensions(first)[0]
    if length is None:
        raise ClaimError(f"`{first}` needs a length here. Declare it with one, as in reals('{first}', K).")
    return make_term(op, (value(*(resolve_errata(part)[k] for part in columns)), k, ONE, length))


def _expand_squared_norm(v: Term) -> Term:
    gram = (conjugate(v) if has_complex_syntax(v) else v).T * v
    square = gram if is_one(get_dimensions(v)[1]) else tr(gram)
    return real_part(square) if has_complex_syntax(v) else square


norm_squared: UnaryFunction = notation(r"\left\| #1 \right\|^2", _expand_squared_norm)
norm_1: UnaryFunction = notation(r"\left\| #1 \right\|_1", lambda v: reduce_entries(Op.SUM, abs, v))


def _expand_norm(x: Term, order: Term) -> Term:
    if not is_vector(x):
        unread = make_term(Op.UNREAD, (), f"the induced matrix norm of order {order} has no formula")
        return build_induced_norm(x, order) if order in (ONE, build.TWO, OO) else unread
    return sqrt(norm_squared(x)) if order is build.TWO else build_vector_norm(x, order)


_default_norm = notation(r"\left\| #1 \right\|", lambda x: sqrt(norm_squared(x)))
_frobenius_norm = notation(r"\left\| #1 \right\|_F", lambda x: sqrt(norm_squared(x)))
_ordered_norm = notation(r"\left\| #1 \right\|_{#2}", _expand_norm)


def norm(x: Operand, order: Operand | None = None) -> Term:
    """The Euclidean or Frobenius norm of `x`, or its norm of `order`.

    A vector takes any positive `order` or oo. A matrix takes 1, 2 or oo (the induced norms), "fro" or "nuc".
    """
    operand = term(x)
    if order is None:
        return _default_norm(operand)
    if isinstance(order, str):
        if order not in ("fro", "nuc"):
            raise ClaimError(f"The order of a norm is a positive number, oo, 'fro' or 'nuc', not {order!r}.")
        return _frobenius_norm(operand) if order == "fro" else make_term(Op.NUCLEAR_NORM, (operand,))
    order_term = term(order)
    if order_term.op == Op.NEG or (order_term.op == Op.NUMBER and order_term.value <= 0) or order_term.shape:
        raise ClaimError(f"The order of a norm must be a positive scalar, not {order_term}.")
    if not is_vector(operand) and resolve_errata(order_term) not in (ONE, build.TWO, OO):
        raise ClaimError(
            f"The order of a matrix norm is 1, 2, oo, 'fro' or 'nuc', not {order_term}. "
            "For the entrywise norm, write norm(vec(A), p)."
        )
    return _ordered_norm(operand, order_term)


def is_definite(square: Operand) -> Term:
    """The condition that a matrix is symmetric and positive definite."""
    return make_term(Op.FACT, (term(square),), "positive_definite")


def is_semidefinite(square: Operand) -> Term:
    return make_term(Op.FACT, (term(square),), "positive_semidefinite")


def is_invertible(square: Operand) -> Term:
    return make_term(Op.FACT, (term(square),), "invertible")


assign_function_names(globals())
