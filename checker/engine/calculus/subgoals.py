"""The result of a reduction, and the queries that the reductions share."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from checker.ir.build import ONE, ZERO, add, mul, negate, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import normal
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.derivative.nonsmooth import may_jump
from checker.symbolic.core.context import Context, StepLimitError

type LinearForm = tuple[Term, list[tuple[Term, Term]]]  # the constant part, and the pairs (coefficient, node)


class Subgoal(NamedTuple):
    statement: Term
    given: tuple[Term, ...]
    note: str = ""  # what the sides of a counterexample are; if `is_sufficient`, why the claim is undecided
    is_sufficient: bool = False  # it shows the claim, but its failure refutes nothing
    shows_sides: bool = True  # whether a counterexample reports the values of the two sides


def contains_operation(op: Op, *formulas: Term) -> bool:
    return any(node.op == op for node in walk_terms(*formulas))


def split_linear(formula: Term, op: Op) -> LinearForm | None:
    """Write `formula` as a constant part plus multiples of `op` nodes, or return None if it is not linear in them."""
    if formula.op == op:
        return ZERO, [(ONE, formula)]
    positions = [position for position, arg in enumerate(formula.args) if contains_operation(op, arg)]
    if not positions:
        return formula, []
    if formula.op == Op.ADD:
        forms = [form for arg in formula.args if (form := split_linear(arg, op)) is not None]
        if len(forms) == len(formula.args):
            return add(*(constant for constant, _ in forms)), [pair for _, pairs in forms for pair in pairs]
    elif formula.op == Op.MUL and len(positions) == 1 and (form := split_linear(formula.args[positions[0]], op)):
        weight = mul(*formula.args[: positions[0]], *formula.args[positions[0] + 1 :])
        return ZERO if form[0] is ZERO else mul(weight, form[0]), [(mul(weight, c), node) for c, node in form[1]]
    return None


def subtract_sides(lhs: Term, rhs: Term) -> Term:
    return lhs if rhs is ZERO else negate(rhs) if lhs is ZERO else subtract(lhs, rhs)


def is_provably_zero(formula: Term, given: Iterable[Term] = ()) -> bool:
    with suppress(StepLimitError):
        ctx = Context(given)
        return formula.shape is None and normal.is_zero(derivative.eliminate_derivatives(formula, ctx), ctx)
    return False


def make_bound_variable(x: Term, *avoid: Term) -> Term:
    """Return a bound variable for `x`. As in lowering, it keeps no assumption but that of being an integer."""
    facts = tuple(fact for fact in x.declaration.facts if fact == "integer")
    return make_fresh_variable(make_term(Op.SYMBOL, (), replace(x.declaration, facts=facts, bounds=None)), x, *avoid)


def add_lower_endpoint(x: Term, given: tuple[Term, ...]) -> tuple[Term, tuple[Term, ...]]:
    """Return a primed copy of `x`, and `given` extended so that the copy meets the premises and is less than `x`."""
    start = make_term(Op.SYMBOL, (), replace(x.declaration, name=f"{x.declaration.name}'"))
    return start, tuple(dict.fromkeys((*given, *(substitute(premise, {x: start}) for premise in given), start < x)))


def build_integral(body: Term, x: Term, low: Term, high: Term) -> Term:
    variable = make_bound_variable(x, body)
    return make_term(Op.INTEGRAL, (substitute(body, {x: variable}), variable, low, high))


def is_discontinuous(formula: Term, x: Term) -> bool:
    """Return whether `formula` may jump at a value of `x` at which it is defined."""
    has_branch_cut = any(node.function == "atan2" and x in node.free_symbols for node in walk_terms(formula))
    return has_branch_cut or may_jump(formula, x)
