"""`check coverage`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from checker.audit.coverage_records import ExerciseCoverage
from checker.audit.gate import iter_exercises
from checker.audit.labels import format_claim_location
from checker.audit.records import ScriptRecord
from checker.audit.selection import Selection
from checker.cli import audit, options, output
from checker.diagnostics import ExitCode
from checker.report import terminal
from checker.report.console import Line, format_count, print_lines, truncate_text
from checker.report.findings import format_breakdown
from checker.settings import Settings, UsageError
lazy from checker.audit.coverage import Display, number_displays
lazy from checker.notes.documents import DocumentError, read_document

DisplayKey = tuple[str | None, str | None]  # an exercise's label, and a display's number

_STATES = {"claim": "with a claim", "remark": "with a remark only", "missing": "with neither"}


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("coverage", help="list the displays of a source that have neither claim nor remark")
    parser.add_argument("document", metavar="DOCUMENT", help="your own Markdown copy of the source")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="its scripts (those of `check all`)")
    options.add_source_option(parser)
    options.add_json_option(parser)
    options.add_run_options(parser)
    parser.set_defaults(run=_run_coverage)


def _get_display_states(records: Sequence[ScriptRecord], labels: set[str | None]) -> dict[DisplayKey, str]:
    """Return `claim` or `remark` for each display that `records` cover in the exercises with these `labels`."""
    states: dict[DisplayKey, str] = {}
    sources: dict[str, str] = {}
    for script, exercise in iter_exercises(records):
        if exercise.label not in labels or exercise.solution_of:
            continue
        if (other := sources.setdefault(exercise.label, script.source)) != script.source:
            raise UsageError(f"Both {other} and {script.source} have an exercise {exercise.label}. Pass --source.")
        coverage = cast(ExerciseCoverage, exercise)
        states |= {(coverage.label, n): "remark" for n in coverage.remarked if (coverage.label, n) not in states}
        states |= {(coverage.label, number): "claim" for number in coverage.claimed}
    return states


def _format_display(document: str, display: Display, state: str) -> Line:
    name = (
        format_claim_location(display.exercise, display.number) if display.exercise else "(under no numbered heading)"
    )
    status = (f"{state}  ", "bold red" if state == "missing" else "green")
    return Line(
        ((f"{document}:{display.line}: ", "dim"), (f"{name}  ", "bold"), status), truncate_text(display.latex, 100)
    )


def _run_coverage(args: Namespace, settings: Settings) -> int:
    try:
        blocks = read_document(Path(args.document)).blocks
    except DocumentError as error:
        raise UsageError(f"{args.document}{f':{error.line}' if error.line else ''}: {error}.") from None
    if not any(block.kind == "display" and not block.is_inline for block in blocks):
        raise UsageError(f"Nothing to check: {args.document} has no display between $$ and $$.")
    selection = Selection(source=args.source)
    scripts, description = audit.locate_scripts(args.paths, selection, settings)
    records, _ = audit.collect_records("checker.audit.scripts:collect_script_coverage", scripts, selection, settings)
    page_displays = number_displays(blocks, {exercise.label for _, exercise in iter_exercises(records)})
    states = _get_display_states(records, {display.exercise for display in page_displays})
    rows = [(display, states.get((display.exercise, display.number), "missing")) for display in page_displays]
    on_page = {(display.exercise, display.number) for display in page_displays}
    unmatched_labels = [f"{label}#{number}" for label, number in states if (label, number) not in on_page]
    counts = Counter(state for _, state in rows)

    if any(record.failures for record in records):
        code, conclusion = ExitCode.BROKEN, ("Broken", "not every script could be loaded.")
    elif counts["missing"]:
        code, conclusion = (
            ExitCode.FAILED,
            ("Failed", f"{format_count(counts['missing'], 'display')} with neither claim nor remark."),
        )
    else:
        code, conclusion = ExitCode.PASSED, ("Passed", "every display has a claim or a remark.")
    if args.json:
        display_records = [asdict(display) | {"state": state} for display, state in rows]
        output.write_json(
            args.json,
            {"format": 1, "exit_code": code, "displays": display_records, "not_in_document": unmatched_labels},
        )
    if not output.is_quiet(args):
        totals = [(format_count(len(page_displays), "display"), format_breakdown(counts, _STATES))]
        totals += (
            [("Named by a script, but not in the document", ", ".join(unmatched_labels))] if unmatched_labels else []
        )
        lines = [_format_display(args.document, *row) for row in rows if row[1] == "missing" or settings.verbose]
        print_lines([Line(body=f"Compared {args.document} with {description}", style="dim"), *lines, Line()])
        print_lines([*terminal.format_failures(records), *terminal.format_footer(totals, conclusion)])
    return code
