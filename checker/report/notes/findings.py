"""The descriptions of a step and of a run, which all formats share, and the run as a list of diagnostics."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.diagnostics import Diagnostic, Location, Status
from checker.notes.gate import NotesGate
from checker.notes.records import (
    CONFIRMED,
    NotesRecord,
    StepRecord,
    UncheckedMath,
    count_unknown_macros,
    count_verdicts,
    iter_steps,
)
from checker.report.console import format_count, truncate_text
from checker.report.counterexamples import explain_result
from checker.report.findings import Detail, describe_answer

_ROUTINE_CODES = ("approximation", "no-step", "not-typeset", "drawing")  # listed only with -v


def list_unchecked(records: Sequence[NotesRecord]) -> list[UncheckedMath]:
    return list(dict.fromkeys(item for record in records for item in record.unchecked))


def list_failures(records: Sequence[NotesRecord]) -> list[Diagnostic]:
    failures = (failure for record in records for failure in record.failures)
    return [replace(failure, group=failure.location.file, name=failure.location.file) for failure in failures]


def describe_omissions(records: Sequence[NotesRecord], verbose: bool) -> Iterator[tuple[Location, str]]:
    """Yield a location and a message for each unknown macro, and for unchecked mathematics that needs attention."""
    for macro in count_unknown_macros(records):
        cost = format_count(macro.step_count, "step")
        message = f"unknown macro {macro.name} leaves {cost} unread; define it, or use --macros"
        yield Location(macro.file, macro.line), message
    for item in list_unchecked(records):
        if verbose or item.code not in _ROUTINE_CODES:
            yield Location(item.file, item.line), f"not checked [{item.code}]: {item.message}"


def get_step_label(step: StepRecord) -> str:
    return "warning" if step.severity == "warning" else step.verdict


def describe_step(step: StepRecord) -> Iterator[Detail]:
    """Yield how `step` was read, and the evidence for its verdict."""
    if step.reading:
        yield "read as", step.reading.text
    if step.default_macros:
        yield "undefined", "read " + "; ".join(step.default_macros)
    if step.using:
        yield "using", "; ".join(step.using)
    if step.assuming:
        yield "where", "; ".join(formula.text for formula in step.assuming)
    yield from (("rests on", caveat.text) for caveat in step.caveats)
    if (step.severity or step.verdict == "refuted") and step.result and step.result.counterexample:
        yield "counterexample", explain_result(step.result)
    if step.repaired:
        yield "repair", step.repair
        yield "would hold", step.repaired.text
    yield from describe_answer(step.answer)
    if step.suggestion:
        yield "if intended" if step.severity else "to check it", f"add the comment `{step.suggestion}`"


def summarize_notes(records: Sequence[NotesRecord], gate: NotesGate) -> list[Detail]:
    counts = count_verdicts(records)
    display_count = sum(len(record.displays) for record in records)
    size = f"{format_count(display_count, 'display')} of {format_count(len(records), 'file')}"
    checked = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in (*CONFIRMED, "refuted"))
    warning_count = sum(step.severity == "warning" for _, step in iter_steps(records))
    warnings = f" ({warning_count:,} with a warning)" if warning_count else ""
    premises = format_count(counts["premise"], "premise")
    code_counts = Counter(item.code for item in list_unchecked(records))
    known_count = sum(gate.get_status(file, step) == Status.EXPECTED for file, step in iter_steps(records))
    totals = {
        "Read": f"{format_count(sum(counts.values()), 'step')} in {size}",
        "Checked": checked,
        "Seen without a step": ", ".join(f"{count:,} {code}" for code, count in code_counts.most_common()),
        "In the baseline": f"{format_count(known_count, 'known error or warning', 'known errors or warnings')}"
        * bool(known_count),
        "Not checked": f"{counts['undecided']:,} undecided{warnings}, {premises}, {counts['unread']:,} unread",
    }
    return [(heading, text) for heading, text in totals.items() if text]


def get_notes_conclusion(records: Sequence[NotesRecord], gate: NotesGate) -> Detail:
    """Return the last line of a run. It says `Passed` only if at least half of what claims something is confirmed."""
    if failures := list_failures(records):
        return "Broken", f"{format_count(len(failures), 'error')} above; the totals leave out what could not be read."
    if reasons := Counter(filter(None, (gate.get_failure_reason(file, step) for file, step in iter_steps(records)))):
        parts = (f"{format_count(count, 'step is', 'steps are')} {reason}" for reason, count in reasons.items())
        return "Failed", "; ".join(parts) + "."
    counts = count_verdicts(records)
    step_count, confirmed_count = sum(counts.values()), sum(counts[verdict] for verdict in CONFIRMED)
    if not step_count:
        return "Nothing checked", "no step was found."
    skipped_count = sum(item.code not in _ROUTINE_CODES for item in list_unchecked(records))
    is_mostly_confirmed = 2 * confirmed_count >= step_count - counts["premise"] + skipped_count
    heading = "Nothing confirmed" if not confirmed_count else "Passed" if is_mostly_confirmed else "Little checked"
    share = f"{confirmed_count:,} of {format_count(step_count, 'step')} confirmed"
    return heading, f"no {'new ' * bool(counts['refuted'])}step is refuted; {share}."


def diagnose_step(file: str, step: StepRecord, gate: NotesGate) -> Diagnostic:
    details = (("step", step.written), *describe_step(step))
    detail = "\n".join(f"{heading}: {truncate_text(text)}" for heading, text in details)
    label = gate.get_failure_reason(file, step) if not step.severity else ""
    message = f"{label or get_step_label(step)}: {step.reason}"
    location = (
        step.get_location(file)._replace(line=step.line) if not step.error_span else Location(file, *step.error_span)
    )
    return Diagnostic(location, message, gate.get_status(file, step), file, f"line {step.line}", detail)


def collect_notes_diagnostics(records: Sequence[NotesRecord], gate: NotesGate) -> Iterator[Diagnostic]:
    yield from list_failures(records)
    for item in list_unchecked(records):
        message = f"{item.code}: {item.message}"
        yield Diagnostic(Location(item.file, item.line), message, Status.SKIPPED, item.file, f"line {item.line}")
    for file, step in iter_steps(records):
        diagnostic = diagnose_step(file, step, gate)
        # A known error of the baseline is no confirmed erratum, so CI lists it as skipped and does not annotate it.
        yield replace(diagnostic, status=Status.SKIPPED) if diagnostic.status == Status.EXPECTED else diagnostic
