"""From the outcomes of a document's jobs to its records. No step is evaluated here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from checker.diagnostics import Diagnostic, Location
from checker.notes.binding.records import BoundSection, Fact, Step, StepId
from checker.notes.binding.symbols import SymbolTable
from checker.notes.checks.attribution import CheckedStep, attribute_errors, format_source
from checker.notes.checks.jobs import PlannedStep
from checker.notes.checks.messages import format_message
from checker.notes.checks.outcomes import StepOutcome
from checker.notes.checks.quick_fixes import QuickFix, build_quick_fix
from checker.notes.codes import StepCode
from checker.notes.documents.blocks import Block
from checker.notes.records import CONFIRMED, DisplayRecord, StepRecord, UncheckedMath
from checker.notes.syntax.tree import strip_estimate_marks

_NO_SYMBOLS = SymbolTable()


class ResolvedStep(NamedTuple):
    """What the record of a step needs. It is small, since it is cached."""

    step: Step  # without symbols and facts, and without trees unless `outcome` has a fault
    outcome: StepOutcome  # its sources have real locations
    has_proof: bool
    proof_gap: Location | None  # of the first fact of that proof that is used and not established


@dataclass(frozen=True)
class CheckedDisplay:
    block_index: int
    location: Location
    latex: str
    steps: tuple[ResolvedStep, ...]


class CheckedSection(NamedTuple):
    displays: tuple[CheckedDisplay, ...]
    problems: tuple[Diagnostic, ...]
    unchecked: tuple[UncheckedMath, ...]


def _is_established(fact: Fact, theorem: Step, verdicts: Mapping[StepId, str]) -> bool:
    """Return whether each sign that `fact` rests on is confirmed or a premise, and no premise restates `theorem`."""
    statement_index, last_index = fact.step_id
    step_ids = (StepId(statement_index, index) for index in range(fact.first_sign_index, last_index + 1))
    own_verdicts = {verdicts.get(step_id, "premise") for step_id in step_ids}
    theorem_sides = {strip_estimate_marks(side.tree) for side in theorem.sides if side.tree is not None}
    is_restatement = not theorem_sides.isdisjoint(map(strip_estimate_marks, (fact.left, fact.right)))
    return own_verdicts <= {*CONFIRMED, "premise"} and not (own_verdicts == {"premise"} and is_restatement)


def _resolve_step(planned: PlannedStep, outcome: StepOutcome, verdicts: Mapping[StepId, str]) -> ResolvedStep:
    step, locations = planned.step, planned.locations
    sources = tuple(locations[each.line or 0] if isinstance(each, Location) else each for each in outcome.sources)
    proof_facts = (planned.facts[index] for index in outcome.fact_indices if planned.facts[index] in step.proof_facts)
    gap = next((fact.location for fact in proof_facts if not _is_established(fact, step, verdicts)), None)
    sides = step.sides if outcome.fault else tuple(side._replace(readings=()) for side in step.sides)
    bare_step = Step(
        step.step_id, step.location, step.span, sides, step.signs, step.link, step.role, step.hints, _NO_SYMBOLS, (), ()
    )
    return ResolvedStep(bare_step, replace(outcome, sources=sources), bool(step.proof_facts), gap)


def resolve_section(
    section: BoundSection, planned_steps: Sequence[PlannedStep], outcomes: Sequence[StepOutcome]
) -> CheckedSection:
    """`outcomes[i]` is the outcome of the job of `planned_steps[i]`, and those are the steps of `section`."""
    pairs = list(zip(planned_steps, outcomes, strict=True))
    verdicts = {planned.step.step_id: outcome.verdict for planned, outcome in pairs}
    steps = {planned.step.step_id: _resolve_step(planned, outcome, verdicts) for planned, outcome in pairs}
    displays = tuple(
        CheckedDisplay(each.block_index, each.location, each.latex, tuple(steps[step.step_id] for step in each.steps))
        for each in section.displays
    )
    return CheckedSection(displays, section.problems, section.unchecked)


def _apply_proof_gap(resolved: ResolvedStep) -> CheckedStep:
    """A theorem stays confirmed only if what it uses of its proof is established."""
    step, outcome, _, gap = resolved
    if gap is not None and outcome.verdict in CONFIRMED:
        reason = format_message(StepCode.UNCONFIRMED_PROOF, format_source(gap, step.location.file))
        outcome = StepOutcome("undecided", StepCode.UNCONFIRMED_PROOF, reason, outcome.reading, outcome.sources)
    return CheckedStep(step, outcome)


def _format_step(step: Step, fix: QuickFix) -> str:
    """Return the LaTeX of `step`, with the wrong part spaced as in the file."""
    text = f"{step.left.source_text} {step.sign} {step.right.source_text}".strip()
    pattern = r"\s*".join(map(re.escape, "".join(fix.source.split())))
    return re.sub(pattern, lambda _: fix.source, text) if pattern and "\n" not in fix.source else text


def _build_record(block: Block, step: Step, outcome: StepOutcome) -> StepRecord:
    fix = build_quick_fix(block, step, outcome.fault) if outcome.fault else QuickFix(None)
    if outcome.relation_repair:
        fix = QuickFix(step.span, description=f"write `{outcome.relation_repair}` for `{step.sign}`")
    return StepRecord(
        line=step.location.line or 1,
        verdict=outcome.verdict,
        written=_format_step(step, fix),
        reason=outcome.reason,
        reading=outcome.reading,
        using=tuple(dict.fromkeys(format_source(source, step.location.file) for source in outcome.sources)),
        assuming=outcome.assuming,
        result=outcome.result,
        repair=fix.description,
        repaired=outcome.repaired,
        answer=outcome.answer,
        span=step.span,
        code=str(outcome.code),
        unknown_macro=outcome.unknown_macro,
        default_macros=block.default_macros,
        severity=outcome.severity,
        evidence=outcome.evidence,
        suppressed_by=outcome.suppressed_by,
        error_span=fix.span,
        error_source=fix.source,
        error_line=block.content.file.get_line(fix.span.line) if fix.span else "",
        replacement=fix.replacement,
        suggestion=outcome.suggestion,
        caveats=outcome.caveats,
    )


def assemble_displays(displays: Sequence[CheckedDisplay], blocks: Sequence[Block]) -> list[DisplayRecord]:
    """Return a record for each of `displays`, which are all those of the document with `blocks`."""
    steps = [step for display in displays for step in display.steps]
    checked_steps = iter(attribute_errors(list(map(_apply_proof_gap, steps)), [step.has_proof for step in steps]))
    return [
        DisplayRecord(
            display.location.file,
            display.location.line or 1,
            display.latex,
            tuple(_build_record(blocks[display.block_index], *next(checked_steps)) for _ in display.steps),
        )
        for display in displays
    ]
