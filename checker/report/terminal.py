"""The audit in a terminal: a line for each exercise, each error in full, and the totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from checker.audit.gate import (
    ExerciseStatus,
    Gate,
    Outcome,
    find_confirmed_errata,
    find_solutions,
    get_exercise_status,
    get_outcome,
)
from checker.audit.labels import format_claim_location, get_natural_sort_key
from checker.audit.records import ClaimRecord, ExerciseRecord, ScriptRecord
from checker.diagnostics import Diagnostic
from checker.report.console import Line, format_count, truncate_text
from checker.report.findings import (
    RULE_HEADING,
    Detail,
    describe_claim,
    get_conclusion,
    list_qualifiers,
    summarize_scripts,
)

_STATUS_STYLES = {
    ExerciseStatus.RIGHT: "green",
    ExerciseStatus.WRONG_RESULT: "bold red",
    ExerciseStatus.WRONG_STEP: "yellow",
    ExerciseStatus.REFUTED: "bold red reverse",
    ExerciseStatus.UNSETTLED: "bold magenta",
    ExerciseStatus.UNCHECKED: "dim",
    ExerciseStatus.BLANK: "dim",
}
_OUTCOME_STYLES = {Outcome.PROVED: "green", Outcome.NUMERIC: "cyan", Outcome.ERRATUM: "yellow"}
_DETAIL_STYLES = {
    "printed": "red",
    "correct": "green",
    "would hold": "green",
    "left side is": "green",
    "missing term": "green",
    RULE_HEADING: "dim",
}
_CONCLUSION_STYLES = {"Passed": "bold green", "Failed": "bold red", "Broken": "bold red"}
_INDENT = "    "


def format_details(details: Iterable[Detail]) -> Iterator[Line]:
    for heading, text in details:
        yield Line(((f"{_INDENT}  {heading:<15} ", "dim"),), truncate_text(text), _DETAIL_STYLES.get(heading, ""))


def format_failure(failure: Diagnostic) -> Line:
    return Line(((f"{failure.location}: ", "bold"), ("error: ", "bold red")), failure.message)


def format_failures(scripts: Sequence[ScriptRecord]) -> list[Line]:
    lines = [format_failure(failure) for script in scripts for failure in script.failures]
    return [*lines, Line()] if lines else []


def _format_claim(
    file: str, label: str, claim: ClaimRecord, in_full: bool, fails: bool, verbose: bool = False
) -> Iterator[Line]:
    claim_outcome = get_outcome(claim)
    status_text = str(claim_outcome)
    if claim_outcome == Outcome.ERRATUM and claim.errata:
        status_text = "wrong result" if any(erratum.kind == "result" for erratum in claim.errata) else "wrong step"
    style = "bold red" if fails else _OUTCOME_STYLES[claim_outcome]
    lead = (
        (f"{_INDENT}{format_claim_location(label, claim.display, claim.step)}  ", "bold"),
        (f"{status_text}  ", style),
    )
    if in_full:
        yield Line((*lead, (f"{file}:{claim.line}", "dim")))
        yield from format_details(describe_claim(claim, with_rows=verbose))
    else:
        yield Line(
            (*lead, (f"line {claim.line}  ", "dim")), "" if claim.is_restated else truncate_text(claim.formula.text)
        )
        yield from format_details(detail for detail in describe_claim(claim, with_rows=verbose) if detail[0] != "claim")


def _format_counts(exercise: ExerciseRecord) -> str:
    counts = Counter(map(get_outcome, exercise.claims))
    counts[Outcome.ERRATUM] = len(find_confirmed_errata(exercise))
    parts = [
        format_count(counts[claim_outcome], "erratum", "errata")
        if claim_outcome == Outcome.ERRATUM
        else f"{counts[claim_outcome]} {claim_outcome}"
        for claim_outcome in Outcome
        if counts[claim_outcome]
    ]
    if special := sum(bool(claim.special_case) for claim in exercise.claims):
        parts.append(f"{special} in a special case")
    if uncheckable := sum(remark.kind == "uncheckable" for remark in exercise.remarks):
        parts.append(f"{uncheckable} uncheckable")
    return ", ".join(parts) or exercise.blank or format_count(len(exercise.remarks), "remark")


def _format_exercise(file: str, exercise: ExerciseRecord, width: int, gate: Gate, verbose: bool) -> Iterator[Line]:
    status = get_exercise_status(exercise)
    qualifiers = "".join(f", {qualifier}" for qualifier in list_qualifiers(exercise))
    padding = " " * max(2, 14 - len(status + qualifiers))
    status_lead = ((str(status), _STATUS_STYLES[status]), (qualifiers, "yellow"), (padding, ""))
    yield Line(
        ((f"{exercise.label:<{width}}  ", "bold"), *status_lead),
        f"{exercise.title} ({_format_counts(exercise)})".lstrip(),
    )
    if exercise.problem:
        yield Line(((f"{_INDENT}problem  ", "dim"),), exercise.problem)
    errata = find_confirmed_errata(exercise)
    for claim in exercise.claims:
        fails = bool(gate.get_failure_reason(claim))
        new_errata = tuple(erratum for erratum, first in errata if first is claim)
        domain = (claim.correction or claim.result).domain
        if fails or verbose:
            yield from _format_claim(file, exercise.label, claim, fails or bool(new_errata), fails, verbose)
        elif new_errata:  # an erratum that breaks several claims is told once
            yield from _format_claim(file, exercise.label, replace(claim, errata=new_errata), True, False)
        elif domain:
            location = f"{_INDENT}{format_claim_location(exercise.label, claim.display, claim.step)}  "
            conditions = truncate_text(f"only where {' and '.join(domain)}")
            yield Line(((location, "bold"), (f"line {claim.line}  ", "dim")), conditions)
    for remark in exercise.remarks if verbose else (*exercise.caveats, *exercise.unchecked_parts):
        location = f"{_INDENT}{format_claim_location(exercise.label, remark.display)}  "
        yield Line(((location, "bold"), (f"{remark.kind}  ", "blue"), (f"line {remark.line}  ", "dim")), remark.why)


def format_footer(totals: Iterable[Detail], conclusion: Detail) -> Iterator[Line]:
    yield from (Line(((f"{heading}: ", "bold"),), text) for heading, text in totals)
    yield Line(((f"{conclusion[0]}: ", _CONCLUSION_STYLES.get(conclusion[0], "bold yellow")),), conclusion[1])


def render_terminal(
    scripts: Sequence[ScriptRecord], sources: Mapping[str, Mapping[str, Any]], gate: Gate, verbose: bool = False
) -> Iterator[Line]:
    solutions = find_solutions(scripts)
    for source, group in groupby(scripts, key=lambda script: script.source):
        exercise_rows = [(script.file, exercise) for script in group for exercise in script.exercises]
        if not exercise_rows:
            continue
        metadata = sources.get(source, {})
        if metadata or len(sources) > 1:
            credit = ", by ".join(filter(None, (metadata.get("title"), metadata.get("author"))))
            yield Line(((source, "bold underline"), (": " * bool(credit), "")), credit)
        width = min(24, max(len(exercise.label) for _, exercise in exercise_rows))
        for file, exercise in sorted(exercise_rows, key=lambda pair: get_natural_sort_key(pair[1].label)):
            yield from _format_exercise(file, exercise, width, gate, verbose)
            if solution := solutions.get((source, exercise.label)):
                author = sources.get(solution.source, {}).get("author")
                yield Line(
                    ((f"{_INDENT}added solution  ", "dim"),), ", by ".join(filter(None, (solution.file, author)))
                )
        yield Line()
    yield from format_failures(scripts)
    yield from format_footer(summarize_scripts(scripts), get_conclusion(scripts, gate))
