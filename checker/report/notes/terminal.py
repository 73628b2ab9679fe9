"""The steps of documents in a terminal: each error and warning with its source line, and the totals."""

from collections.abc import Iterator, Sequence

from checker.diagnostics import Status
from checker.notes.gate import NotesGate
from checker.notes.records import NotesRecord, StepRecord, count_verdicts, iter_steps
from checker.report.console import Line
from checker.report.notes.findings import (
    describe_omissions,
    describe_step,
    get_notes_conclusion,
    get_step_label,
    list_failures,
    summarize_notes,
)
from checker.report.terminal import format_details, format_failure, format_footer

_STYLES = {
    "proved": "green",
    "numeric": "cyan",
    "refuted": "bold red",
    "warning": "bold yellow",
    "undecided": "magenta",
}
_EXCERPT_WIDTH = 70
_CONTEXT_WIDTH = 20  # characters before the marked part of a long line


def _format_excerpt(step: StepRecord, style: str) -> Iterator[Line]:
    """Yield the source line of the wrong part of `step`, and carets under that part."""
    if step.error_span is None or not step.error_line:
        return
    line, column, end_line, end_column = step.error_span
    text = step.error_line.rstrip()
    start, end = column - 1, end_column - 1 if end_line == line else len(text)
    first = len(text) - len(text.lstrip())
    first = max(first, min(start - _CONTEXT_WIDTH, len(text) - _EXCERPT_WIDTH))
    last = first + _EXCERPT_WIDTH
    before = "..." * bool(text[:first].strip()) + text[first:start]
    marked, after = text[start : min(end, last)], text[end:last] + "..." * (last < len(text))
    gutter = f"{line:>5} | "
    yield Line(((gutter, "dim"), (before, ""), (marked, style), (after, "")))
    yield Line((("| ".rjust(len(gutter)), "dim"), (" " * len(before) + "^" * max(len(marked), 1), style)))


def _format_step(file: str, step: StepRecord, failure_reason: str) -> Iterator[Line]:
    label = get_step_label(step)
    style = "bold red" if failure_reason else _STYLES.get(label, "dim")
    label += f" ({failure_reason})" if failure_reason and not step.severity and failure_reason != label else ""
    code = f" [{step.code}]" if step.code else ""
    yield Line(((f"{file}:{step.line}: ", "bold"), (label, style), (f"{code} ", "dim")), step.reason)
    yield from _format_excerpt(step, style)
    yield from format_details((("step", step.written), *describe_step(step)))
    yield Line()


def render_notes_terminal(records: Sequence[NotesRecord], gate: NotesGate, verbose: bool) -> Iterator[Line]:
    for file, step in iter_steps(records):
        if verbose or gate.get_status(file, step) in (Status.FAILED, Status.WARNING):
            yield from _format_step(file, step, gate.get_failure_reason(file, step))
    yield from map(format_failure, list_failures(records))
    yield from (Line(((f"{location}: ", "bold"),), text) for location, text in describe_omissions(records, verbose))
    counts = count_verdicts(records)
    *totals, (heading, text) = summarize_notes(records, gate)
    if not verbose and counts["undecided"] + counts["unread"]:
        text += " (-v shows each step, with its reading and its reason)"
    yield from format_footer([*totals, (heading, text)], get_notes_conclusion(records, gate))
