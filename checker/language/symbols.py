"""Declaring what a derivation is about: sizes, indices, numbers, data, matrices and unknown functions."""

from typing import Any, Protocol

from checker.ir.build import ONE, OO, ZERO, symbol
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.shapes import normalize_size
from checker.ir.terms import MATRIX_FACTS, Term, term
from checker.language.signatures import Operand, assign_function_names

_VALUE_FACTS = ("integer", "positive", "nonnegative", "negative", "nonpositive", "nonzero", "unit", "complex")
_FUNCTION_FACTS = ("positive", "nonnegative", "unit", "convex", "concave", "increasing", "decreasing", "complex")


def _declare_symbol(name: str, facts: tuple[str, ...], allowed: tuple[str, ...] | None = None, **declared: Any) -> Term:
    if not isinstance(name, str) or not name.strip():
        raise ClaimError(f'A symbol needs a name, such as "mu", but got {name!r}.')
    for fact in facts if allowed is not None else ():
        if fact not in (allowed or ()):
            raise ClaimError(f"{name} cannot be declared {fact!r}. Choose from: {', '.join(allowed or ())}.")
    return symbol(name, *facts, **declared)


def _parse_length(value: Any) -> Term:
    length = term(value)
    if length.shape is not None or (length.op == Op.NUMBER and (length.value < 1 or length.value.denominator != 1)):
        raise ClaimError(f"A size is a positive whole number or a size('N'), but got {value!r}.")
    return normalize_size(length)


def _parse_axes(lengths: Any) -> tuple[Term | None, ...]:
    length_list = lengths if isinstance(lengths, tuple | list) else (lengths,)
    return tuple(None if length is None else _parse_length(length) for length in length_list)


class ScalarDeclarer(Protocol):
    def __call__(self, name: str) -> Term: ...


class FamilyDeclarer(Protocol):
    def __call__(self, name: str, *lengths: Operand | None) -> Term: ...


class SquareMatrixDeclarer(Protocol):
    def __call__(self, name: str, length: Operand, *facts: str, over: Any = ()) -> Term: ...


def _define_scalar(*facts: str) -> ScalarDeclarer:
    return lambda name: _declare_symbol(name, facts)


size = _define_scalar("integer", "positive")
real = _define_scalar()
positive = _define_scalar("positive")
nonnegative = _define_scalar("nonnegative")
nonzero = _define_scalar("nonzero")
unit = _define_scalar("unit")
integer = _define_scalar("integer")
complex_number = _define_scalar("complex")
count = _define_scalar("integer", "nonnegative")


def index(name: str, first: Operand, last: Any = None) -> Term:
    """index("n", N) runs from 1 to N, and index("t", 2, T) from 2 to T. Left free, it stands for each of them."""
    bounds = (ONE, term(first)) if last is None else (term(first), term(last))
    return _declare_symbol(name, ("integer",), bounds=bounds)


def bit(name: str) -> Term:
    return index(name, 0, 1)


def _define_family(*facts: str, **declared: Any) -> FamilyDeclarer:
    return lambda name, *lengths: _declare_symbol(name, facts, axes=_parse_axes(lengths or None), **declared)


# reals("x", N) is x[1], ..., x[N], and reals("x", N, D) is x[n, d]. With no length, any integer is an index.
reals = _define_family()
positives = _define_family("positive")
nonnegatives = _define_family("nonnegative")
units = _define_family("unit")
complex_numbers = _define_family("complex")
counts = _define_family("integer", "nonnegative")
bits = _define_family("integer", bounds=(ZERO, ONE))


def labels(name: str, *lengths: Any, of: Any) -> Term:
    """labels("z", N, of=K): each z[n] is one of 1, ..., K."""
    return _declare_symbol(name, ("integer",), axes=_parse_axes(lengths), bounds=(ONE, _parse_length(of)))


def simplex(name: str, length: Operand, *lengths: Any) -> Term:
    """Positive weights that sum to 1 over their last index."""
    return _declare_symbol(name, ("positive",), axes=_parse_axes((length, *lengths)), simplex=1)


def one_hot(name: str, length: Operand, *lengths: Any) -> Term:
    """Zeros and ones that sum to 1 over their last index."""
    return _declare_symbol(
        name, ("integer", "nonnegative"), axes=_parse_axes((length, *lengths)), bounds=(ZERO, ONE), simplex=1
    )


def matrix(name: str, rows: Operand, columns: Operand, *facts: str, over: Any = ()) -> Term:
    """A real matrix, or with `over=K` a family of K of them. A fact such as "positive" is about each entry."""
    shape = _parse_length(rows), _parse_length(columns)
    square = {"symmetric", "positive_definite", "positive_semidefinite", "orthogonal", "invertible"}.intersection(facts)
    if square and shape[0] is not shape[1]:
        raise ClaimError(f"{name} is {rows} by {columns}, but only a square matrix can be {min(square)}.")
    return _declare_symbol(name, facts, (*MATRIX_FACTS, *_VALUE_FACTS), shape=shape, axes=_parse_axes(over))


def vector(name: str, length: Operand, *facts: str, over: Any = ()) -> Term:
    """A column."""
    return matrix(name, length, 1, *facts, over=over)


def _define_square(fact: str) -> SquareMatrixDeclarer:
    return lambda name, length, *facts, over=(): matrix(name, length, length, fact, *facts, over=over)


symmetric = _define_square("symmetric")
definite = _define_square("positive_definite")
semidefinite = _define_square("positive_semidefinite")
diagonal = _define_square("diagonal")
orthogonal = _define_square("orthogonal")
invertible = _define_square("invertible")


def function(name: str, *facts: str, arguments: int = 1, shape: tuple[Any, Any] | None = None) -> Term:
    """An unknown smooth function. A claim about it is a claim about every function of its class."""
    return _declare_symbol(name, facts, _FUNCTION_FACTS, arity=arguments, shape=shape)


def density(name: str, low: Operand = -OO, high: Operand = OO, *, conditions: int = 0) -> Term:
    """An unknown density on a range, or of a vector. With `conditions=1`, p(x, y) is a density of x for each y."""
    bounds = None if (low, high) == (-OO, OO) else (term(low), term(high))
    return _declare_symbol(name, ("density", "positive"), arity=1 + conditions, bounds=bounds)


assign_function_names(globals())
