"""Checks one open file, and describes each of its steps or claims for an editor."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from checker.audit.discovery import make_script
from checker.audit.gate import Gate
from checker.audit.selection import Selection
from checker.diagnostics import Diagnostic, Location, Status
from checker.diagnostics.paths import format_path
from checker.notes.gate import NotesGate
from checker.notes.pipeline import check_documents
from checker.notes.records import DisplayRecord, StepRecord
from checker.report.diagnostics import collect_diagnostics
from checker.report.notes.findings import describe_omissions, diagnose_step, list_failures
from checker.runner.scheduler import run_tasks
from checker.runner.tasks import Task
from checker.settings import Settings


class QuickFix(NamedTuple):
    title: str
    location: Location  # the span to replace, which is empty for an insertion
    text: str


@dataclass(frozen=True)
class Finding:
    diagnostic: Diagnostic
    extent: Location  # where hovering shows it: the whole step, of which the diagnostic may mark a part
    code: str = ""
    fixes: tuple[QuickFix, ...] = ()


def _format_comment(text: str, suffix: str, indent: str) -> str:
    """Return `text` as a comment in the format of `suffix`, on a line of its own."""
    if suffix == ".tex":
        return f"{indent}% {text}\n"
    return f"{indent}.. {text}\n\n" if suffix == ".rst" else f"{indent}<!-- {text} -->\n"


def _list_fixes(display: DisplayRecord, step: StepRecord, lines: Sequence[str]) -> Iterator[QuickFix]:
    if step.error_span and step.replacement is not None:
        title = f"Replace `{step.error_source}` with `{step.replacement}`"
        title = title if step.replacement else f"Delete `{step.error_source}`"
        yield QuickFix(" ".join(title.split()), Location(display.file, *step.error_span), step.replacement)
    line = _find_opening_line(display, lines)
    indent = lines[line - 1][: len(lines[line - 1]) - len(lines[line - 1].lstrip(" \t>"))]
    for comment in filter(None, (step.suggestion, "check: skip" if step.severity else "")):
        text = _format_comment(comment, Path(display.file).suffix.lower(), indent)
        yield QuickFix(f"Insert the comment `{comment}`", Location(display.file, line, 1, line, 1), text)


def _find_opening_line(display: DisplayRecord, lines: Sequence[str]) -> int:
    """Return the line of the delimiter that opens `display`, which may be above its first line of content."""
    line = min(display.line, len(lines))
    openers = ("$$", "\\[", "\\begin", "```", ":::", ".. math", "{%")
    candidates = range(line, max(line - 4, 0), -1)
    return next((number for number in candidates if any(opener in lines[number - 1] for opener in openers)), line)


def check_buffer(path: Path, buffers: Mapping[Path, str], settings: Settings) -> list[Finding]:
    """Return the findings in the document `path`. `buffers` has the text of every open document, `path` among them."""
    records, _ = check_documents([path], settings, buffers=buffers)
    file, gate, lines = format_path(path), NotesGate(settings.strict), buffers[path].split("\n")
    omissions = (
        Diagnostic(location, message, Status.WARNING) for location, message in describe_omissions(records, False)
    )
    findings = [Finding(diagnostic, diagnostic.location) for diagnostic in (*list_failures(records), *omissions)]
    for display in (display for record in records for display in record.displays if display.file == file):
        for step in display.steps:
            fixes = tuple(_list_fixes(display, step, lines))
            findings.append(Finding(diagnose_step(file, step, gate), step.get_location(file), step.code, fixes))
    return [finding for finding in findings if finding.extent.file == file]


def check_script(path: Path, settings: Settings) -> list[Finding]:
    """Run the saved script at `path` in a worker, and return a finding for each of its claims."""
    results = run_tasks([Task("checker.audit.scripts:audit_script", path)], settings)
    records = Selection().select_records([make_script(path, settings)], results)
    diagnostics = collect_diagnostics(records, Gate.from_settings(settings))
    return [Finding(diagnostic, diagnostic.location) for diagnostic in diagnostics]
