"""The tasks that a worker runs on a script."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from checker.audit.coverage_records import ExerciseCoverage
from checker.audit.loading import load_script
from checker.audit.records import ExerciseRecord, ScriptRecord
from checker.audit.verification import verify_derivation
from checker.diagnostics import Diagnostic, Location
from checker.diagnostics.paths import format_path
from checker.language.derivation import DerivationBuilder
from checker.runner.exceptions import diagnose_exception
from checker.runner.tasks import Heartbeat

DerivationProcessor = Callable[[DerivationBuilder, Heartbeat], ExerciseRecord]


def diagnose_empty_derivation(derivation: DerivationBuilder, path: Path) -> Diagnostic | None:
    if derivation.assertions or derivation.remarks or derivation.blank_reason:
        return None
    advice = "Add one at the top level, such as ex.equal(lhs, rhs), or a remark that says why there is none."
    return Diagnostic(
        Location(format_path(path), derivation.line), f"Exercise {derivation.label} makes no claim. {advice}"
    )


def process_derivations(
    derivations: Iterable[DerivationBuilder], process: DerivationProcessor, path: Path, heartbeat: Heartbeat
) -> ScriptRecord:
    """Apply `process` to each of `derivations`. The caller fills in the record's `source` and `file`."""
    exercises, failures, line = [], [], 0

    def on_claim(claim_line: int) -> None:
        nonlocal line
        line = claim_line
        heartbeat(line)

    for derivation in derivations:
        line = derivation.line
        try:
            if failure := diagnose_empty_derivation(derivation, path):
                failures.append(failure)
            else:
                exercises.append(process(derivation, on_claim))
        except Exception as error:
            failures.append(diagnose_exception(error, path, line))
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return ScriptRecord("", "", text, tuple(exercises), tuple(failures))


def process_script(path: Path, process: DerivationProcessor, heartbeat: Heartbeat) -> ScriptRecord:
    with load_script(path) as derivations:
        return process_derivations(derivations, process, path, heartbeat)


def audit_script(path: Path, heartbeat: Heartbeat) -> ScriptRecord:
    return process_script(path, verify_derivation, heartbeat)


def explain_script(path: Path, heartbeat: Heartbeat) -> ScriptRecord:
    """Like `audit_script`, with the rows of each proof."""
    return process_script(path, partial(verify_derivation, explain=True), heartbeat)


def _collect_coverage(derivation: DerivationBuilder, _: Heartbeat) -> ExerciseCoverage:
    claimed = tuple(str(assertion.at) for assertion in derivation.assertions if assertion.at)
    remarked = tuple(str(remark.at) for remark in derivation.remarks if remark.at)
    return ExerciseCoverage(
        derivation.label,
        derivation.title,
        derivation.line,
        solution_of=derivation.solution_of,
        claimed=claimed,
        remarked=remarked,
    )


def collect_script_coverage(path: Path, heartbeat: Heartbeat) -> ScriptRecord:
    return process_script(path, _collect_coverage, heartbeat)
