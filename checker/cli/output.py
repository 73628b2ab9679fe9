"""The progress bar and the report files, which all commands share."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
lazy import json

lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from checker.diagnostics import Diagnostic
from checker.runner.atomic import write_atomically
from checker.runner.scheduler import ProgressListener, ignore_progress
from checker.settings import Settings, UsageError
lazy from checker.report import github, junit


@contextmanager
def show_progress(settings: Settings) -> Iterator[ProgressListener]:
    """Yield a listener that shows a progress bar in a terminal from its first call until the end of the block."""
    with ExitStack() as stack:
        bar = None

        def update_bar(completed_count: int, total_count: int) -> None:
            nonlocal bar
            if bar is None:
                columns = ("Checking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
                bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5)
                stack.enter_context(bar).add_task("")
            bar.update(bar.task_ids[0], completed=completed_count, total=total_count)

        yield update_bar if sys.stderr.isatty() and not settings.verbose else ignore_progress


def write_report(file: str, text: str) -> None:
    content = text.encode(errors="backslashreplace")
    if file == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        return
    try:
        write_atomically(Path(file), content)
    except OSError as error:
        raise UsageError(f"The report {file} cannot be written: {error.strerror}.") from None


def write_json(file: str, content: dict[str, Any]) -> None:
    write_report(file, json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n")


def is_quiet(args: Namespace) -> bool:
    """Return whether `args` sends a report to standard output."""
    return any(getattr(args, name, None) == "-" for name in ("json", "html", "junit", "errata"))


def write_reports(
    args: Namespace,
    *,
    build_json: Callable[[], dict[str, Any]],
    build_html: Callable[[], str],
    build_diagnostics: Callable[[], Iterable[Diagnostic]],
    build_summary: Callable[[], Iterable[str]],
) -> None:
    """Build and write the reports that `args` requests."""
    if args.json:
        write_json(args.json, build_json())
    if args.junit:
        write_report(args.junit, junit.render_junit(build_diagnostics()))
    if args.html:
        write_report(args.html, build_html())
    if args.github:
        _write_github_output(list(build_diagnostics()), build_summary(), is_quiet(args))


def _write_github_output(diagnostics: Sequence[Diagnostic], summary: Iterable[str], quiet: bool) -> None:
    for annotation in github.format_annotations(diagnostics):
        print(annotation, file=sys.stderr if quiet else sys.stdout)
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(file, "a", encoding="utf-8") as summary_file:
                summary_file.write(github.render_job_summary(diagnostics, summary))
        except OSError as error:
            raise UsageError(f"The job summary {file} cannot be written: {error.strerror}.") from None
