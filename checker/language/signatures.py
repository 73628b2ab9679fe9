"""The static types of the language's functions, and the names that their error messages use."""

from collections.abc import Mapping
from fractions import Fraction
from inspect import isfunction
from typing import Any, Protocol

from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.terms import Payload, Term, make_term, term


class SympyExpression(Protocol):
    @property
    def free_symbols(self) -> Any: ...


type Operand = Term | int | float | complex | Fraction | str | SympyExpression  # a string is a rounded number


class UnaryFunction(Protocol):
    def __call__(self, x: Operand, /) -> Term: ...


class BinaryFunction(Protocol):
    def __call__(self, a: Operand, b: Operand, /) -> Term: ...


class VariadicFunction(Protocol):
    def __call__(self, *arguments: Operand) -> Term: ...


def define_operator(op: Op, payload: Payload, arity: int | None, name: str = "") -> VariadicFunction:
    """Return a function that builds an `op` node from `arity` arguments, or from one or more if `arity` is None."""

    def apply_operator(*arguments: Operand) -> Term:
        if len(arguments) != arity and not (arity is None and arguments):
            expected = "1 argument" if arity == 1 else f"{arity or 'one or more'} arguments"
            raise ClaimError(f"{apply_operator.__name__} takes {expected}, but got {len(arguments)}.")
        return make_term(op, tuple(map(term, arguments)), payload)

    apply_operator.__name__ = name
    return apply_operator


def assign_function_names(namespace: Mapping[str, Any]) -> None:
    """Name each function in `namespace` that a factory built, so that error messages and `help` show that name."""
    for name, value in namespace.items():
        if isfunction(value) and "<locals>" in value.__qualname__:
            value.__name__ = value.__qualname__ = name
