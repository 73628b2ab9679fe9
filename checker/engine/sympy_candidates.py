"""Candidates for a closed form from SymPy. None of them is trusted: the caller verifies each."""

import sys
from collections.abc import Callable, Iterator, Sequence
from operator import methodcaller
from types import FrameType
from typing import Any

import sympy

from checker.engine.tidying import tidy_term
from checker.ir.errors import UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Term, term
from checker.ir.to_sympy import create_symbol, to_sympy
from checker.ir.traversal import collect_symbols, transform_term, walk_terms

_MAX_EVALUATION_CALLS = 1_500_000  # Python calls: a few seconds
_MAX_REWRITE_CALLS = 150_000
_MAX_NODES = 300


class _CallLimitError(BaseException):
    """Not an `Exception`, which SymPy's handlers would catch."""


def _run_limited(function: Callable[[Any], Any], expression: Any, max_calls: int) -> Any:
    """Return `function(expression)`, or None if it fails or makes more than `max_calls` Python calls."""
    remaining_calls, previous_profiler = max_calls, sys.getprofile()

    def count_call(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal remaining_calls
        if event == "call":
            remaining_calls -= 1
            if remaining_calls < 0 and not frame.f_code.co_name.startswith(("<", "__")):
                raise _CallLimitError

    sys.setprofile(count_call)
    try:
        return function(expression)
    except _CallLimitError, Exception:  # SymPy's algorithms decline with errors of many classes
        return None
    finally:
        sys.setprofile(previous_profiler)


def _convert_scalar(formula: Term) -> Any:
    if formula.node_count > _MAX_NODES or any(node.shape is not None for node in walk_terms(formula)):
        return None
    try:
        return to_sympy(formula)
    except UnsupportedError:
        return None


def _convert_back(expressions: Sequence[Any], formula: Term) -> Iterator[Term]:
    """Yield those of `expressions` that the engine reads, in the symbols of `formula`."""
    symbols = {(s.declaration.name, s.declaration.arity): s for s in collect_symbols(formula)}

    def restore_symbol(node: Term) -> Term:
        return symbols.get((node.declaration.name, node.declaration.arity), node) if node.op == Op.SYMBOL else node

    for expression in dict.fromkeys(expressions):
        if isinstance(expression, sympy.Expr) and (converted := term(expression)).error_message is None:
            yield tidy_term(transform_term(converted, restore_symbol))


def generate_rewritings(form: Term) -> Iterator[Term]:
    """Yield other ways to write the scalar `form`, some of which may be shorter."""
    if (expression := _convert_scalar(form)) is None:
        return
    rewritings: list[Callable[[Any], Any]] = [
        lambda e: e, sympy.factor_terms, sympy.factor, sympy.expand, sympy.powsimp, sympy.simplify,
        lambda e: sympy.logcombine(sympy.expand_mul(e)) if e.free_symbols else e,
        lambda e: e.replace(sympy.Abs, lambda u: u),
    ]  # fmt: skip
    if expression.has(sympy.exp):
        rewritings.append(lambda e: sympy.simplify(e.rewrite(sympy.cosh)))
    yield from _convert_back([_run_limited(rule, expression, _MAX_REWRITE_CALLS) for rule in rewritings], form)


def generate_evaluations(formula: Term) -> Iterator[list[Term]]:
    """Yield the variants of the value of the scalar `formula`, for each of SymPy's methods in turn."""
    if (expression := _convert_scalar(formula)) is None:
        return
    is_antiderivative = any(node.op == Op.ANTIDERIVATIVE for node in walk_terms(formula))
    for hints in [{"manual": True}] * is_antiderivative + [{}]:
        value = _run_limited(methodcaller("doit", **hints), expression, _MAX_EVALUATION_CALLS)
        if value is None:
            continue
        generic = value.replace(sympy.Piecewise, lambda *branches: branches[0].expr)
        variants = [generic, _run_limited(sympy.simplify, generic, _MAX_REWRITE_CALLS), value]
        if is_antiderivative:
            variants += [v.replace(sympy.log, lambda u: sympy.log(abs(u))) for v in variants[:2] if v is not None]
        yield list(_convert_back(variants, formula))


def convert_like(form: Term, originals: Sequence[Any]) -> Any:
    """Return `form` as a SymPy expression in the symbols of the SymPy objects `originals`."""
    atoms = [atom for original in originals for atom in sympy.preorder_traversal(original)]
    symbols: dict[tuple[str, str], Any] = {}
    for atom in atoms:
        if isinstance(atom, sympy.core.function.AppliedUndef):
            symbols[atom.name, "function"] = atom.func
        elif isinstance(atom, sympy.IndexedBase):
            symbols[atom.name, "family"] = atom
        elif isinstance(atom, sympy.Symbol | sympy.MatrixSymbol | sympy.Idx):
            symbols.setdefault((term(atom).declaration.name if term(atom).op == Op.SYMBOL else "", "symbol"), atom)

    def convert_symbol(symbol: Term) -> Any:
        declared = symbol.declaration
        kind = "function" if declared.arity else "family" if declared.axes else "symbol"
        key = (declared.name, kind)
        return symbols[key] if key in symbols and not declared.level else create_symbol(symbol)

    expression = to_sympy(form, convert_symbol)
    if not expression.has(sympy.EulerGamma) or expression.is_Matrix:
        return expression

    def convert_digamma(order: Any, u: Any) -> Any:
        is_harmonic = order == 0 and u.is_integer and u.is_positive
        return sympy.harmonic(u) - 1 / u - sympy.EulerGamma if is_harmonic else sympy.polygamma(order, u)

    return min(expression, sympy.expand_mul(expression.replace(sympy.polygamma, convert_digamma)), key=sympy.count_ops)
