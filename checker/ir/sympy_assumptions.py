"""Conversion of SymPy's symbol assumptions and `Q` predicates. Each is represented exactly, or refused."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from checker.ir.build import ONE, OO, TRUE, TWO, ZERO, call
from checker.ir.complex_values import COMPLEX_FACT, has_complex_syntax
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import MATRIX_FACTS, Term, make_term
from checker.ir.traversal import walk_terms

_SIGNS = {"positive": Op.GT, "negative": Op.LT, "nonnegative": Op.GE, "nonpositive": Op.LE, "nonzero": Op.NE}
_COMPARISONS = {**_SIGNS, "zero": Op.EQ}
_INTEGER_FACTS = ("integer", "even", "odd")
_SYNONYMS = {"fullrank": "full_rank", "unitary": "orthogonal", "hermitian": "symmetric", "real_elements": "real"}
# Operations and functions that have a finite real value for all real operands.
_TOTAL_OPERATIONS = (
    Op.NUMBER, Op.INEXACT, Op.CONSTANT, Op.SYMBOL, Op.MEMBER, Op.APPLY, Op.ADD, Op.NEG, Op.MUL, Op.TRANSPOSE, Op.TRACE,
    Op.DET, Op.ENTRY, Op.BLOCK, Op.IDENTITY, Op.ZEROS, Op.ONES,
)  # fmt: skip
_TOTAL_FUNCTIONS = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "atan", "erf", "erfc", "abs", "max", "min")


def convert_assumptions(name: str, assumptions: Mapping[str, bool | None]) -> tuple[str, ...]:
    """Return the facts of a `Declaration` that are equivalent to the `assumptions` of the symbol `name`."""
    return _derive_facts(name, frozenset(item for item in assumptions.items() if item[1] is not None))


@cache
def _derive_facts(name: str, items: frozenset[tuple[str, bool | None]]) -> tuple[str, ...]:
    stated = dict(items)
    if stated.get("commutative") is False:
        raise UnsupportedError(f"the symbol {name} is not commutative; use a MatrixSymbol")
    if stated.get("infinite") or (stated.get("extended_real") and not stated.get("finite")):
        raise UnsupportedError(f"the symbol {name} may be infinite; declare it real, or write a limit")
    if stated == sympy.Symbol(name, complex=True).assumptions0 or stated == {"complex": True}:
        return (COMPLEX_FACT,)
    complex_error = UnsupportedError(f"the complex symbol {name} has further assumptions; state them as premises")
    if stated.get("real") is False or (stated.get("complex") and not stated.get("real")):
        raise complex_error
    try:
        deduced = sympy.Symbol(name, **{**stated, "real": True}).assumptions0
    except InconsistentAssumptions:
        raise complex_error from None
    signs = [sign for sign in _SIGNS if deduced.get(sign)]
    facts = (*([s for s in signs if s in ("positive", "negative")] or signs), *filter(deduced.get, _INTEGER_FACTS))
    represented = sympy.Symbol(name, real=True, **dict.fromkeys(facts, True)).assumptions0
    missing = [f"{key}={value}" for key, value in sorted(deduced.items()) if represented.get(key) != value]
    if missing or deduced.get("zero"):
        raise UnsupportedError(
            f"the symbol {name} is assumed to have {', '.join(missing) or 'zero=True'}, which cannot be declared; "
            "state that as a premise on a real symbol"
        )
    return facts


def convert_predicate(predicate: Any, subject: Term, *others: Term) -> Term:
    """Return the condition that `predicate`, a member of `sympy.Q`, states of `subject` and `others`."""
    name = str(predicate.name)
    if type(getattr(sympy.Q, name, None)) is not type(predicate):
        raise UnsupportedError(f"the predicate {name} is not one of SymPy's; state it as an equation or an inequality")
    if others:
        return make_term(Op(name), (subject, *others))
    fact = "real" if name == "hermitian" and subject.shape is None else _SYNONYMS.get(name, name)
    if fact in MATRIX_FACTS:
        return make_term(Op.FACT, (subject,), fact)
    if fact == "nonzero" and has_complex_syntax(subject):  # for SymPy, it implies real
        return call("im", subject).eq(0) & subject.ne(0)
    if fact in _COMPARISONS:
        return make_term(_COMPARISONS[fact], (subject, ZERO))
    if fact in _INTEGER_FACTS:
        return call("mod", subject, ONE if fact == "integer" else TWO).eq(int(fact == "odd"))
    if fact == "singular":
        return make_term(Op.DET, (subject,)).eq(0)
    if fact == "is_true":
        return subject
    if fact in ("real", "finite"):
        return _build_domain_condition(fact, subject)
    if fact == "square" and len(set(get_dimensions(subject))) == 1:
        return TRUE
    raise ClaimError(f"Q.{name} is not a premise that the engine reads. State it as an equation or an inequality.")


def _build_domain_condition(fact: str, subject: Term) -> Term:
    """Return the condition under which `subject` is `real` or `finite`. For SymPy, a complex value is finite."""
    if has_complex_syntax(subject):
        if fact == "real":
            return call("im", subject).eq(0)
    elif _is_total(subject):
        return TRUE
    elif all(map(_is_total, subject.args)):
        if subject.function == "sqrt":
            return subject.args[0] >= 0 if fact == "real" else TRUE
        if subject.function == "log":
            return subject.args[0] > 0 if fact == "real" else subject.args[0].ne(0)
        if subject.op == Op.DIV:
            return subject.args[1].ne(0)
    raise UnsupportedError(f"the set where `{subject}` is {fact} is not derived; state Q.{fact} of it as inequalities")


def _is_total(formula: Term) -> bool:
    """Whether `formula` has a finite real value at every point, by its syntax alone."""
    for node in walk_terms(formula):
        if node.op in (Op.POW, Op.DIV) and node.args[1].op == Op.NUMBER:
            value = node.args[1].value
            if not (value != 0 if node.op == Op.DIV else value >= 0 and value.denominator == 1):
                return False
        elif node is OO or not (node.op in _TOTAL_OPERATIONS or node.function in _TOTAL_FUNCTIONS):
            return False
    return True
