"""`check all`, `check chapter`, `check exercise` and `check PATH`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from checker.audit.discovery import Script, find_scripts, load_source_metadata
from checker.audit.gate import Gate, iter_exercises
from checker.audit.projects import find_script_directories, get_bundled_directory, reject_gate_without_scripts
from checker.audit.records import ScriptRecord
from checker.audit.selection import Selection
from checker.cli import options, output
from checker.diagnostics.paths import format_path
from checker.report import findings, terminal
from checker.report.console import Line, escape_control_characters, format_count, print_lines
from checker.runner.scheduler import run_tasks
from checker.runner.tasks import Task
from checker.settings import Settings, UsageError
lazy from checker.report import diagnostics, html, json, markdown

Sources = dict[str, dict[str, Any]]


def add_commands(commands: Any) -> None:
    all_parser = commands.add_parser("all", help="check every script of the project, or outside one the bundled audits")
    all_parser.add_argument("--recursive", action="store_true", help="check every directory of scripts in the project")
    all_parser.set_defaults(unit="exercise", names=[])
    chapter = commands.add_parser("chapter", help="check a chapter, such as 4")
    chapter.add_argument("names", nargs="+", metavar="N", help="what stands before the first full stop of a label")
    chapter.set_defaults(unit="chapter")
    exercise = commands.add_parser("exercise", help="check an exercise, such as 4.9")
    exercise.add_argument("names", nargs="+", metavar="LABEL")
    exercise.set_defaults(unit="exercise")
    for parser in (all_parser, chapter, exercise):
        options.add_audit_options(parser)
        parser.set_defaults(run=_run_audit, paths=[])


def build_paths_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="check", description="Check scripts, and the scripts under directories.")
    parser.add_argument("paths", nargs="+", metavar="PATH")
    options.add_audit_options(parser)
    parser.set_defaults(run=_run_audit, unit="exercise", names=[])
    return parser


def locate_scripts(paths: Sequence[str], selection: Selection, settings: Settings) -> tuple[list[Script], str]:
    """Return the scripts under `paths`, or without any those of the project, and a description of their location."""
    directories = [Path(path) for path in paths] or find_script_directories(settings, recursive=selection.recursive)
    names = paths or [f"{format_path(directory)}/" for directory in directories]
    description = ", ".join(names) if len(names) <= 3 else format_count(len(names), "path")
    if not directories:
        if selection.recursive or not (selection.names or selection.source):
            reject_gate_without_scripts(recursive=selection.recursive)
        directories = [get_bundled_directory()]
        description = f"the audits bundled with the installed package ({directories[0]})"
    scripts = find_scripts(directories, settings)
    if not scripts:
        raise UsageError(f"Nothing to check: there is no script in {description}. `check new NAME` writes a first one.")
    return scripts, description


def collect_records(
    function: str, scripts: Sequence[Script], selection: Selection, settings: Settings, *arguments: Any
) -> tuple[list[ScriptRecord], int]:
    """Run the task `function` on the selected `scripts`. Return the records, and the count of cache hits."""
    selected_scripts = selection.filter_scripts(scripts)
    with output.show_progress(settings) as on_progress:
        results = run_tasks(
            [Task(function, script.path, arguments) for script in selected_scripts], settings, on_progress
        )
    records = selection.select_records(selected_scripts, results)
    if not any(record.failures for record in records):
        selection.validate_names((exercise.label for _, exercise in iter_exercises(records)), scripts)
    files = {record.file for record in records}
    return records, sum(
        r.cached and format_path(s.path) in files for s, r in zip(selected_scripts, results, strict=True)
    )


def _run_audit(args: Namespace, settings: Settings) -> int:
    selection = Selection(args.unit, tuple(args.names), args.source, getattr(args, "recursive", False))
    scripts, description = locate_scripts(args.paths, selection, settings)
    metadata = load_source_metadata(scripts)
    task = "explain_script" if settings.verbose or args.json or args.html else "audit_script"
    records, cached = collect_records(f"checker.audit.scripts:{task}", scripts, selection, settings)
    sources = {record.source: metadata[record.source] for record in records}
    try:
        _write_reports(args, records, sources, settings)
    finally:  # a report that cannot be written does not cost the verdicts
        if not output.is_quiet(args):
            unchanged = f" ({cached} unchanged, from the cache)" if cached else ""
            heading = Line(
                body=f"Checked {format_count(len(records), 'script')} from {description}{unchanged}", style="dim"
            )
            print_lines(
                [
                    heading,
                    Line(),
                    *terminal.render_terminal(records, sources, Gate.from_settings(settings), settings.verbose),
                ]
            )
    return Gate.from_settings(settings).compute_exit_code(records)


def _write_reports(args: Namespace, records: list[ScriptRecord], sources: Sources, settings: Settings) -> None:
    gate = Gate.from_settings(settings)
    output.write_reports(
        args,
        build_json=lambda: json.render_json(records, sources, gate),
        build_html=lambda: html.render_html(records, sources),
        build_diagnostics=lambda: diagnostics.collect_diagnostics(records, gate),
        build_summary=lambda: map(
            ": ".join, (findings.get_conclusion(records, gate), *findings.summarize_scripts(records))
        ),
    )
    if args.errata not in (None, "-") and Path(args.errata).exists() and any(record.failures for record in records):
        print(
            f"check: {escape_control_characters(args.errata)} is not replaced, since it would lack errata.",
            file=sys.stderr,
        )
    elif args.errata:
        _write_errata(args.errata, records, sources)


def _write_errata(file: str, records: list[ScriptRecord], sources: Sources) -> None:
    """Write the errata list to `file`, with its pages beside it, and delete the pages left by a longer list."""
    index = Path(file)
    if file == "-" or (index.exists() and not index.is_file()):
        output.write_report(file, markdown.render_errata(records, sources))
        return
    pages = markdown.render_errata_pages(records, sources, index.name)
    for name in pages.keys() - {index.name}:
        if (path := index.with_name(name)).exists() and not _is_errata_page(path):
            raise UsageError(f"The errata list needs the page {path}, but another file has that name.")
    for name, text in reversed(pages.items()):
        output.write_report(str(index.with_name(name)), text)
    stale_paths = (index.with_name(markdown.get_page_name(index.name, number)) for number in count(len(pages)))
    for path in takewhile(_is_errata_page, stale_paths):
        path.unlink()


def _is_errata_page(path: Path) -> bool:
    return path.is_file() and path.read_bytes().startswith(markdown.PAGE_MARKER.encode())
