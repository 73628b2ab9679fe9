"""`verify`: validates a claim, reduces it to obligations, and decides each of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from checker.engine.decision import BUG_MESSAGE, combine_results, decide_obligation
from checker.engine.domains import apply_domain_check
from checker.engine.enclosures import has_rounded_numbers
from checker.engine.entrywise import add_entrywise_note
from checker.engine.layout import verify_with_layout_note
from checker.engine.recurrences import quantify_recurrences
from checker.engine.reductions import Obligation, build_obligations
from checker.engine.rounding import Verifier, relax_claim, rewrite_rounded_side, verify_rounded
from checker.ir.build import FALSE, TRUE
from checker.ir.errors import MAX_DEPTH, MAX_NODES, ClaimError, UnsupportedError, UnsupportedReason
from checker.ir.results import Result, Verdict
from checker.ir.terms import Term, term
from checker.ir.traversal import resolve_errata
from checker.numeric.arithmetic_state import isolate_arithmetic


def verify(claim: Any, given: Any = (), *, prove: bool = True, plot: bool = False, steps: int | None = None) -> Result:
    """Decide `claim`, a SymPy relation or a term, under `given`. `checker.verify` documents the options."""
    return _verify_claim(claim, given, prove, plot, steps, check_domains=True)


def verify_on_common_domain(claim: Any, given: Any = (), *, prove: bool = True, steps: int | None = None) -> Result:
    """Decide `claim` at the points where both sides are defined, as prose that states no premises means it."""
    return _verify_claim(claim, given, prove, False, steps, check_domains=False)


def _verify_claim(claim: Any, given: Any, prove: bool, plot: bool, steps: int | None, *, check_domains: bool) -> Result:
    try:
        with isolate_arithmetic():
            verify_exact = partial(_verify_exact, prove=prove, plot=plot, steps=steps, check_domains=check_domains)
            formulas, readings = quantify_recurrences(claim, convert_formulas(claim, given))
            result = verify_with_layout_note(formulas, partial(_verify_formulas, verify_exact))
            result = add_entrywise_note(result, formulas)
            return replace(result, domain=(*readings, *result.domain)) if readings else result
    except UnsupportedError as refusal:
        return Result(Verdict.UNDECIDED, reason=str(refusal))
    except RecursionError, MemoryError:
        return Result(Verdict.UNDECIDED, reason="the formula is too large to work on; name its parts and check them")
    except ClaimError:
        raise
    except Exception as error:
        return Result(Verdict.UNDECIDED, reason=f"{BUG_MESSAGE}: {error!r}")


def _verify_formulas(verify_exact: Verifier, formulas: Sequence[Term]) -> Result:
    statement, *premises = formulas = validate_formulas(formulas)
    if has_rounded_numbers(*formulas):
        return verify_rounded(statement, premises, verify_exact)
    return verify_exact(statement, premises)


def _verify_exact(
    statement: Term, premises: Sequence[Term], *, prove: bool, plot: bool, steps: int | None, check_domains: bool
) -> Result:
    results = []
    for obligation in build_obligations(statement, premises):
        result = decide_obligation(obligation, prove, plot, steps)
        for check in obligation.domain_checks if check_domains else ():
            result = apply_domain_check(check, result) if result.verdict.holds else result
        results.append(result)
        if results[-1].verdict == Verdict.REFUTED:
            return results[-1]
    return combine_results(results)


def reduce_claim(claim: Any, given: Any = ()) -> list[Obligation]:
    """Validate `claim`, and return the obligations that the two halves of the engine decide under `given`."""
    statement, *premises = formulas = validate_formulas(quantify_recurrences(claim, convert_formulas(claim, given))[0])
    return (
        relax_claim(statement, premises) if has_rounded_numbers(*formulas) else build_obligations(statement, premises)
    )


def convert_formulas(claim: Any, given: Any) -> list[Term]:
    """Return `claim` and the premises in `given` as terms."""
    premise_list = (
        given if isinstance(given, Iterable) and not isinstance(given, Term) else [] if given is None else [given]
    )
    statement, *premises = [term(part) for part in (claim, *premise_list)]
    if statement is TRUE or statement is FALSE:
        raise ClaimError(
            f"SymPy has already evaluated this claim to {claim}, and it can be wrong about that. "
            "Write Eq(lhs, rhs, evaluate=False)."
        )
    return [statement, *premises]


def validate_size(formulas: Sequence[Term]) -> None:
    if any(formula.depth > MAX_DEPTH or formula.node_count > MAX_NODES for formula in formulas):
        raise UnsupportedError(
            f"the formula is nested more than {MAX_DEPTH} deep or has more than {MAX_NODES:,} parts; "
            "name its parts and check them"
        )


def validate_formulas(formulas: Sequence[Term]) -> list[Term]:
    """Return `formulas`, a statement and its premises, with their errata corrected. Raise if one is ill-formed."""
    validate_size(formulas)
    for formula in formulas:
        if isinstance(formula.error_message, UnsupportedReason):
            raise UnsupportedError(formula.error_message)
        if formula.error_message is not None:
            raise ClaimError(
                f"The formula is ill-formed: {formula.error_message}. Check its transposes, sizes and indices."
            )
    statement, *premises = map(resolve_errata, formulas)
    return [rewrite_rounded_side(statement), *premises]
