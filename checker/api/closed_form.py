"""`compute_closed_form`: the value of a derivative, an integral, a sum, a limit or an expectation, verified."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from checker.api.verification import list_premises
from checker.engine import validate_formulas
from checker.engine.closed_forms import is_closed_form, is_verified_value, list_tidy_forms
from checker.engine.tidying import build_sum, count_printed_nodes, tidy_term
from checker.ir.build import CONDITIONS
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Term, term
from checker.ir.traversal import replace_args
from checker.numeric.arithmetic_state import isolate_arithmetic
lazy from checker.engine import sympy_candidates

_MAX_UNPOLISHED_NODES = 6  # a form of this size is not worth loading SymPy for
_MAX_VERIFIED_FORMS = 4  # of each list of candidates


def compute_closed_form(formula: Any, given: Any = ()) -> Any:
    """Evaluate the derivatives, integrals, sums, limits and expectations in `formula`, under the premises `given`.

    Return a SymPy expression for SymPy input and a `Term` for a script's formula, or None if no closed form is found.
    The result is proved or confirmed numerically to equal `formula`, and has a value wherever `formula` has one,
    isolated points aside. An antiderivative has no constant of integration. Raise `ClaimError` if `formula` is not a
    well-formed expression.
    """
    premises = list_premises(given)
    if any(isinstance(part, str) for part in (formula, *premises)):
        raise ClaimError("compute_closed_form takes SymPy expressions or formulas of the script language, not strings.")
    with suppress(UnsupportedError, RecursionError), isolate_arithmetic():
        formula_term, *premise_terms = validate_formulas([term(part) for part in (formula, *premises)])
        if formula_term.op in CONDITIONS:
            raise ClaimError(f"`{formula_term}` is a claim, not an expression. Decide it with verify.")
        for forms in _generate_candidates(formula_term, premise_terms):
            for form in _rank_forms(forms, formula_term)[:_MAX_VERIFIED_FORMS]:
                with suppress(UnsupportedError):
                    is_sympy = not isinstance(formula, Term) and hasattr(formula, "free_symbols")
                    value = sympy_candidates.convert_like(form, [formula, *premises]) if is_sympy else form
                    if is_verified_value(formula_term, term(value), premise_terms):
                        return value
    return None


def _generate_candidates(formula: Term, given: Sequence[Term]) -> Iterator[list[Term]]:
    """Yield lists of unverified forms: the prover's as SymPy rewrites them, the prover's own, and then SymPy's."""
    forms = _rank_forms(list_tidy_forms(formula, given), formula)
    if forms and count_printed_nodes(forms[0]) > _MAX_UNPOLISHED_NODES:
        rewritings = sympy_candidates.generate_rewritings(forms[0])
        yield [form for form in rewritings if count_printed_nodes(form) < count_printed_nodes(forms[0])]
    yield forms
    yield from sympy_candidates.generate_evaluations(formula)


def _drop_constant(form: Term, x: Term) -> Term:
    """Return `form` without its additive parts that are free of `x`."""
    varying = [arg for arg in form.args if x in arg.free_symbols]
    if form.op == Op.ADD and varying:
        return build_sum([_drop_constant(arg, x) for arg in varying])
    is_scaled = form.op in (Op.MUL, Op.NEG) or (form.op == Op.DIV and x not in form.args[1].free_symbols)
    if is_scaled and len(varying) == 1:
        return replace_args(form, (_drop_constant(arg, x) if arg is varying[0] else arg for arg in form.args))
    return form


def _rank_forms(forms: Iterable[Term], formula: Term) -> list[Term]:
    """Return the closed forms among `forms`, shortest first, without a constant of integration."""
    if formula.op == Op.ANTIDERIVATIVE and formula.shape is None:
        forms = (tidy_term(_drop_constant(form, formula.args[1])) for form in forms)
    return sorted(dict.fromkeys(filter(is_closed_form, forms)), key=count_printed_nodes)
