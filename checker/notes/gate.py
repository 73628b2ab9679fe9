"""The rule that decides which steps fail a run of `check notes` or `check formula`."""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.diagnostics import ExitCode, Status, get_exit_code
from checker.notes.records import CONFIRMED, NotesRecord, StepRecord, iter_steps


@dataclass(frozen=True)
class NotesGate:
    strict: bool = False  # warnings fail too
    require_confirmed: bool = False  # so does every other step that is not confirmed
    # From a baseline, as pairs of a file and a step
    known_steps: frozenset[tuple[str, StepRecord]] = frozenset()  # errors and warnings that fail nothing
    regressed_steps: frozenset[tuple[str, StepRecord]] = frozenset()  # confirmed in the baseline, and not now

    def get_failure_reason(self, file: str, step: StepRecord) -> str:
        """Return what makes `step` of `file` fail the run, or an empty string if it passes."""
        if step.verdict in CONFIRMED or (self.known_steps and (file, step) in self.known_steps):
            return ""
        if step.verdict == "refuted":
            return "refuted"
        if step.severity and self.strict:
            return "probably wrong, under --strict"
        if self.regressed_steps and (file, step) in self.regressed_steps:
            return "no longer confirmed"
        return "not confirmed" if self.require_confirmed else ""

    def get_status(self, file: str, step: StepRecord) -> Status:
        if step.verdict in CONFIRMED:
            return Status.PASSED
        if self.get_failure_reason(file, step):
            return Status.FAILED
        if not step.severity and step.verdict != "refuted":
            return Status.SKIPPED
        return Status.EXPECTED if (file, step) in self.known_steps else Status.WARNING

    def compute_exit_code(self, records: Sequence[NotesRecord]) -> ExitCode:
        if any(record.failures for record in records):
            return ExitCode.BROKEN
        return get_exit_code(self.get_status(file, step) for file, step in iter_steps(records))
