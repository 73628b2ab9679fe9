"""The JSON report of `check notes`, format 1."""

from collections.abc import Sequence
from dataclasses import asdict

from checker.notes.gate import NotesGate
from checker.notes.records import NotesRecord, StepRecord, count_unknown_macros, count_verdicts, iter_steps
from checker.report.json import Json, counterexample_to_json, failure_to_json
from checker.report.notes.findings import list_failures, list_unchecked


def _step_to_json(file: str, step: StepRecord, gate: NotesGate) -> Json:
    return {
        "file": file,
        "line": step.line,
        "start_line": step.span and step.span.line,
        "column": step.span and step.span.column,
        "end_line": step.span and step.span.end_line,
        "end_column": step.span and step.span.end_column,
        "verdict": step.verdict,
        "severity": step.severity,
        "code": step.code or None,
        "suppressed_by": step.suppressed_by,
        "passes": not gate.get_failure_reason(file, step),
        "step": step.written,
        "reason": step.reason,
        "suggestion": step.suggestion or None,
        "reading": step.reading and step.reading.text,
        "default_macros": step.default_macros,
        "using": step.using,
        "assuming": [formula.text for formula in step.assuming],
        "caveats": [caveat._asdict() for caveat in step.caveats],
        "counterexample": counterexample_to_json(step.result.counterexample if step.result else None),
        "wrong_part": step.error_span
        and {**step.error_span._asdict(), "text": step.error_source, "replacement": step.replacement},
        "repair": step.repaired and {"edit": step.repair, "formula": step.repaired.text},
        "answer": step.answer and asdict(step.answer),
    }


def render_notes_json(records: Sequence[NotesRecord], gate: NotesGate) -> Json:
    unchecked = [item._asdict() for item in list_unchecked(records)]
    return {
        "format": 1,
        "exit_code": gate.compute_exit_code(records),
        "steps": [_step_to_json(file, step, gate) for file, step in iter_steps(records)],
        "totals": count_verdicts(records) | {"unchecked": len(unchecked)},
        "unchecked": unchecked,
        "unknown_macros": [macro._asdict() for macro in count_unknown_macros(records)],
        "errors": list(map(failure_to_json, list_failures(records))),
    }
