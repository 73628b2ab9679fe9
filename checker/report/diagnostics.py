"""An audit as a flat list of diagnostics, for JUnit, CI annotations and pytest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.audit.gate import Gate, Outcome, get_outcome
from checker.audit.labels import format_claim_location
from checker.audit.records import ClaimRecord, ScriptRecord
from checker.diagnostics import Diagnostic, Location, Status
from checker.report.console import truncate_text
from checker.report.findings import describe_claim


def diagnose_claim(group: str, file: str, label: str, claim: ClaimRecord, gate: Gate) -> Diagnostic:
    claim_outcome, failure_reason = get_outcome(claim), gate.get_failure_reason(claim)
    status = Status.FAILED if failure_reason else Status.EXPECTED if claim_outcome == Outcome.ERRATUM else Status.PASSED
    reasons = " ".join(erratum.why for erratum in claim.errata)
    summary = failure_reason or (f"confirmed erratum: {reasons}" if status == Status.EXPECTED else str(claim_outcome))
    detail = "\n".join(f"{heading}: {truncate_text(text)}" for heading, text in describe_claim(claim))
    return Diagnostic(
        Location(file, claim.line),
        summary,
        status,
        group,
        format_claim_location(label, claim.display, claim.step),
        detail,
        (claim.correction or claim.result).domain,
    )


def collect_diagnostics(scripts: Sequence[ScriptRecord], gate: Gate) -> Iterator[Diagnostic]:
    for script in scripts:
        for failure in script.failures:
            yield replace(failure, group=script.source, name=script.file)
        for exercise in script.exercises:
            group = f"{script.source}.{exercise.label}"
            yield from (diagnose_claim(group, script.file, exercise.label, claim, gate) for claim in exercise.claims)
            if not exercise.claims:
                reason = exercise.blank or " ".join(remark.why for remark in exercise.remarks)
                yield Diagnostic(
                    Location(script.file, exercise.line or None), reason, Status.SKIPPED, group, exercise.label
                )
