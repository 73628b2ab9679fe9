"""One diagnostic for one error: a step that only repeats a reported error is not reported again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from checker.diagnostics import Location
from checker.notes.binding.records import Step
from checker.notes.checks.messages import format_message
from checker.notes.checks.outcomes import SAME_SYMBOLS, StepOutcome
from checker.notes.codes import Severity, StepCode
from checker.notes.records import CONFIRMED


class CheckedStep(NamedTuple):
    """`outcome.sources` has real locations, and no placeholders."""

    step: Step
    outcome: StepOutcome


def format_source(source: Location | str, file: str) -> str:
    """Return `source` as a report shows it for a step in `file`."""
    if isinstance(source, str):
        return source
    return f"line {source.line}" + (
        f" of {source.file.replace('\\', '/').rpartition('/')[2]}" if source.file != file else ""
    )


def _mark_inherited(checked: CheckedStep, origin: Location) -> CheckedStep:
    step, outcome = checked
    reason = format_message(StepCode.INHERITED_ERROR, format_source(origin, step.location.file))
    suppressed_by = (StepCode.INHERITED_ERROR.value,) * bool(outcome.severity)
    inherited = StepOutcome(
        "undecided", StepCode.INHERITED_ERROR, reason, outcome.reading, outcome.sources, outcome.assuming
    )
    return CheckedStep(step, replace(inherited, suppressed_by=suppressed_by))


def _shares_wrong_row(first: CheckedStep, second: CheckedStep) -> bool:
    """Return whether the two steps are adjacent in a chain, and the side between them may explain both failures."""
    statement_index, sign_index = first.step.step_id
    faults = first.outcome.fault, second.outcome.fault
    if second.step.step_id != (statement_index, sign_index + 1) or faults[0] is None or faults[1] is None:
        return False
    if faults[0].edit is None and SAME_SYMBOLS in first.outcome.evidence:
        return True
    return all(fault is not None and (fault.side_index == sign_index + 1 or fault.edit is None) for fault in faults)


def _merge_adjacent_errors(checked_steps: list[CheckedStep]) -> None:
    """Report a wrong row at the sign that leads to it, unless the sign after it has the more confident diagnosis."""
    for index, next_index in pairwise(range(len(checked_steps))):
        first, second = checked_steps[index], checked_steps[next_index]
        if not _shares_wrong_row(first, second):
            continue
        is_second_stronger = (first.outcome.severity, second.outcome.severity) == (Severity.WARNING, Severity.ERROR)
        if is_second_stronger and first.outcome.result is None:
            checked_steps[index] = _mark_inherited(first, second.step.location)
            continue
        if is_second_stronger:
            promoted = replace(first.outcome, verdict="refuted", severity=Severity.ERROR, suppressed_by=())
            checked_steps[index] = first._replace(outcome=promoted)
        checked_steps[next_index] = _mark_inherited(second, first.step.location)


class _Origin(NamedTuple):
    """A reported step that a sign rests on."""

    location: Location
    is_error: bool
    is_direct: bool  # the sign is in the reported step's own chain


def _is_inherited(outcome: StepOutcome, origin: _Origin) -> bool:
    """A step that fails against a reported one may be right, and one that follows from a refuted one may be wrong."""
    if outcome.verdict in CONFIRMED:
        return origin.is_error and origin.is_direct
    return outcome.severity == Severity.WARNING or outcome.severity == Severity.ERROR and origin.is_error


def attribute_errors(checked_steps: Sequence[CheckedStep], has_proof: Sequence[bool]) -> list[CheckedStep]:
    """Return `checked_steps`, which are in reading order, with each consequence of a reported step as inherited.

    `has_proof[i]` says whether step `i` may rest on later steps.
    """
    results = list(checked_steps)
    _merge_adjacent_errors(results)
    sign_origins: dict[Location, _Origin] = {}
    chain_origins: dict[int, _Origin] = {}
    for index in sorted(range(len(results)), key=has_proof.__getitem__):
        step, outcome = results[index]
        chain_index = step.step_id.statement_index
        origins = (sign_origins.get(source) for source in outcome.sources if isinstance(source, Location))
        origin = max(filter(None, origins), key=lambda each: (each.is_error, each.is_direct), default=None)
        if origin is not None and _is_inherited(outcome, origin):
            results[index] = _mark_inherited(results[index], origin.location)
        if results[index].outcome.severity is not None:
            chain_origins[chain_index] = _Origin(step.location, outcome.severity == Severity.ERROR, True)
        elif origin is not None:
            chain_origins.setdefault(chain_index, origin._replace(is_direct=False))
        if chain_index in chain_origins:
            sign_origins[step.location] = chain_origins[chain_index]
    return results
