"""The confidence that a failing step is wrong: its evidence, less its suppressions."""

from typing import NamedTuple

from checker.notes.checks.candidates import FailureCandidate, Repair
from checker.notes.checks.evidence import EVIDENCE_RULES
from checker.notes.checks.suppressions import SUPPRESSION_RULES
from checker.notes.codes import Severity

WARNING_THRESHOLD, ERROR_THRESHOLD = 3, 6


class Assessment(NamedTuple):
    confidence: int
    evidence: tuple[str, ...]
    suppressed_by: tuple[str, ...]  # empty unless the rules lowered the severity

    @property
    def severity(self) -> Severity | None:
        return _get_severity(self.confidence)


def _get_severity(confidence: int) -> Severity | None:
    if confidence >= ERROR_THRESHOLD:
        return Severity.ERROR
    return Severity.WARNING if confidence >= WARNING_THRESHOLD else None


def assess_failure(candidate: FailureCandidate, repair: Repair | None) -> Assessment:
    evidence = [rule for rule in EVIDENCE_RULES if rule.applies_to(candidate, repair)]
    applicable = (rule for rule in SUPPRESSION_RULES if rule.overrides_claim or not candidate.is_asserted)
    suppressions = [rule for rule in applicable if rule.applies_to(candidate, repair)]
    total = sum(rule.weight for rule in evidence)
    caps = (rule.cap for rule in suppressions if rule.cap is not None)
    confidence = min((total - sum(rule.weight for rule in suppressions), *caps))
    is_lowered = _get_severity(confidence) != _get_severity(total)
    suppressed_by = tuple(rule.code for rule in suppressions) if is_lowered else ()
    return Assessment(confidence, tuple(rule.code for rule in evidence), suppressed_by)
