"""GitHub Actions: annotations on source lines, and a job summary that lists every diagnostic."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from checker.diagnostics import Diagnostic, Status
from checker.report.console import escape_control_characters

MAX_ANNOTATIONS = 10  # of each level: GitHub shows no more for a step
MAX_SUMMARY = 900_000  # bytes; GitHub drops a summary of more than 1 MiB

_LEVELS = {"error": (Status.BROKEN, Status.FAILED), "warning": (Status.WARNING,), "notice": (Status.EXPECTED,)}
_HEADINGS = {"error": "What fails the gate", "warning": "Warnings", "notice": "Confirmed errata"}


def _filter_by_level(diagnostics: Sequence[Diagnostic], level: str) -> list[Diagnostic]:
    return [diagnostic for status in _LEVELS[level] for diagnostic in diagnostics if diagnostic.status == status]


def _escape_data(text: str) -> str:
    return "%0A".join(escape_control_characters(line).replace("%", "%25") for line in text.split("\n"))


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")


def _make_workspace_relative(file: str) -> str:
    """Return `file` relative to the root of the checkout, which is how GitHub resolves it."""
    path, workspace = Path(file).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else file


def format_annotations(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    for level in _LEVELS:
        matches = _filter_by_level(diagnostics, level)
        kept = matches if len(matches) <= MAX_ANNOTATIONS else matches[: MAX_ANNOTATIONS - 1]
        for diagnostic in kept:
            file, line, *_ = diagnostic.location
            properties = f"file={_escape_property(_make_workspace_relative(file))}" + (f",line={line}" if line else "")
            message = "\n".join(filter(None, (diagnostic.message, diagnostic.detail)))
            yield f"::{level} {properties},title={_escape_property(diagnostic.name)}::{_escape_data(message)}"
        if len(kept) < len(matches):
            yield f"::{level} title=derivation-checker::{len(matches) - len(kept)} more are listed in the job summary."


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#!@:]", r"\\\g<0>", escape_control_characters(text))


def render_job_summary(diagnostics: Sequence[Diagnostic], totals: Iterable[str]) -> str:
    rows = ["## Derivations", "", *(f"- {_escape_markdown(line)}" for line in totals)]
    size = 0
    for level, heading in _HEADINGS.items():
        matches = _filter_by_level(diagnostics, level)
        if matches:
            rows += ["", f"### {heading}", "", "| Place | Line | Finding |", "|---|---|---|"]
        for index, diagnostic in enumerate(matches):
            finding = "<br>".join(
                map(_escape_markdown, filter(None, (diagnostic.message, *diagnostic.detail.split("\n"))))
            )
            row = f"| {_escape_markdown(diagnostic.name)} | {_escape_markdown(str(diagnostic.location))} | {finding} |"
            size += len(row.encode())
            if size > MAX_SUMMARY:
                rows.append(f"| | | {len(matches) - index} more are in the log. |")
                break
            rows.append(row)
    return "\n".join(rows) + "\n"
