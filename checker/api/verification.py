"""`verify`, for SymPy relations, formulas of the script language, and LaTeX."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from checker import engine
from checker.engine.decision import combine_results
from checker.explanation import attach_joined_rows, attach_rows
from checker.ir.errors import ClaimError
from checker.ir.results import Counterexample, Result, Verdict
lazy from checker.notes.checking import check_formula
lazy from checker.notes.records import CONFIRMED, StepRecord, iter_steps
lazy from checker.numeric.arithmetic_state import isolate_arithmetic


def verify(claim: Any, given: Any = (), *, prove: bool = True, plot: bool = False, steps: int | None = None) -> Result:
    """Decide `claim` under the premises in `given`. Raise `ClaimError` if it is not well-formed.

    Both are SymPy relations or formulas of the script language, or else both are LaTeX strings, which are read as
    `check formula` reads them. Without `prove`, only evaluation is used, so the best verdict is `numeric`. With
    `plot`, a counterexample includes both sides along one variable. `steps` caps the work of evaluation, at about a
    million steps in a quarter of a second, and leaves SymPy out. These three options do not apply to LaTeX.
    """
    if not isinstance(claim, str):
        premises = list_premises(given)
        return attach_rows(engine.verify(claim, premises, prove=prove, plot=plot, steps=steps), claim, premises)
    if not prove or plot or steps is not None:
        raise ClaimError("The options prove, plot and steps do not apply to a claim in LaTeX.")
    premises = list_premises(given)
    if others := [premise for premise in premises if not isinstance(premise, str)]:
        raise ClaimError(f"The premises of a claim in LaTeX must be strings, such as 'x > 0', but got {others[0]!r}.")
    with isolate_arithmetic():
        record = check_formula(Path("claim"), claim, premises)
    if record.failures:
        raise ClaimError(record.failures[0].message)
    results = [_convert_step(step) for _, step in iter_steps([record])]
    refuted = next((result for result in results if result.verdict == Verdict.REFUTED), None)
    return refuted or attach_joined_rows(combine_results(results), results)


def list_premises(given: Any) -> list[Any]:
    """Return `given`, which is one premise, an iterable of them, or None, as a list."""
    is_single = isinstance(given, str) or hasattr(given, "free_symbols") or not isinstance(given, Iterable)
    return [] if given is None else [given] if is_single else list(given)


def _convert_step(step: StepRecord) -> Result:
    if step.verdict == Verdict.REFUTED:
        counterexample = (step.result and step.result.counterexample) or Counterexample(note=step.reason)
        return Result(Verdict.REFUTED, counterexample=counterexample)
    if step.verdict not in CONFIRMED or step.result is None:
        return Result(Verdict.UNDECIDED, reason=step.reason)
    domain = dict.fromkeys((*step.result.domain, *(caveat.text for caveat in step.caveats)))
    return replace(step.result, verdict=Verdict(step.verdict), domain=tuple(domain))
