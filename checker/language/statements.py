"""The kinds of statement beyond a plain comparison, and the links between the rows of a chain."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term, term
from checker.ir.traversal import get_base_symbol
from checker.language.signatures import (
    Operand,
)


def as_tuple(value: Any) -> tuple[Any, ...]:
    """Return `value` as a tuple: its items, nothing for None, or else `value` alone."""
    return tuple(value) if isinstance(value, list | tuple) else () if value is None else (value,)


def _parse_variable(value: Any) -> Term:
    variable = term(value)
    if variable.op not in (Op.SYMBOL, Op.MEMBER, Op.ENTRY) or get_base_symbol(variable).op != Op.SYMBOL:
        raise ClaimError(f"Expected a symbol or an entry of one as the variable, but got `{variable}`.")
    return variable


def build_comparison(op: Op, first: Operand, second: Operand, of: Any, payload: Any = None) -> Term:
    """Return an `op` statement that compares `first` and `second` as the variables in `of` vary."""
    sides, variables = (term(first), term(second)), tuple(map(_parse_variable, as_tuple(of)))
    if not variables:
        raise ClaimError("Name the variables that vary with of=, as in of=theta.")
    # With a variable that neither side holds, the claim could not fail.
    if not any(side.error_message for side in sides) and all(
        get_base_symbol(v) not in s.free_symbols for v in variables for s in sides
    ):
        raise ClaimError(f"Neither side depends on {', '.join(map(str, variables))}. Name the variable that varies.")
    return make_term(op, (*sides, make_term(Op.VARIABLES, variables)), payload)


def _flatten_assignment(values: Mapping[Any, Any]) -> tuple[Term, ...]:
    """{variable: value} as variable, value, variable, value, ..."""
    if not isinstance(values, Mapping) or not values:
        raise ClaimError(f"Expected values as a dictionary, such as {{theta: N_1 / N}}, but got {values!r}.")
    pairs = [(_parse_variable(variable), term(value)) for variable, value in values.items()]
    for variable, value in pairs:
        is_family = variable.op == Op.SYMBOL and bool(variable.declaration.axes or variable.declaration.arity)
        if is_family and value.op not in (Op.RULE, Op.SYMBOL):
            raise ClaimError(f"The value of all of `{variable}` is written each(k, ...).")
    return tuple(part for pair in pairs for part in pair)


def build_optimum(sense: str, objective: Operand, values: Mapping[Any, Any]) -> Term:
    objective_term, parts = term(objective), _flatten_assignment(values)
    for variable in parts[::2]:
        if objective_term.error_message is None and get_base_symbol(variable) not in objective_term.free_symbols:
            raise ClaimError(f"The objective does not depend on `{variable}`, so any value would pass.")
    return make_term(Op.OPTIMUM, (objective_term, *parts), sense)


def build_witness(condition: Operand, values: Mapping[Any, Any], kind: str | None = None) -> Term:
    return make_term(Op.WITNESS, (term(condition), make_term(Op.ASSIGNMENT, _flatten_assignment(values))), kind)


@dataclass(frozen=True)
class Link:
    """A row of a chain that follows the one before it by something other than =."""

    row: Term
    relate: Callable[[Term, Term], Term]


def propto(row: Operand, *, of: Any) -> Link:
    return Link(term(row), lambda before, after: build_comparison(Op.PROPORTIONAL, before, after, of))


def plus_constant(row: Operand, *, of: Any) -> Link:
    return Link(term(row), lambda before, after: build_comparison(Op.OFFSET, before, after, of))


def at_most(row: Operand) -> Link:
    return Link(term(row), lambda before, after: before <= after)


def at_least(row: Operand) -> Link:
    return Link(term(row), lambda before, after: before >= after)
